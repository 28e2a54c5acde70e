"""What a permission rule covers and what it does not, as the host reads it. `authorize` is stricter."""

import re
from typing import NamedTuple

from hook_lsp.base.text import listed
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options
from hook_lsp.checks.permissions import DEAD_RULE_CODES
from hook_lsp.checks.permissions.faults import fault_of, is_remark
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.sources import Source
from hook_lsp.ide.describe import code, inert, some_of
from hook_lsp.matching.permissions import (
    DOMAIN,
    family_of,
    form_of,
    has_literal_star,
    is_workspace_only,
    read_parameter,
    rule_pattern,
    rule_root,
    tool_pattern,
)
from hook_lsp.matching.rules import Rule, read_rule, wildcard
from hook_lsp.model.host import Host
from hook_lsp.model.permissions import Answer
from hook_lsp.model.tool import Tool

_VERBS: dict[Answer, str] = {"deny": "Denies", "ask": "Asks about", "allow": "Allows"}
_ORDER: dict[Answer, str] = {
    "deny": "No allow rule makes an exception.",
    "ask": "It asks even where an allow rule matches.",
    "allow": "A deny or ask rule from any file comes first.",
}


class _Reach(NamedTuple):
    covers: str
    misses: str = ""


def describe_rule(file: HookFile, answer: Answer, text: str) -> str | None:
    source, host, rule = file.source, file.source.host, read_rule(text)
    if host.permissions is None or is_remark(text):
        return None
    fault = fault_of(Context(file, Options()), answer, text)
    if fault and fault.code in DEAD_RULE_CODES and (fault.is_certain or fault.code != "unknown-tool"):
        effect = "Has no effect." if fault.is_certain else "Misses what it is meant for."
        return f"**{effect}** {inert(fault.why)}"
    tool = host.tool(rule.tool)
    if form_of(tool) == "path" and (rule.content or "").startswith("!"):
        return (
            f"**Takes {code(text[len(rule.tool) + 2 : -1])} out** of the {code(rule.tool)} rules before it "
            "in this list, as in `.gitignore`. By itself it matches nothing."
        )
    reach = _reach(source, answer, text, rule)
    parts = [f"**{_VERBS[answer]}** {reach.covers}", reach.misses and f"**Does not cover** {reach.misses}"]
    parts.append(_ORDER[answer])
    if not host.permissions.is_recorded:
        parts.append(f"The details are undocumented for {host.title}, and follow the format that it adopted.")
    return "\n\n".join(filter(None, parts))


def _reach(source: Source, answer: Answer, text: str, rule: Rule) -> _Reach:
    host = source.host
    tool = host.tool(rule.tool)
    if rule.content is None:
        if answer == "allow" and is_workspace_only(host, text):
            return _Reach(f"{code(rule.tool)} in the working folders.", "any path outside them.")
        return _whole_tool(host, tool) if tool else _other_tools(host, rule.tool)
    if answer != "allow" and (parameter := read_parameter(tool, rule.content)):
        name, value = map(code, parameter)
        return _Reach(f"calls of {code(rule.tool)} whose {name} is {value}.", "a call that leaves it out.")
    form = form_of(tool)
    if tool and form == "path":
        return _path(source, answer, tool, rule.content)
    if form == "command":
        return _command(answer, rule.content)
    if form == "domain":
        return _domain(rule.content.removeprefix(DOMAIN))
    if form == "name":
        return _Reach(f"{code(rule.tool)} where the name matches {code(rule.content)}.", "any other name.")
    return _Reach(
        f"at most the calls of {code(rule.tool)} that {host.title} matches with {code(rule.content)}."
    )


def _relatives(host: Host, tool: Tool) -> list[Tool]:
    return [each for each in host.tools.values() if form_of(each) == "path" and each.access == tool.access]


def _whole_tool(host: Host, tool: Tool) -> _Reach:
    covers = f"every call of `{tool.name}`. {tool.doc}"
    family = family_of(host, tool)
    if family is None:
        return _Reach(covers)
    others = [f"`{each.name}`" for each in _relatives(host, tool) if each is not tool]
    misses = listed([*others, "shell commands"])
    return _Reach(covers, f"{misses}: a bare name is one tool. `{family}(**)` applies to the files instead.")


def _other_tools(host: Host, name: str) -> _Reach:
    pattern = tool_pattern(name, host.mcp)
    server, tool = host.mcp.split(pattern) or ("", "")
    if server and tool and "*" not in server:
        which = (
            "every tool"
            if tool == "*"
            else f"the tools that match {code(tool)}"
            if "*" in tool
            else code(tool)
        )
        return _Reach(f"{which} of the MCP server {code(server)}.", "a server under any other name.")
    if "*" not in name:
        return _Reach(f"a tool named exactly {code(name)}, if there is one. It is not among the usual tools.")
    selected = [f"`{each}`" for each in host.tools if wildcard(name, each)]
    built_in = some_of(selected) if selected else "none"
    return _Reach(f"every tool whose name matches {code(name)}. Of the built-in tools, that is {built_in}.")


def _command(answer: Answer, pattern: str) -> _Reach:
    start = re.sub(r"[ :]\*$", "", pattern)
    if not re.search(r"(?<!\\)\*", pattern):
        covers, misses = f"exactly the command {code(pattern)}.", ["the same with more arguments"]
    elif start != pattern and ("*" not in start or has_literal_star(pattern)):
        covers = f"{code(start)}, alone or with any arguments."
        misses = [f"a longer word, as in {code(start + 'x')}"]
        misses += ["an option between its words"] if " " in start else []
    else:
        covers = f"commands that match {code(pattern)}, where `*` is any text, spaces included."
        misses = ["the same words in another order"]
    if answer == "allow":
        misses += ["the other commands of a line", "the file that a redirection writes"]
    else:
        misses.append("what a script or `sh -c` runs")
        if not re.search(r"[|;&>]", pattern):
            covers += " It counts anywhere in a line, also behind `VAR=x`, `env` or `timeout`."
    return _Reach(covers, f"{'; '.join(misses)}.")


def _path(source: Source, answer: Answer, tool: Tool, content: str) -> _Reach:
    host, pattern, root = source.host, rule_pattern(content, restricts=answer != "allow"), rule_root(source)
    if pattern.anchor == "." or (pattern.anchor == "/" and root is None):
        here = f" ({code(str(source.project))})" if source.project and source.scope.in_project else ""
        folder = f"the agent's current folder{here}" if pattern.anchor == "." else "the project"
        where = f"{code(pattern.glob.lstrip('/'))} in {folder}"
    else:
        base = pattern.folder("", str(root)).rstrip("/")
        folder, where = code(base), code(base + pattern.glob)
    is_deep = "/" not in pattern.glob.rstrip("/") or pattern.glob.lstrip("/").startswith("**/")
    below = "" if pattern.glob.endswith("**") else " Of a folder that matches, it covers all the contents."
    tools = _relatives(host, tool) if family_of(host, tool) == tool.name else [tool]
    covers = (
        f"{tool.access}ing {where}{', at any depth' if is_deep else ''}.{below} "
        f"It applies to {listed((f'`{each.name}`' for each in tools), 'and')}"
    )
    misses = [] if pattern.anchor == "//" else [f"a path outside {folder}"]
    if answer == "allow":
        return _Reach(f"{covers}.", f"{'; '.join([*misses, 'a link that leads elsewhere'])}.")
    if answer == "deny":
        example = "`cat`" if tool.access == "read" else "a redirection"
        covers += f", and for the shell commands that {host.title} understands, such as {example}"
        covers += ". Such a file cannot be edited or written either" if tool.access == "read" else ""
    misses += ["reading it"] if tool.access == "edit" else []
    return _Reach(f"{covers}.", f"{'; '.join([*misses, 'a program that opens the file by itself'])}.")


def _domain(name: str) -> _Reach:
    shell = "a shell command such as `curl`."
    if name == "*":
        return _Reach("fetching any address.", shell)
    if name.startswith("*."):
        return _Reach(
            f"fetching from each subdomain of {code(name[2:])}.", f"{code(name[2:])} itself; {shell}"
        )
    return _Reach(
        f"fetching from {code(name)}, on any port.", f"a subdomain, such as {code('www.' + name)}; {shell}"
    )
