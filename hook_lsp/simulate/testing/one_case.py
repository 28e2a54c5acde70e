"""Runs one test case in a session."""

from hook_lsp.model import permissions
from hook_lsp.model.event import Event, EventKind
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.history import locate_hook
from hook_lsp.runtime.permissions.modes import saved_mode
from hook_lsp.runtime.session import Session
from hook_lsp.simulate.outcome import CallOutcome, Decider, call_outcome
from hook_lsp.simulate.testing.cases import Case
from hook_lsp.simulate.testing.faults import faults
from hook_lsp.simulate.testing.following import Follower
from hook_lsp.simulate.testing.results import Result


async def run_case(session: Session, case: Case, follower: Follower) -> Result:
    payload, session.conversation.stand_in = case.payload, follower
    if payload.event.kind is EventKind.BEFORE_TOOL:
        found = await call_outcome(session, payload.tool, payload.arguments, fields=payload.data)
    else:
        found = await _event_outcome(session, case)
    view = session.configuration.view()
    found, files = follower.traced(found), [*view.layers.files, *follower.files]
    # The relay runs the hooks of another host's file that this one has dropped.
    followed = {each.source.path for each in follower.files}
    lost = (x for x in files if x.dropped and not (x.source.is_borrowed and x.source.path in followed))
    dropped = list(dict.fromkeys(f"A file does not load. {each.dropped}" for each in lost))
    changed = [view.distrust.warning] if view.distrust else []
    problems = [*dropped, *changed, *faults(case, found, follower.relayed)]
    return Result(case, found, problems, follower.relayed, frozenset(follower.entries))


async def _event_outcome(session: Session, case: Case) -> CallOutcome:
    """Rules do not apply to an event that is not a call."""
    conversation, event = session.conversation, case.payload.event
    if conversation.takes_saved_mode:
        conversation.mode = saved_mode(await session.current(), trusted=conversation.trusted)
    selection, _ = await session.plan(event.name, case.payload.data)
    verdict = await session.dispatch_and_wait(event.name, case.payload.data)
    result, decider = _result(case.host, event, verdict), Decider("mode", conversation.mode)
    hooks = {locate_hook(each, conversation.encoding): each for each in selection.chosen}
    for run in reversed(verdict.runs):
        ends_turn = any(each.kind == "stop" for each in run.entries)
        if (ends_turn or run.decision == verdict.decision != "none") and (hook := hooks.get(run.source)):
            decider = Decider("hook", hook.label, run.source, hook.place)
    reason, objected = verdict.reason or verdict.stop_reason, result == "block" or verdict.decision == "ask"
    return CallOutcome(
        result, decider, reason, objected, case.payload.arguments, [verdict], selection.skipped
    )


def _result(host: Host, event: Event, verdict: Verdict) -> permissions.Result:
    if event.block and event.block.keeps_working and not verdict.continue_:
        return "allow"  # the agent wanted to stop, and does
    if host.stops(event, verdict):
        return "block"
    is_unanswered = event.kind is EventKind.PERMISSION_REQUEST and verdict.decision != "allow"
    return "ask" if verdict.decision == "ask" or is_unanswered else "allow"
