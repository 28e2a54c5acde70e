"""Completions inside a string: matcher values, `if` rules, and the words of a command."""

import re
from collections.abc import Iterator

from hook_lsp.config.layouts import MATCHER
from hook_lsp.config.sources import Source, entry_source
from hook_lsp.ide.describe import describe_tool
from hook_lsp.ide.items import Word, word_end
from hook_lsp.ide.places import Place
from hook_lsp.ide.snippets import wildcard
from hook_lsp.matching.matchers import read_matcher
from hook_lsp.model.event import Event
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.tool import ToolKind
from hook_lsp.syntax.tree import Node

_ARGUMENTS = "$ARGUMENTS"
_BEFORE_ALTERNATIVE = re.compile(r"(?:^|[|,(^]|\(\?[:=!]|\(\?i\)|\\b) *\Z")
_EXAMPLES = {
    "command": ("git *", "git commit *", "git push *", "rm *"),
    "path": ("src/**", "*.py", ".env*"),
    "pattern": (),
}


def words(source: Source, place: Place, parent: Node, text: str, at: int) -> Iterator[Word]:
    """Gives the completions for the string `text` in `parent`, with the cursor before `text[at]`."""
    for value, doc in place.shape.choices.items():
        yield Word(value, "value", doc, 0, len(text))
    if place.event is None:
        return
    if place.role is Option.MATCHER:
        yield from _matcher_values(source.host, place.event, text, at)
    elif place.role is Option.CONDITION and place.event.on_tool:
        rules = _rules(source.host, place.event, parent, text)
        yield from (each for each in rules if each.label.lower().startswith(text[:at].lower()))
    elif place.role in (Option.COMMAND, Option.ARGS):
        from hook_lsp.ide.command_words import command_words  # not needed to start

        yield from command_words(entry_source(source, parent), place.event, parent, text, at)
    elif place.role is Option.PROMPT:
        found = re.search(r"(?<!\w)\$\w*$", text[:at])
        if found and _ARGUMENTS.startswith(found[0].upper()):
            yield Word(_ARGUMENTS, "variable", "The event, as JSON.", found.start(), word_end(text, at))


def _matcher_values(host: Host, event: Event, text: str, at: int) -> Iterator[Word]:
    start, end = len(re.sub(r"[\w-]*$", "", text[:at])), word_end(text, at, r"[\w-]*")
    if not _BEFORE_ALTERNATIVE.search(text, 0, start):  # a pattern such as `^Bash$` is finished
        return
    others = re.findall(r"[\w-]+", f"{text[:start]} {text[end:]}")
    for value, doc in host.matcher_values(event).items():
        if value not in others:
            tool = host.tool(value) if event.on_tool else None
            yield Word(value, "value", describe_tool(tool, event) if tool else doc, start, end)
    if event.on_tool and host.mcp.prefix:
        yield Word(f"{host.mcp.prefix}.*", "value", "Every tool of every MCP server.", start, end)
    if event.matches and start == 0 and not others:
        yield Word(wildcard(host, event), "value", "Everything.", 0, len(text))


def _rules(host: Host, event: Event, handler: Node, text: str) -> Iterator[Word]:
    """Completes an `if` rule, for the tools that the group's matcher selects."""
    node = handler.parent.parent.get(MATCHER) if handler.parent and handler.parent.parent else None
    matcher = read_matcher(host, event, node.text if node else "")
    names = (
        matcher.select(host.tools)
        if host.regex.is_quick(matcher.regex, 30) or matcher.kind != "regex"
        else []
    )
    for tool in (host.tools[name] for name in names or host.tools):
        yield Word(tool.name, "value", f"Every call of {tool.name}.", 0, len(text))
        for example in (
            _EXAMPLES[tool.subject[0]] if tool.subject and tool.kind is not ToolKind.POWERSHELL else ()
        ):
            yield Word(f"{tool.name}({example})", "value", describe_tool(tool, event), 0, len(text))
