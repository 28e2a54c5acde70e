"""A verdict as the output of one hook, for the agent that started that hook."""

from hook_lsp.hosts.model import Event, Host
from hook_lsp.verdicts.model import Verdict
from hook_lsp.verdicts.output import SPECIFIC
from hook_lsp.wire import Json


def reply(caller: Host, payload: Json, verdict: Verdict) -> Json | None:
    """None where there is nothing to say. A field that the caller does not read is left out."""
    if (event := caller.events.get(verdict.event)) is None:
        return None
    context, messages, output = _joined(*verdict.context), list(verdict.messages), dict[str, object]()
    specific = {
        **verdict.extra,
        "updatedInput": verdict.updated_input,
        "updatedToolOutput": verdict.updated_tool_output,
        "sessionTitle": verdict.session_title,
        "retry": verdict.retry or None,
    }
    if event.has_output("permissionDecision") or event.has_output("decision"):
        specific |= _permission(event, verdict)
    if verdict.decision == "block" and event.block and event.block.keeps_working:
        output, context = {"decision": "block", "reason": _joined(verdict.reason, context)}, None
    elif verdict.decision == "block" and event.block and event.block.by_decision:
        output = {"decision": "block", "reason": verdict.reason}
    elif verdict.decision == "block" and not event.block:
        why = _joined(verdict.reason, context) or "it gave no reason"
        messages.append(f"A hook would block {event.name}, which {caller.title} cannot: {why}")
    if any(each.name == "additionalContext" for each in caller.common_outputs):
        output["additionalContext"] = context
    else:
        specific["additionalContext"] = context
    if not verdict.continue_:
        output |= {"continue": False, "stopReason": verdict.stop_reason}
    output["systemMessage"] = _joined(*messages)
    if specific := _given({name: value for name, value in specific.items() if event.has_output(name)}):
        output[SPECIFIC] = {"hookEventName": event.name, **specific}
    return _given(output) or None


def _permission(event: Event, verdict: Verdict) -> Json:
    word = "deny" if verdict.decision == "block" else verdict.decision
    if event.has_output("permissionDecision") and word != "none":
        return {"permissionDecision": word, "permissionDecisionReason": verdict.reason}
    if word == "allow":
        changes = {"updatedInput": verdict.updated_input, "updatedPermissions": verdict.updated_permissions}
        return {"decision": _given({"behavior": word, **changes})}
    if word == "deny":
        interrupt = None if verdict.continue_ else True
        return {"decision": _given({"behavior": word, "message": verdict.reason, "interrupt": interrupt})}
    return {}


def _given(fields: Json) -> Json:
    """One null makes Claude Code discard the whole output, a deny included."""
    return {name: value for name, value in fields.items() if value is not None}


def _joined(*texts: str | None) -> str | None:
    return "\n".join(filter(None, texts)) or None
