"""What Copilot CLI does with a call that no hook decides. Its flags and saved approvals are not read."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from hook_lsp.base.wire import Json
from hook_lsp.model.permissions import Ruling
from hook_lsp.model.tool import Argument, Tool
from hook_lsp.shell.lines import Part, read_line

_NAME_NO_FILES = [
    "basename",
    "date",
    "dirname",
    "echo",
    "id",
    "pwd",
    "tr",
    "true",
    "uname",
    "which",
    "whoami",
]
_READ_FILES = [
    *["cat", "cd", "cut", "df", "diff", "du", "file", "find", "grep", "head", "ls", "nl", "realpath", "rg"],
    *["sort", "stat", "tail", "uniq", "wc"],
]
_GIT_READS = re.compile(
    r"(--no-pager )?((blame|diff|log|ls-files|rev-parse|show|status)( .*)?|branch( -a)?|remote -v)"
)
_ACTING = re.compile(
    r"-(exec|execdir|ok|okdir|delete|fls|fprint\w*)|--(output|set|compress-program|pre)(=.*)?"
)
_ACTING_IN = {"date": "-s", "sort": "-o"}


def ruling(tool: Tool, arguments: Json, mode: str, project: Path) -> Ruling:
    if mode == "plan" and tool.access == "edit":
        return Ruling("block", "Plan mode changes nothing.")
    if tool.interactive:
        return Ruling("ask")
    if mode == "bypassPermissions" or tool.access == "none":
        return Ruling("allow")
    if isinstance(command := tool.get(arguments, Argument.COMMAND), str):
        return Ruling("allow" if _only_reads(command, project) else "ask")
    named = (
        tool.get(arguments, Argument.PATH)
        or tool.get(arguments, Argument.FOLDER)
        or [x.path for x in tool.edits(arguments)]
    )
    if not all(_is_inside(project, each) for each in (named if isinstance(named, list) else [named])):
        return Ruling("ask", "Copilot CLI asks about a path outside the project.")
    is_free = tool.access == "read" or (tool.access == "edit" and mode == "acceptEdits" and bool(named))
    return Ruling("allow" if is_free else "ask")


def _is_inside(project: Path, name: object) -> bool:
    if not isinstance(name, str) or "\0" in name:
        return False
    path = os.path.realpath(project / os.path.expanduser(name))
    return Path(path).is_relative_to(os.path.realpath(project))


def _only_reads(command: str, project: Path) -> bool:
    line = read_line(command)
    if not (line.known and line.parts) or re.search("[$`{]", command):
        return False
    return all(_is_bare(part, project) and _is_reader(part.argv, project) for part in line.parts)


def _is_bare(part: Part, project: Path) -> bool:
    """Its redirects write no file, and read none from outside the project."""
    return bool(part.argv and not part.command.assigns) and all(
        not each.writes_file if ">" in each.operator else each.operator == "<" and _is_inside(project, target)
        for each, target in part.targets
    )


def _is_reader(argv: Sequence[str], project: Path) -> bool:
    name, *words = argv
    if any(map(_ACTING.fullmatch, words)) or _ACTING_IN.get(name) in words:
        return False
    if name in _NAME_NO_FILES:
        return True
    is_git = name == "git" and _GIT_READS.fullmatch(" ".join(words))
    prints_lines = name == "sed" and re.fullmatch(r"-n \d+(,\d+)?p( \S+)?", " ".join(words))
    operands = (word.partition("=")[2] if word.startswith("-") else word for word in words)
    return bool(name in _READ_FILES or is_git or prints_lines) and all(
        _is_inside(project, x) for x in operands
    )
