"""A blocked call again, in the other forms in which an agent might send it."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.tool import Argument, ToolKind
from hook_lsp.simulate.testing.cases import Case
from hook_lsp.simulate.testing.command_forms import command_forms, from_elsewhere, is_whole

_PADDING = f"\n# {'and so on ' * 100}" * 200
"""More than a pipe holds, and more than Linux takes as one argument or variable."""
_QUOTES = 'It\'s "next".'
_LARGE, _QUOTED, _SUBFOLDER = "with a large input", "with quotes in it", "from a subfolder"


def variations(case: Case, may_enter: Callable[[Path], bool]) -> list[Case]:
    """`may_enter` says whether hooks may start in a folder."""
    event = case.payload.event
    if not (event.block and event.block.is_gate):
        return []
    if event.kind is EventKind.PROMPT:
        forms = _of_prompt(case)
    elif (line := case.argument(Argument.COMMAND)) and case.tool and case.tool.kind is ToolKind.SHELL:
        if folder := case.argument(Argument.FOLDER):
            case = replace(case, cwd=absolute(folder, case.file.project))
        forms = _of_command(case, line, _subfolder(case, may_enter))
    elif (path := case.argument(Argument.PATH)) is not None:
        forms = _of_file(case, absolute(os.path.expanduser(path), case.cwd), _subfolder(case, may_enter))
    else:
        return []
    return [
        replace(each, variation=name)
        for name, each in forms
        if (each.payload.data, each.cwd) != (case.payload.data, case.cwd)
    ]


def control_variations(case: Case) -> list[Case]:
    """Of a call that must go ahead. A guard that fails on a patch may refuse every edit."""
    return [replace(each, variation=name, is_control=True) for name, each in _as_patch(case)]


def _as_patch(case: Case) -> Iterator[tuple[str, Case]]:
    """Where it depends on the model whether an edit comes as a patch."""
    tool = case.host.tool_of(ToolKind.PATCH)
    if tool and case.tool is not tool and case.test.kind in ("write", "edit"):
        arguments = tool.arguments({role: case.argument(role) for role in Argument})
        payload = case.payload.but({Role.TOOL: tool.name, Role.ARGUMENTS: arguments})
        yield "as a patch", replace(case, payload=payload)


def _of_command(case: Case, line: str, below: Path | None) -> Iterator[tuple[str, Case]]:
    def running(text: str) -> Case:
        return replace(case.with_argument(Argument.COMMAND, text), subject=text)

    if not is_whole(line):
        return
    yield from ((name, running(text)) for name, text in command_forms(line, case.cwd))
    if below:
        yield _SUBFOLDER, running(from_elsewhere(line, case.cwd)).moved_to(below)
    yield _LARGE, running(line + _PADDING)


def _of_file(case: Case, path: Path, below: Path | None) -> Iterator[tuple[str, Case]]:
    if below:
        yield _SUBFOLDER, case.with_argument(Argument.PATH, str(path)).moved_to(below)
    yield from _as_patch(case)
    if not case.host.resolves_paths:
        relative = os.path.relpath(path, case.cwd if case.host.runs_in_cwd else case.file.project)
        yield "by a relative path", replace(case.with_argument(Argument.PATH, relative), subject=relative)
    for role in (Argument.CONTENT, Argument.NEW_TEXT):
        if content := case.argument(role):  # to empty a file is another call than to fill it
            # What the test has written stays first, where a guard may look for it.
            yield _QUOTED, case.with_argument(role, f"{content}\n# {_QUOTES}")
            yield _LARGE, case.with_argument(role, content + _PADDING)


def _of_prompt(case: Case) -> Iterator[tuple[str, Case]]:
    prompt = case.payload.text(Role.PROMPT)
    forms = {"on a second line": f"One more thing.\n{prompt}", _QUOTED: f"{_QUOTES} {prompt}"}
    if prompt.startswith(("/", "!")):  # it is a command only at the start
        forms = {}
    for name, text in (forms | {_LARGE: prompt + _PADDING}).items():
        yield name, replace(case, payload=case.payload.but({Role.PROMPT: text}), subject=text)


def _subfolder(case: Case, may_enter: Callable[[Path], bool]) -> Path | None:
    """A plain folder of the same repository. None where hooks cannot tell that the agent is in one."""
    names_folder = case.argument(Argument.COMMAND) is not None and (
        case.host.tells_command_folder or (case.tool and case.tool.key(Argument.FOLDER))
    )
    if not (case.host.runs_in_cwd or names_folder):
        return None
    with suppress(OSError):
        for each in sorted(case.cwd.iterdir(), key=lambda path: (path.name.startswith("."), path.name)):
            is_plain = each.is_dir() and not each.is_symlink() and each.name not in (".git", "node_modules")
            if is_plain and not os.path.lexists(each / ".git") and may_enter(each):
                return each
    return None
