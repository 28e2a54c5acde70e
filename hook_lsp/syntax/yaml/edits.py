"""Changes to YAML frontmatter, in the style of the text around them."""

import re
from typing import Any

import yaml

from hook_lsp.syntax.json import edits
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, Node, Span, Tree
from hook_lsp.syntax.yaml.frontmatter import parse_frontmatter


def replace(text: str, node: Node, value: Any) -> Edit:
    if not (value and isinstance(value, dict | list) and node.parent and _is_block(text, node.parent)):
        return Edit(node.span, edits.inline(value))  # one line of JSON is YAML too
    if node.key is None:
        return Edit(node.span, _block(text, value, _column(text, node.start)))
    entry = _block(text, {node.name: value}, _column(text, node.key.start))
    return Edit(Span(node.key.start, node.end), entry)


def append(text: str, parent: Node, value: Any, key: str | None = None) -> Edit:
    if not parent.children:
        return replace(text, parent, [value] if key is None else {key: value})
    end = Span(parent.children[-1].end, parent.children[-1].end)
    if not _is_block(text, parent):
        return Edit(end, ", " + edits.inline([value] if key is None else {key: value})[1:-1])
    column = _column(text, parent.start)
    entry = _block(text, [value] if key is None else {key: value}, column)
    return Edit(end, edits.newline(text) + " " * column + entry)


def parse(text: str) -> Tree:
    return parse_frontmatter(text)


def can_remove(node: Node) -> bool:
    """Whether the node can be removed.

    The last one in a block cannot, as an emptied block would read as null.
    """
    return bool(node.parent and node.parent.children[1:])


def write_key(name: str) -> str:
    return name


def splice(node: Node, start: int, end: int, text: str) -> Edit | None:
    return None


def is_editable(tree: Tree, node: Node) -> bool:
    """Whether an edit is safe.

    It is not where an anchor or alias makes one text stand for two values, or where a comment would move.
    """
    around = tree.text[line_start(tree.text, node.start) : tree.text.find("\n", node.end)]
    return node.start < node.end and not re.search(r"(?:^|[\s\[{,])[&*]\w+|\s#", around)


def _is_block(text: str, node: Node) -> bool:
    return text[node.start] not in "[{"


def _column(text: str, offset: int) -> int:
    return offset - line_start(text, offset)


def _block(text: str, value: Any, column: int) -> str:
    lines = yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=float("inf")).splitlines()
    return (edits.newline(text) + " " * column).join(lines)
