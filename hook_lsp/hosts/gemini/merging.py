"""How Gemini CLI hands one hook's answer to the next, and how it combines them all."""

from collections.abc import Sequence
from dataclasses import replace

from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict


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
    if verdict.decision != "block":
        return verdict
    # Even a hook that allows has its reason added, and a block leaves no room for context.
    reason = "\n".join(each.reason for each in answers if each.reason) or None
    return replace(verdict, reason=reason, context=[])
