"""How Gemini CLI hands one hook's answer to the next, and how it combines them all."""

from collections.abc import Sequence
from dataclasses import replace

from hook_lsp.base.wire import Json
from hook_lsp.hosts.gemini.exit_rule import read_outcome
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome, Verdict

_LAST_ANSWER_WINS = ("BeforeModel", "AfterModel")


def next_payload(payload: Payload, answer: Verdict) -> Payload:
    """The next hook sees a rewrite merged into the input, though the tool gets the rewrite alone."""
    if any(run.exit_code != 0 for run in answer.runs):
        return payload
    if answer.updated_input is not None:
        return payload.but({Role.ARGUMENTS: payload.arguments | answer.updated_input})
    if answer.context and payload.event.kind is EventKind.PROMPT:
        return payload.but({Role.PROMPT: "\n\n".join([payload.text(Role.PROMPT), *answer.context])})
    request, change = payload.data.get("llm_request"), answer.extra.get("llm_request")
    if isinstance(request, dict) and isinstance(change, dict):
        return Payload(payload.event, payload.data | {"llm_request": request | change})
    return payload


def adjust(event: Event, verdict: Verdict, answers: Sequence[Verdict]) -> Verdict:
    if event.name in _LAST_ANSWER_WINS:
        return _by_last_answer(event, verdict, answers)
    if verdict.decision != "block":
        return verdict
    # Even a hook that allows has its reason added, and a block leaves no room for context.
    reason = "\n".join(each.reason for each in answers if each.reason) or None
    return replace(verdict, reason=reason, context=[])


def _by_last_answer(event: Event, verdict: Verdict, answers: Sequence[Verdict]) -> Verdict:
    """Each field is that of the last hook to have set it."""
    blocks, goes_on = False, True
    for answer in answers:
        said = _said(event, answer)
        blocks = answer.decision == "block" or (blocks and "decision" not in said)
        goes_on = answer.continue_ and (goes_on or "continue" in said)
    if verdict.decision == "block" and not blocks:
        warning = "A hook blocked this, and a later one has undone that by allowing it."
        verdict = replace(verdict, decision="none", reason=None, warnings=[*verdict.warnings, warning])
    if goes_on and not verdict.continue_:
        warning = 'A hook ended the turn, and a later one has undone that with "continue": true.'
        verdict = replace(verdict, continue_=True, stop_reason=None, warnings=[*verdict.warnings, warning])
    return verdict


def _said(event: Event, answer: Verdict) -> Json:
    """A hook's output. Plain text that does not block stands for an allow."""
    for run in (each for each in answer.runs if each.exit_code is not None):
        reading = read_outcome(event, Outcome(run.exit_code, run.stdout, run.stderr))
        is_text = reading.message or (run.exit_code == 1 and run.stderr.strip())
        return reading.fields if reading.fields is not None else {"decision": "allow"} if is_text else {}
    return {}
