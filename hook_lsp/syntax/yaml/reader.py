"""YAML 1.2 to a tree. PyYAML finds the structure; the values and aliases follow the host."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import yaml

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import kind_of
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import MAX_DEPTH, Node
from hook_lsp.syntax.yaml import scalars

MAX_NODES = 20_000

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # only the one in C takes a tab after a value
_STAND_INS = 0xF0000
"""The start of a private plane, whose characters stand in for those that only PyYAML refuses."""
_REFUSED = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_MISREAD = re.compile(r"^[ -]*+[\w-]++:[ \t]++,|[|>][-+]?\r?\n ++\t|[\w)]:(?=[,\]?])", re.MULTILINE)
"""Ends in the character: a comma that starts a value, a tab that starts a block's text, a colon in a list."""
_ESCAPED_SURROGATE = re.compile(r"\\(?=u[dD][89a-fA-F][0-9a-fA-F]{2})|\\\\")
_SURROGATES = re.compile(r"(?:\U000f005cu....)+")
_STAND_IN = re.compile(r"[\U000f0000-\U000fffff]")
_HARMLESS_TABS = re.compile(r"^[ \t]+(?=\r?$)|^ *-[ \t]+(?![ \t]|[\w-]+:\s)", re.MULTILINE)
_TABBED_COMMENT = re.compile(r"^\t[ \t]*(?=#)", re.MULTILINE)
_PROPERTIES = re.compile(r"(?:[&!][^\s,\[\]{}]*\s*(?:#.*\s*)*)*")
_LATER_LINE = re.compile(r"\n([ \t]*+)(?![\r\n])")


class TooLarge(Exception):
    pass


class Invalid(Exception):
    def __init__(self, offset: int, problem: str) -> None:
        self.offset, self.problem = offset, problem


@frozen
class Excerpt:
    """YAML that was taken from a file, and perhaps rewritten."""

    text: str
    origins: Sequence[int]
    """The offset in the file of each character of `text`, and then of its end."""


def excerpt(file: str, start: int, end: int) -> Excerpt:
    return Excerpt(file[start:end], range(start, end + 1))


def read(source: Excerpt, *, is_part: bool = False) -> Node | None:
    """Raises `Invalid` or `TooLarge`. In a part of a document, an alias may lack its anchor."""
    try:
        return _Reader(source, is_part).document()
    except yaml.MarkedYAMLError as error:
        is_unfinished = error.context in ("while scanning a simple key", "while scanning a quoted scalar")
        mark = error.context_mark if is_unfinished and "escape" not in str(error) else error.problem_mark
        at = min(mark.index if mark else 0, len(source.text.rstrip()) - 1)
        raise Invalid(source.origins[max(at, 0)], error.problem or "") from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        at = max(source.text.find("\0"), 0)
        raise Invalid(source.origins[at], str(error).splitlines()[0]) from None


def _disguise(text: str) -> str:
    """Hides what the host accepts and PyYAML does not. Every offset stays as it is."""
    text = _REFUSED.sub(lambda found: _stand_in(found[0]), text)
    text = _MISREAD.sub(lambda found: found[0][:-1] + _stand_in(found[0][-1]), text)
    text = _ESCAPED_SURROGATE.sub(lambda found: found[0] if found[0][1:] else _stand_in("\\"), text)
    for pattern in (_HARMLESS_TABS, _TABBED_COMMENT) if "\t" in text else ():
        text = pattern.sub(lambda found: found[0].replace("\t", " "), text)
    return text


def _stand_in(character: str) -> str:
    return chr(_STAND_INS + ord(character))


def _reveal(value: str, written: str) -> str:
    if written.startswith('"'):
        value = _SURROGATES.sub(lambda found: json.loads(f'"{_reveal(found[0], "")}"'), value)
    return _STAND_IN.sub(
        lambda found: found[0] if found[0] in written else chr(ord(found[0]) - _STAND_INS), value
    )


class _Reader:
    def __init__(self, source: Excerpt, is_part: bool) -> None:
        self._source, self._is_part = source, is_part
        self._events: Iterator[Any] = yaml.parse(_disguise(source.text), _LOADER)
        self._anchors: dict[str, Node] = {}
        self._count = 0
        self._end = 0
        """Where the last value or alias ended in the file."""

    def document(self) -> Node | None:
        root = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                root = self._node(event, 0, -1, in_flow=False)
        return root

    def _node(self, event: Any, depth: int, indent: int, *, in_flow: bool) -> Node:
        """`indent` is the column of the block that the node is in."""
        self._spend(depth)
        if in_flow and (mark := event.start_mark).index < event.end_mark.index:
            self._require_indent(mark.index, mark.column, indent)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        start = event.start_mark.index
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(self._source.text, start)):
            start = min(properties.end(), event.end_mark.index)
        if isinstance(event, yaml.ScalarEvent):
            node = self._scalar(event, start, indent, in_flow)
        else:
            node = self._collection(event, start, depth, indent, in_flow)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _spend(self, depth: int) -> None:
        self._count += 1
        if depth > MAX_DEPTH or self._count > MAX_NODES:  # aliases can multiply
            raise TooLarge

    def _alias(self, event: Any, depth: int) -> Node:
        start, self._end = (self._source.origins[mark.index] for mark in (event.start_mark, event.end_mark))
        if target := self._anchors.get(event.anchor):
            return self._copy(target, depth)
        if self._is_part:
            return Node("missing", start, self._end)
        raise Invalid(start, "no anchor above has this name")

    def _copy(self, node: Node, depth: int) -> Node:
        self._spend(depth)
        node.shared = True
        copy = replace(node, key=None, parent=None, children=[])
        for child in node.children:
            copy.add(self._copy(child, depth + 1), child.key)
        return copy

    def _scalar(self, event: Any, start: int, indent: int, in_flow: bool) -> Node:
        text, origins = self._source.text, self._source.origins
        written = text[start : event.end_mark.index].rstrip(" \t\r\n")
        if in_flow or event.style in ("'", '"'):
            for line in _LATER_LINE.finditer(written):
                self._require_indent(start + line.end(), len(line[1]), indent)
        value: Any = event.value if event.value.isascii() else _reveal(event.value, written)
        if not event.style and event.tag not in ("tag:yaml.org,2002:str", "!"):
            value = scalars.resolve(value)
        node = Node(kind_of(value), origins[start], origins[start + len(written)], value)
        if isinstance(value, str):
            if written == value:
                node.offsets = origins[start : start + len(value) + 1]
            else:
                node.offsets = [origins[start + at] for at in scalars.offsets(written, value, event.style)]
        self._end = node.end
        return node

    def _collection(self, event: Any, start: int, depth: int, indent: int, in_flow: bool) -> Node:
        is_map, origins = isinstance(event, yaml.MappingStartEvent), self._source.origins
        in_flow, node = in_flow or event.flow_style, Node("object" if is_map else "array", 0, 0)
        if not in_flow:
            if not is_map and self._source.text[start - 1 : start] == "-":  # a list that is not indented
                start -= 1
            indent = start - line_start(self._source.text, start)
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            child, key = self._node(event, depth + 1, indent, in_flow=in_flow), None
            if is_map:
                key, child = child, self._node(next(self._events), depth + 1, indent, in_flow=in_flow)
                key.value = str(key.value)
            node.add(child, key)
        if event.start_mark.index < event.end_mark.index:  # only a bracket has a width
            self._end = origins[event.end_mark.index]
        node.start, node.end = origins[start], self._end
        _merge(node)
        return node

    def _require_indent(self, offset: int, column: int, indent: int) -> None:
        """PyYAML lets a value in quotes or brackets go on in any column, and the host does not."""
        margin = self._source.text[offset - column : offset - column + indent + 1]
        if column <= indent or margin.lstrip(" ").startswith("\t"):
            raise Invalid(
                self._source.origins[offset], "this line goes on with a value, so it must be indented"
            )


def _merge(node: Node) -> None:
    """Puts the members of each `<<` in its place. The object's own members win, and then the earlier ones."""
    for entry in [each for each in node.children if each.name == "<<" and each.kind in ("object", "array")]:
        node.children.remove(entry)
        names = set(node.members())
        for mapping in entry.children if entry.kind == "array" else [entry]:
            for name, member in mapping.members().items():
                if name not in names:
                    names.add(name)
                    node.add(member, member.key)
