"""What Codex refuses in a hook file. It decodes a file as a whole, so one wrong type costs all of it."""

from collections.abc import Collection, Iterator, Mapping

from hook_lsp.base.shapes import BOOLEAN, STRING, Field, Shape, mismatches
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.hosts.codex import handlers, switches
from hook_lsp.hosts.codex.outputs import HALF_PAIR
from hook_lsp.model.event import Event
from hook_lsp.model.files import Rejection
from hook_lsp.model.plugin import Refusal
from hook_lsp.syntax.tree import Node, Tree

_TYPES = {each.name: each for each in (handlers.COMMAND, handlers.MCP_TOOL)}
_ROOT_KEYS = ("hooks", "description")
_NEVER_BLOCK = ("SessionEnd", "PreModelRequest", "PostModelRequest")


def rejections(tree: Tree, events: Mapping[str, Event]) -> Iterator[Rejection]:
    root = tree.root
    if root is None or root.kind != "object":
        return
    yield from _json_root(root) if tree.format == "json" else _features(root)
    hooks = root.get("hooks")
    if hooks and hooks.kind != "object" and hooks.data() != []:
        yield from _typed(hooks, Shape(("object",)))
    elif hooks:
        yield from _repeated(hooks, events)
        for event in (each for each in hooks.children if each.name in events):
            yield from _typed(event, Shape(("array",)))
            for group in event.children if event.kind == "array" else ():
                yield from _group(group)


def _json_root(root: Node) -> Iterator[Rejection]:
    yield from _repeated(root, _ROOT_KEYS)
    for node in root.children:
        if node.name not in _ROOT_KEYS:
            problem = f'Only "hooks" and "description" are allowed here, not {quoted(node.name)}'
            yield Rejection(node, node.name_span, "unknown-field", problem, None)
        elif node.name == "description" and node.kind != "null":
            yield from _typed(node, STRING)


def _features(root: Node) -> Iterator[Rejection]:
    features = root.get(switches.FEATURES.name)
    for node in features.children if features else ():
        yield from _typed(node, BOOLEAN) if node.name in switches.FEATURES.shape.by_name else ()


def _group(group: Node) -> Iterator[Rejection]:
    if group.kind != "object":
        # A list in a group's place is read as its fields in order.
        is_short = group.kind == "array" and not (group.children and group.children[0].kind == "object")
        yield from () if is_short else _typed(group, Shape(("object",)))
        return
    yield from _repeated(group, ("matcher", "hooks"))
    if (matcher := group.get("matcher")) and matcher.kind != "null":
        yield from _typed(matcher, STRING)
    if entries := group.get("hooks"):
        yield from _typed(entries, Shape(("array",)))
        for handler in entries.children if entries.kind == "array" else ():
            yield from _handler(handler)


def _handler(handler: Node) -> Iterator[Rejection]:
    tag = handler.get("type")
    if tag and tag.text in ("prompt", "agent"):
        return
    if tag is None or tag.text not in _TYPES:
        yield Rejection(handler, handler.label, "invalid-value", 'A handler needs "type": "command"')
        return
    fields = _TYPES[tag.text].fields
    yield from _repeated(handler, ["type", *(each.name for each in fields)])
    if handler.get("commandWindows") and (alias := handler.get("command_windows")):
        problem = '"command_windows" and "commandWindows" are one key'
        yield Rejection(alias, alias.name_span, "duplicate-key", problem, None)
    for field in fields:
        if node := handler.get(field.name):
            yield from _field(node, field)
        elif field.required:
            yield Rejection(handler, handler.label, "missing-field", f"{quoted(field.name)} is missing")


def _field(node: Node, field: Field) -> Iterator[Rejection]:
    if node.kind == "null" and field.name in handlers.NULLABLE:
        return
    yield from _typed(node, field.shape)
    if HALF_PAIR.search(node.text):
        yield Rejection(
            node, node.span, "invalid-value", f"{quoted(field.name)} holds half of a surrogate pair"
        )
    elif null := next((each for each in node.walk() if each is not node and each.kind == "null"), None):
        yield Rejection(null, null.span, "invalid-value", f"{quoted(field.name)} may not contain null", None)


def _typed(node: Node, shape: Shape) -> Iterator[Rejection]:
    for mismatch in mismatches(shape, node.data(), (node.name,) if node.name else ()):
        yield Rejection(node, node.label, "invalid-value", str(mismatch))


def _repeated(holder: Node, known: Collection[str]) -> Iterator[Rejection]:
    last = holder.members()
    for node in holder.children:
        if node.name in known and last[node.name or ""] is not node:
            yield Rejection(node, node.name_span, "duplicate-key", f"{quoted(node.name)} is given twice")


def handler_refusals(event: Event, handler: Json) -> Iterator[Refusal]:
    """Each of these costs only the handler."""
    for name in ("command",) if handler.get("type") == "command" else ("server", "tool"):
        if not str(handler.get(name)).strip():
            yield Refusal((), f"{quoted(name)} is empty")
    if handler.get("onFailure") != "block":
        return
    if event.name in _NEVER_BLOCK:
        yield Refusal(("onFailure",), f'{event.name} cannot be blocked, so "onFailure" may not be "block"')
    elif handler.get("async") is True and handler.get("type") == "command":
        yield Refusal(("onFailure",), 'An async hook cannot block, so "onFailure" may not be "block"')
