"""What belongs at a place in a hook file, by the host's table."""

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import ANY, Field, Shape, record
from hook_lsp.config.hooks import Document
from hook_lsp.config.layouts import MATCHER, file_shape, manifest_shape
from hook_lsp.config.misspelt import intended_event
from hook_lsp.model.event import Event
from hook_lsp.model.plugin import Key
from hook_lsp.syntax.tree import Node


@frozen
class Place:
    shape: Shape
    field: Field | None
    """The field that the place is, or is inside of."""
    event: Event | None
    role: str
    """`file`, `setting`, `events`, `event`, `group`, `handlers`, `handler`, or a field's role or name."""


def place_of(document: Document, node: Node) -> Place:
    if node.parent is None:
        source = document.source
        host, kind = source.host, source.manifest
        shape = manifest_shape(host, kind) if kind else file_shape(host, source.scope, source.format)
        return Place(shape, None, None, "file")
    place = inside(document, node.parent, node.name)
    if place.shape.tag:
        tag = node.get(place.shape.tag)
        # Until its type is written, a handler is most likely a command.
        shape = place.shape.variant(tag.text if tag else "command")
        return Place(_one_kind_of_entry(document, shape, node), place.field, place.event, place.role)
    return place


def _one_kind_of_entry(document: Document, shape: Shape, entry: Node) -> Shape:
    """Where an entry may be a group or a handler, its keys so far tell which."""
    if "hooks" not in shape.by_name:
        return shape
    if entry.get("hooks"):
        own = {"hooks", MATCHER, *(each.name for each in document.source.host.group_fields)}
        return record(*(each for each in shape.fields if each.name in own))
    is_handler = any(name in shape.by_name and name != MATCHER for name in entry.members())
    return record(*(each for each in shape.fields if each.name != "hooks")) if is_handler else shape


def inside(document: Document, parent: Node, key: str | None) -> Place:
    """The place of a member of `parent`, or of an item where `key` is None."""
    outer = place_of(document, parent)
    event = intended_event(document.source, key or "") if outer.role == "events" else outer.event
    if key is None and outer.role == "events" and document.source.manifest == "manifest":
        return outer
    if key is None and outer.field and outer.field.role is Key.ENTRIES:
        return Place(outer.shape.items or ANY, None, None, "file")  # an entry is laid out like a manifest
    if key is None and outer.shape.kinds == ("array",):
        role = {"event": "group", "handlers": "handler"}.get(outer.role, outer.role)
        return Place(outer.shape.items or ANY, outer.field, event, role)
    if field := outer.shape.by_name.get(event.name if event and outer.role == "events" else key or ""):
        roles = {"file": "events" if key == "hooks" else "setting", "events": "event"}
        role = roles.get(outer.role) or ("handlers" if key == "hooks" else field.role or field.name)
        return Place(field.shape, field, event, role)
    if outer.shape.kinds == ("object",) and not outer.shape.fields and key is not None:
        return Place(outer.shape.items or ANY, outer.field, event, outer.role)
    return Place(ANY, None, None, "unknown")
