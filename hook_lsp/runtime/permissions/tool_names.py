"""An agent's own actions as the tool calls that hooks and rules are written for."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hook_lsp.base.errors import InputError
from hook_lsp.base.shapes import STRING, Field, mismatches, record
from hook_lsp.base.wire import Json
from hook_lsp.matching.paths import tool_path
from hook_lsp.model.host import Host

Action = Literal["shell", "read", "write", "edit", "delete", "grep", "glob", "mcp"]
_TOOLS: Mapping[Action, tuple[str, ...]] = {
    "shell": ("Bash",),
    "read": ("Read",),
    "write": ("Write", "FileWrite"),
    "edit": ("Edit", "FileEdit"),
    "grep": ("Grep",),
    "glob": ("Glob",),
}


@dataclass(frozen=True)
class ToolCall:
    """Ready for `hooks/authorize`."""

    tool_name: str
    tool_input: Json


def describe_call(host: Host, cwd: Path, action: Action, arguments: Json) -> ToolCall:
    if action == "mcp":
        _require(arguments, "server", "tool")
        server, tool = (
            re.sub(r"[^\w-]", "_", arguments[name], flags=re.ASCII) for name in ("server", "tool")
        )
        return ToolCall(f"mcp__{server}__{tool}", arguments.get("input") or {})
    if action in ("shell", "grep", "glob"):
        _require(arguments, "command" if action == "shell" else "pattern")
        return ToolCall(_TOOLS[action][0], arguments)
    rest = dict(arguments)
    rest["path"] = rest.pop("file_path", rest.get("path"))
    _require(rest, "path")
    path = str(tool_path(rest.pop("path"), cwd))
    if action == "delete":
        flags = "-rf " if os.path.isdir(path) and not os.path.islink(path) else ""
        escaped = path.replace("'", "'\\''")
        return ToolCall("Bash", {"command": f"rm {flags}-- '{escaped}'"})
    name = next((each for each in _TOOLS[action] if host.tool(each)), _TOOLS[action][0])
    return ToolCall(name, {"file_path": path, **rest})


def _require(arguments: Json, *names: str) -> None:
    shape = record(*(Field(name, STRING, "", required=True) for name in names))
    if mismatch := next(mismatches(shape, arguments, ("arguments",)), None):
        raise InputError(f"{mismatch}.")
