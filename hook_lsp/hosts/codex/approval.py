"""What Codex does with a call that no hook objects to, in its usual set-up for a trusted project.

That is a sandbox in which the workspace can be written, and a prompt only for what goes beyond it.
Its rule files and sandbox settings are not read.
"""

import os
import re
from itertools import dropwhile, takewhile
from pathlib import Path

from hook_lsp.base.wire import Json
from hook_lsp.model.permissions import Ruling
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.shell.lines import read_line

_READ_ONLY = (".git", ".codex", ".agents")
_MAX_DEPTH = 8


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


def _forces_removal(command: str, depth: int = 0) -> bool:
    """Codex looks inside `env`, `trap` and `sh -c`, and not inside `nice`, `xargs` or `eval`."""
    for part in read_line(command).parts if depth < _MAX_DEPTH else ():
        argv = part.argv
        if argv and os.path.basename(argv[0]) == "env":
            argv = list(dropwhile(lambda word: "=" in word or word.startswith("-"), argv[1:]))
        if len(argv) < 2:
            continue
        name, options = os.path.basename(argv[0]), takewhile(lambda word: word != "--", argv[1:])
        if name == "rm" and any(re.fullmatch(r"-[a-zA-Z]*f[a-zA-Z]*|--force", word) for word in options):
            return True
        is_shell = name in ("sh", "bash", "zsh") and argv[1] in ("-c", "-lc")
        scripts = argv[2:3] if is_shell else argv[1:2] if name == "trap" else ()
        if any(_forces_removal(each, depth + 1) for each in scripts):
            return True
    return False


def _is_writable(project: Path, name: str) -> bool:
    path, root = Path(os.path.normpath(project / name)), Path(os.path.normpath(project))
    return path.is_relative_to(root) and not any(path.is_relative_to(root / each) for each in _READ_ONLY)
