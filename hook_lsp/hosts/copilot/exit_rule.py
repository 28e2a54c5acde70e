"""Before a call, every failure but a timeout denies. Elsewhere only JSON counts, beside exit 0 or 2."""

import json
from contextlib import suppress

from hook_lsp.base.json_values import TooDeep, members, parse
from hook_lsp.base.wire import Json
from hook_lsp.model.event import BEFORE_CALL, Event, EventKind
from hook_lsp.model.output import Effect, Reading, usable_fields
from hook_lsp.model.verdict import Outcome, Run

_ERRORED = "The hook failed, and Copilot CLI then denies the call."
_WRAPPER = "hookSpecificOutput"
_CONTEXT = "additionalContext"
_TAKE_ANY_CONTEXT = (EventKind.BEFORE_TOOL, EventKind.SESSION_START, EventKind.PROMPT)
_TOP_LEVEL_NAMES = {"updatedInput": "modifiedArgs"}


def read_outcome(event: Event, outcome: Outcome) -> Reading:
    if outcome.timed_out or outcome.ours:
        return Reading(failure=outcome.failure, ours=outcome.ours, fails_open=outcome.timed_out)
    is_gate = event.kind in BEFORE_CALL
    if outcome.failure or outcome.exit_code not in (0, 2):
        failure = outcome.failure or f"exited with {outcome.exit_code}"
        return Reading(failure=failure, refusal=_ERRORED if is_gate else None)
    reading = Reading()
    try:
        value = parse(_without_progress(outcome.stdout) or "null")
    except TooDeep as error:
        return Reading(failure=f"printed output that hook-lsp rejects: {error}", ours=True)
    except ValueError:
        if event.kind is EventKind.PERMISSION_REQUEST and outcome.exit_code == 0:
            return Reading(failure="printed something other than JSON", refusal=_ERRORED)
        value = None
        if "{" in outcome.stdout:
            reading.ignored.append(("the output", "It must be one JSON document, with no other text."))
    if isinstance(value, dict):
        if outcome.exit_code == 2 and isinstance(nested := value.get(_WRAPPER), dict):
            nested.pop("permissionDecisionReason", None)  # then only the reason at the top level is told
        reading.fields = _fields(event, value, reading)
    if outcome.exit_code == 2:
        _exit_2(event, outcome.stderr.strip(), reading)
    return reading


def printed_by(run: Run) -> Json:
    """The JSON of a hook that has not failed, with the values that the host has no use for."""
    with suppress(ValueError):
        return members(parse(_without_progress(run.stdout))) if run.exit_code in (0, 2) else {}
    return {}


def _without_progress(stdout: str) -> str:
    return "\n".join(line for line in stdout.lstrip("\ufeff").split("\n") if not _is_progress(line)).strip()


def _is_progress(line: str) -> bool:
    with suppress(ValueError):
        return (
            "progress" in line and isinstance(value := parse(line), dict) and value.get("type") == "progress"
        )
    return False


def _fields(event: Event, printed: Json, reading: Reading) -> Json:
    if isinstance(text := printed.get("modifiedArgs"), str):
        with suppress(ValueError):
            printed = printed | {"modifiedArgs": parse(text)}
    if event.kind in _TAKE_ANY_CONTEXT and isinstance(context := printed.get(_CONTEXT), list | dict):
        printed = printed | {_CONTEXT: json.dumps(context, ensure_ascii=False, separators=(",", ":"))}
    fields = usable_fields(event.output_shape, printed, reading)
    wrapper, nested = event.output_shape.by_name.get(_WRAPPER), printed.get(_WRAPPER)
    if wrapper and isinstance(nested, dict):  # even a value that it cannot use hides the one outside
        for name in (each for each in wrapper.shape.by_name if nested.get(each) is not None):
            fields.pop(_TOP_LEVEL_NAMES.get(name, name), None)
    if (
        "decision" in event.output_shape.by_name
        and fields.get("decision") == "block"
        and not fields.get("reason")
    ):
        del fields["decision"]
        reading.ignored.append(("the block", 'Copilot CLI acts on it only beside a "reason".'))
    if fields.get("behavior") != "deny":
        fields.pop("interrupt", None)
    return fields


def _exit_2(event: Event, stderr: str, reading: Reading) -> None:
    if event.kind is EventKind.TOOL_FAILURE:
        reading.fields, reading.context = None, stderr
    elif event.kind in BEFORE_CALL:
        reasons = [each.get(reading.fields) for each in event.outputs_for(Effect.REASON)]
        reading.refusal = next(filter(None, reasons), "The hook exited with 2.")
        if stderr and not any(reasons):
            key = event.outputs_for(Effect.REASON)[0].field.name
            reading.ignored.append(("stderr", f'The model is told only the "{key}" of the JSON on stdout.'))
    elif reading.fields is None:
        reading.refusal = stderr  # it blocks nothing here, and the user is shown the text
