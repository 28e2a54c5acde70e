"""A blocking exit code that never reaches the host."""

from collections.abc import Iterator

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.base.text import quoted, shorten
from hook_lsp.base.wire import Json
from hook_lsp.checks.behaviour import intent
from hook_lsp.checks.behaviour.exit_rules import blocking_code, is_refusal
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.fixes import advice_for
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.responses import Response
from hook_lsp.model.output import Effect
from hook_lsp.scripts.facts import Exit, Print
from hook_lsp.scripts.statuses import keeps_status
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.parsing import parse_shell

_DECIDING = (Effect.DECISION, Effect.CONTINUE)


def swallowed_findings(program: Program) -> Iterator[ScriptFinding]:
    """Reports on guards only, as after the fact `|| true` is how people keep a hook from interrupting."""
    hook, block = program.hook, program.hook.event.block
    if not (block and block.is_gate and block.by_exit) or hook.is_async:
        return
    if hook.handler.blocks_on_failure or (hook.command and keeps_status(parse_shell(hook.command.line))):
        return
    prints = program.behaviour.prints
    if program.owns_stdout and any(_may_deny(program, each) for each in prints):
        return
    for ending, why in _lost(program):
        is_meant = ending.code == blocking_code(hook) or intent.says_no(ending)
        if not (is_meant and is_refusal(hook, ending.code)):
            continue
        if program.is_for_event(ending) and not intent.is_incidental(program, ending):
            message = f"This exit {ending.code} never reaches {hook.host.title}, so it blocks nothing: {why}"
            yield ScriptFinding(ending, "swallowed-block", message)


def _may_deny(program: Program, output: Print) -> bool:
    if not (output.fields and program.is_parsed(output)):
        return False
    response = Response(program, output, output, None)
    return (
        response.verdict.decision == "ask"
        or not response.verdict.goes_ahead
        or _is_open(output.fields, program)
    )


def _is_open(fields: Json, program: Program) -> bool:
    """Whether a part that is not known may hold a decision."""
    members = program.hook.event.output_shape.members
    deciding = {key for each in members if each.field.role in _DECIDING for key in each.path}
    return any(
        _is_open(value, program)
        if isinstance(value, dict)
        else HOLE in name or (name in deciding and (value is UNKNOWN or HOLE in str(value)))
        for name, value in fields.items()
    )


def _lost(program: Program) -> Iterator[tuple[Exit, str]]:
    hidden_by = next((each.hidden_by for each in reversed(program.launches) if not each.is_last), None)
    if hidden_by:
        why = f"{quoted(shorten(hidden_by))} decides the exit code. Let the guard run last."
        yield from ((ending, why) for ending in program.behaviour.exits)
    else:
        why = advice_for(program).caught_exit.format(code=blocking_code(program.hook))
        yield from ((ending, why) for ending in program.behaviour.caught)
