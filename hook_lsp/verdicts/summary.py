"""A verdict in words."""

from hook_lsp.base.text import shorten
from hook_lsp.base.wire import Json
from hook_lsp.model.event import Event
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.syntax.json.edits import inline

_DECISIONS = {
    "none": "go ahead. No hook objects.",
    "allow": "allow. No prompt is shown, unless a rule calls for one.",
    "ask": "ask. The person decides.",
    "defer": "defer. A headless run pauses here.",
}


def subject(event: Event, given: Json) -> str:
    """What this one event is about, in a few words."""
    arguments = given.get("tool_input") or {}
    detail = arguments.get("command") or arguments.get("file_path") if event.on_tool else given.get("prompt")
    return shorten(": ".join(str(each) for each in (Payload(event, given).subject, detail) if each))


def headline(event: Event, verdict: Verdict) -> str:
    if not verdict.continue_:
        return "the turn ends."
    return (
        f"block. {event.block.effect}"
        if verdict.decision == "block" and event.block
        else _DECISIONS[verdict.decision]
    )


def heard_by_model(event: Event, verdict: Verdict) -> list[str]:
    heard_by = event.block.heard_by if event.block and verdict.decision == "block" else None
    if not verdict.continue_ or heard_by == "person":  # the model is not asked again
        return []
    return [*([verdict.reason] if verdict.reason and heard_by == "model" else []), *verdict.context]


def heard_by_person(event: Event, verdict: Verdict) -> list[str]:
    hears_reason = verdict.decision != "block" or (
        event.block is not None and event.block.heard_by == "person"
    )
    return [
        text for text in (hears_reason and verdict.reason, verdict.stop_reason, *verdict.messages) if text
    ]


def changes(verdict: Verdict) -> list[str]:
    fields = {
        "updatedInput": verdict.updated_input,
        "updatedToolOutput": verdict.updated_tool_output,
        "updatedPermissions": verdict.updated_permissions,
        "sessionTitle": verdict.session_title,
        "retry": verdict.retry or None,
        **verdict.extra,
    }
    return [f"{name}: {inline(value)}" for name, value in fields.items() if value is not None]
