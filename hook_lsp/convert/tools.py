"""A tool's name in a matcher, as the names that select the same calls on another host."""

from hook_lsp.model.counterparts import tool_counterpart
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.tool import ToolKind

_FILE_KINDS = (ToolKind.WRITE, ToolKind.EDIT)


def tool_names(name: str, source: Host, target: Host, event: Event) -> list[str]:
    """Empty where the target is not known to have the tool. `event` is the target's.

    Where one host has a single tool for writes and edits, a name on one side is two on the other.
    """
    old, first = source.tool(name), tool_counterpart(name, source, target)
    if old is None:
        return [first or name]
    kinds = [each for each in _FILE_KINDS if old.does(each)]
    others = [
        tool.name
        for tool in target.tools.values()
        if any(map(tool.does, kinds)) and (kinds[1:] or all(map(tool.does, _FILE_KINDS)))
        if first not in target.names_of(tool.name)
    ]
    return [_selecting(each, target, event) for each in (first, *others) if each]


def _selecting(name: str, host: Host, event: Event) -> str:
    """An event may know a tool by only some of its names."""
    tool = host.tool(name)
    if tool is None:
        return name
    accepted, told = host.matched_names(event, tool.name, "names"), host.matcher_values(event)
    if name in accepted and (name in told or name != tool.name):
        return name
    return next((each for each in accepted if each in told), tool.name)
