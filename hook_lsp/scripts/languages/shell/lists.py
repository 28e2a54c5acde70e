"""Takes the grammar's lists and pipelines apart into their commands."""

from collections.abc import Iterator

from tree_sitter import Node

Step = tuple[str, Node, tuple[Node, ...]]
"""In a list or pipeline: the operator before a statement, the statement, and its redirects."""


def is_list(node: Node) -> bool:
    return node.type == "list" or (node.type == "redirected_statement" and node.children[0].type == "list")


def redirects_of(node: Node) -> list[Node]:
    own = [child for child in node.children if child.type.endswith("_redirect")]
    return [each for one in own for each in (one, *one.children_by_field_name("redirect"))]


def steps_of(node: Node, redirects: tuple[Node, ...], kind: str, operator: str = "") -> Iterator[Step]:
    """The grammar hangs a redirect on the whole list or pipeline, though it is the last command's."""
    if node.type == "redirected_statement" and node.children[0].type == kind:
        yield from steps_of(node.children[0], (*redirects_of(node), *redirects), kind, operator)
    elif node.type == kind:
        for child in node.children:
            if not child.is_named:
                operator = child.type
            elif child.type != "comment":
                yield from steps_of(child, () if child.next_sibling else redirects, kind, operator)
    else:
        yield operator, node, redirects
