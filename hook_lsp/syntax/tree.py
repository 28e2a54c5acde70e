"""The tree that JSON, YAML frontmatter and TOML all parse to. Offsets count code points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import UNKNOWN, KeyPath, Kind

MAX_DEPTH = 100
FormatName = Literal["json", "frontmatter", "toml"]


class Span(NamedTuple):
    start: int
    end: int


class Edit(NamedTuple):
    span: Span
    text: str


@frozen
class ParseError:
    """A syntax error, with the edits that fix it where they are certain."""

    span: Span
    message: str
    kind: Literal["syntax-error", "comment", "trailing-comma", "not-checked"] = "syntax-error"
    edits: tuple[Edit, ...] = ()
    title: str = "Fix the JSON"
    """What the edits do."""


def past_limit(span: Span, limit: str) -> ParseError:
    """Builds the error for text past one of hook-lsp's limits. The text itself may well be valid."""
    return ParseError(span, f"The file is past hook-lsp's limit of {limit}", "not-checked")


@dataclass(eq=False, slots=True)
class Node:
    kind: Kind | Literal["missing"]
    start: int
    end: int
    value: Any = None
    """The value of a scalar."""
    offsets: Sequence[int] | None = None
    """For a string, the source offset of each character, and then of the string's end."""
    damaged: bool = False
    """The node was guessed from broken text, so a parse error is already reported for it."""
    unclosed: bool = False
    shared: bool = False
    """A YAML alias makes the node's text stand for several values."""
    key: Node | None = None
    parent: Node | None = field(default=None, repr=False)
    children: list[Node] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def name(self) -> str | None:
        return str(self.key.value) if self.key else None

    @property
    def key_is_damaged(self) -> bool:
        return self.key is not None and self.key.damaged

    @property
    def text(self) -> str:
        """The string, or "" for any other kind of node."""
        return str(self.value) if self.kind == "string" else ""

    @property
    def label(self) -> Span:
        """The least text that points at this node: a scalar itself, else its key or its bracket."""
        if self.kind not in ("object", "array"):
            return self.span
        return self.key.span if self.key else Span(self.start, self.start + 1)

    @property
    def name_span(self) -> Span:
        return self.key.span if self.key else self.label

    def add(self, child: Node, key: Node | None = None) -> None:
        child.parent, child.key = self, key
        self.children.append(child)

    def members(self) -> dict[str, Node]:
        """The object's members by key. Of two equal keys the later wins, as in JavaScript."""
        return {child.key.value: child for child in self.children if child.key}

    def get(self, name: str) -> Node | None:
        return next((each for each in reversed(self.children) if each.key and each.key.value == name), None)

    def follow(self, path: KeyPath) -> Node:
        """The node at `path`, or the last one on the way that exists."""
        node = self
        for step in path:
            child = node.children[step] if isinstance(step, int) else node.get(step)
            if child is None:
                break
            node = child
        return node

    def data(self) -> Any:
        if self.kind == "object":
            return {name: child.data() for name, child in self.members().items()}
        if self.kind == "array":
            return [child.data() for child in self.children]
        return UNKNOWN if self.damaged or self.kind == "missing" else self.value

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()

    def path(self) -> KeyPath:
        if self.parent is None:
            return ()
        return (*self.parent.path(), self.key.value if self.key else self.parent.children.index(self))

    def at(self, offset: int) -> Node:
        """The innermost node whose key or value touches `offset`."""
        for child in self.children:
            if (child.key or child).start <= offset <= child.end:
                return child.at(offset)
        return self

    def part(self, start: int, end: int) -> Span:
        """Where `self.text[start:end]` stands in the source."""
        return Span(self.offsets[start], self.offsets[end]) if self.offsets else self.span


@frozen
class Tree:
    text: str
    root: Node | None
    """None where the text holds no value."""
    parse_errors: tuple[ParseError, ...] = ()
    format: FormatName = "json"
    cut: Span | None = None
    """Where the host stops reading, if it gets some of the hooks and more of them follow."""

    def is_broken_at(self, span: Span) -> bool:
        """Whether a parse error is already reported for this span."""
        return any(
            parse_error.span.start < span.end and span.start < parse_error.span.end
            for parse_error in self.parse_errors
        )
