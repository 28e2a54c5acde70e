"""Completions inside a permission rule: its tool, and then the forms that this tool takes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.config.sources import Source
from hook_lsp.ide.items import Word
from hook_lsp.matching.paths import escape, read_pattern
from hook_lsp.matching.permissions import DOMAIN, family_of, form_of, rule_root
from hook_lsp.matching.rules import Rule
from hook_lsp.model.event import EventKind
from hook_lsp.model.host import Host
from hook_lsp.model.permissions import Answer
from hook_lsp.model.tool import Tool, ToolKind

_MAX_FILES = 500
_COMMANDS = {
    "git status": "This command, with no further arguments.",
    "git push *": "This command, alone or with any arguments.",
    "* --version": "Any command that ends like this.",
}
_PATHS = {
    ".env": "A file of this name, at any depth.",
    "*.pem": "Files with this ending, at any depth.",
    "/src/**": "All in this folder. One slash starts at {root}.",
    "~/.ssh/**": "All in this folder of the home folder.",
    "//etc/**": "All in this folder. Two slashes start an absolute path.",
}
_DOMAINS = {
    f"{DOMAIN}example.com": "This host, and none of its subdomains.",
    f"{DOMAIN}*.example.com": "Every subdomain, and not the host itself.",
}


def rule_words(source: Source, answer: Answer, text: str, at: int) -> Iterator[Word]:
    """Gives the completions for the rule `text`, with the cursor before `text[at]`."""
    name, opened, _ = text.partition("(")
    if at <= len(name):
        yield from _tools(source, answer, len(name), has_pattern=bool(opened))
        return
    tool, start = source.host.tool(name), len(name) + 1
    is_closed = text.endswith(")")
    end = len(text) - is_closed
    if tool is None or at > end:
        return
    close = "" if is_closed else ")"
    for pattern, doc in (_patterns(source, tool) | _parameters(source.host, answer, tool)).items():
        yield Word(pattern, "value", doc, start, end, pattern + close)
    if _takes_path(source.host, tool):
        typed = text[start:at]
        for label, kind, new in _files(source, typed):
            yield Word(label, kind, "", start + typed.rfind("/") + 1, end, new + close)


def _tools(source: Source, answer: Answer, end: int, *, has_pattern: bool) -> Iterator[Word]:
    host = source.host
    for tool in host.tools.values():
        patterns = _patterns(source, tool)
        if not has_pattern:
            yield Word(tool.name, "value", f"Every call of this tool. {tool.doc}", 0, end)
            for pattern, doc in patterns.items():
                yield Word(str(Rule(tool.name, pattern)), "value", doc, 0, end)
        elif patterns:
            yield Word(tool.name, "value", tool.doc, 0, end)
    if not has_pattern:
        yield Word(f"{host.mcp.prefix}server", "value", "Every tool of one MCP server.", 0, end)
        yield Word(host.mcp.name("server", "tool"), "value", "One tool of an MCP server.", 0, end)
        if answer != "allow":
            yield Word(f"{host.mcp.prefix}*", "value", "Every tool of every MCP server.", 0, end)


def _takes_path(host: Host, tool: Tool) -> bool:
    return family_of(host, tool) == tool.name


def _patterns(source: Source, tool: Tool) -> dict[str, str]:
    host = source.host
    if form_of(tool) == "command":
        return _COMMANDS
    if _takes_path(host, tool):
        root = "the project" if rule_root(source) == source.project else "the folder of this file"
        return {pattern: doc.format(root=root) for pattern, doc in _PATHS.items()}
    if tool.kind is ToolKind.SUBAGENT and (event := host.event_of(EventKind.SUBAGENT_START)):
        return dict(host.matcher_values(event))
    return _DOMAINS if form_of(tool) == "domain" else {}


def _parameters(host: Host, answer: Answer, tool: Tool) -> dict[str, str]:
    """The switches in a tool's input, which only a deny or ask rule can look at."""
    if answer == "allow" or not (host.permissions and host.permissions.is_recorded):
        return {}
    switches = (x for x in tool.input.fields if x.shape.kinds == ("boolean",))
    return {f"{each.name}:true": f"Calls with this parameter. {each.doc}" for each in switches}


def _files(source: Source, typed: str) -> Iterator[tuple[str, str, str]]:
    """The label, kind and text of each entry in the folder that is being typed."""
    pattern, root = read_pattern(typed[: typed.rfind("/") + 1]), rule_root(source)
    is_known = {".": source.project, "/": root}.get(pattern.anchor, True)
    if not is_known or re.search(r"[*?\[]", pattern.glob):
        return
    folder = Path(pattern.folder(str(source.project), str(root)), pattern.glob.lstrip("/"))
    try:
        names = sorted(os.listdir(folder))[:_MAX_FILES]
    except (OSError, ValueError):
        return
    for name in names:
        is_folder = os.path.isdir(folder / name)
        tail = "/**" if is_folder else ""
        yield name + tail, "folder" if is_folder else "file", escape(name) + tail
