"""Guards in the wrong place. Rather than run unguarded, Claude Code drops a file that has one."""

from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Node

_DEPTH = 4


def misplaced_guard(host: Host, node: Node, *, groups_too: bool = True, depth: int = 0) -> Node | None:
    """Finds a node in or at `node` that looks like a guard. With `groups_too`, any nameless group counts."""
    if not host.has_strict_events or depth > _DEPTH:
        return None
    event = host.events.get(node.name or "")
    if event and event.is_strict and node.kind != "null" and (node.kind != "array" or node.children):
        return node
    groups_too = groups_too and not event
    if groups_too and is_group(node):
        return node
    found = (misplaced_guard(host, child, groups_too=groups_too, depth=depth + 1) for child in node.children)
    return next(filter(None, found), None)


def is_group(node: Node) -> bool:
    handlers = node.get("hooks")
    return bool(handlers and handlers.kind == "array" and handlers.children)
