"""Describes a verdict in words."""

from hook_lsp.base.text import shorten
from hook_lsp.base.wire import Json
from hook_lsp.model.event import Event, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument
from hook_lsp.model.verdict import Verdict
from hook_lsp.syntax.json.edits import inline

_DECISIONS = {
    "none": "go ahead. No hook blocked it.",
    "allow": "allow. No prompt is shown, unless a rule calls for one.",
    "ask": "ask. The user decides.",
    "defer": "defer. A headless run pauses here.",
}


def subject(host: Host, event: Event, given: Json) -> str:
    """Says in a few words what this one event is about."""
    payload = Payload(event, given)
    details = [payload.get(Role.PROMPT)]
    if event.on_tool:
        # A tool that the tables lack is likely to use the keys of the host's own.
        tools = [tool] if (tool := host.tool(payload.tool)) else list(host.tools.values())
        details = [
            t.get(payload.arguments, role) for role in (Argument.COMMAND, Argument.PATH) for t in tools
        ]
        if tool and not any(details):
            details = [tool.patched_files(payload.arguments)]
    detail = next(filter(None, details), None)
    return shorten(": ".join(str(each) for each in (payload.subject, detail) if each))


def headline(event: Event, verdict: Verdict) -> str:
    if not verdict.continue_:
        return "the turn ends."
    if verdict.decision == "none" and (failed := sum(run.status == "failed" for run in verdict.runs)):
        who = f"{failed} hooks" if failed > 1 else "a hook" if len(verdict.runs) > 1 else "the hook"
        return f"{who} failed, so go ahead without {'their answers' if failed > 1 else 'its answer'}."
    if verdict.decision == "none" and not verdict.runs:
        return "go ahead. No hook ran."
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
