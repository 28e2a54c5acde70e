"""Completion in a TOML file that holds hooks."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from hook_lsp.config.hooks import Document
from hook_lsp.config.layouts import handler_shape
from hook_lsp.config.sources import Source
from hook_lsp.ide import snippets
from hook_lsp.ide.describe import describe_event
from hook_lsp.ide.items import Completion, first_value, missing_fields
from hook_lsp.ide.places import place_of
from hook_lsp.ide.toml_cursor import Cursor, cursor_at
from hook_lsp.ide.words import words
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.toml.edits import inline
from hook_lsp.syntax.toml.parser import has_heading, parse_toml
from hook_lsp.syntax.tree import Node, Span

_HEADING = re.compile(r"[ \t]*(\[{1,2}[\w.]*\]{0,2})[ \t]*(?=\r?\n|\Z)")
_REST = re.compile(r"[^\r\n]*")


def complete_toml(source: Source, text: str, offset: int) -> list[Completion]:
    line = _HEADING.match(text, line_start(text, offset))
    if line and line.start(1) < offset <= line.end(1):
        return list(_tables(source, text, Span(*line.span(1))))
    if found := _string_at(source, text, offset):
        return list(_in_string(*found, offset))
    if text.endswith(('"', "'"), 0, offset):  # typing a closing quote opens no list
        return []
    if (cursor := cursor_at(text, offset)) is None:
        return []
    document = Document(source, cursor.tree)
    return list(_keys(document, cursor) if cursor.on_key else _values(document, cursor))


def _tables(source: Source, text: str, span: Span) -> Iterator[Completion]:
    """A group for each event, and another handler for the group above."""
    host, typed = source.host, text[span.start : span.end]
    opener = "[[" if typed.startswith("[[") else "["
    has_body = bool(re.match(r"\s*\n[ \t]*\w+[ \t]*=", text[span.end :]))

    def table(path: str, kind: str, doc: str, body: dict[str, Any]) -> Completion:
        snippet = f"[[{path}]]" if has_body else _table(path, body, count(1))
        return Completion(f"[[{path}]]", kind, doc, span, snippet, f"{opener}{path}]]")

    above = Document(source, parse_toml(text[: span.start]))
    nodes = [*above.tree.root.walk()][::-1] if above.tree.root else []  # a heading starts its parents too
    last = max((x for x in nodes if has_heading(text, x)), key=lambda x: x.start, default=None)
    if last and (event := place_of(above, last).event):
        handler = snippets.handler(handler_shape(host, event), "command")
        yield table(f"hooks.{last.path()[1]}.hooks", "snippet", "A handler in the group above.", handler)
    for event in host.events.values():
        yield table(f"hooks.{event.name}", "event", describe_event(host, event), snippets.group(host, event))


def _table(path: str, body: dict[str, Any], stops: Iterator[int]) -> str:
    pairs = [f"{key} = {_inline(value, stops)}" for key, value in body.items() if key != "hooks"]
    inner = [_table(f"{path}.hooks", each, stops) for each in body.get("hooks", ())]
    return "\n\n".join(["\n".join([f"[[{path}]]", *pairs]), *inner])


def _inline(value: Any, stops: Iterator[int] | None = None) -> str:
    return snippets.render(value, spread=False, stops=stops, member="{} = ")


def _string_at(source: Source, text: str, offset: int) -> tuple[Document, Node] | None:
    """The string value around the cursor. One that is still open is read as closed at the end of its line."""
    rest = _REST.match(text, offset)
    assert rest
    for quote in ("", '"', "'"):
        tree = parse_toml(text[: rest.end()] + quote + text[rest.end() :])
        for node in tree.root.walk() if tree.root else ():
            if node.kind == "string" and node.offsets and node.offsets[0] <= offset <= node.offsets[-1]:
                return Document(source, tree), node
        if not tree.parse_errors:
            break
    return None


def _in_string(document: Document, node: Node, offset: int) -> Iterator[Completion]:
    assert node.parent and node.offsets
    is_literal, at = document.tree.text[node.start] == "'", sum(each < offset for each in node.offsets)
    for word in words(document.source, place_of(document, node), node.parent, node.text, at):
        new, span = word.text or word.label, node.part(word.start, word.end)
        if not (is_literal and "'" in new):
            new = new if is_literal else new.replace("\\", "\\\\").replace('"', '\\"')
            yield Completion(word.label, word.kind, word.doc, span, snippets.escape(new), word.filter)


def _keys(document: Document, cursor: Cursor) -> Iterator[Completion]:
    table = cursor.node.parent
    assert table
    for field, kind, doc in missing_fields(document, table):
        value = "" if cursor.has_value else f" = {_inline(first_value(document, table, field))}"
        yield Completion(field.name, kind, doc, cursor.span, field.name + value, field.name)


def _values(document: Document, cursor: Cursor) -> Iterator[Completion]:
    place, parent = place_of(document, cursor.node), cursor.node.parent
    assert parent
    if place.field and place.shape.kinds == ("boolean",):
        yield from (Completion(x, "value", place.field.doc, cursor.span, x, x) for x in ("true", "false"))
    for word in words(document.source, place, parent, "", 0):
        snippet = snippets.escape(inline(word.text or word.label))
        yield Completion(word.label, word.kind, word.doc, cursor.span, snippet, word.label)
