"""The shape of a whole hook file, put together from a host's table."""

from functools import cache

from hook_lsp.base.shapes import STRING, Field, Shape, list_of, one_of, record, tagged
from hook_lsp.config.sources import Source
from hook_lsp.model.event import Event
from hook_lsp.model.files import Scope
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host

_PLUGIN_KEYS = (Field("description", STRING, "What the plugin's hooks are for."),)


@cache
def handler_shape(host: Host, event: Event) -> Shape:
    types = [host.handler_types[name] for name in event.handler_types]
    tag = Field(
        "type", one_of(**{each.name: each.doc for each in types}), "The kind of handler.", required=True
    )
    variants = {}
    for each in types:
        timeout = host.default_timeout(event, each)
        timeout = timeout if host.time_unit == 1 else round(timeout / host.time_unit)
        variants[each.name] = tuple(
            f.but(default=timeout) if f.role is Option.TIMEOUT else f for f in each.fields
        )
    return tagged(tag, variants)


@cache
def group_shape(host: Host, event: Event) -> Shape:
    if event.matches:
        matcher = f"Selects by `{event.matches}`. Left out, empty or `*`, it selects everything."
    else:
        matcher = f"{event.name} has nothing to match, so this is ignored."
    handlers = list_of(handler_shape(host, event))
    return record(
        Field("matcher", STRING, matcher, role=Option.MATCHER),
        *host.group_fields,
        Field("hooks", handlers, "The handlers to run. They all start at once.", required=True),
    )


def event_at(source: Source, key: str) -> Event | None:
    """A subagent's Stop is its own, which the host knows as SubagentStop."""
    return source.host.events.get("SubagentStop" if (key, source.scope) == ("Stop", Scope.AGENT) else key)


def settings_of(host: Host, scope: Scope) -> tuple[Field, ...]:
    return _PLUGIN_KEYS if scope is Scope.PLUGIN else () if scope.attached else host.settings


@cache
def file_shape(host: Host, scope: Scope) -> Shape:
    events = (
        Field(event.name, list_of(group_shape(host, event)), event.doc) for event in host.events.values()
    )
    hooks = Field("hooks", record(*events), "For each event, a list of groups: a matcher and its handlers.")
    return record(hooks, *settings_of(host, scope))
