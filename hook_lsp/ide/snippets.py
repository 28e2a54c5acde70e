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
    required = [each for each in shape.variants[type_name].fields if each.required]
    return {each.name: type_name if each.name == shape.tag else blank(each) for each in required}


def group(host: Host, event: Event) -> dict[str, Any]:
    first = next(iter(host.matcher_values(event)), "") if event.on_tool else "*"
    matcher = {MATCHER: _STOP + first} if event.matches else {}
    return entries_for(host, [handler_data(host, {Option.COMMAND: _STOP})], matcher)[0]


def blank(field: Field) -> Any:
    """Gives a valid placeholder value for the field."""
    shape = field.shape
    if "boolean" in shape.kinds:
        return _Raw("true")
    if "number" in shape.kinds:
        return _Raw(f"{field.default or 30:g}")
    if shape.kinds == ("array",):
        return [] if shape.items is None or shape.items.kinds != ("string",) else [_STOP]
    if shape.kinds == ("object",):
        return {}
    other = next((value for value in shape.choices if value != field.default), None)
    return _STOP + (other or _EXAMPLES.get(field.role, ""))


class _Raw(str):
    """A tab stop that is not a JSON string."""


def render(value: Any, *, spread: bool, stops: Iterator[int] | None = None) -> str:
    """Renders a value as a snippet.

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
        names = [f'"{key}": ' for key in item] if isinstance(item, dict) else [""] * len(item)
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
