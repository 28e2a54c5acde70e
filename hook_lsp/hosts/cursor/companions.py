"""A shell command, a read, an edit and an MCP call each fire their own event beside the general one."""

import json
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute, read_text
from hook_lsp.base.wire import Json
from hook_lsp.hosts.result_text import result_text
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, ToolKind


def companions(host: Host, payload: Payload) -> list[Payload]:
    found = _narrower(host, payload)
    if found is None:
        return []
    event = host.events[found[0]]
    shared = {key: value for key, value in payload.data.items() if key in event.input_shape.by_name}
    return [Payload(event, shared | found[1])]


def _narrower(host: Host, payload: Payload) -> tuple[str, Json] | None:
    """The event, and the fields in which it differs."""
    kind, arguments = payload.event.kind, payload.arguments
    if kind not in (EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL):
        return None
    is_before, result = kind is EventKind.BEFORE_TOOL, payload.get(Role.RESULT) or ""
    if names := host.mcp.split(payload.tool):
        call = {"tool_name": names[1], "tool_input": json.dumps(arguments)}
        if is_before:
            return "beforeMCPExecution", call
        return "afterMCPExecution", call | {
            "result_json": result if isinstance(result, str) else json.dumps(result)
        }
    if (tool := host.tool(payload.tool)) is None:
        return None
    if tool.kind is ToolKind.SHELL:
        line = {"command": tool.get(arguments, Argument.COMMAND) or ""}
        if is_before:
            folder = tool.get(arguments, Argument.FOLDER)
            return "beforeShellExecution", line | ({"cwd": folder} if folder else {})
        return "afterShellExecution", line | {"output": result_text(result)}
    path = absolute(str(tool.get(arguments, Argument.PATH) or ""), Path(payload.text(Role.CWD)))
    if tool.kind is ToolKind.READ and is_before:
        return "beforeReadFile", {"file_path": str(path), "content": _content(path)}
    if tool.kind is ToolKind.WRITE and not is_before:
        new = tool.get(arguments, Argument.NEW_TEXT) or tool.get(arguments, Argument.CONTENT) or ""
        edit = {"old_string": tool.get(arguments, Argument.OLD_TEXT) or "", "new_string": new}
        return "afterFileEdit", {"file_path": str(path), "edits": [edit]}
    return None


def _content(path: Path) -> str:
    try:
        return read_text(path)
    except InputError:
        return ""
