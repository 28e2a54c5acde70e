"""The places where a program denies."""

from hook_lsp.checks.behaviour.programs import Program, is_quiet, programs
from hook_lsp.checks.behaviour.responses import responses
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.scripts.facts import Fact
from hook_lsp.scripts.templates import HOLE

_PLAIN = {"cat", "date", "echo", "jq", "printf", "tee", "touch", "true"}
"""Programs that a log is written with."""


def refusals(program: Program) -> list[Fact]:
    """The prints and exits that make the host block, or ask the user."""
    return [each.fact for each in responses(program) if each.verdict.decision in ("block", "ask")]


def may_refuse(context: Context, hook: Hook) -> bool:
    """False only for a hook that was read in full, and never denies."""
    found = programs(context, hook)
    read = {launch for each in found for launch in each.launches}
    deciding = [launch for each in found for launch in each.behaviour.launches if launch.is_last]
    return (
        not found
        or any(map(refusals, found))
        or any(each.behaviour.unread or each.behaviour.exits_unseen for each in found)
        or any(each.gets_input and each not in read and _PLAIN.isdisjoint(each.argv[:1]) for each in deciding)
    )


def may_print_refusal(context: Context, hook: Hook) -> bool:
    """Whether it prints something that the text does not settle, and that could be an answer."""
    found = programs(context, hook)
    read = {launch for each in found for launch in each.launches}
    return any(
        program.behaviour.prints_unseen
        or any(each.stream == "stdout" and _is_open(each.text) for each in program.prints)
        or any(
            program.destination(each.streams[0]) == "stdout" and each not in read and not is_quiet(each)
            for each in program.behaviour.launches
        )
        for program in found
    )


def _is_open(text: str) -> bool:
    return HOLE in text and text.lstrip().startswith(("{", HOLE))
