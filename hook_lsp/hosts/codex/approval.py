"""What Codex does with a call that no hook objects to, in its usual set-up for a trusted project.

That is a sandbox in which the workspace can be written, and a prompt only for what goes beyond it.
Its rule files and sandbox settings are not read.
"""

import os
import re
from pathlib import Path

from hook_lsp.base.wire import Json
from hook_lsp.model.permissions import Ruling
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.shell.lines import read_line

_READ_ONLY = (".git", ".codex", ".agents")


def ruling(tool: Tool | None, arguments: Json, mode: str, project: Path) -> Ruling:
    never_asks, command = mode == "bypassPermissions", tool and tool.get(arguments, Argument.COMMAND)
    if isinstance(command, str) and _forces_removal(command):
        if never_asks:
            return Ruling("block", "Codex refuses `rm -f` where it may not ask.")
        return Ruling("ask", "Codex asks before `rm -f`.")
    if never_asks and not (tool and tool.interactive):
        return Ruling("allow")
    if tool is None or tool.interactive:
        return Ruling("ask")
    edits = tool.edits(arguments) if tool.kind is ToolKind.PATCH else []
    if any(not _is_writable(project, each.path) for each in edits):
        return Ruling("ask", "Codex asks before a patch changes what its sandbox protects.")
    return Ruling("allow")


def _forces_removal(command: str) -> bool:
    removals = (part.argv for part in read_line(command).parts if part.argv and part.argv[0] == "rm")
    return any(re.fullmatch(r"-[a-zA-Z]*f[a-zA-Z]*|--force", word) for argv in removals for word in argv)


def _is_writable(project: Path, name: str) -> bool:
    path, root = Path(os.path.normpath(project / name)), Path(os.path.normpath(project))
    return path.is_relative_to(root) and not any(path.is_relative_to(root / each) for each in _READ_ONLY)
