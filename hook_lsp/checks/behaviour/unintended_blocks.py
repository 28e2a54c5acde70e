"""Ordinary endings that some hosts take for a refusal: a line of plain text, or no output at all."""

import json
from collections.abc import Iterator

from hook_lsp.checks.behaviour import exit_rules
from hook_lsp.checks.behaviour.conditions import are_exclusive
from hook_lsp.checks.behaviour.exit_rules import SOME_TEXT, output_with
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.model.verdict import Outcome
from hook_lsp.scripts.templates import HOLE

_CODE = "blocks-by-accident"


def unintended_block_findings(program: Program) -> Iterator[ScriptFinding]:
    if program.owns_stdout and not program.behaviour.unread:
        yield from _plain_text(program)
        yield from _silence(program)


def _plain_text(program: Program) -> Iterator[ScriptFinding]:
    hook, exits = program.hook, program.behaviour.exits
    if exit_rules.read(hook, 0, SOME_TEXT).refusal is None:
        return
    prints = [each for each in program.prints if program.destination(each.stream) == "stdout"]
    if any(each.fields is None and each.text.lstrip()[:1] in ("{", HOLE) for each in prints):
        return  # the text may be a piece of JSON
    message = (
        f"On {hook.event.name}, {hook.host.title} blocks the action when stdout is not valid JSON, "
        "even after exit 0. Print this on stderr."
    )
    for text in (each for each in prints if each.fields is None and each.text.strip()):
        if all(each.code == 0 or are_exclusive(text, each) for each in exits):
            yield ScriptFinding(text, _CODE, message)


def _silence(program: Program) -> Iterator[ScriptFinding]:
    hook, event = program.hook, program.hook.event
    if not (hook.fails_closed and program.is_quiet):
        return
    if not hook.host.read_outcome(event, Outcome(0), fails_closed=True).failure:
        return
    yes = event.ways_to("none")
    answer = json.dumps(output_with(event, *yes[0]) if yes else {})
    opening = f"The hook fails closed, and {hook.host.title} counts no output as a failure"
    silent = [each for each in program.exits if each.code == 0 and "stdout" not in each.streams]
    for ending in silent:
        yield ScriptFinding(ending, _CODE, f"{opening}, so this exit blocks. Print {answer} first.")
    noes = [] if silent else refusals(program)
    says_more = any(each.stream == "stdout" and each not in noes for each in program.behaviour.prints)
    if noes and all(map(program.conditions, noes)) and not says_more:
        message = f"{opening}. It answers only here, so it blocks everything else too. Print {answer} then."
        yield ScriptFinding(noes[0], _CODE, message)
