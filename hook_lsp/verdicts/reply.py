"""A verdict as the output of one hook, for the agent that started that hook."""

from dataclasses import replace

from hook_lsp.base.text import listed
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude.results import fit_result
from hook_lsp.model.host import Event, Host, Tool
from hook_lsp.model.verdict import Verdict
from hook_lsp.verdicts.output import SPECIFIC


def reply(caller: Host, payload: Json, verdict: Verdict) -> Json | None:
    """None where there is nothing to say. The person is told of each field that the caller does not read."""
    if (event := caller.events.get(verdict.event)) is None:
        return None
    verdict = _with_fitted_result(caller, payload, verdict)
    context, messages, output = _joined(*verdict.context), list(verdict.messages), dict[str, object]()
    if verdict.decision in caller.ignored_decisions:  # silence would let the call through
        messages.append(f"{caller.title} cannot {verdict.decision} a call as a hook wants, so it asks you.")
        verdict = replace(verdict, decision="ask")
    specific = {
        **verdict.extra,
        "updatedToolOutput": verdict.updated_tool_output,
        "sessionTitle": verdict.session_title,
        "retry": verdict.retry or None,
    }
    if not event.has_output("decision"):  # which holds the new input itself
        specific["updatedInput"] = verdict.updated_input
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
    specific = _given(specific)
    if unread := _unread(event, payload, specific | _given({"continue": output.get("continue")})):
        messages.append(
            f"A hook set {listed(unread, 'and')}, which {caller.title} ignores on this {event.name}."
        )
    output["systemMessage"] = _joined(*messages)
    if specific := {name: value for name, value in specific.items() if event.has_output(name)}:
        output[SPECIFIC] = {"hookEventName": event.name, **specific}
    return _given(output) or None


def _with_fitted_result(caller: Host, payload: Json, verdict: Verdict) -> Verdict:
    """A caller that checks a replaced result would drop one of another shape, and show the original."""
    if verdict.updated_tool_output is None or not caller.checks_rewrites:
        return verdict
    name = str(payload.get("tool_name"))
    tool = caller.tool(name) or Tool(name, "")
    fitted = fit_result(tool, payload.get("tool_response"), verdict.updated_tool_output)
    context = [*filter(None, [fitted.context]), *verdict.context]
    verdict = replace(verdict, updated_tool_output=fitted.result, context=context)
    if fitted.is_known:
        return verdict
    warning = (
        f"A hook replaced the result of {name}, in a shape that {caller.title} may reject. "
        "The turn was ended, as the model could read the original if this conversation goes on."
    )
    return replace(verdict, continue_=False, stop_reason=warning, messages=[*verdict.messages, warning])


def _unread(event: Event, payload: Json, fields: Json) -> list[str]:
    read = {each.name for each in event.outputs} | ({"continue"} if event.honours_continue else set())
    if payload.get("source") in event.keeps_title_on:
        read.discard("sessionTitle")
    return [name for name in fields if name not in read]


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
