"""What Gemini CLI does with a call that no hook objects to. Its policy files and tool lists are not read."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from hook_lsp.base.json_values import items, members
from hook_lsp.base.wire import Json
from hook_lsp.hosts.gemini.variables import fill_at_load
from hook_lsp.model.files import Settings
from hook_lsp.model.permissions import Ruling
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.shell.indirect import without_git_options
from hook_lsp.shell.lines import read_line

_BARRED = re.compile(
    r"\.git|node_modules|gha-creds-.*\.json|\.env(?!\.(example|sample|template|dist)$)(\..*)?", re.IGNORECASE
)
_BUILD_FILES = re.compile(
    r"BUILD|WORKSPACE|\.(bazel|blaze)rc|([Mm]|GNUm)akefile|CMakeLists\.txt|package(-lock)?\.json"
    r"|pnpm-lock\.yaml|yarn\.lock|bun\.lockb|setup\.(py|cfg)|pyproject\.toml|go\.(mod|sum)|Cargo\.(toml|lock)"
    r"|pom\.xml|(build|settings)\.gradle(\.kts)?|(Docker|Container)file(\..*)?|.+\.(bzl|bazel|bzlmod|mk|cmake)"
)
_NAME_NO_FILES = ["echo", "expr", "false", "id", "pwd", "seq", "tr", "true", "uname", "which", "whoami"]
_READ_FILES = [
    *["base64", "cat", "cd", "cut", "find", "grep", "head", "ls", "nl", "numfmt", "paste", "rev", "stat"],
    *["tac", "tail", "uniq", "wc"],
]
_ACTING = re.compile(r"-(exec|execdir|ok|okdir|delete|fls|fprint\w*)|--(output|ext-diff|textconv)(=.*)?")
_BRANCH_LISTS = ["-a", "-l", "-r", "-v", "-vv", "--all", "--list", "--remotes", "--show-current", "--verbose"]
_ASKS_ANYWAY = ["enter_plan_mode", "list_background_processes", "read_background_output", "write_todos"]
_PLANNING = "Plan mode changes nothing."


def ruling(tool: Tool, arguments: Json, mode: str, project: Path, files: Sequence[Settings]) -> Ruling:
    if mode == "plan" and tool.access == "edit":
        return Ruling("block", _PLANNING)
    name = tool.get(arguments, Argument.PATH) or tool.get(arguments, Argument.FOLDER)
    path = _in_workspace(project, files, name) if isinstance(name, str) else Path()
    if path is None:
        return Ruling("block", "Gemini CLI keeps its tools inside the workspace.", is_final=True)
    if barred := next(filter(_BARRED.fullmatch, path.parts), None):
        return Ruling("block", f"Gemini CLI keeps its tools away from {barred}.", is_final=True)
    is_free = tool.access in ("read", "none") or tool.kind is ToolKind.WEB_SEARCH
    if is_free and not tool.interactive and tool.name not in _ASKS_ANYWAY:
        return Ruling("allow")
    if mode == "plan":
        may_ask = tool.interactive or tool.kind in (ToolKind.WEB_FETCH, ToolKind.SKILL)
        return Ruling("ask") if may_ask else Ruling("block", _PLANNING, is_final=True)
    if tool.access == "edit" and _BUILD_FILES.fullmatch(path.name):
        return Ruling("ask", "Gemini CLI asks before a build file changes, in any mode.")
    if mode == "bypassPermissions" and not tool.interactive:
        return Ruling("allow")
    if mode == "acceptEdits" and (tool.access == "edit" or tool.kind is ToolKind.WEB_FETCH):
        return Ruling("allow")
    command = tool.get(arguments, Argument.COMMAND)
    return Ruling("allow" if isinstance(command, str) and _is_safe(command, project) else "ask")


def _in_workspace(project: Path, files: Sequence[Settings], name: str) -> Path | None:
    """The path from the first folder of the workspace that has it."""
    lists = (items(members(file.values.get("context")).get("includeDirectories")) for file in files)
    written = (fill_at_load(each, os.environ) for names in lists for each in names if isinstance(each, str))
    included = filter(os.path.isdir, (project / os.path.expanduser(each) for each in written))
    return next(filter(None, (_below(each, str(project / name)) for each in (project, *included))), None)


def _below(project: Path, name: str) -> Path | None:
    if "\0" in name:
        return None
    path, root = Path(os.path.realpath(project / name)), os.path.realpath(project)
    return path.relative_to(root) if path.is_relative_to(root) else None


def _is_safe(command: str, project: Path) -> bool:
    line = read_line(command)
    if not line.known or len(line.parts) != 1 or re.search("[$`]", command):
        return False
    (part,) = line.parts
    is_bare = not (part.command.assigns or part.command.redirects)
    return is_bare and bool(part.argv) and _only_reads(part.argv, project)


def _only_reads(argv: Sequence[str], project: Path) -> bool:
    name, *words = argv
    if name in _NAME_NO_FILES:
        return True
    if any(map(_ACTING.fullmatch, words)):
        return False
    if name == "git":
        _, verb, *rest = [*without_git_options(argv), ""]
        is_list = verb == "branch" and all(word in _BRANCH_LISTS for word in rest if word)
        return "-c" not in words and (is_list or verb in ("status", "log", "diff", "show"))
    prints_lines = name == "sed" and re.fullmatch(r"-n \d+(,\d+)?p( \S+)?", " ".join(words))
    operands = (os.path.expanduser(word) for word in words if not word.startswith("-"))
    return bool(name in _READ_FILES or prints_lines) and all(_below(project, word) for word in operands)
