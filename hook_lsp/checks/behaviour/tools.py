"""The tools that a hook is for."""

from functools import lru_cache

from hook_lsp.config.hooks import Hook
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Tool

ANY_OTHER_TOOL = "mcp__server__tool"


def selected_names(hook: Hook) -> tuple[str, ...]:
    """Among the host's tools and those that the matcher names. `ANY_OTHER_TOOL` stands for the rest."""
    names = _matched(hook.host, hook.event, hook.group.matcher) if hook.event.on_tool else ()
    only = read_rule(hook.condition).tool
    return tuple(name for name in names if only in hook.host.names_of(name)) if only else names


def selected_tools(hook: Hook) -> list[Tool]:
    """Empty unless they are all the host's own."""
    tools = [hook.host.tool(name) for name in selected_names(hook)]
    is_open = "mcp" in hook.group.matcher or not hook.host.knows_all("inputs")
    return [tool for tool in tools if tool] if all(tools) and not is_open else []


@lru_cache(maxsize=4096)
def _matched(host: Host, event: Event, text: str) -> tuple[str, ...]:
    matcher = read_matcher(host, event, text)
    others = (name for name in matcher.names if not host.tool(name) and name not in host.retired_tools)
    try:
        return tuple(matcher.select([*host.tools, *others, ANY_OTHER_TOOL]))
    except RunawayMatcher:
        return ()
