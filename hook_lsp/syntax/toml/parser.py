"""TOML text to the tree that JSON gives too."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, time
from typing import Any

from hook_lsp.base.shapes import KeyPath, kind_of
from hook_lsp.syntax.toml.places import Place, places_in
from hook_lsp.syntax.toml.recovery import recover
from hook_lsp.syntax.tree import MAX_DEPTH, Node, Span, Tree, past_limit

# One match for each character of a string's value. Group 1 is text that stands for nothing.
_LITERAL = re.compile(r"\r\n|.|((?!))", re.DOTALL)
_ESCAPED = re.compile(r"(\\[ \t]*\r?\n[ \t\r\n]*)|\\(?:x..|u.{4}|U.{8}|.)|\r\n|.", re.DOTALL)
_HEADING = re.compile(r"\[[^]]*\]\]?")
_OPENING = re.compile(r"""(?:'''|\"\"\")(?:\r?\n)?|['"]""")


def parse_toml(text: str) -> Tree:
    """A table that has lost a broken statement is `damaged`. A date or a time becomes a string."""
    try:
        # Some editors leave the byte order mark in the text.
        valid, data, errors, blanked = recover(re.sub("^\ufeff", " ", text))
        root = _node(valid, places_in(valid), (), data, Span(0, len(text)))
    except RecursionError:
        return Tree(text, None, (past_limit(Span(0, 1), f"{MAX_DEPTH} levels of nesting"),), "toml")
    except ValueError:
        return Tree(text, None, (past_limit(Span(0, 1), "digits in a number"),), "toml")
    if blanked:
        tables = [each for each in root.walk() if has_heading(valid, each)]
        for span in blanked:
            above = (each for each in tables if each.start <= span.start)
            node: Node | None = max(above, key=lambda each: each.start, default=root)
            while node:
                node.damaged, node = node.kind == "object", node.parent
    return Tree(text, root, errors, "toml")


def has_heading(text: str, node: Node) -> bool:
    return node.kind == "object" and node.parent is not None and text.startswith("[", node.start)


def heading(text: str, table: Node) -> Span:
    """The least text that points at a table."""
    found = _HEADING.match(text, table.start)
    return Span(*found.span()) if found else table.label


def _node(text: str, places: Mapping[KeyPath, Place], path: KeyPath, value: Any, span: Span) -> Node:
    if len(path) > MAX_DEPTH:
        raise RecursionError
    node = Node(kind_of(value), *span)
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            # What a newer TOML allows, the grammar may not know. It then stands where its parent starts.
            place = places.get((*path, step), Place(None, Span(span.start, span.start)))
            key = _scalar(text, step, place.key or place.value) if isinstance(step, str) else None
            node.add(_node(text, places, (*path, step), item, place.value), key)
        return node
    return _scalar(text, value.isoformat() if isinstance(value, date | time) else value, span)


def _scalar(text: str, value: Any, span: Span) -> Node:
    offsets = _offsets(text, value, span) if isinstance(value, str) else None
    return Node(kind_of(value), *span, value, offsets)


def _offsets(text: str, value: str, span: Span) -> Sequence[int] | None:
    opening = _OPENING.match(text, *span)
    start, end = (opening.end(), span.end - len(opening[0].rstrip())) if opening else span
    if text[start:end] == value:
        return range(start, end + 1)
    characters = (_ESCAPED if text.startswith('"', span.start) else _LITERAL).finditer(text, start, end)
    offsets = [*(each.start() for each in characters if each[1] is None), end]
    return offsets if len(offsets) == len(value) + 1 else None
