"""Where each key and value of valid TOML is written."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from hook_lsp.base.shapes import KeyPath
from hook_lsp.syntax.toml import newer
from hook_lsp.syntax.tree import Span

_GRAMMAR = Language(tree_sitter_toml.language())


class Place(NamedTuple):
    key: Span | None
    value: Span
    """A table with a heading starts there. One that is written in several parts reaches over them all."""


def places_in(text: str) -> dict[KeyPath, Place]:
    return _walk(text).places


def key_spans(text: str, path: KeyPath) -> list[Span]:
    """Each place where the last key of the path is written."""
    return _walk(newer.flatten(text.replace("\ufeff", " ", text.startswith("\ufeff")))).keys[path]


def _walk(text: str) -> "_Walk":
    walk, known = _Walk(text), newer.without_new_escapes(text).encode(errors="surrogatepass")
    for node in _parts(Parser(_GRAMMAR).parse(known).root_node):
        if node.type == "pair":
            walk.pair((), node)
        elif node.type in ("table", "table_array_element"):
            walk.table(node)
    return walk


class _Walk:
    def __init__(self, text: str) -> None:
        self.places: dict[KeyPath, Place] = {}
        self.keys: defaultdict[KeyPath, list[Span]] = defaultdict(list)
        self._text = text
        self._lengths: Counter[KeyPath] = Counter()
        """The length of each list of tables so far. A later heading that names one means its last table."""
        self._offsets: Sequence[int] = range(len(text) + 1)
        if not text.isascii():
            starts = (byte & 0xC0 != 0x80 for byte in text.encode(errors="surrogatepass"))
            self._offsets = [0, *accumulate(map(int, starts))]

    def table(self, node: Node) -> None:
        name, *pairs = _parts(node)
        closer = next(each for each in node.children if each.type in ("]", "]]"))
        last = _parts(pairs[-1])[-1:] if pairs else []  # a pair reaches over the comment after it
        span = Span(self._span(node).start, self._span(last[0] if last else closer).end)
        path: KeyPath = ()
        keys = list(self._keys(name))
        for depth, (key, key_span) in enumerate(keys, 1):
            path = self._note((*path, key), key_span, span)
            if depth == len(keys) and node.type == "table_array_element":
                self._lengths[path] += 1
            if self._lengths[path]:
                path = self._note((*path, self._lengths[path] - 1), None, span)
        for pair in pairs:
            self.pair(path, pair)

    def pair(self, path: KeyPath, node: Node) -> None:
        parts = _parts(node)
        if node.type != "pair" or len(parts) != 2:
            return
        for key, key_span in self._keys(parts[0]):
            path = self._note((*path, key), key_span, Span(key_span.start, self._span(parts[1]).end))
        self._value(path, self.places[path].key, parts[1])

    def _value(self, path: KeyPath, key: Span | None, node: Node) -> None:
        self.places[path] = Place(key, self._span(node))
        if node.type == "array":
            for index, item in enumerate(_parts(node)):
                self._value((*path, index), None, item)
        elif node.type == "inline_table":
            for pair in _parts(node):
                self.pair(path, pair)

    def _note(self, path: KeyPath, key: Span | None, span: Span) -> KeyPath:
        self.keys[path] += [key] if key else []
        first = self.places.get(path, Place(key, span))
        self.places[path] = Place(first.key, Span(first.value.start, span.end))
        return path

    def _keys(self, node: Node) -> Iterator[tuple[str, Span]]:
        if node.type == "dotted_key":
            for part in _parts(node):
                yield from self._keys(part)
        else:
            span = self._span(node)
            written = self._text[span.start : span.end]
            yield newer.loads(f"key = {written}")["key"] if node.type == "quoted_key" else written, span

    def _span(self, node: Node) -> Span:
        return Span(self._offsets[node.start_byte], self._offsets[node.end_byte])


def _parts(node: Node) -> list[Node]:
    return [each for each in node.named_children if each.type not in ("comment", "ERROR")]
