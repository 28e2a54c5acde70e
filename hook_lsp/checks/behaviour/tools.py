"""The tools that a hook is for, and the input keys that it gets."""

from functools import lru_cache

from hook_lsp.config.hooks import Group, Hook
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.event import Event, Role
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Tool


def any_other_tool(host: Host) -> str:
    """A name that stands for every tool that is not in the host's table."""
    return host.mcp.name("server", "tool")


def selected_names(hook: Hook) -> tuple[str, ...]:
    """The tools that the hook selects, among the host's, those in its matcher, and `any_other_tool`."""
    names = matched_names(hook.group)
    only = read_rule(hook.condition).tool
    return tuple(name for name in names if only in hook.host.names_of(name)) if only else names


def matched_names(group: Group) -> tuple[str, ...]:
    return _matched(group.document.source.host, group.event, group.matcher) if group.event.on_tool else ()


def selected_tools(hook: Hook) -> list[Tool]:
    """The selected tools, or none unless they are all the host's own."""
    tools = [hook.host.tool(name) for name in selected_names(hook)]
    mark = hook.host.mcp.prefix.rstrip("_") or hook.host.mcp.separator
    is_open = mark in hook.group.matcher or not hook.host.knows_all("inputs")
    return [tool for tool in tools if tool] if all(tools) and not is_open else []


@lru_cache(maxsize=4096)
def _matched(host: Host, event: Event, text: str) -> tuple[str, ...]:
    matcher = read_matcher(host, event, text)
    others = (name for name in matcher.names if not host.tool(name) and name not in host.retired_tools)
    try:
        return tuple(matcher.select([*host.tools, *others, any_other_tool(host)]))
    except RunawayMatcher:
        return ()


def input_key(hook: Hook, role: Role) -> str:
    """The host's top-level input key for a role: on the hook's event, or else on any other."""
    events = (hook.event, *hook.host.events.values())
    return next((event.roles[role].path[0] for event in events if role in event.roles), "")


def mentions_input(text: str, hook: Hook, *roles: Role) -> bool:
    return any((key := input_key(hook, role)) and key in text for role in roles)
