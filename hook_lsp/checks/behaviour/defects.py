"""Findings for the defects that a language's reader has found, with each one's effect on this host."""

from collections.abc import Iterator
from typing import NamedTuple

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import quoted
from hook_lsp.checks.behaviour.exit_rules import SOME_TEXT
from hook_lsp.checks.behaviour.findings import ScriptFinding, ScriptFix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.checks.behaviour.tools import input_key
from hook_lsp.checks.commands.dialect import cramped_test
from hook_lsp.checks.consequences import blocks, consequence
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Role
from hook_lsp.model.tool import Argument
from hook_lsp.scripts.facts import Defect, DefectKind
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.parsing import parse_shell


class _Rule(NamedTuple):
    code: str
    stops_start: bool = False


_RULES: dict[DefectKind, _Rule] = {
    "syntax-error": _Rule("script-syntax", stops_start=True),
    "missing-file": _Rule("missing-file", stops_start=True),
    "wrong-module-kind": _Rule("module-kind", stops_start=True),
    "never-called": _Rule("never-called"),
    "stdin-read-twice": _Rule("empty-stdin"),
    "stdin-replaced": _Rule("empty-stdin"),
    "event-in-arguments": _Rule("unset-variable"),
    "cut-at-quote": _Rule("cut-at-quote"),
    "early-exit": _Rule("early-exit"),
}
_FREE_TEXT = (Argument.COMMAND, Argument.CONTENT, Argument.NEW_TEXT, Argument.PROMPT)
_NO_STRING = Regex(r"true|false|null|-?[\d.]+")


def defect_findings(context: Context, program: Program) -> Iterator[ScriptFinding]:
    for defect in program.behaviour.defects:
        if (program.is_for_event(defect) or _wants_call(program, defect)) and _counts(program, defect):
            yield _finding(program, defect)
    yield from _drained_before_start(program)
    yield from _quoted_values(program)


def _wants_call(program: Program, defect: Defect) -> bool:
    """Whether a test of the arguments is no choice of a mode, as the call is looked for only there."""
    if defect.kind != "event-in-arguments" or not program.hook.event.on_tool:
        return False
    return input_key(program.hook, Role.ARGUMENTS) in program.behaviour.code


def _counts(program: Program, defect: Defect) -> bool:
    hook = program.hook
    match defect.kind:
        case "syntax-error":
            is_test = program.is_command_line and defect.place.source.startswith("[")
            is_reported = is_test and cramped_test(parse_shell(program.text))  # by the check of commands
            return HOLE not in program.text and not is_reported
        case "missing-file":
            return not (program.caller and "PYTHONPATH" in program.caller.text)
        case "event-in-arguments":
            has_subject = hook.event.on_tool or Role.PROMPT in hook.event.roles
            return has_subject and not program.has_arguments and not program.inside and program.gets_input
        case "stdin-read-twice":
            return program.gets_input
        case "cut-at-quote":
            return program.gets_input and defect.key in _free_text_keys(hook) and bool(refusals(program))
        case "early-exit":
            return not set(refusals(program)).isdisjoint(defect.skips)
    return True


def _free_text_keys(hook: Hook) -> set[str | None]:
    """The fields in which quotes are usual, as they are not in a name or a path."""
    keys = {tool.key(role) for tool in hook.host.tools.values() for role in _FREE_TEXT}
    prompt = hook.event.roles.get(Role.PROMPT)
    return (keys if hook.event.on_tool else set()) | ({prompt.path[-1]} if prompt else set())


def _finding(program: Program, defect: Defect) -> ScriptFinding:
    rule = _RULES[defect.kind]
    outcome = _outcome(program, defect)
    is_fatal = rule.stops_start and bool(outcome) and not program.conditions(defect)
    fix = None
    if defect.replacement is not None:
        fix = ScriptFix(defect.advice.rstrip(".") or "Fix it", ((defect.place, defect.replacement),))
    return ScriptFinding(
        defect,
        rule.code,
        " ".join(filter(None, (defect.problem, outcome, defect.advice))),
        fix,
        severity="error" if is_fatal else "warning",
        disables="hook" if is_fatal else None,
    )


def _outcome(program: Program, defect: Defect) -> str:
    """Empty where the defect does not end the program, or another command gives the exit code."""
    if defect.code is None or not all(launch.is_last for launch in program.launches):
        return ""
    hook = program.hook
    stderr = SOME_TEXT if program.destination("stderr") and defect.kind != "early-exit" else ""
    if defect.kind == "early-exit" or program.conditions(defect):
        result = "which blocks" if blocks(hook, defect.code, stderr) else "which blocks nothing"
        return f"It then exits with {defect.code}, {result}."
    return f"It exits with {defect.code}, {consequence(hook, defect.code, stderr)}."


def _drained_before_start(program: Program) -> Iterator[ScriptFinding]:
    """Reports a script that looks for the event after its caller has read it all."""
    if not (program.caller and program.caller.gets_input and program.script) or program.inside:
        return
    launch, reads = program.launches[-1], program.behaviour.reads
    if launch.is_stdin_drained and reads and not program.has_arguments and program.is_for_event(reads[0]):
        message = (
            "This finds nothing, as stdin was read to its end before this script started. "
            f"Pipe the saved event to {quoted(launch.place.source)}."
        )
        yield ScriptFinding(reads[0], "empty-stdin", message)


def _quoted_values(program: Program) -> Iterator[ScriptFinding]:
    for test in program.behaviour.comparisons if program.gets_input else ():
        words = [word for word in test.words if not _NO_STRING.fullmatch(word)]
        if test.is_quoted and test.origin and words and program.is_for_event(test):
            message = (
                f"Without -r, jq prints {'.'.join(test.path)} with its quotes, so it never matches "
                "a bare word. Write jq -r."
            )
            fixed = test.origin.source.replace("jq ", "jq -r ", 1)
            yield ScriptFinding(
                test, "quoted-value", message, ScriptFix("Write jq -r", ((test.origin, fixed),))
            )
