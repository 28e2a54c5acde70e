"""Changes to JSON text that leave the rest of it, and its style, as it was."""

import json
import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.lines import indent_at
from hook_lsp.syntax.tree import Edit, Node, Span, Tree


def apply(text: str, edits: Iterable[Edit]) -> str:
    for span, new in sorted(edits, key=lambda edit: edit.span, reverse=True):
        text = text[: span.start] + new + text[span.end :]
    return text


def inline(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def escape(text: str) -> str:
    """`text` as it stands between the quotes of a JSON string."""
    return inline(text)[1:-1]


def parse(text: str) -> Tree:
    return parse_json(text)


def is_editable(tree: Tree, node: Node) -> bool:
    """Whether the node holds no parse error. A comment counts as one, since an edit would lose it."""
    return not any(node.start <= parse_error.span.start <= node.end for parse_error in tree.parse_errors)


def can_remove(node: Node) -> bool:
    return True


def write_key(name: str) -> str:
    return inline(name)


def splice(node: Node, start: int, end: int, text: str) -> Edit | None:
    return Edit(node.part(start, end), escape(text))


def replace(text: str, node: Node, value: Any) -> Edit:
    spread = _is_spread(text, node if node.children or not node.parent else node.parent)
    return Edit(node.span, _render(text, value, indent_at(text, node.start) if spread else None))


def remove(node: Node) -> Edit:
    """Takes a member or item out, along with one comma."""
    assert node.parent
    siblings = node.parent.children
    index = siblings.index(node)
    if len(siblings) == 1:
        return Edit(Span(node.parent.start + 1, node.parent.end - 1), "")
    if index:
        return Edit(Span(siblings[index - 1].end, node.end), "")
    return Edit(Span(_start(node), _start(siblings[1])), "")


def append(text: str, parent: Node, value: Any, key: str | None = None) -> Edit:
    """Adds an item to a list, or a member to an object."""
    if not parent.children:
        return replace(text, parent, [value] if key is None else {key: value})
    last = parent.children[-1]
    indent = indent_at(text, _start(last)) if _is_spread(text, parent) else None
    gap = " " if indent is None else newline(text) + indent
    name = "" if key is None else f'"{escape(key)}": '
    return Edit(Span(last.end, last.end), f",{gap}{name}{_render(text, value, indent)}")


def assign(text: str, path: tuple[str, ...], value: Any) -> str:
    """The valid JSON `text` with `value` at `path`. A list changes by the items that differ."""
    node = parse_json(text).root
    if node is None:
        return _render("", _nest(path, value), "") + "\n"
    for depth, key in enumerate(path):
        if node.kind != "object":
            return apply(text, [replace(text, node, _nest(path[depth:], value))])
        if (child := node.get(key)) is None:
            return apply(text, [append(text, node, _nest(path[depth + 1 :], value), key)])
        node = child
    if node.kind == "array" and isinstance(value, list):
        return _assign_items(text, node, value)
    return text if _same(node, value) else apply(text, [replace(text, node, value)])


def _assign_items(text: str, node: Node, items: list[Any]) -> str:
    kept: list[Node] = []
    for child in node.children:
        if len(kept) < len(items) and _same(child, items[len(kept)]):
            kept.append(child)
    if not kept:
        return apply(text, [replace(text, node, items)]) if node.children or items else text
    first, last, staying = node.children[0], node.children[-1], set(kept)
    cuts = [Span(first.start, kept[0].start)]
    cuts += [
        Span(before.end, child.end)
        for before, child in pairwise(node.children)
        if child not in staying and child.start > kept[0].start
    ]
    added = "".join(append(text, node, item).text for item in items[len(kept) :])
    return apply(text, [*(Edit(span, "") for span in cuts), Edit(Span(last.end, last.end), added)])


def _same(node: Node, value: Any) -> bool:
    """Compares a node with a value by JSON's rules. To Python, `true` equals 1."""
    return bool(node.data() == value) and (node.value is None or type(node.value) is type(value))


def _nest(path: tuple[str, ...], value: Any) -> Any:
    return {path[0]: _nest(path[1:], value)} if path else value


def _start(node: Node) -> int:
    return (node.key or node).start


def _is_spread(text: str, node: Node) -> bool:
    """Whether the node's entries each get a line."""
    return not node.children or "\n" in text[node.start : _start(node.children[0])]


def newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def indent_step(text: str) -> str:
    step = re.search(r"^[ \t]+(?=\S)", text, re.MULTILINE)
    return step[0] if step else "  "


def _render(text: str, value: Any, indent: str | None) -> str:
    if indent is None:
        return inline(value)
    spread = json.dumps(value, ensure_ascii=False, indent=indent_step(text))
    return spread.replace("\n", newline(text) + indent)
