"""What is wrong with the text of one permission rule, whatever its context."""

import re

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import did_you_mean, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.permissions.entries import Fault
from hook_lsp.checks.permissions.patterns import check_pattern
from hook_lsp.checks.selection.names import PROGRAMS, misspelt
from hook_lsp.checks.selection.rule_patterns import several_rules
from hook_lsp.hosts.foreign import tool_meant
from hook_lsp.matching.permissions import family_of, is_too_wide, read_parameter
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.host import Host
from hook_lsp.model.permissions import Answer, Permissions

_LONGEST = 1000
"""A longer rule is a command that the host saved, and nobody typed."""
_SHAPE = Regex(r"[\w*-]+(?:\(.*(?<!\\)(?:\\\\)*\))?", re.DOTALL)


def fault_of(context: Context, answer: Answer, text: str) -> Fault | None:
    host, rule = context.host, read_rule(text)
    permissions = host.permissions
    if permissions is None or is_remark(text) or len(text) > _LONGEST:
        return None
    if pieces := _several(host, text):
        return Fault("invalid-rule", "An entry holds one rule.", pieces)
    if host.mcp.split(rule.tool) and _is_closed(text):
        return _mcp(host, answer, text, rule) if permissions.is_recorded else None
    if not _SHAPE.fullmatch(text):
        # Such a host saves pieces of shell that are no rules, and may know how to read them.
        is_saved = answer == "allow" and not permissions.is_recorded
        return None if is_saved else _grammar(host, permissions, text)
    if "*" in rule.tool:
        return _wildcard(host, answer, rule) if permissions.is_recorded else None
    if not _is_tool(host, rule.tool):
        return _name(context, permissions, answer, text, rule.tool)
    if not permissions.is_recorded:
        return None
    if text == f"{rule.tool}()":
        return Fault("invalid-rule", "Its parentheses are empty.", [rule.tool])
    if rule.content is None:
        return None
    return _unconsulted(host, answer, text, rule) or check_pattern(context, answer, rule)


def is_remark(text: str) -> bool:
    """JSON has no comments, so people write entries that are meant to match nothing."""
    return text.lstrip().startswith(("//", "/* ", "#", "_", "--", "=="))


def _is_closed(text: str) -> bool:
    return "(" not in text or text.endswith(")")


def _is_tool(host: Host, name: str) -> bool:
    return host.tool(name) is not None or name in host.retired_tools


def _several(host: Host, text: str) -> list[str]:
    """A long command may hold `), Name(` by chance, so the pieces must name tools."""
    if text.count("(") == 1 and text.endswith(")"):
        return []
    pieces = several_rules(text)
    names = (read_rule(each).tool for each in pieces)
    is_list = all(_is_tool(host, name) or host.mcp.split(name) for name in names)
    return pieces if is_list and not re.search("[\"'\n]", text) else []


def _grammar(host: Host, permissions: Permissions, text: str) -> Fault:
    shell = permissions.shell
    tight = re.sub(r"^(\w+)\s+\(", r"\1(", text.strip())
    if tight != text and _SHAPE.fullmatch(tight):
        return Fault("invalid-rule", "A space outside the parentheses counts as part of the name.", [tight])
    if found := re.fullmatch(r"\w+\((.*)", text, re.DOTALL):
        if text.endswith("\\)"):
            return Fault("invalid-rule", "A backslash escapes its closing parenthesis.", [text[:-1] + "\\)"])
        if found[1].count(")") <= found[1].count("("):
            return Fault("invalid-rule", "Its parenthesis is not closed.", [text + ")"] if found[1] else [])
        return Fault("invalid-rule", "Nothing may follow its closing parenthesis.")
    why = f"A rule is a tool's name, or a name and a pattern, as in {shell}(git *)."
    if (found := re.fullmatch(r"(\w+)[: ] ?([^()]+)", text)) and _is_tool(host, found[1]):
        return Fault("invalid-rule", why, [str(Rule(found[1], None if found[2] == "*" else found[2]))])
    if re.fullmatch(r"[a-z][\w-]*(?: [^()]+|:\*)", text):
        return Fault("invalid-rule", why, [f"{shell}({text if '*' in text else text + ' *'})"])
    if re.fullmatch(r"[.~*/][\w.~*/-]+", text):
        why = f"A path needs a tool's name, as in {permissions.read}(PATH) or {permissions.edit}(PATH)."
    return Fault("invalid-rule", why)


def _mcp(host: Host, answer: Answer, text: str, rule: Rule) -> Fault | None:
    mcp, name = host.mcp, rule.tool
    server, tool = mcp.split(name) or ("", "")
    if name.endswith(".*"):
        return Fault(
            "unknown-tool", "A name is not a regular expression: * is its only wildcard.", [name[:-2] + "*"]
        )
    if not server or name.endswith(mcp.separator) or re.search(mcp.unsafe, name.replace("*", ""), re.ASCII):
        why = f"No tool is named {quoted(name)}: those of a server are {mcp.name('SERVER', 'TOOL')}."
        whole = re.fullmatch(rf"([\w-]+?)(?:{mcp.separator}|:\*)", name) if server else None
        return Fault("unknown-tool", why, [whole[1]] if whole else [])
    if answer == "allow" and is_too_wide(name, mcp):
        return Fault("invalid-rule", "In an allow rule, a wildcard must follow the whole name of a server.")
    if name == text or (answer != "allow" and tool and rule.content and ":" in rule.content):
        return None
    why = "An MCP rule takes parentheses only to deny or ask about one tool, as in (parameter:value)."
    return Fault("invalid-rule", why, [name] if rule.content is None else [])


def _wildcard(host: Host, answer: Answer, rule: Rule) -> Fault | None:
    if answer == "allow":
        why = (
            f"An allow rule takes a wildcard only for a server's tools, as in {host.mcp.name('SERVER', '')}*."
        )
        return Fault("invalid-rule", why)
    if rule.content and not read_parameter(None, rule.content):
        return Fault("invalid-rule", "A pattern needs the name of one tool, without a wildcard.")
    return None


def _name(context: Context, permissions: Permissions, answer: Answer, text: str, name: str) -> Fault | None:
    """For a name that the host's table lacks."""
    host, own = context.host, context.options.tools
    if name in own or name in permissions.other_names:
        return None
    opening, rest = f"{host.title} has no tool {quoted(name)}", text[len(name) :]
    if found := re.fullmatch(r"mcp[-_]+(.+)", name, re.IGNORECASE):
        why = f"{opening}: those of a server are {host.mcp.name('SERVER', 'TOOL')}."
        is_clear = host.mcp.separator in found[1] or "_" not in found[1]
        return Fault("unknown-tool", why, [host.mcp.prefix + found[1] + rest] if is_clear else [])
    meant = misspelt(name, [*(each for tool in host.tools for each in host.names_of(tool)), *own])
    is_case = meant is not None and name.lower() == meant.lower()
    is_program = name.lower() in PROGRAMS or (not rest and re.fullmatch(r"[a-z][a-z\d-]*", name))
    if meant and (is_case or not is_program):
        why = f"{opening}: letter case counts." if is_case else f"{opening}."
        return Fault("unknown-tool", why + did_you_mean(meant), [meant + rest])
    if not permissions.is_recorded:
        return None
    if is_program and not tool_meant(name, host):
        arguments = read_rule(text).content or "*"
        why = f"{opening}. A rule about a command is written {permissions.shell}(COMMAND)."
        return Fault("unknown-tool", why, [str(Rule(permissions.shell, f"{name.lower()} {arguments}"))])
    if meant := tool_meant(name, host):
        return Fault("unknown-tool", f"{opening}.{did_you_mean(meant)}", [meant + rest], is_certain=False)
    # A name may be that of a newer tool. The host itself warns of one only where it is meant to restrict.
    if "_" in name or (answer == "allow" and name[0].isupper()):
        return None
    why = f'{opening} that hook-lsp knows of. If it is real, list it under "tools" in .hook-lsp.toml.'
    return Fault("unknown-tool", why, is_certain=False)


def _unconsulted(host: Host, answer: Answer, text: str, rule: Rule) -> Fault | None:
    tool = host.tool(rule.tool) or host.tool(tool_meant(rule.tool, host) or "")
    family = family_of(host, tool) if tool else None
    if not (tool and family) or family == rule.tool:
        return None
    if answer != "allow" and read_parameter(tool, rule.content or ""):
        return None
    why = (
        f"{host.title} never consults {rule.tool}(path). "
        f"{family}(path) covers every tool that {tool.access}s files."
    )
    return Fault("unconsulted-rule", why, [family + text[len(rule.tool) :]])
