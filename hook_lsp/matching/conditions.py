"""A handler's `if`. It is narrower than a permission rule: one tool, by its exact name."""

import re
from functools import lru_cache
from pathlib import Path

from hook_lsp.matching.rules import command_fits, read_rule, wildcard
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import ToolKind
from hook_lsp.shell.limits import MAX_PATH

_NAME_ONLY = re.compile(r"[\w=./-]+(?: \*|:\*|\*)")


def condition_holds(host: Host, condition: str, payload: Payload, cwd: Path, project: Path) -> bool:
    rule, name = read_rule(condition), payload.tool
    if rule.tool not in host.names_of(name):
        return False
    if rule.content is None:
        return True
    tool, arguments = host.tool(name), payload.arguments
    if not (tool and tool.subject):
        return False
    kind, field = tool.subject
    subject = arguments.get(field)
    if not isinstance(subject, str):
        return False
    if kind == "command":
        return (
            _may_run(rule.content, subject)
            if tool.kind is ToolKind.SHELL
            else _may_run_powershell(rule.content, subject)
        )
    return (
        _names_file(rule.content, subject, cwd, project)
        if kind == "path"
        else wildcard(rule.content, subject)
    )


def _may_run(pattern: str, command: str) -> bool:
    spellings, has_open_arguments = _read_command(command)
    if spellings is None or (has_open_arguments and not _NAME_ONLY.fullmatch(pattern)):
        return True
    return any(command_fits(pattern, text) for text in spellings)


@lru_cache(maxsize=1)  # each hook of an event asks about the same command
def _read_command(command: str) -> tuple[set[str] | None, bool]:
    """The texts of its parts, if they are known, and whether any takes arguments that are not."""
    from hook_lsp.shell.lines import read_line  # tree-sitter loads only when a rule needs it

    line = read_line(command)
    if line.script.root.has_error and command.count("'") == 1:  # the host reads an open quote to the end
        line = read_line(command + "'")
    spellings = {text for part in line.parts for text in part.spellings} if line.known else None
    return spellings, any(part.open_arguments for part in line.parts)


def _may_run_powershell(pattern: str, command: str) -> bool:
    """Without PowerShell's parser, only a line of plain Verb-Noun commands can be ruled out."""
    parts = [" ".join(part.lower().split()) for part in re.split(r"[;|&\n]+", command) if part.strip()]
    plain = all(re.fullmatch(r"\w+-\w+[^$(){}`]*", part) for part in parts)
    return not plain or any(command_fits(pattern.lower(), part) for part in parts)


def _names_file(pattern: str, file: str, cwd: Path, project: Path) -> bool:
    from hook_lsp.matching.paths import path_fits, tool_path  # and so does pathspec

    if len(file) > MAX_PATH or re.search("[\0\ud800-\udfff]", file):  # the disk cannot be asked about it
        return True
    path = tool_path(file, cwd)
    # A leading star also reaches outside the project, as a plain wildcard over the whole path.
    return path_fits(pattern, path, cwd, project) or (
        pattern[0] == "*" and wildcard(pattern.strip(), str(path))
    )
