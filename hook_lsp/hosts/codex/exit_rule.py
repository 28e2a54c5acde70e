"""Stdout counts only on exit 0, and only if all of it is valid. Exit 2 blocks only with text on stderr."""

from hook_lsp.base.json_values import TooDeep, parse
from hook_lsp.base.wire import Json
from hook_lsp.hosts.codex import outputs
from hook_lsp.model.event import BEFORE_CALL, Event, EventKind
from hook_lsp.model.output import Reading
from hook_lsp.model.verdict import Outcome

_JSON_ONLY = ("Stop", "SubagentStop", "Interrupt")


def read_outcome(event: Event, outcome: Outcome) -> Reading:
    if outcome.failure:
        return Reading(failure=outcome.failure, ours=outcome.ours)
    # Codex keeps a byte order mark, which makes JSON plain text.
    text, reason = ("\ufeff" * outcome.had_mark + outcome.stdout).strip(), outcome.stderr.strip()
    if outcome.exit_code != 0:
        ignored = [("stdout", "Codex reads it only on exit 0.")] if text else []
        if outcome.exit_code == 2 and event.block and reason:
            return Reading(refusal=reason, ignored=ignored)
        failure = f"exited with {outcome.exit_code}"
        if outcome.exit_code == 2 and event.block:
            failure += " and wrote no reason to stderr, without which Codex blocks nothing"
        refusal = reason if outcome.exit_code == 2 and not event.block else None
        return Reading(failure=failure, refusal=refusal, ignored=ignored)
    if not text:
        return Reading()
    if not outputs.is_read(event):
        return Reading(ignored=[("stdout", f"Codex does not read it on {event.name}.")])
    if text.startswith(("{", "[")):
        return _read_json(event, text)
    if event.name in _JSON_ONLY:
        return _rejected(f"{event.name} takes JSON or nothing")
    if event.plain_stdout:
        return Reading(context=text)
    why = "It is not one JSON object, and nothing else. " if "{" in text else ""
    return Reading(ignored=[("stdout", f"{why}{event.name} has no use for plain text.")])


def _read_json(event: Event, text: str) -> Reading:
    try:
        fields = parse(text)
    except TooDeep as error:
        return Reading(failure=f"printed output that hook-lsp rejects: {error}", ours=True)
    except ValueError as error:
        return _rejected(f"it is not valid JSON ({error})" if text[0] == "{" else "text may not start with [")
    if not isinstance(fields, dict):
        return _rejected("it is a list, and not an object")
    if why := outputs.malformed(event, fields):
        return _rejected(why)
    if why := outputs.unsupported(event, fields):
        if fields.get("continue") is not False or event.kind in BEFORE_CALL:
            return _rejected(why, fields.get("systemMessage"))
        kept = {name: fields.get(name) for name in ("continue", "stopReason", "systemMessage")}
        return Reading(_in_effect(event, _without_nulls(kept)), ignored=[("the other fields", f"{why}.")])
    rewrite = (fields.get(outputs.SPECIFIC) or {}).get("updatedInput")
    if not isinstance(rewrite, dict | None):
        return Reading(refusal="A hook's updatedInput is not an object.")
    return Reading(fields=_in_effect(event, _without_nulls(fields)))


def _rejected(why: str, message: str | None = None) -> Reading:
    return Reading(failure=f"printed output that Codex rejects: {why}", message=message)


def _without_nulls(fields: Json) -> Json:
    return {
        name: _without_nulls(value) if isinstance(value, dict) and name != "updatedInput" else value
        for name, value in fields.items()
        if value is not None
    }


def _in_effect(event: Event, fields: Json) -> Json:
    if outputs.has_own_answer(fields.get(outputs.SPECIFIC, {})):
        fields = {name: value for name, value in fields.items() if name not in ("decision", "reason")}
        if "updatedInput" in fields[outputs.SPECIFIC]:
            fields[outputs.SPECIFIC].pop("permissionDecisionReason", None)
    if event.kind is EventKind.AFTER_TOOL and fields.get("continue") is False:
        reason = fields.get("reason", "").strip() or fields.get("stopReason") or "A hook withheld it."
        return fields | {"continue": True, "decision": "block", "reason": reason}
    return fields
