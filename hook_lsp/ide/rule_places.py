"""What belongs at a place inside the setting that holds the permission rules."""

from hook_lsp.base.shapes import Field
from hook_lsp.config.hooks import Document
from hook_lsp.model.permissions import ANSWERS, Answer
from hook_lsp.syntax.tree import Node


def permission_fields(document: Document, parent: Node) -> tuple[Field, ...]:
    """The setting itself if `parent` is the whole file, and its keys if `parent` is the setting."""
    permissions = document.source.host.permissions
    if permissions is None or document.source.scope.attached or parent.kind != "object":
        return ()
    if parent.parent is None:
        return (permissions.setting,)
    is_setting = parent.parent.parent is None and parent.name == permissions.setting.name
    return permissions.setting.shape.fields if is_setting else ()


def permission_field(document: Document, parent: Node | None, key: str | None) -> Field | None:
    fields = permission_fields(document, parent) if parent else ()
    return next((each for each in fields if each.name == key), None)


def answer_of(document: Document, node: Node | None) -> Answer | None:
    """What the rules in `node` do, if it is a list of rules."""
    if node and node.kind == "array" and permission_field(document, node.parent, node.name):
        return next((each for each in ANSWERS if each == node.name), None)
    return None
