"""How a host reads a permission rule. The runtime, the checks and hover all go by this."""

import re
from pathlib import Path
from typing import Literal

from hook_lsp.config.sources import Source
from hook_lsp.matching.paths import PathPattern, read_pattern
from hook_lsp.matching.rules import read_rule, wildcard
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Argument, McpNaming, Tool, ToolKind

Form = Literal["command", "path", "domain", "name"]
DOMAIN = "domain:"
_PARAMETER = re.compile(r"([a-z]\w+)\s*:\s*(.*)", re.DOTALL)


def form_of(tool: Tool | None) -> Form | None:
    """What stands between the parentheses of a rule about the tool."""
    if tool is None:
        return None
    if tool.kind in (ToolKind.SHELL, ToolKind.POWERSHELL):
        return "command"
    if tool.access in ("read", "edit"):
        return "path"
    return "domain" if tool.kind is ToolKind.WEB_FETCH else "name" if tool.key(Argument.NAME) else None


def main_argument(tool: Tool) -> str | None:
    """The field of the tool's input that a rule's pattern is compared with."""
    roles = (Argument.COMMAND, Argument.PATH, Argument.FOLDER, Argument.URL)
    return next(filter(None, map(tool.key, roles)), None)


def read_parameter(tool: Tool | None, content: str) -> tuple[str, str] | None:
    """The field and the value, where a deny or ask rule has the form `Tool(field:value)`."""
    found = _PARAMETER.fullmatch(content)
    if found is None or (tool and found[1] == main_argument(tool)) or form_of(tool) == "domain":
        return None
    # A command or a skill's name may well hold a colon.
    needs_field = tool and (form_of(tool) == "command" or tool.kind is ToolKind.SKILL)
    return None if tool and needs_field and found[1] not in tool.input.by_name else (found[1], found[2])


def family_of(host: Host, tool: Tool) -> str | None:
    """The tool whose path rules hold for every tool that does to files what this one does."""
    names = {"read": host.permissions.read, "edit": host.permissions.edit} if host.permissions else {}
    return names.get(tool.access or "")


def tool_pattern(name: str, mcp: McpNaming) -> str:
    """A rule's tool as a wildcard. The name of a server stands for all of its tools."""
    is_server = mcp.split(name) == (name.removeprefix(mcp.prefix), "") and "*" not in name
    return f"{name}{mcp.separator}*" if is_server else name


def is_too_wide(name: str, mcp: McpNaming) -> bool:
    """Whether an allow rule may not have this tool name: a wildcard must follow a server's name."""
    return "*" in name and not re.match(rf"{re.escape(mcp.prefix)}[^*]+{re.escape(mcp.separator)}", name)


def has_literal_star(command: str) -> bool:
    """Whether a star stands before a closing `:*`, which makes it an ordinary character."""
    return command.endswith(":*") and re.search(r"(?<!\\)\*", command[:-2]) is not None


def may_allow(host: Host, text: str) -> bool:
    """False for an allow rule that the host ignores, or reads more narrowly than it looks."""
    rule = read_rule(text.strip())
    if is_too_wide(rule.tool, host.mcp):
        return False
    if not (host.permissions and host.permissions.is_recorded):
        return True
    content = rule.content or ""
    is_tight = text == text.strip() and content == content.strip()
    has_bad_parentheses = text == f"{rule.tool}()" or (host.mcp.split(rule.tool) and text != rule.tool)
    return is_tight and not has_bad_parentheses and not has_literal_star(content)


def may_restrict(host: Host, text: str) -> bool:
    """False for a deny or ask rule that the host ignores."""
    rule = read_rule(text)
    if text != text.strip() or text == f"{rule.tool}()":
        return False
    if text != rule.tool and (host.mcp.split(rule.tool) or "*" in rule.tool):
        return False
    return not (form_of(host.tool(rule.tool)) == "path" and (rule.content or "").startswith(" "))


def is_workspace_only(host: Host, text: str) -> bool:
    """Whether it is `(*)` for a file tool. Unlike the bare name, that allows only the working folders."""
    is_recorded = host.permissions is not None and host.permissions.is_recorded
    return is_recorded and text.endswith("(*)") and form_of(host.tool(text[:-3])) == "path"


def command_literal(pattern: str) -> str:
    """Text that is in every command that fits."""
    return max(re.split(r"\\?\*", pattern.removesuffix(":*")), key=len).strip()


def rule_root(source: Source) -> Path | None:
    """The folder from which a path with one leading slash starts."""
    return source.path.parent if source.scope in (Scope.USER, Scope.FLAG) else source.project


def rule_pattern(content: str, *, restricts: bool) -> PathPattern:
    """A rule's path. In a deny or ask rule, `secrets/**` means such a folder at any depth."""
    pattern = read_pattern(content)
    if restricts and pattern.anchor == "." and re.fullmatch(r"(?!\.\.?/|!)[^/]+/\*\*", pattern.glob):
        return read_pattern(f"**/{pattern.glob}")
    return pattern


def domain_fits(content: str, domain: str) -> bool:
    pattern = content.removeprefix(DOMAIN).lower().rstrip(".")
    if pattern == "*":
        return True
    labels, wanted = domain.split("."), pattern.split(".")
    if wanted[0] == "*" and len(labels) > len(wanted):  # only a leading star crosses dots
        labels = labels[-len(wanted) :]
    return len(labels) == len(wanted) and all(map(wildcard, wanted, labels))
