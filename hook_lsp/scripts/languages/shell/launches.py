"""Notes the other programs that a script starts, and what they do with its stdin."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tree_sitter import Node

from hook_lsp.scripts.facts import Input, LanguageName, Launch
from hook_lsp.scripts.interpreters import SCRIPT_NAME, exit_without_script, interpreted
from hook_lsp.scripts.languages.shell.comparisons import note_search
from hook_lsp.scripts.languages.shell.failures import note_missing
from hook_lsp.scripts.languages.shell.programs import program_text
from hook_lsp.scripts.languages.shell.state import FOLDER
from hook_lsp.scripts.languages.shell.stdin import (
    FILTERS,
    GREPS,
    drain,
    filters_stdin,
    is_drained,
    note_cut,
    note_heredoc,
    reads_event,
)
from hook_lsp.scripts.languages.shell.values import Text, spelled
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell import parsing

if TYPE_CHECKING:
    from hook_lsp.scripts.languages.shell.reader import Reader


def note_launch(
    state: "Reader", command: parsing.Command, argv: Sequence[str], stdin: Text, last: bool
) -> None:
    stdout, stderr = (
        sink if isinstance(sink, str) else None for sink in (state.wiring.stdout, state.wiring.stderr)
    )
    place, is_last = state.place(command.node), last and state.wiring.exits
    program = program_text(argv, stdin)
    state.behaviour.launches.append(
        Launch(
            place,
            state.flow.conditions,
            tuple(each.replace(HOLE, "…") for each in argv)
            if command.name == "$@" and argv[0] != HOLE
            else tuple(command.argv),
            (stdout, stderr),
            stdin == Input(),
            is_last,
            program,
            None if is_last or not _may_be_script(argv) else state.hidden_by(command.node),
            tuple(argv),
            is_drained(state),
            spelled(state.flow.variables[FOLDER]),
        )
    )
    _note_input(state, command, argv, stdin, program)
    state.failures.note_grep(command.node, argv)
    _note_script(state, command.node, argv, is_last)
    if stdout != "stdout":
        state.print(command.node, HOLE)


def _note_input(
    state: "Reader",
    command: parsing.Command,
    argv: Sequence[str],
    stdin: Text,
    program: tuple[LanguageName, str] | None,
) -> None:
    """Notes what another program does with the stdin that it is given."""
    node, found = command.node, interpreted(argv)
    state.behaviour.reads_stdin |= state.wiring.is_inherited and (_may_be_script(argv) or argv[0] in FILTERS)
    note_cut(state, node, argv)
    if found and stdin == Input() and found.name not in ("source", "."):
        state.failures.note_need(node, argv[0])
    if filters_stdin(argv):
        if argv[0] in GREPS:
            note_search(state, node, stdin, next(each for each in argv[1:] if not each.startswith("-")))
        drain(state, node)
    elif (
        found
        and program
        and (found.runs_stdin or state.wiring.is_inherited)
        and reads_event(*program, found.name)
    ):
        if found.runs_stdin:
            note_heredoc(state, node, found.name)
        else:
            drain(state, node)


def _note_script(state: "Reader", node: Node, argv: Sequence[str], is_last: bool) -> None:
    """Reports a wrapper whose script is missing."""
    found = interpreted(argv)
    name = argv[found.script] if found and found.script else argv[0]
    path = state.scope.moved(name) if "/" in name and HOLE not in name and SCRIPT_NAME.search(name) else None
    if path and is_last and not (found and found.name in ("source", ".")):
        note_missing(state, node, path, exit_without_script(found.name if found else None))


def _may_be_script(argv: Sequence[str]) -> bool:
    """A script or an interpreter, whose own text may be read in turn."""
    return (
        interpreted(argv) is not None
        or HOLE in argv[0]
        or "/" in argv[0]
        or bool(SCRIPT_NAME.search(argv[-1]))
    )
