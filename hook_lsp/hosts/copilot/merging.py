"""Copilot CLI runs one hook at a time: what the next one gets, and how their answers combine."""

from collections.abc import Sequence
from dataclasses import replace

from hook_lsp.base.wire import Json
from hook_lsp.hosts.copilot.exit_rule import printed_by
from hook_lsp.hosts.result_text import result_text
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Decision, Verdict

_BLOCK_IS_FINAL = (EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL)


def next_payload(payload: Payload, answer: Verdict) -> Payload | None:
    """After an `ask` the host goes on only if the user approves. We go on at once, so no deny is lost."""
    has_failed = any(entry.kind == "error" for run in answer.runs for entry in run.entries)
    if answer.decision == "block" and (has_failed or payload.event.kind in _BLOCK_IS_FINAL):
        return None
    return payload.but({Role.ARGUMENTS: answer.updated_input, Role.RESULT: answer.updated_tool_output})


def adjust(event: Event, verdict: Verdict, answers: Sequence[Verdict]) -> Verdict:
    if event.kind is EventKind.AFTER_TOOL and verdict.decision == "block":
        return replace(verdict, context=[], updated_tool_output=None)
    if event.block is None or event.kind in _BLOCK_IS_FINAL:
        return verdict
    # Each field is that of the last hook to have set it, even to null.
    printed = [printed_by(each.runs[-1]) if each.runs else {} for each in answers]
    decision = _last_decision(event, answers, printed)
    reason = next((each.reason for each in reversed(answers) if each.reason), None)
    if decision == "block":
        return replace(verdict, decision="block", reason=reason, context=[])
    contexts = (
        x.context
        for x, fields in zip(answers, printed, strict=True)
        if x.context or "additionalContext" in fields
    )
    warnings = list(verdict.warnings)
    if verdict.decision == "block":
        warnings.append("A hook blocked this, and a later one has undone that by allowing it.")
    is_answer = event.kind is EventKind.PERMISSION_REQUEST
    return replace(
        verdict,
        decision=decision if is_answer else "none",
        reason=None,
        continue_=True,
        context=[[], *contexts][-1],
        warnings=warnings,
    )


def _last_decision(event: Event, answers: Sequence[Verdict], printed: Sequence[Json]) -> Decision:
    """A `block` needs a reason: from any earlier hook on a prompt, and else from the last to set one."""
    key, is_prompt = event.outputs_for(Effect.DECISION)[0].field.name, event.kind is EventKind.PROMPT
    decision: Decision = "none"
    has_reason = False
    for answer, fields in zip(answers, printed, strict=True):
        if answer.reason or answer.decision == "block":
            has_reason = True
        elif key == "decision" and "reason" in fields and not is_prompt:
            has_reason = False
        if key == "decision" and fields.get(key) == "block":
            decision = "block" if has_reason or not is_prompt else "none"
        elif answer.decision != "none" or key in fields:
            decision = answer.decision
    return "none" if decision == "block" and not has_reason else decision


def with_text_result(verdict: Verdict) -> Verdict:
    return replace(verdict, updated_tool_output=result_text(verdict.updated_tool_output))
