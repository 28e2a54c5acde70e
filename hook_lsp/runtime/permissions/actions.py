"""An agent's own actions as the tool calls that hooks and rules are written for."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hook_lsp.base.errors import InputError
from hook_lsp.base.shapes import STRING, Field, mismatches, record
from hook_lsp.base.wire import Json
from hook_lsp.hosts import DEFAULT_HOST
from hook_lsp.matching.paths import tool_path
from hook_lsp.model.counterparts import translate_call
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Argument, Tool, ToolKind

ActionName = Literal["shell", "read", "write", "edit", "delete", "grep", "glob", "mcp"]


@dataclass(frozen=True)
class ToolCall:
    """Ready for `hooks/authorize`."""

    tool_name: str
    tool_input: Json


def describe_call(host: Host, cwd: Path, action: ActionName, arguments: Json) -> ToolCall:
    """Builds the tool call for an action.

    `arguments` may use the host's own keys, or those of the default host.
    """
    if action == "mcp":
        _require(arguments, "server", "tool")
        return ToolCall(host.mcp.name(arguments["server"], arguments["tool"]), arguments.get("input") or {})
    tool = default_tool(ToolKind.WRITE if action == "delete" else ToolKind(action))
    if key := tool.key(Argument.PATH):
        rest = dict(arguments)
        rest["path"] = rest.pop(key, rest.get("path"))
        _require(rest, "path")
        path = str(tool_path(rest.pop("path"), cwd))
        if action == "delete":
            return describe_call(host, cwd, "shell", {"command": _removal(path)})
        arguments = {key: path, **rest}
    else:
        _require(arguments, "command" if action == "shell" else "pattern")
    return ToolCall(*translate_call(tool.name, arguments, DEFAULT_HOST, host))


def default_tool(kind: ToolKind) -> Tool:
    """The default host's tool of that kind. Its name also stands in where a host's table has none."""
    tool = DEFAULT_HOST.tool_of(kind)
    assert tool
    return tool


def _removal(path: str) -> str:
    flags = "-rf " if os.path.isdir(path) and not os.path.islink(path) else ""
    escaped = path.replace("'", "'\\''")
    return f"rm {flags}-- '{escaped}'"


def _require(arguments: Json, *names: str) -> None:
    shape = record(*(Field(name, STRING, "", required=True) for name in names))
    if mismatch := next(mismatches(shape, arguments, ("arguments",)), None):
        raise InputError(f"{mismatch}.")
