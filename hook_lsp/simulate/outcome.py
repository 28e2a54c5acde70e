"""What the host itself would do with a tool call. Its hooks run, nobody is asked, and nothing is saved."""

from dataclasses import field
from typing import Literal

import anyio.to_thread

from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.permissions import Result, Ruling
from hook_lsp.model.verdict import Location, Verdict
from hook_lsp.runtime.conversation import new_id
from hook_lsp.runtime.history import locate, locate_hook
from hook_lsp.runtime.permissions.host_policy import HostCall, HostPolicy
from hook_lsp.runtime.permissions.modes import saved_mode
from hook_lsp.runtime.permissions.offer import covering_entries
from hook_lsp.runtime.permissions.prompt import NO_RULE
from hook_lsp.runtime.permissions.rule_files import written_at
from hook_lsp.runtime.session import Session
from hook_lsp.verdicts.merge import merge

_CLASSIFIER = "A model decides this, and its answer cannot be predicted."


@frozen
class Decider:
    kind: Literal["hook", "rule", "mode"]
    """The host's built-in checks, such as its protected paths, count as the mode."""
    name: str
    """The hook's command, the rule as it is written, or the mode."""
    source: Location | None = None
    place: str | None = None
    """The same as `source`, as "path:line"."""


@frozen
class CallOutcome:
    outcome: Result
    decided_by: Decider
    reason: str | None
    objected: bool
    """A hook or a rule has blocked the call or asked about it. What the mode does is no objection."""
    tool_input: Json
    """As the hooks have left it."""
    verdicts: list[Verdict] = field(default_factory=list)
    """The verdict of each event that was fired, in order."""
    not_run: dict[Hook, str] = field(default_factory=dict)
    """The hooks of those events that did not run, and why."""


async def call_outcome(
    session: Session,
    tool_name: str,
    tool_input: Json,
    *,
    fields: Json | None = None,
    before_tool_only: bool = False,
) -> CallOutcome:
    """Puts a call to the hooks, the rules and the mode. It comes from the conversation's `cwd`.

    `fields` are more inputs of the before-tool event. The prompt's event gets those that it has too.
    With `before_tool_only`, no hook gets to answer a permission prompt.
    """
    view = await session.current()
    if session.conversation.takes_saved_mode:
        session.conversation.mode = saved_mode(view, trusted=session.conversation.trusted)
        await session.current()
    simulation = _Simulation(session, tool_name, tool_input, fields or {})
    found = await simulation.before_prompt()
    is_prompted = found.outcome == "ask" and found.reason != _CLASSIFIER
    if found.outcome == "allow" and found.decided_by.kind != "hook":
        is_prompted = session.conversation.host.always_requests(tool_name)
    return await simulation.at_prompt(found) if is_prompted and not before_tool_only else found


def objecting_rule(
    session: Session, tool_name: str, tool_input: Json
) -> tuple[Literal["block", "ask"], Decider] | None:
    """The deny or ask rule that the host would apply to a call. No hook runs."""
    return _objecting_rule(_policy(session, tool_name, tool_input))


def _policy(session: Session, tool_name: str, tool_input: Json) -> HostPolicy:
    conversation = session.conversation
    call = HostCall(conversation.host, tool_name, tool_input, conversation.cwd)
    return HostPolicy(conversation, session.configuration.view(), session.grants, call)


def _objecting_rule(policy: HostPolicy) -> tuple[Literal["block", "ask"], Decider] | None:
    for answer in ("deny", "ask"):
        if rule := policy.first_match(answer):
            return "block" if answer == "deny" else "ask", _rule(policy, answer, rule.text)
    return None


def _rule(policy: HostPolicy, answer: str, text: str) -> Decider:
    if (found := written_at(policy.view, answer, text)) is None:
        return Decider("rule", text)
    document, node = found
    return Decider(
        "rule", text, locate(document, node, policy.conversation.encoding), document.place(node.start)
    )


class _Simulation:
    def __init__(self, session: Session, name: str, tool_input: Json, fields: Json) -> None:
        self._session, self._conversation = session, session.conversation
        self._name, self._input, self._id = name, tool_input, new_id()
        self._fields = fields
        self._verdicts: list[Verdict] = []
        self._not_run: dict[Hook, str] = {}
        self._chosen: list[Hook] = []

    async def before_prompt(self) -> CallOutcome:
        given = self._input
        hooks = await self._fire(EventKind.BEFORE_TOOL, {})
        if self._conversation.host.stops_call(hooks):
            return self._by_hook("block", hooks)
        policy = self._policy()
        if own := policy.own_ruling(given):
            return self._by_ruling(hooks, own)
        return await anyio.to_thread.run_sync(self._by_permissions, hooks, policy)

    async def at_prompt(self, asked: CallOutcome) -> CallOutcome:
        shown = self._input
        suggestions = await anyio.to_thread.run_sync(covering_entries, self._policy())
        hooks = await self._fire(EventKind.PERMISSION_REQUEST, {Role.SUGGESTIONS: suggestions})
        if self._conversation.host.stops_call(hooks):
            return self._by_hook("block", hooks)
        if hooks.decision != "allow":
            return asked
        policy = self._policy()
        if self._input != shown and (found := _objecting_rule(policy)):  # the host does not ask twice
            return self._conclude("block", found[1], policy.refusal() or policy.objection())
        return self._by_hook("allow", hooks)

    def _by_permissions(self, hooks: Verdict, policy: HostPolicy) -> CallOutcome:
        mode, by_mode, asks = self._conversation.mode, self._by_mode, self._asks
        if found := _objecting_rule(policy):
            outcome, rule = found
            return self._conclude(
                asks if outcome == "ask" else outcome, rule, policy.refusal() or policy.objection()
            )
        reason = policy.objection()
        if hooks.decision == "ask":  # only a hook's own question outlasts dontAsk
            return self._by_hook(asks if reason else "ask", hooks)
        if reason:
            return self._conclude(asks, by_mode, reason)
        if policy.needs_classifier:
            return self._conclude("ask", by_mode, _CLASSIFIER)
        if hooks.decision == "allow" and policy.heeds_hook_allow():
            return self._by_hook("allow", hooks)
        grounds = policy.allowance(edits=mode in ("acceptEdits", "auto"))
        if grounds == "rule" and (text := policy.allowing_rule()):
            return self._conclude("allow", _rule(policy, "allow", text), None)
        if grounds or mode == "bypassPermissions":
            return self._conclude("allow", by_mode, None)
        return self._conclude(asks, by_mode, _CLASSIFIER if mode == "auto" else NO_RULE)

    def _by_ruling(self, hooks: Verdict, own: Ruling) -> CallOutcome:
        if hooks.decision == "ask" and not own.is_final:
            return self._by_hook("ask", hooks)
        if hooks.decision == "allow" and own.outcome != "block" and self._conversation.host.allow_beats_rules:
            return self._by_hook("allow", hooks)
        return self._conclude(self._asks if own.outcome == "ask" else own.outcome, self._by_mode, own.reason)

    @property
    def _by_mode(self) -> Decider:
        return Decider("mode", self._conversation.mode)

    @property
    def _asks(self) -> Result:
        """What becomes of a question."""
        return "block" if self._conversation.mode == "dontAsk" else "ask"

    def _policy(self) -> HostPolicy:
        return _policy(self._session, self._name, self._input)

    async def _fire(self, kind: EventKind, values: dict[Role, object]) -> Verdict:
        if (event := self._conversation.host.event_of(kind)) is None:
            return Verdict(kind)
        values = values | {Role.TOOL: self._name, Role.ARGUMENTS: self._input, Role.CALL_ID: self._id}
        names = self._fields if kind is EventKind.BEFORE_TOOL else event.input_shape.by_name
        given = {key: value for key, value in self._fields.items() if key in names}
        given |= Payload.of(event, values).data
        verdicts = [await self._dispatch(payload := Payload(event, given))]
        verdicts += [await self._dispatch(each) for each in self._session.companions(payload, verdicts[0])]
        return merge(self._conversation.host, event, verdicts) if verdicts[1:] else verdicts[0]

    async def _dispatch(self, payload: Payload) -> Verdict:
        event, given = payload.event, payload.data
        selection, view = await self._session.plan(event.name, given)
        self._not_run |= selection.skipped | view.held_hooks(event)
        self._chosen += selection.chosen
        self._verdicts.append(verdict := await self._session.dispatch_and_wait(event.name, given))
        if verdict.updated_input is not None:
            self._input = verdict.updated_input
        return verdict

    def _by_hook(self, outcome: Result, verdict: Verdict) -> CallOutcome:
        runs = [run for run in verdict.runs if run.decision == verdict.decision != "none"]
        runs += [run for run in verdict.runs if any(entry.kind == "stop" for entry in run.entries)]
        decider = Decider("hook", "")  # a guard that is held back has no run
        for hook in self._chosen if runs else ():
            if locate_hook(hook, self._conversation.encoding) == runs[0].source:
                decider = Decider("hook", hook.label, runs[0].source, hook.place)
        return self._conclude(outcome, decider, verdict.reason or verdict.stop_reason)

    def _conclude(self, outcome: Result, decider: Decider, reason: str | None) -> CallOutcome:
        objected = outcome != "allow" and decider.kind != "mode"
        return CallOutcome(outcome, decider, reason, objected, self._input, self._verdicts, self._not_run)
