"""Changes to YAML frontmatter, in the style of the text around them."""

import re
from typing import Any

from hook_lsp.syntax.json import edits
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, Node, Span, Tree
from hook_lsp.syntax.yaml.frontmatter import parse_frontmatter
from hook_lsp.syntax.yaml.writing import block_lines, block_scalars, restyled


def replace(text: str, node: Node, value: Any) -> Edit:
    in_block = _is_block(text, node.parent or node)
    if isinstance(value, str) and node.kind == "string":
        return Edit(node.span, restyled(text, node, value, in_flow=not in_block))
    if not (value and isinstance(value, dict | list) and in_block):
        return Edit(node.span, edits.inline(value))  # one line of JSON is YAML too
    if node.key is None:
        return Edit(node.span, _block(text, value, node, node.start))
    entry = _block(text, {node.name: value}, node, node.key.start)
    return Edit(Span(node.key.start, node.end), entry)


def append(text: str, parent: Node, value: Any, key: str | None = None) -> Edit:
    if not parent.children:
        return replace(text, parent, [value] if key is None else {key: value})
    end = Span(parent.children[-1].end, parent.children[-1].end)
    if not _is_block(text, parent):
        return Edit(end, ", " + edits.inline([value] if key is None else {key: value})[1:-1])
    entry = _block(text, [value] if key is None else {key: value}, parent, parent.start)
    return Edit(end, edits.newline(text) + _margin(text, parent.start) + entry)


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

    It is not where an alias makes one text stand for two values, or where a comment or an anchor would go.
    """
    inner = list(node.walk())
    if node.start == node.end or any(each.shared for each in inner):
        return False
    if node.kind not in ("object", "array"):
        return True
    if any(node.start <= error.span.start <= node.end for error in tree.parse_errors):
        return False
    at, between = (node.key or node).start, []
    for scalar in sorted(each.span for each in inner if each.kind == "string"):
        between.append(tree.text[at : scalar.start])
        at = scalar.end
    between.append(tree.text[at : tree.text.find("\n", node.end)])
    return not re.search(r"[&*#]|<<", "".join(between))


def _is_block(text: str, node: Node) -> bool:
    """A pair in a list, as in `[a: b]`, has no braces of its own."""
    return text[node.start] not in "[{" and (node.parent is None or _is_block(text, node.parent))


def _margin(text: str, offset: int) -> str:
    """What puts a new line in the column of `offset`, with tabs where its line has them."""
    return re.sub(r"[^\t]", " ", text[line_start(text, offset) : offset])


def _block(text: str, value: Any, place: Node, offset: int) -> str:
    """Writes a value at `offset`. A folded or literal string that it holds stays as it was written."""
    while place.parent:
        place = place.parent
    first, *rest = block_lines(value, block_scalars(text, place))
    margin = _margin(text, offset)
    return edits.newline(text).join([first, *(line and margin + line for line in rest)])
