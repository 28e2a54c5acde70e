"""What can be written at the cursor. Accepting any item leaves valid JSON."""

from collections.abc import Iterator
from typing import Any

from hook_lsp.base.files import MAX_BYTES
from hook_lsp.config.hooks import Document
from hook_lsp.config.layouts import handler_shape, settings_of
from hook_lsp.config.sources import Source
from hook_lsp.ide import snippets
from hook_lsp.ide.cursor import Cursor, find_cursor
from hook_lsp.ide.items import Completion, Word, first_value, missing_fields
from hook_lsp.ide.places import Place, inside
from hook_lsp.ide.rule_places import answer_of, permission_field
from hook_lsp.ide.words import words
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.syntax.json.edits import escape
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Node, Span


def complete(source: Source, text: str, offset: int) -> list[Completion]:
    if source.format == "frontmatter":
        from hook_lsp.ide.frontmatter import complete_frontmatter  # PyYAML is slow to import

        return complete_frontmatter(source, text, offset)
    if len(text) > MAX_BYTES:
        return []
    if source.format == "toml":
        from hook_lsp.ide.toml_hooks import complete_toml  # so is the grammar

        return complete_toml(source, text, offset)
    if (cursor := find_cursor(source, text, offset)) is None:
        return []
    if cursor.string is None and text.endswith('"', 0, offset):  # typing a closing quote opens no list
        return []
    if cursor.parent is None:
        settings = settings_of(source.host, source.scope)
        empty = {each.name: snippets.blank(each) for each in settings if each.required}
        return [_entry(cursor, "hooks", "snippet", "An empty hook file.", empty | {"hooks": {}})]
    if cursor.at_key:
        return list(_keys(cursor, cursor.parent))
    place = inside(cursor.document, cursor.parent, cursor.key)
    if field := permission_field(cursor.document, cursor.parent, cursor.key):
        place = Place(field.shape, field, None, "setting")
    return [*_strings(cursor, cursor.parent, place, text), *_values(cursor, place)]


def _keys(cursor: Cursor, parent: Node) -> Iterator[Completion]:
    renamed = next(
        (each for each in parent.children if each.key and each.key.start == cursor.span.start), None
    )
    for field, kind, doc in missing_fields(cursor.document, parent, renamed if cursor.renames else None):
        if cursor.renames:
            yield _item(cursor, field.name, kind, doc, f'"{field.name}"')
        else:
            yield _entry(
                cursor, field.name, kind, doc, first_value(cursor.document, parent, field), field.name
            )


def _values(cursor: Cursor, place: Place) -> Iterator[Completion]:
    host, event = cursor.document.source.host, place.event
    if event and place.role in ("event", "group"):
        for label, doc, entry in _event_entries(host, event):
            yield _entry(cursor, label, "snippet", doc, entry if place.role == "group" else [entry])
    elif event and place.role in ("handlers", "handler"):
        for name in event.handler_types:
            handler = snippets.handler(handler_shape(host, event), name)
            value = handler if place.role == "handler" else [handler]
            yield _entry(cursor, f"{name} handler", "snippet", host.handler_types[name].doc, value)
    elif place.field and place.shape.kinds == ("boolean",):
        yield from (_item(cursor, word, "value", place.field.doc, word) for word in ("true", "false"))
    elif place.field and cursor.key and place.shape.kinds in (("number",), ("array",), ("object",)):
        value = snippets.blank(place.field)
        yield _entry(
            cursor, snippets.plain(snippets.render(value, spread=False)), "value", place.field.doc, value
        )


def _event_entries(host: Host, event: Event) -> Iterator[tuple[str, str, Any]]:
    """What an event's list can hold: each with its label and description."""
    selectors, shape = snippets.selectors(host, event), handler_shape(host, event)
    for name in event.handler_types if host.layout != "grouped" else ():
        yield f"{name} handler", host.handler_types[name].doc, selectors | snippets.handler(shape, name)
    if host.layout != "flat":
        yield (
            "group",
            "A matcher and its handlers.",
            selectors | {"hooks": [snippets.handler(shape, "command")]},
        )


def _strings(cursor: Cursor, parent: Node, place: Place, source: str) -> Iterator[Completion]:
    string, typed = cursor.string, cursor.typed
    quoted = string is not None and source[string.start] == '"'
    text = (string.text if string else "") if quoted else typed
    for word in _words(cursor.document, place, parent, text, len(typed)):
        new = word.text or word.label
        if not (string and quoted):
            whole = snippets.escape(escape(text[: word.start] + new))
            yield _item(cursor, word.label, word.kind, word.doc, f'"{whole}"')
            continue
        # An edit that reaches the closing quote can add that quote, and the comma after it.
        finishes = string.damaged or bool(cursor.after)
        span = string.part(word.start, word.end)
        span = Span(
            min(span.start, cursor.offset), cursor.span.end if finishes else max(span.end, cursor.offset)
        )
        tail = f'${{0}}{snippets.escape(escape(text[word.end :]))}"{cursor.after}' if finishes else ""
        yield Completion(
            word.label,
            word.kind,
            word.doc,
            span,
            snippets.escape(escape(new)) + tail,
            escape(word.filter),
            cursor.before,
        )


def _words(document: Document, place: Place, parent: Node, text: str, at: int) -> Iterator[Word]:
    if answer := answer_of(document, parent):
        from hook_lsp.ide.rule_words import rule_words  # not needed to start

        return rule_words(document.source, answer, text, at)
    return words(document.source, place, parent, text, at)


def _entry(cursor: Cursor, label: str, kind: str, doc: str, value: Any, key: str | None = None) -> Completion:
    text = cursor.document.tree.text
    before = text[line_start(text, cursor.span.start) : cursor.span.start]
    spread = (
        not before.strip()
        or (cursor.key is not None and before.count(":") == 1)
        or before.count("{") + before.count("[") == 1
    )
    return _item(
        cursor, label, kind, doc, (f'"{key}": ' if key else "") + snippets.render(value, spread=spread)
    )


def _item(cursor: Cursor, label: str, kind: str, doc: str, snippet: str) -> Completion:
    quote = (
        '"'
        if cursor.string and cursor.string.offsets and cursor.string.offsets[0] > cursor.span.start
        else ""
    )
    before = cursor.before
    if before and before[0].span.end == cursor.span.start:  # edits must not touch
        snippet, before = ", " + snippet, ()
    return Completion(label, kind, doc, cursor.span, snippet + cursor.after, quote + label, before)
