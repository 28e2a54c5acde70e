"""Text that is meant for the model or the user, and that the host gives to neither."""

import json
from collections.abc import Iterator
from itertools import islice

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import listed, quoted
from hook_lsp.checks.behaviour import exit_rules, intent
from hook_lsp.checks.behaviour.audience import is_for_reader
from hook_lsp.checks.behaviour.conditions import are_exclusive, implies
from hook_lsp.checks.behaviour.exit_rules import SOME_TEXT, output_with
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.responses import Response, responses
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import EventKind
from hook_lsp.model.output import Effect
from hook_lsp.scripts.facts import Exit, Fact, Print
from hook_lsp.scripts.templates import HOLE

_CODE = "unheard-output"
_MAX_TEXTS = 40
"""Each text is held against every exit and print, so the rest of a very long script is left alone."""
_PRINTS_NOTES = Regex(r"cat .*\.(?:md|txt)")


def unheard_findings(program: Program) -> Iterator[ScriptFinding]:
    yield from _dropped_messages(program)
    hook = program.hook
    if hook.host.docs_only:  # only a run shows where plain text ends up
        return
    # The tables do not say what a host does with plain text around a compaction.
    if program.behaviour.unread or hook.event.kind in (EventKind.BEFORE_COMPACT, EventKind.AFTER_COMPACT):
        return
    texts = (each for each in program.prints if each.fields is None and is_for_reader(program, each))
    for each in islice(texts, _MAX_TEXTS):
        if _is_dropped(program, each) and _ends_well(program, each) and not _is_said_again(program, each):
            where = "stderr after exit 0" if program.destination(each.stream) == "stderr" else "plain stdout"
            yield _finding(hook, each, where)
    if not _is_heard(hook, SOME_TEXT, "") and program.owns_stdout:
        for launch in program.behaviour.launches:
            is_notes = launch.streams[0] == "stdout" and _PRINTS_NOTES.fullmatch(" ".join(launch.argv))
            if is_notes and program.is_for_event(launch):
                yield _finding(hook, launch, "plain stdout")


def _dropped_messages(program: Program) -> Iterator[ScriptFinding]:
    hook = program.hook
    for response in responses(program) if Effect.MESSAGE in hook.event.ignores else ():
        for member, text in response.values(Effect.MESSAGE):
            if text and not _has_other_effect(response):
                message = (
                    f"{hook.host.title} drops {quoted(member.field.name)} on {hook.event.name}, "
                    f"so nobody sees this. {_how_to_be_heard(hook)}"
                )
                yield ScriptFinding(response.fact, _CODE, message)


def _has_other_effect(response: Response) -> bool:
    return bool(response.values(Effect.TERMINAL)) or not response.verdict.goes_ahead


def _finding(hook: Hook, fact: Fact, where: str) -> ScriptFinding:
    message = (
        f"On {hook.event.name}, {hook.host.title} gives {where} to neither the model nor the user, "
        f"so nobody sees this. {_how_to_be_heard(hook)}"
    )
    return ScriptFinding(fact, _CODE, message)


def _how_to_be_heard(hook: Hook) -> str:
    event, ways = hook.event, []
    if event.plain_stdout == "context":
        ways.append("it on stdout for the model")
    for effect, reader in ((Effect.CONTEXT, "model"), (Effect.MESSAGE, "person")):
        keeps_working = effect is Effect.CONTEXT and event.block and event.block.keeps_working
        if (places := event.outputs_for(effect)) and not keeps_working and not (ways and reader == "model"):
            output = json.dumps(output_with(event, places[0], SOME_TEXT), ensure_ascii=False)
            ways.append(f"{output} for the {reader}")
    return f"Print {listed(ways)}." if ways else "Print it on another event, or write it to a file."


def _is_heard(hook: Hook, stdout: str, stderr: str) -> bool:
    reading = exit_rules.read(hook, 0, stdout, stderr)
    shown = reading.message and Effect.MESSAGE not in hook.event.ignores
    return bool(reading.context or shown or hook.event.plain_stdout == "answer")


def _is_dropped(program: Program, text: Print) -> bool:
    match program.destination(text.stream):
        case "stdout":
            return not _is_heard(program.hook, SOME_TEXT, "")
        case "stderr":
            has_json = any(each.fields is not None and implies(text, each) for each in _on_stdout(program))
            return not _is_heard(program.hook, "{}" if has_json else "", SOME_TEXT)
    return False


def _on_stdout(program: Program) -> Iterator[Print]:
    return (each for each in program.behaviour.prints if each.stream == "stdout")


def _ends_well(program: Program, text: Print) -> bool:
    """Whether exit 0 follows. Beside another code the text is a reason, which other checks judge."""
    behaviour, caller = program.behaviour, program.caller
    if caller and any(
        each.code != 0 for each in caller.behaviour.exits if implies(each, program.launches[-1])
    ):
        return False
    if own := [each for each in behaviour.exits if text in each.said]:
        return all(each.code == 0 for each in own)
    if text.stream == "stdout":
        return True
    if any(each.is_last and not are_exclusive(text, each) for each in behaviour.launches):
        return False
    earlier = set(behaviour.prints[: behaviour.prints.index(text)])
    return not any(
        _may_report(program, ending, text)
        for ending in behaviour.exits
        if ending.code != 0 and not (ending.said and ending.said[-1] in earlier)
    )


def _may_report(program: Program, ending: Exit, text: Print) -> bool:
    """Whether a later exit may be on account of what the text says."""
    if text.stream not in ending.streams or are_exclusive(text, ending):
        return False
    return not (intent.is_own_trouble(program, ending) or intent.follows_match(program, ending))


def _is_said_again(program: Program, text: Print) -> bool:
    """Whether output that the host does read may carry the same news."""
    hook = program.hook
    others = [each for each in _on_stdout(program) if each is not text and not are_exclusive(text, each)]
    if text.stream == "stderr" and hook.event.plain_stdout and any(each.fields is None for each in others):
        return True
    for each in others:
        if each.fields is None:
            if each.text.strip() == HOLE if text.stream == "stderr" else each.text.lstrip().startswith("{"):
                return True
        elif text.stream == "stdout" or Response(program, each, each, None).has_text:
            return True
    return False
