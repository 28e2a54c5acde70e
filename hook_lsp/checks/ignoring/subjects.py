"""What the `command` of an `[[ignore]]` can name: the handlers that a place in a hook file is about."""

from collections.abc import Iterator

from hook_lsp.syntax.tree import Node, Tree

_NAMING_KEYS = ("command", "url", "tool", "prompt")


def subjects(tree: Tree, offset: int) -> list[Node]:
    """The strings that name the handler at `offset`, or each handler of the group or event there.

    It goes by the tree, as a handler that does not load has findings too. Away from any handler, a string in
    a list, such as a permission rule, names itself.
    """
    if tree.root is None:
        return []
    node = start = tree.root.at(offset)
    while node.parent and node.parent.parent:  # a top-level key is about the whole file
        if names := list(_handlers(node)):
            return names
        node = node.parent
    return [start] if start.text and start.parent and start.parent.kind == "array" else []


def _handlers(node: Node) -> Iterator[Node]:
    if name := next((each for each in map(node.get, _NAMING_KEYS) if each and each.text), None):
        yield name
    else:
        for child in node.children:
            yield from _handlers(child)
