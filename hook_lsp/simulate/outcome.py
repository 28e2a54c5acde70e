"""What the host itself would do with a tool call. Its hooks run, nobody is asked, and nothing is saved."""

from dataclasses import dataclass, field
from typing import Literal

import anyio.to_thread

from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Location, Verdict
from hook_lsp.runtime.conversation import new_id
from hook_lsp.runtime.history import locate, locate_hook
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.modes import saved_mode
from hook_lsp.runtime.permissions.policy import Policy
from hook_lsp.runtime.permissions.rule_files import written_at
from hook_lsp.runtime.session import Session

Result = Literal["block", "ask", "allow"]


@dataclass(frozen=True)
class Decider:
    kind: Literal["hook", "rule", "mode"]
    """The host's built-in checks, such as its protected paths, count as the mode."""
    name: str
    """The hook's command, the rule as it is written, or the mode."""
    source: Location | None = None
    place: str | None = None
    """The same as `source`, as "path:line"."""


@dataclass(frozen=True)
class CallOutcome:
    outcome: Result
    decided_by: Decider
    reason: str | None
    objected: bool
    """A hook or a rule has blocked the call or asked about it. What the mode does is no objection."""
    tool_input: Json
    """As the hooks have left it."""
    verdicts: list[Verdict] = field(default_factory=list)
    """Of each event that was fired, in order."""
    passed_over: dict[Hook, str] = field(default_factory=dict)
    """The hooks of those events that did not run, and why."""


async def call_outcome(
    session: Session, tool_name: str, tool_input: Json, *, before_tool_only: bool = False
) -> CallOutcome:
    """Puts a call to the hooks, the rules and the mode. It comes from the conversation's `cwd`.

    With `before_tool_only`, no hook gets to answer a permission prompt.
    """
    view = await session.current()
    if session.conversation.takes_saved_mode:
        session.conversation.mode = saved_mode(view, trusted=session.conversation.trusted)
        await session.current()
    return await _Trial(session, tool_name, tool_input, before_tool_only).run()


class _Trial:
    def __init__(self, session: Session, name: str, tool_input: Json, before_tool_only: bool) -> None:
        self._session, self._conversation = session, session.conversation
        self._name, self._input, self._id = name, tool_input, new_id()
        self._before_tool_only = before_tool_only
        self._verdicts: list[Verdict] = []
        self._passed_over: dict[Hook, str] = {}
        self._chosen: list[Hook] = []

    async def run(self) -> CallOutcome:
        hooks = await self._fire(EventKind.BEFORE_TOOL)
        if not hooks.goes_ahead or hooks.decision == "defer":
            return self._by_hook("block", hooks)
        found = await anyio.to_thread.run_sync(self._by_permissions, hooks)
        if found.outcome != "ask":
            return found
        if not self._before_tool_only:
            answer = await self._fire(EventKind.PERMISSION_REQUEST)
            if not answer.goes_ahead:
                return self._by_hook("block", answer)
            if answer.decision == "allow":
                return self._by_hook("allow", answer)
        return found

    def _by_permissions(self, hooks: Verdict) -> CallOutcome:
        conversation, view = self._conversation, self._session.configuration.view()
        call = CheckedCall(conversation.host, self._name, self._input, conversation.cwd)
        policy, mode = Policy(conversation, view, self._session.grants, call), conversation.mode
        if rule := policy.first_match("deny"):
            return self._by_rule("block", "deny", rule.text, policy.refusal())
        if hooks.decision == "ask":
            return self._by_hook("ask", hooks)
        if rule := policy.first_match("ask"):
            return self._by_rule("ask", "ask", rule.text, policy.objection())
        by_mode, reason = Decider("mode", mode), policy.objection()
        if not reason and hooks.decision == "allow":
            return self._by_hook("allow", hooks)
        if not reason and (policy.allowance(edits=mode == "acceptEdits") or mode == "bypassPermissions"):
            return self._conclude("allow", by_mode, None)
        return self._conclude("block" if mode == "dontAsk" else "ask", by_mode, reason)

    async def _fire(self, kind: EventKind) -> Verdict:
        if (event := self._conversation.host.event_of(kind)) is None:
            return Verdict(kind)
        values: dict[Role, object] = {Role.TOOL: self._name, Role.ARGUMENTS: self._input}
        given = Payload.of(event, values | {Role.CALL_ID: self._id}).data
        selection, view = await self._session.plan(event.name, given)
        self._passed_over |= selection.skipped | view.held_hooks(event)
        self._chosen += selection.chosen
        self._verdicts.append(verdict := await self._session.dispatch_and_wait(event.name, given))
        if verdict.updated_input is not None:
            self._input = verdict.updated_input
        return verdict

    def _by_hook(self, outcome: Result, verdict: Verdict) -> CallOutcome:
        runs = [run for run in verdict.runs if run.decision == verdict.decision] or verdict.runs
        decider = Decider("hook", "")
        for hook in self._chosen:
            if runs and locate_hook(hook, self._conversation.encoding) == runs[0].source:
                decider = Decider("hook", hook.label, runs[0].source, hook.place)
        return self._conclude(outcome, decider, verdict.reason or verdict.stop_reason)

    def _by_rule(self, outcome: Result, answer: str, text: str, reason: str | None) -> CallOutcome:
        decider = Decider("rule", text)
        if found := written_at(self._session.configuration.view(), answer, text):
            document, node = found
            source = locate(document, node, self._conversation.encoding)
            decider = Decider("rule", text, source, document.place(node.start))
        return self._conclude(outcome, decider, reason)

    def _conclude(self, outcome: Result, decider: Decider, reason: str | None) -> CallOutcome:
        objected = outcome != "allow" and decider.kind != "mode"
        return CallOutcome(outcome, decider, reason, objected, self._input, self._verdicts, self._passed_over)
