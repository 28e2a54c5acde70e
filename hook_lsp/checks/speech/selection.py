"""The tools that a hook is for."""

from hook_lsp.config.hooks import Hook
from hook_lsp.hosts.model import Tool
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.matching.rules import read_rule

ANY_OTHER_TOOL = "mcp__server__tool"


def selected_names(hook: Hook) -> list[str]:
    """Among the host's tools and those that the matcher names. `ANY_OTHER_TOOL` stands for the rest."""
    if not hook.event.on_tool:
        return []
    matcher = read_matcher(hook.host, hook.event, hook.group.matcher)
    others = (
        name for name in matcher.names if not hook.host.tool(name) and name not in hook.host.retired_tools
    )
    try:
        names = matcher.select([*hook.host.tools, *others, ANY_OTHER_TOOL])
    except RunawayMatcher:
        return []
    only = read_rule(hook.condition).tool
    return [name for name in names if not only or only in hook.host.names_of(name)]


def selected_tools(hook: Hook) -> list[Tool]:
    """Empty unless they are all the host's own."""
    tools = [hook.host.tool(name) for name in selected_names(hook)]
    is_open = "mcp" in hook.group.matcher or not hook.host.tools_complete
    return [tool for tool in tools if tool] if all(tools) and not is_open else []
