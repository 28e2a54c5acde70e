"""What a script needs and does not get: a program on PATH, bash, or a terminal."""

from collections.abc import Iterator

from hook_lsp.base.text import quoted
from hook_lsp.checks.behaviour.exit_rules import SOME_TEXT
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.checks.commands import dialect
from hook_lsp.checks.consequences import consequence
from hook_lsp.checks.context import Context
from hook_lsp.scripts.facts import Need


def need_findings(context: Context, program: Program) -> Iterator[ScriptFinding]:
    hook, behaviour = program.hook, program.behaviour
    if not program.script:
        return  # the check of commands has these
    for need in behaviour.needs:
        if not context.on_path(need.name) and program.is_for_event(need) and refusals(program):
            yield _missing_program(program, need)
    for syntax in behaviour.bash_syntax[:1]:
        severity, outcome = dialect.under_sh()
        message = f"{syntax.name} needs bash, and {program.script.path.name} is run by sh. {outcome}"
        yield ScriptFinding(syntax, "bash-syntax", message, severity=severity)
    for use in () if hook.host.keeps_terminal else filter(program.is_for_event, behaviour.terminal_uses):
        severity = "information" if use.has_fallback else "warning"
        yield ScriptFinding(use, "no-terminal", dialect.no_terminal(hook.event), severity=severity)


def _missing_program(program: Program, need: Need) -> ScriptFinding:
    hook = program.hook
    if need.code is not None:
        outcome = f"The script exits with {need.code}, {consequence(hook, need.code, SOME_TEXT)}."
    elif set(refusals(program)).isdisjoint(need.reached):
        outcome = f"The script goes on without its answer, {consequence(hook, 0)}."
    else:
        outcome = "The script goes on without its answer, and then blocks every call."
    message = f"{quoted(need.name)} is not on this machine's PATH. {outcome}"
    return ScriptFinding(need, "missing-program", message, severity="information")
