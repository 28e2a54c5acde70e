"""Whole entries, as LSP snippets."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from hook_lsp.base.shapes import Field, Shape
from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.model.event import Event
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.syntax.json.edits import indent_step, newline
from hook_lsp.syntax.lines import indent_at

_STOP = "\0"
"""Starts a string that becomes a tab stop."""
_EXAMPLES: dict[str | None, str] = {Option.URL: "http://localhost:8080/hook", Option.PROMPT: "$ARGUMENTS"}


def handler(shape: Shape, type_name: str) -> dict[str, Any]:
    fields = shape.variants[type_name].fields
    # Where several keys can hold the command, none of them is required.
    command = next((each for each in fields if each.role is Option.COMMAND), None)
    needed = [each for each in fields if each.required or each.name == shape.tag or each is command]
    return {each.name: type_name if each.name == shape.tag else blank(each) for each in needed}


def group(host: Host, event: Event) -> dict[str, Any]:
    """A whole entry of an event's list."""
    return entries_for(host, [handler_data(host, {Option.COMMAND: _STOP})], selectors(host, event))[0]


def selectors(host: Host, event: Event) -> dict[str, Any]:
    first = next(iter(host.matcher_values(event)), "") if event.on_tool else wildcard(host, event)
    return {MATCHER: _STOP + first} if first else {}


def wildcard(host: Host, event: Event) -> str:
    """The matcher that selects everything, or "" for an event that has nothing to match."""
    if not event.matches:
        return ""
    return "*" if host.read_matcher(event, "*").kind == "everything" else ".*"


def blank(field: Field) -> Any:
    """Gives a valid placeholder value for the field."""
    shape = field.shape
    if "boolean" in shape.kinds:
        return _Raw("true")
    if "number" in shape.kinds:
        return _Raw(f"{shape.only or field.default or 30:g}")
    if shape.kinds == ("array",):
        return [] if shape.items is None or shape.items.kinds != ("string",) else [_STOP]
    if shape.kinds == ("object",):
        return {}
    other = next((value for value in shape.choices if value != field.default), None)
    return _STOP + (other or _EXAMPLES.get(field.role, ""))


class _Raw(str):
    """A tab stop that is not a JSON string."""


def render(value: Any, *, spread: bool, stops: Iterator[int] | None = None, member: str = '"{}": ') -> str:
    """Renders a value as a snippet. `member` is how a key is written.

    It indents with tabs, which an editor turns into the file's own indentation.
    """
    numbers = stops or count(1)

    def text(item: Any, indent: str) -> str:
        if isinstance(item, _Raw):
            return f"${{{next(numbers)}:{item}}}"
        if isinstance(item, str):
            stop = item.startswith(_STOP)
            return f'"${{{next(numbers)}:{escape(item[1:])}}}"' if stop else escape(json.dumps(item))
        opener, closer = "{}" if isinstance(item, dict) else "[]"
        names = list(map(member.format, item)) if isinstance(item, dict) else [""] * len(item)
        inner = item.values() if isinstance(item, dict) else item
        entries = [name + text(each, indent + "\t") for name, each in zip(names, inner, strict=True)]
        if not entries:
            return f"{opener}${{{next(numbers)}:}}{closer}"
        if not spread or (isinstance(item, list) and isinstance(item[0], str)):
            return opener + ", ".join(entries) + closer
        return opener + ",".join(f"\n{indent}\t{entry}" for entry in entries) + f"\n{indent}{closer}"

    return text(value, "").replace(":}", "}")


def escape(text: str) -> str:
    return re.sub(r"([$}\\])", r"\\\1", text)


def plain(snippet: str) -> str:
    """For an editor without snippets: each tab stop becomes its text."""
    stop = r"\$\{\d+:?((?:\\.|[^}\\])*)\}"
    return re.sub(rf"\\(.)|{stop}", lambda found: found[1] or re.sub(r"\\(.)", r"\1", found[2]), snippet)


def indented(entry: str, text: str, offset: int) -> str:
    """Indents plain text to fit the file, which an editor does by itself only for a snippet."""
    return entry.replace("\t", indent_step(text)).replace("\n", newline(text) + indent_at(text, offset))
