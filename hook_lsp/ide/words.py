"""Completions inside a string: matcher values, `if` rules, variables and script paths."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.base.frozen import frozen
from hook_lsp.config.layouts import MATCHER
from hook_lsp.config.sources import Source, entry_source
from hook_lsp.ide.describe import describe_tool
from hook_lsp.ide.places import Place
from hook_lsp.ide.snippets import wildcard
from hook_lsp.matching.matchers import read_matcher
from hook_lsp.model.event import Event
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.tool import ToolKind
from hook_lsp.model.variable import Variable
from hook_lsp.syntax.tree import Node

_MAX_FILES = 500
_EXAMPLES = {
    "command": ("git *", "git commit *", "git push *", "rm *"),
    "path": ("src/**", "*.py", ".env*"),
    "pattern": (),
}


@frozen
class Word:
    """A completion that replaces `text[start:end]` of the string."""

    label: str
    kind: str
    doc: str
    start: int
    end: int
    text: str = ""
    """The text to insert, where it differs from the label."""


def words(source: Source, place: Place, parent: Node, text: str, at: int) -> Iterator[Word]:
    """Gives the completions for the string `text` in `parent`, with the cursor before `text[at]`."""
    for value, doc in place.shape.choices.items():
        yield Word(value, "value", doc, 0, len(text))
    if place.event is None:
        return
    if place.role is Option.MATCHER:
        yield from _matcher_values(source.host, place.event, text, at)
    elif place.role is Option.CONDITION and place.event.on_tool:
        yield from _rules(source.host, place.event, parent, text)
    elif place.role in (Option.COMMAND, Option.ARGS):
        args = source.host.handler_types["command"].by_option.get(Option.ARGS)
        in_shell = place.role is Option.COMMAND and not (args and parent.get(args.name))
        source = entry_source(source, parent)
        yield from _variables(source, place.event, text, at, in_shell)
        yield from _paths(source, place.event, text, at, in_shell)
    elif place.role is Option.PROMPT and (found := re.search(r"\$\w*$", text[:at])):
        yield Word("$ARGUMENTS", "variable", "The event, as JSON.", found.start(), _word_end(text, at))


def _word_end(text: str, at: int, letters: str = r"\w*") -> int:
    found = re.compile(letters).match(text, at)
    return found.end() if found else at


def _matcher_values(host: Host, event: Event, text: str, at: int) -> Iterator[Word]:
    start, end = len(re.sub(r"[\w-]*$", "", text[:at])), _word_end(text, at, r"[\w-]*")
    others = re.findall(r"[\w-]+", f"{text[:start]} {text[end:]}")
    for value, doc in host.matcher_values(event).items():
        if value not in others:
            tool = host.tool(value) if event.on_tool else None
            yield Word(value, "value", describe_tool(tool, event) if tool else doc, start, end)
    if event.on_tool and host.mcp.prefix:
        yield Word(f"{host.mcp.prefix}.*", "value", "Every tool of every MCP server.", start, end)
    if event.matches and not others:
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


def _variables(source: Source, event: Event, text: str, at: int, in_shell: bool) -> Iterator[Word]:
    found = re.search(r"\$\{?\w*$", text[:at])
    if found is None:
        return
    for variable in source.host.variables_for(event.name, source.scope):
        braces = "{" in found[0] or not in_shell or _needs_braces(source.host, variable)
        if in_shell or variable.is_path:
            label = f"${{{variable.name}}}" if braces else f"${variable.name}"
            yield Word(
                label,
                "variable",
                variable.doc,
                found.start(),
                _word_end(text, at, r"\w*\}?" if "{" in found[0] or not in_shell else r"\w*"),
            )


def _needs_braces(host: Host, variable: Variable) -> bool:
    """A host may fill in only `${NAME}`, or paste a quoted value over `$NAME`, which breaks inside quotes."""
    bare = f"${variable.name}"
    return not variable.exported or host.command_line(bare, {}, {variable.name: "x"}) != bare


def _paths(source: Source, event: Event, text: str, at: int, in_shell: bool) -> Iterator[Word]:
    from hook_lsp.scripts.interpreters import SCRIPT_NAME  # not needed to start

    start = len(re.sub(r"[^\s;|&<>()]*$", "", text[:at])) if in_shell else 0
    word, end = text[start:at], _word_end(text, at, r"[\w.@+-]*")
    values = {"project": source.project, "root": source.root if source.has_root else None}
    variables = source.host.variables_for(event.name, source.scope)
    folders = {each.name: folder for each in variables if (folder := values.get(each.holds))}
    if "/" in word:
        written, _, name = word.rpartition("/")
        known = {**folders, "HOME": Path.home()}
        plain = re.sub(
            r"\$\{?(\w+)\}?", lambda found: str(known.get(found[1], found[0])), written.replace('"', "")
        )
        folder = (source.project or Path()) / os.path.expanduser(plain + "/")
        for entry in _entries(folder) if folder.is_absolute() else ():
            label = entry.name + ("/" if os.path.isdir(entry) else "")
            escaped = (
                re.sub(r"([^\w./@+-])", r"\\\1", label) if in_shell and word.count('"') % 2 == 0 else label
            )
            yield Word(label, "folder" if label.endswith("/") else "file", "", at - len(name), end, escaped)
        return
    # With no path begun, offer the scripts in the usual folders, anchored so that they run from anywhere.
    braced = {each.name for each in variables if _needs_braces(source.host, each)}
    for base, name in {folder: name for name, folder in reversed(folders.items())}.items():
        anchor = f"${{{name}}}" if name in braced else f"${name}"
        for usual in (f"{source.host.folder}/hooks", "hooks", "scripts"):
            for script in _entries(base / usual):
                if os.path.isfile(script) and (
                    SCRIPT_NAME.search(script.name) or posix.is_marked_executable(script)
                ):
                    path = f"{usual}/{script.name}"
                    full = f'"{anchor}"/{shlex.quote(path)}' if in_shell else f"${{{name}}}/{path}"
                    yield Word(path, "file", "", start, _word_end(text, at, r"[^\s;|&<>()]*"), full)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(islice(folder.iterdir(), _MAX_FILES))
    except (OSError, ValueError):
        return []
