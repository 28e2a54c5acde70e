"""Copilot CLI runs one hook at a time: what the next one gets, and how their answers combine."""

from collections.abc import Sequence
from dataclasses import replace

from hook_lsp.hosts.result_text import result_text
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict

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
    # Each field is that of the last hook to have set it.
    decision = next((each for each in reversed(answers) if each.decision != "none"), verdict).decision
    reason = next((each.reason for each in reversed(answers) if each.reason), None)
    if decision == "block":
        return replace(verdict, reason=reason, context=[])
    warnings = list(verdict.warnings)
    if verdict.decision == "block":
        warnings.append("A hook blocked this, and a later one has undone that by allowing it.")
    is_answer = event.kind is EventKind.PERMISSION_REQUEST
    return replace(
        verdict,
        decision=decision if is_answer else "none",
        reason=None,
        continue_=True,
        context=verdict.context[-1:],
        warnings=warnings,
    )


def with_text_result(verdict: Verdict) -> Verdict:
    return replace(verdict, updated_tool_output=result_text(verdict.updated_tool_output))
