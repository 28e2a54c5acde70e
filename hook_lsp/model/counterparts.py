"""The one place where an event or a tool call of one host is put in another's words."""

from hook_lsp.base.wire import Json
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Argument, ToolKind


def event_counterpart(event: Event, target: Host) -> Event | None:
    kind = event.kind or event.accompanies
    return target.event_of(kind) if kind else target.events.get(event.name)


def tool_counterpart(name: str, source: Host, target: Host) -> str | None:
    """The target's name for a tool. None if it is not known to have one."""
    if target.tool(name):
        return name
    if parts := source.mcp.split(name):
        return name if source.mcp == target.mcp else target.mcp.name(*parts)
    tool = source.tool(name)
    same = target.tool_of(tool.kind) if tool and tool.kind else None
    return same.name if same else None


def translate_call(name: str, arguments: Json, source: Host, target: Host) -> tuple[str, Json]:
    """A tool or a field without a counterpart keeps its name, so that a guard still sees it."""
    new_name = tool_counterpart(name, source, target) or name
    old, new = source.tool(name), target.tool(new_name)
    if not (old and new):
        return new_name, arguments
    if new.kind is ToolKind.PATCH and isinstance(old.get(arguments, Argument.PATH), str):
        return new.name, new.arguments({role: old.get(arguments, role) for role in Argument})
    shared = old.input.by_role.keys() & new.input.by_role.keys()
    keys = {old.input.by_role[role].field.name: new.input.by_role[role].field.name for role in shared}
    # The key that the source's tool acts on must win over an extra one that is spelt as the target's.
    extra = {key: value for key, value in arguments.items() if key not in keys}
    own = {keys[key]: value for key, value in arguments.items() if key in keys}
    return name if source is target else new.name, extra | own
