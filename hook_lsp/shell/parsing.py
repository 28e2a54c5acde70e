"""Shell text as simple commands and words, on top of tree-sitter-bash. Nothing here runs anything."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import accumulate
from typing import Literal

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from hook_lsp.base.cache import memoized
from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.syntax.tree import Span

COMMANDS = ("command", "declaration_command", "unset_command", "test_command")
_BRACES = Regex(r"\{(?=[^{}\s]*\})[^{}\s]*?(?:,|\.\.)")
_MAX_BYTES = 256 * 1024
_MAX_NODES = 20_000
_MAX_DEPTH = 200
_MAX_WIDTH = 2_000
_FILE_FACTOR = 5
"""A file may have this many times a command's nodes and width, as no tool call waits for it."""


@frozen
class Piece:
    """A part of a word."""

    kind: Literal["text", "variable", "output", "other"]
    text: str
    """The literal text without its quoting, a variable's name, or else the source."""
    quote: Literal["", "'", '"']
    node: Node


@frozen
class Word:
    node: Node
    pieces: tuple[Piece, ...]
    last: Node
    """The word's last node, if the grammar has cut it in parts."""

    @property
    def literal(self) -> str | None:
        return self.expand({})

    @cached_property
    def text(self) -> str:
        """The word without quoting, and with expansions as they were written."""
        return "".join(piece.text if piece.kind == "text" else source(piece.node) for piece in self.pieces)

    @cached_property
    def has_glob(self) -> bool:
        return any(
            each.kind == "text" and not each.quote and re.search(r"[*?\[]", each.text) for each in self.pieces
        )

    @property
    def has_braces(self) -> bool:
        return bool(_BRACES.search("".join("_" if piece.quote else piece.text for piece in self.pieces)))

    def expand(self, variables: Mapping[str, str]) -> str | None:
        """The word's value, or None where `variables` do not settle it. `HOME` also stands for `~`."""
        parts = []
        for piece in self.pieces:
            if piece.kind == "variable" and piece.text in variables:
                parts.append(variables[piece.text])
            elif piece.kind == "text":
                parts.append(piece.text)
            else:
                return None
        value = "".join(parts)
        if "HOME" in variables and re.match(r"~(/|$)", source(self.node)):
            return variables["HOME"] + value[1:]
        return value


@frozen
class Redirect:
    node: Node
    descriptor: str
    operator: str
    target: Word | None

    @property
    def writes_file(self) -> bool:
        target = self.target.literal if self.target else "-"
        duplicates = self.operator == ">&" and re.fullmatch(r"\d+|-", target or "")
        return ">" in self.operator and not duplicates and target not in ("/dev/null", "-")


@frozen
class Command:
    node: Node
    words: tuple[Word, ...]
    assigns: tuple[str, ...]
    """The names in the `NAME=value` words before it."""
    redirects: tuple[Redirect, ...]

    @cached_property
    def name(self) -> str:
        """The program, without its folder."""
        return self.words[0].text.rpartition("/")[2] if self.words else ""

    @property
    def argv(self) -> list[str]:
        return [word.text for word in self.words]


class Script:
    """Parsed shell text. Text that is past a limit reads as one syntax error, with no commands."""

    def __init__(self, text: str, *, is_file: bool = False) -> None:
        self.text = text
        self._bytes = text.encode(errors="replace")
        root = _parse_within_limits(self._bytes, _FILE_FACTOR if is_file else 1)
        self.is_too_large = root is None
        self.root = root or _parse(b"(")
        self.nodes = list(descendants(self.root))
        self.commands = [command(node) for node in self.nodes if node.type in COMMANDS]

    def find(self, *types: str) -> list[Node]:
        return [node for node in self.nodes if node.type in types]

    def span(self, part: Node | Word) -> Span:
        bounds = (part.node.start_byte, part.last.end_byte) if isinstance(part, Word) else part.byte_range
        if len(self._bytes) == len(self.text):
            return Span(*bounds)
        start, end = (bisect_left(self._offsets, at) for at in bounds)
        return Span(start, end)

    @cached_property
    def _offsets(self) -> list[int]:
        """Gives the offset of each character, in bytes."""
        return list(accumulate((len(each.encode(errors="replace")) for each in self.text), initial=0))


@memoized
def parse_shell(text: str) -> Script:
    return Script(text)


def parse_shell_file(text: str) -> Script:
    """The facts that are read from it are cached, so its tree need not be kept."""
    return Script(text, is_file=True)


def _parse(data: bytes) -> Node:
    return Parser(_bash()).parse(data).root_node


def _parse_within_limits(data: bytes, factor: int) -> Node | None:
    # The grammar itself takes quadratic time over unopened brackets, and over a pipeline that breaks off.
    pipes = (line.count(b"|") for line in re.sub(rb"(?<=[|\\])\n", b"", data).split(b"\n"))
    if len(data) > _MAX_BYTES or max(data.count(b")") - data.count(b"("), *pipes) > _MAX_WIDTH:
        return None
    root = _parse(data)
    if root.descendant_count > _MAX_NODES * factor:
        return None
    level = [root] if root.descendant_count > _MAX_DEPTH else []
    for _ in range(_MAX_DEPTH):
        if not level:
            return root
        level = [child for node in level for child in node.children]
        if any(node.child_count > _MAX_WIDTH * factor for node in level):
            break
    return None


@cache
def _bash() -> Language:
    return Language(tree_sitter_bash.language())


def source(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def descendants(node: Node) -> Iterator[Node]:
    """The node and everything in it, in the order of the text."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending.extend(reversed(node.children))


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def word(node: Node) -> Word:
    return Word(node, tuple(_pieces(node, "")), node)


def redirect(node: Node) -> Redirect:
    operator = next((child.type for child in node.children if not child.is_named), "")
    targets = node.children_by_field_name("destination")
    if node.type == "herestring_redirect":
        targets = node.named_children[-1:]
    descriptor = source(node.child_by_field_name("descriptor"))
    return Redirect(node, descriptor, operator, word(targets[0]) if targets else None)


def command(node: Node) -> Command:
    redirects = [child for child in node.children if child.type.endswith("_redirect")]
    # The grammar hangs the redirect of `a && b > f` on the whole list, though it is b's alone.
    outer = node
    while (
        outer.parent
        and outer.parent.type in ("list", "pipeline", "negated_command")
        and not outer.next_sibling
    ):
        outer = outer.parent
    if outer.parent and outer.parent.type == "redirected_statement":
        redirects += [child for child in outer.parent.children if child.type.endswith("_redirect")]
    redirects += [inner for each in redirects for inner in each.children_by_field_name("redirect")]
    assigns: list[str] = []
    if node.type == "command":
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        assigns = [source(each.children[0]) for each in node.children if each.type == "variable_assignment"]
    else:
        parts = list(_operands(node))
    # It also takes the `b` of `a > f b` for a second target.
    parts += [extra for each in redirects for extra in each.children_by_field_name("destination")[1:]]
    parts += [extra for each in redirects for extra in each.children_by_field_name("argument")]
    return Command(node, _words(parts), tuple(assigns), tuple(map(redirect, redirects)))


def _words(nodes: list[Node]) -> tuple[Word, ...]:
    """The grammar starts a new word at the backslash in `"a"\\b`, and the shell does not."""
    words: list[Word] = []
    for each in map(word, nodes):
        if words and words[-1].last.end_byte == each.node.start_byte and source(each.node).startswith("\\"):
            first = words.pop()
            each = Word(first.node, first.pieces + each.pieces, each.last)
        words.append(each)
    return tuple(words)


def _operands(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield from _operands(child) if child.type.endswith("_expression") else (child,)


def _pieces(node: Node, quote: Literal["", '"']) -> Iterator[Piece]:
    text = source(node)
    match node.type:
        case "concatenation" | "command_name" | "variable_assignment":
            for child in node.children:
                yield from _pieces(child, quote)
        case "string":
            yield from _quoted(node)
        case "raw_string":
            yield Piece("text", text[1:-1], "'", node)
        case "simple_expansion" | "expansion":
            # A default is not used while the variable has a value.
            name = re.fullmatch(r"\s*\$(?:(\w+|\W)|\{(\w+)(?::?[-=?].*)?\})", text, re.DOTALL)
            yield (
                Piece("variable", name[1] or name[2], quote, node)
                if name
                else Piece("other", text, quote, node)
            )
        case "command_substitution":
            yield Piece("output", text, quote, node)
        case _ if node.named_children or node.type == "ansi_c_string":
            yield Piece("other", text, quote, node)
        case _:
            yield Piece("text", re.sub(r"\\\n|\\(.)", r"\1", text), quote, node)


def _quoted(node: Node) -> Iterator[Piece]:
    """The text between expansions is cut from the source, as the grammar drops some of its spaces."""
    data, position = node.text or b"", 1

    def text_until(end: int) -> Iterator[Piece]:
        if text := data[position:end].decode(errors="replace"):
            yield Piece("text", re.sub(r'\\\n|\\([$`"\\])', r"\1", text), '"', node)

    for child in node.named_children:
        if child.type != "string_content":
            padding = len(child.text or b"") - len((child.text or b"").lstrip())
            yield from text_until(child.start_byte - node.start_byte + padding)
            yield from _pieces(child, '"')
            position = child.end_byte - node.start_byte
    yield from text_until(len(data) - 1)
