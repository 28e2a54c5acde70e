"""One occurrence of an event, as the hooks of each spelling are told of it."""

import os
from contextlib import suppress
from datetime import UTC, datetime

from hook_lsp.base.shapes import Shape
from hook_lsp.base.wire import Json
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import BARE_INPUT, Payload
from hook_lsp.model.tool import Argument, ToolKind


def payload_for(host: Host, event: Event, payload: Payload) -> Payload:
    if event.kind is EventKind.PERMISSION_REQUEST:
        return _as_permission(host, Payload(event, payload.data))
    tool = host.tool(payload.tool)
    if tool and tool.access == "edit" and isinstance(patch := payload.arguments.get(BARE_INPUT), str):
        tool, payload = host.tool_of(ToolKind.PATCH), payload.but({Role.ARGUMENTS: patch})
    if event is payload.event:
        return payload
    data = _renamed(payload.data, payload.event.input_shape, event.input_shape)
    if Role.EVENT not in event.roles and Role.EVENT not in payload.event.roles:
        return Payload(event, data)
    is_pascal, result = event.spelling_of is not None, Payload(event, data)
    if not is_pascal:
        data.pop("hook_event_name", None)
    values = {Role.EVENT: event.name, Role.TIME: _time(payload.get(Role.TIME), as_text=is_pascal)}
    if tool:
        values[Role.TOOL] = next(iter(tool.aliases), tool.name) if is_pascal else tool.name
    return result.but(values)


def _renamed(data: Json, old: Shape, new: Shape) -> Json:
    sides = ([each for each in shape.fields if each.role is not Role.EVENT] for shape in (old, new))
    twins = {each.name: (each, twin) for each, twin in zip(*sides, strict=True)}
    result = {}
    for key, value in data.items():
        if key not in twins:
            result[key] = value
            continue
        field, twin = twins[key]
        is_nested = field.shape.fields and isinstance(value, dict)
        result[twin.name] = _renamed(value, field.shape, twin.shape) if is_nested else value
    return result


def _time(value: object, *, as_text: bool) -> object:
    """A value that is no time stays as it was given."""
    with suppress(ValueError, OverflowError, OSError):
        if as_text and isinstance(value, int | float):
            moment = datetime.fromtimestamp(value / 1000, UTC)
            return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        if not as_text and isinstance(value, str):
            return round(datetime.fromisoformat(value).timestamp() * 1000)
    return value


def _as_permission(host: Host, payload: Payload) -> Payload:
    """A permission has a name and an input of its own. A payload that is already in that form stays."""
    tool, arguments = host.tool(payload.tool), payload.arguments
    if tool is None:
        parts = None if "/" in payload.tool else host.mcp.split(payload.tool)
        return payload.but({Role.TOOL: "/".join(parts)}) if parts else payload
    if command := tool.get(arguments, Argument.COMMAND):
        return payload.but({Role.ARGUMENTS: {"command": command}})
    if tool.access != "edit":
        return payload
    values = next((x.values for x in tool.edits(arguments)), {x: tool.get(arguments, x) for x in Argument})
    if not isinstance(name := values[Argument.PATH], str):
        return payload.but({Role.TOOL: "edit"})
    old, new = values.get(Argument.OLD_TEXT), values.get(Argument.NEW_TEXT) or values.get(Argument.CONTENT)
    lines = [
        f"{sign}{line}\n" for sign, text in (("-", old), ("+", new)) for line in str(text or "").splitlines()
    ]
    path = os.path.join(payload.text(Role.CWD), name)
    diff = f"\ndiff --git a{path} b{path}\n--- a{path}\n+++ b{path}\n{''.join(lines)}"
    return payload.but({Role.TOOL: "edit", Role.ARGUMENTS: {"file_path": path, "diff": diff}})
