"""The answers of an event's hooks as one verdict. File order decides, never finishing order."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from hook_lsp.base.wire import camel
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Decision, Verdict

_RANK: tuple[Decision, ...] = ("none", "allow", "ask", "defer", "block")


def merge(host: Host, event: Event, answers: Sequence[Verdict]) -> Verdict:
    verdict = Verdict(event.name)
    verdict.decision = max((each.decision for each in answers), key=_RANK.index, default="none")
    verdict.reason = _joined([each.reason for each in answers if each.decision == verdict.decision != "none"])
    verdict.continue_ = all(each.continue_ for each in answers)
    verdict.stop_reason = _joined([each.stop_reason for each in answers])
    verdict.retry = any(each.retry for each in answers)
    for answer in answers:
        verdict.context += answer.context
        verdict.messages += answer.messages
        verdict.warnings += answer.warnings
        verdict.runs += answer.runs
        if answer.updated_permissions:
            verdict.updated_permissions = [*(verdict.updated_permissions or ()), *answer.updated_permissions]
        for name, value in answer.extra.items():
            verdict.extra[name] = [*verdict.extra.get(name, ()), *value] if isinstance(value, list) else value
    for name in ("updated_input", "updated_tool_output", "session_title"):
        values = [value for each in answers if (value := getattr(each, name)) is not None]
        setattr(verdict, name, values[-1] if values else None)
        if any(value != values[-1] for value in values):
            verdict.warnings.append(
                f"{len(values)} hooks set {camel(name)}. The last in file order was used."
            )
    if verdict.decision in ("block", "defer"):
        verdict.updated_input = verdict.updated_permissions = None
    if verdict.decision == "defer":
        verdict.context = []
    if event.block and event.block.keeps_working and not verdict.continue_:
        verdict.decision, verdict.reason, verdict.context = "none", None, []
    return host.adjust_merged(event, verdict, answers)


def cap(host: Host, answer: Verdict, keep: Callable[[str], str | None]) -> None:
    """Cuts one hook's texts to the host's limit. `keep` stores a whole text and says where."""

    def cut(text: str) -> str:
        if host.text_limit and len(text) > host.text_limit:
            answer.warnings.append(
                f"A hook's text of {len(text):,} characters is past the limit of {host.text_limit:,}."
            )
        return text[: host.text_limit]

    def preview(text: str) -> str:
        shown = cut(text)
        return (shown != text and host.preview(text, keep)) or shown

    answer.context = [preview(text) for text in answer.context]
    answer.messages = [cut(text) for text in answer.messages]
    answer.reason = answer.reason and cut(answer.reason)
    answer.stop_reason = answer.stop_reason and cut(answer.stop_reason)
    answer.session_title = answer.session_title and cut(answer.session_title)


def _joined(texts: list[str | None]) -> str | None:
    return "\n".join(text.strip() for text in texts if text) or None


def with_late(verdict: Verdict, late: list[Verdict]) -> Verdict:
    """Adds the results of the async hooks to a verdict. They never change the decision."""
    ended = {run.id: run for each in late for run in each.runs}
    return replace(
        verdict,
        runs=[ended.get(run.id, run) for run in verdict.runs],
        messages=[*verdict.messages, *(text for each in late for text in each.messages)],
        warnings=[*verdict.warnings, *(text for each in late for text in each.warnings)],
    )
