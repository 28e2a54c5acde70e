"""What every lowering from a tree-sitter grammar has in common."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import Any

from tree_sitter import Language, Node, Parser

from hook_lsp.scripts import tree
from hook_lsp.syntax.tree import Span


class Lowering:
    """A node of the type `x` is lowered by the method `on_x`. One without a method is `Unknown`."""

    def __init__(self, grammar: Language, text: str) -> None:
        self._bytes = text.encode(errors="replace")
        widths = (len(each.encode(errors="replace")) for each in text)
        self._offsets = None if len(self._bytes) == len(text) else list(accumulate(widths, initial=0))
        self.root = Parser(grammar).parse(self._bytes).root_node
        self.assigned: list[str] = []
        """Each name that has been assigned to so far."""

    def lower(self, node: Node | None) -> tree.Node:
        if node is None:
            return tree.Unknown(Span(0, 0))
        method: Callable[[Node], tree.Node] | None = getattr(self, f"on_{node.type}", None)
        return method(node) if method else tree.Unknown(self.span(node), self.all(node))

    def all(self, node: Node | None) -> list[tree.Node]:
        return [self.lower(each) for each in parts(node)]

    def field(self, node: Node, name: str) -> tree.Node:
        return self.lower(node.child_by_field_name(name))

    def optional(self, node: Node, name: str) -> tree.Node | None:
        child = node.child_by_field_name(name)
        return self.lower(child) if child else None

    def first(self, node: Node) -> tree.Node:
        return self.lower(next(iter(parts(node)), None))

    def nothing(self, node: Node) -> tree.Node:
        return tree.Unknown(self.span(node))

    def constant(self, node: Node, value: Any) -> tree.Node:
        return tree.Constant(self.span(node), value)

    def word(self, node: Node) -> tree.Node:
        """A name as the text that spells it."""
        return self.constant(node, self.text(node))

    def name(self, node: Node) -> tree.Node:
        return tree.Name(self.span(node), self.text(node))

    def number(self, node: Node) -> tree.Node:
        digits = self.text(node)
        return (
            self.constant(node, int(digits))
            if digits.isdecimal() and len(digits) < 20
            else self.nothing(node)
        )

    def negative(self, node: Node, operand: tree.Node) -> tree.Node:
        if isinstance(operand, tree.Constant) and isinstance(operand.value, int):
            return self.constant(node, -operand.value)
        return tree.Unknown(self.span(node), [operand])

    def assign(self, node: Node, target: tree.Node, value: tree.Node, binding: tree.Binding) -> tree.Node:
        if isinstance(target, tree.Name):
            self.assigned.append(target.name)
        return tree.Assign(self.span(node), target, value, binding)

    def operation(self, node: Node, operator: str, *operands: tree.Node) -> tree.Node:
        return tree.Operation(self.span(node), operator, operands)

    def template(self, node: Node, pieces: Sequence[tree.Node]) -> tree.Node:
        texts = [
            each.value for each in pieces if isinstance(each, tree.Constant) and isinstance(each.value, str)
        ]
        if len(texts) == len(pieces):
            return self.constant(node, "".join(texts))
        return tree.Template(self.span(node), pieces)

    def loop(self, node: Node, target: tree.Node | None, head: tree.Node, *body: Node | None) -> tree.Node:
        first = len(self.assigned)
        block = tree.Block(self.span(node), [self.lower(each) for each in body])
        return tree.Loop(self.span(node), target, head, block, tuple(dict.fromkeys(self.assigned[first:])))

    def span(self, node: Node) -> Span:
        if self._offsets is None:
            return Span(node.start_byte, node.end_byte)
        return Span(bisect_left(self._offsets, node.start_byte), bisect_left(self._offsets, node.end_byte))

    def text(self, node: Node | None) -> str:
        return self._bytes[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def nodes(self) -> Iterator[Node]:
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.named_children

    def on_ERROR(self, node: Node) -> tree.Node:
        return tree.Block(self.span(node), self.all(node))


def parts(node: Node | None) -> list[Node]:
    return (
        [each for each in node.named_children if each.type not in ("comment", "line_continuation")]
        if node
        else []
    )


def has_token(node: Node, token: str) -> bool:
    return any(each.type == token for each in node.children)
