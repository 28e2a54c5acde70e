"""The parts of completion that JSON and YAML share."""

import re
from collections.abc import Iterator
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import Field
from hook_lsp.config.hooks import Document
from hook_lsp.config.layouts import handler_shape
from hook_lsp.ide import snippets
from hook_lsp.ide.describe import describe_event, describe_field
from hook_lsp.ide.places import inside, place_of
from hook_lsp.ide.rule_places import permission_fields
from hook_lsp.model.handler import Option
from hook_lsp.syntax.tree import Edit, Node, Span


@frozen
class Completion:
    label: str
    kind: str
    """`event`, `field`, `value`, `snippet`, `variable`, `file` or `folder`."""
    doc: str
    span: Span
    snippet: str
    filter: str
    """What the editor compares with the text from the start of `span` to the cursor."""
    also: tuple[Edit, ...] = ()


@frozen
class Word:
    """A completion that replaces `text[start:end]` of the string."""

    label: str
    kind: str
    doc: str
    start: int
    end: int
    text: str = ""
    """The text to insert, where it differs from the label."""
    typed_as: str = ""
    """What the user types to get it, where that is not the label."""

    @property
    def filter(self) -> str:
        return self.typed_as or self.label


def word_end(text: str, at: int, letters: str = r"\w*") -> int:
    found = re.compile(letters).match(text, at)
    return found.end() if found else at


def missing_fields(
    document: Document, parent: Node, renamed: Node | None = None
) -> Iterator[tuple[Field, str, str]]:
    """The fields that an object can still take, each with its kind and description."""
    place, host = place_of(document, parent), document.source.host
    present = {child.name for child in parent.children if child is not renamed}
    for field in (*place.shape.fields, *permission_fields(document, parent)):
        if field.name in present or (
            field.role is Option.MATCHER and not (place.event and place.event.matches)
        ):
            continue
        if field.role is Option.CONDITION and not (place.event and place.event.on_tool):
            continue
        if place.role == "events":
            yield field, "event", describe_event(host, host.events[field.name])
        else:
            yield field, "field", describe_field(field)


def first_value(document: Document, parent: Node, field: Field) -> Any:
    """Gives the initial value of a new member."""
    place = inside(document, parent, field.name)
    if place.role == "event" and place.event:
        return [snippets.group(document.source.host, place.event)]
    if place.role == "handlers" and place.event:
        return [snippets.handler(handler_shape(document.source.host, place.event), "command")]
    return snippets.blank(field)
