"""Adds entries to a hook file's text, and leaves the rest of it as it is."""

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.config.layouts import settings_of
from hook_lsp.config.sources import Source
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.tree import Edit


def add_entries(source: Source, text: str, event: str, entries: list[Json]) -> str:
    """Adds entries under an event. `text` must load, and `entries` come from `entries_for`."""
    if source.format == "toml":
        return _add_to_toml(source, text, event, entries)
    for field in settings_of(source.host, source.scope, source.format):
        if field.required and not ((root := parse_json(text).root) and root.get(field.name)):
            text = edits.assign(text, (field.name,), field.default)
    node = parse_json(text).root
    for key, kind in (("hooks", "object"), (event, "array")):
        node = node.get(key) if node else None
        if node and node.kind not in (kind, "null"):
            problem = f"{quoted(key)} is not an {kind}"
            raise InputError(f"{source.path}: {problem}. Fix that first: nothing was changed.")
    if node is None:
        return edits.assign(text, ("hooks", event), entries)
    if not node.children:
        return edits.apply(text, [edits.replace(text, node, entries)])
    additions = [edits.append(text, node, entry) for entry in entries]
    return edits.apply(text, [Edit(additions[0].span, "".join(each.text for each in additions))])


def _add_to_toml(source: Source, text: str, event: str, entries: list[Json]) -> str:
    from hook_lsp.syntax.toml import parser, tables  # the grammar is slow to import

    if (new := tables.extend(parser.parse_toml(text), ("hooks", event), entries)) is None:
        raise InputError(f"{source.path}: hooks.{event} is not a list. Fix that first: nothing was changed.")
    return new
