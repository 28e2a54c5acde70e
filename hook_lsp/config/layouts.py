"""How events, groups and handlers are nested in a hook file, and the shape of the whole."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Protocol

from hook_lsp.base.shapes import STRING, Field, Shape, list_of, one_of, record, tagged
from hook_lsp.base.wire import Json
from hook_lsp.config.sources import Source
from hook_lsp.hosts.manifests import manifests_of
from hook_lsp.model.event import Event, EventKind
from hook_lsp.model.files import Scope
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Key, ManifestKind
from hook_lsp.syntax.tree import FormatName, Node

_PLUGIN_KEYS = (Field("description", STRING, "What the plugin's hooks are for."),)
MATCHER = "matcher"


class Layout(Protocol):
    def shape(self, selectors: tuple[Field, ...], handler: Shape) -> Shape: ...

    def entries(self, selectors: Json, handlers: list[Json]) -> list[Json]: ...

    def handler_list(self, entry: Node) -> Node | None:
        """The list of handlers in an entry. None where the entry is itself the handler."""


class _Grouped:
    """`{"matcher": …, "hooks": [HANDLER, …]}`"""

    def shape(self, selectors: tuple[Field, ...], handler: Shape) -> Shape:
        handlers = Field("hooks", list_of(handler), "The handlers to run. They all start at once.", True)
        return record(*selectors, handlers)

    def entries(self, selectors: Json, handlers: list[Json]) -> list[Json]:
        return [{**selectors, "hooks": handlers}]

    def handler_list(self, entry: Node) -> Node | None:
        return entry.get("hooks")


class _Flat:
    """`{"matcher": …, "command": …}`"""

    def shape(self, selectors: tuple[Field, ...], handler: Shape) -> Shape:
        variants = {name: record(*each.fields, *selectors) for name, each in handler.variants.items()}
        return replace(handler, variants=variants)

    def entries(self, selectors: Json, handlers: list[Json]) -> list[Json]:
        return [selectors | each for each in handlers]

    def handler_list(self, entry: Node) -> Node | None:
        return None


class _Mixed(_Flat):
    """Either of the two. A handler in a group may have a matcher too, which replaces the group's."""

    def shape(self, selectors: tuple[Field, ...], handler: Shape) -> Shape:
        flat = super().shape(selectors, handler)
        handlers = Field("hooks", list_of(flat), "Makes this a group: the handlers that share its matcher.")
        return super().shape((*selectors, handlers), handler)

    def handler_list(self, entry: Node) -> Node | None:
        return entry.get("hooks")


LAYOUTS: Mapping[str, Layout] = {"grouped": _Grouped(), "flat": _Flat(), "mixed": _Mixed()}


@cache
def handler_shape(host: Host, event: Event) -> Shape:
    types = [host.handler_types[name] for name in event.handler_types]
    names = one_of(**{each.name: each.doc for each in types})
    tag = Field("type", names, "The kind of handler.", host.default_type is None, host.default_type)
    variants = {}
    for each in types:
        timeout = in_time_units(host, host.default_timeout(event, each))
        variants[each.name] = tuple(
            f.but(default=timeout) if f.role is Option.TIMEOUT else f for f in each.fields
        )
    return tagged(tag, variants)


@cache
def group_shape(host: Host, event: Event) -> Shape:
    """The shape of one entry in an event's list."""
    if event.matches:
        is_open = all(host.read_matcher(event, each).kind == "everything" for each in ("", "*"))
        ways = "Left out, empty or `*`" if is_open else "Left out"
        doc = f"Selects by `{event.matches}`. {ways}, it selects everything."
    elif event.fixed_subject:
        doc = f"Compared with the word `{event.fixed_subject}`, so it is best left out."
    elif not host.knows_all("matchers"):
        doc = f"What a matcher does on {event.name} is undocumented."
    else:
        doc = f"{event.name} has nothing to match, so this is ignored."
    selectors = Field(MATCHER, STRING, doc, role=Option.MATCHER), *host.group_fields
    return LAYOUTS[host.layout].shape(selectors, handler_shape(host, event))


def entries_for(host: Host, handlers: list[Json], selectors: Json) -> list[Json]:
    """What an event's list needs so that it runs these handlers. `selectors` has the group's own fields."""
    return LAYOUTS[host.layout].entries(selectors, handlers)


def handler_data(host: Host, values: Mapping[Option, object]) -> Json:
    """A command handler with those of the values that the host has a field for. A timeout is in seconds."""
    fields = host.handler_types["command"].by_option
    data = {
        fields[role].name: value for role, value in values.items() if role in fields and value is not None
    }
    for field in (each for each in fields.values() if each.terms and each.name in data):
        data[field.name] = field.word_for(str(data[field.name]))
    if isinstance(seconds := values.get(Option.TIMEOUT), int | float):
        data[fields[Option.TIMEOUT].name] = in_time_units(host, seconds)
    return {"type": "command", **data}


def in_time_units(host: Host, seconds: float) -> float:
    units = round(seconds / host.time_unit, 6)
    field = host.handler_types["command"].by_option.get(Option.TIMEOUT)
    if field and field.shape.whole:
        return math.ceil(min(units, 2**53))
    return int(units) if math.isfinite(units) and units == int(units) else units


def event_at(source: Source, key: str) -> Event | None:
    """Gives the event for a key.

    In a subagent's file, the end of a turn means the end of that subagent's turn.
    """
    event = source.host.events.get(source.dialect.events.get(key, "") if source.dialect else key)
    is_own_end = event and event.kind is EventKind.STOP and source.scope is Scope.AGENT
    return source.host.event_of(EventKind.SUBAGENT_STOP) if is_own_end else event


def settings_of(host: Host, scope: Scope, form: FormatName = "json") -> tuple[Field, ...]:
    return _PLUGIN_KEYS if scope is Scope.PLUGIN else () if scope.attached else host.settings_in(form)


@cache
def manifest_shape(host: Host, kind: ManifestKind) -> Shape:
    """As an editor sees it, with the events in place. A manifest's `hooks` may also be a path or a list."""
    tables, events = manifests_of(host), file_shape(host, Scope.PLUGIN).by_name["hooks"].shape

    def with_shape(holder: Shape, role: Key, shape: Shape) -> Shape:
        return record(*(each.but(shape=shape) if each.role is role else each for each in holder.fields))

    if kind == "manifest":
        return with_shape(tables.manifest, Key.HOOKS, events)
    return with_shape(tables.catalogue, Key.ENTRIES, list_of(with_shape(tables.entry, Key.HOOKS, events)))


@cache
def file_shape(host: Host, scope: Scope, form: FormatName = "json") -> Shape:
    events = (
        Field(event.name, list_of(group_shape(host, event)), event.doc) for event in host.events.values()
    )
    hooks = Field("hooks", record(*events), "For each event, a list of groups: a matcher and its handlers.")
    return record(hooks, *settings_of(host, scope, form))
