"""Exit 0 has its JSON read, exit 2 denies, and any other code is a failure.

Where the answer is a `permission`, output that is not a valid answer denies too.
"""

from hook_lsp.base.json_values import TooDeep, parse
from hook_lsp.base.shapes import mismatches
from hook_lsp.base.wire import Json
from hook_lsp.hosts.cursor.outputs import AGENT_MESSAGE, FOLLOW_UP, SPECIFIC, USER_MESSAGE, permission
from hook_lsp.model.event import Event
from hook_lsp.model.output import Reading
from hook_lsp.model.verdict import Outcome

_PERMISSION = permission().name


def read_outcome(event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
    if outcome.failure:
        return Reading(failure=outcome.failure, ours=outcome.ours)
    code, text = outcome.exit_code, outcome.stdout.lstrip("\ufeff").strip()
    if code not in (0, 2):
        return Reading(failure=f"exited with {code}")
    reading = _read(event, text) if text else Reading()
    if code == 2:
        fields = reading.fields or {}
        said = fields.get(AGENT_MESSAGE.name) or fields.get(USER_MESSAGE.name)
        return Reading(reading.fields, refusal=said if isinstance(said, str) else outcome.stderr.strip())
    if fails_closed and not text:
        return Reading(failure="printed nothing")
    return reading


def _read(event: Event, text: str) -> Reading:
    try:
        fields = parse(text)
    except TooDeep as error:
        return Reading(failure=f"printed output that hook-lsp rejects: {error}", ours=True)
    except ValueError:
        return _invalid(event, "it is not valid JSON")
    if mismatch := next(mismatches(event.output_shape, fields), None):
        return _invalid(event, str(mismatch))
    return Reading(_with_reason(event, fields))


def _invalid(event: Event, why: str) -> Reading:
    failure = f"printed output that Cursor rejects: {why}"
    if _PERMISSION in event.output_shape.by_name:
        return Reading(refusal=f"A hook {failure}.", failure=failure)
    return (
        Reading(failure=failure)
        if event.block
        else Reading(ignored=[("stdout", f"{event.name} takes none like it: {why}.")])
    )


def _with_reason(event: Event, fields: Json) -> Json:
    """The same answer, with its text where a verdict takes its reason from."""
    known, rest = event.output_shape.by_name, dict(fields)
    if FOLLOW_UP.name in known:
        if follow_up := rest.pop(FOLLOW_UP.name, ""):
            return rest | {"decision": "block", "reason": follow_up}
        if not (rest.get("reason") or rest.get(SPECIFIC, {}).get("reason")):  # there is nothing to send
            return {key: value for key, value in rest.items() if key not in ("decision", SPECIFIC)}
    elif (
        AGENT_MESSAGE.name in known and rest.get(_PERMISSION) in ("deny", "ask") and USER_MESSAGE.name in rest
    ):
        rest.setdefault(AGENT_MESSAGE.name, rest[USER_MESSAGE.name])
    return rest
