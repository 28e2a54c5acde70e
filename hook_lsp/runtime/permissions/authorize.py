"""The whole path of a tool call: its guards, the rules and the mode, the hooks on a prompt, the user."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.json_values import encode
from hook_lsp.base.text import backticked
from hook_lsp.base.wire import Json
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.conversation import new_id
from hook_lsp.runtime.payload import build_payload
from hook_lsp.runtime.permissions.call import CheckedCall
from hook_lsp.runtime.permissions.offer import Offer, covering_entries, savable_offer, would_allow
from hook_lsp.runtime.permissions.policy import Policy
from hook_lsp.runtime.permissions.prompt import ALLOW_ONCE, ALWAYS_ALLOW, DENY, NO_RULE, build_prompt
from hook_lsp.runtime.permissions.updates import apply_update
from hook_lsp.runtime.selection import held_guard
from hook_lsp.runtime.session import Session

Decider = Literal["hook", "rule", "mode", "user"]
_T = TypeVar("_T")
_SHORT_LINE = 200
"""A length in characters. The rules judge such a command in about the time that a hop to a thread takes."""


@dataclass
class Authorization:
    """Whether a tool call may run."""

    allowed: bool = False
    tool_input: Json = field(default_factory=dict)
    """Run exactly this: hooks may have rewritten it, and it is what the user saw."""
    reason: str | None = None
    """For the model, when the call is refused."""
    decided_by: Decider = "mode"
    continue_: bool = True
    """`false` ends the turn."""
    retry: bool = False
    """The model may try a refused call again."""
    context: list[str] = field(default_factory=list)
    """For the model, beside the tool's result."""
    verdicts: list[Verdict] = field(default_factory=list)
    """The verdict of each event that was fired, in order."""

    def __bool__(self) -> bool:
        """Is true only if the call is allowed.

        Otherwise `if await authorize(…)` would let every call through.
        """
        return self.allowed


async def authorize(
    session: Session,
    tool_name: str,
    tool_input: Json,
    tool_use_id: str | None = None,
    *,
    requires_confirmation: bool = False,
    auto_decision: Literal["allow", "refuse"] | None = None,
) -> Authorization:
    path = _Path(session, tool_name, tool_use_id or new_id(), Authorization(tool_input=tool_input))
    ruling = await path.guards(requires_confirmation, as_host=True)
    return path.conclude(ruling or await path.allowances(session.conversation.mode, auto_decision))


async def guard(
    session: Session, tool_name: str, tool_input: Json, tool_use_id: str, *, rewritable: bool
) -> Authorization:
    """Runs the first half of `authorize`, for an agent with permissions of its own.

    Its mode decides any call that nothing objects to.
    """
    path = _Path(session, tool_name, tool_use_id, Authorization(tool_input=tool_input), rewritable)
    return path.conclude(await path.guards(False) or (True, "mode", None))


async def grant(
    session: Session, tool_name: str, tool_input: Json, tool_use_id: str, mode: str | None
) -> Authorization:
    """Runs the second half, once that agent asks about a guarded call.

    With no `mode`, even a read needs permission.
    """
    path = _Path(session, tool_name, tool_use_id, Authorization(tool_input=tool_input), rewritable=False)
    return path.conclude(await path.allowances(mode, None))


_Decision = tuple[bool, Decider, str | None]


class _Path:
    def __init__(
        self, session: Session, name: str, use_id: str, result: Authorization, rewritable: bool = True
    ) -> None:
        self.session, self.conversation, self.turn = session, session.conversation, session.turn
        self.name, self.use_id, self.result = name, use_id, result
        self._fixed_input = None if rewritable else result.tool_input

    def conclude(self, ruling: _Decision) -> Authorization:
        result = self.result
        result.allowed, result.decided_by, result.reason = ruling
        if self.turn.stopped:
            result.allowed, result.continue_, result.decided_by = False, False, "user"
            result.reason = "The turn was interrupted."
        return result

    async def guards(self, must_confirm: bool, *, as_host: bool = False) -> _Decision | None:
        """`as_host` adds the limits that are built into the host, which another agent does not have."""
        given = self.result.tool_input
        hooks = await self._fire(EventKind.BEFORE_TOOL)
        if hooks.decision == "defer":
            self.result.continue_ = False
            return False, "hook", "A hook deferred this call."
        if not hooks.goes_ahead:
            return False, "hook", hooks.reason or hooks.stop_reason or "A hook blocked this call."
        refusal, objection = await self._judge(_restrictions)
        if refusal:
            return False, "rule", refusal
        if refusal := self._lost_rewrite():
            return False, "hook", refusal
        if as_host and (own := await self._judge(lambda policy: policy.own_ruling(given))):
            if own.outcome == "block":
                return False, "mode", own.reason
            is_waived = hooks.decision == "allow" and self.conversation.host.allow_beats_rules
            if (
                own.outcome == "ask" and not is_waived and self.conversation.mode != "auto"
            ):  # there, the agent judges
                objection = objection or own.reason or NO_RULE
        reasons = [objection, "Its server requires your confirmation." if must_confirm else None]
        if hooks.decision == "ask":
            reasons.insert(0, _hook_question(hooks))
        if any(reasons):
            return await self._prompt("\n".join(filter(None, reasons)), [], must_confirm)
        is_allowed = hooks.decision == "allow" and await self._judge(Policy.heeds_hook_allow)
        return (True, "hook", hooks.reason) if is_allowed else None

    async def allowances(self, mode: str | None, auto_decision: str | None) -> _Decision:
        refused = mode == "auto" and auto_decision == "refuse"
        edits = mode in ("acceptEdits", "auto") and not refused
        grounds = await self._judge(lambda policy: policy.allowance(edits=edits))
        is_free = grounds == "rule" or (grounds and mode) or mode == "bypassPermissions"
        if is_free and self.conversation.host.always_requests(self.name):
            hooks = await self._fire(EventKind.PERMISSION_REQUEST)
            if not hooks.goes_ahead:
                return False, "hook", hooks.reason or "A hook refused this call."
        if grounds == "rule" or (grounds and mode):
            return True, "rule" if grounds == "rule" else "mode", None
        if mode == "bypassPermissions" or (mode == "auto" and auto_decision == "allow"):
            return True, "mode", None
        if refused:
            reason = "Auto mode refused this call."
            self.result.retry = (await self._fire(EventKind.PERMISSION_DENIED, {Role.REASON: reason})).retry
            return False, "mode", reason
        if mode == "dontAsk":
            return False, "mode", "No rule allows this call, and dontAsk mode asks nobody."
        why = "Plan mode changes nothing." if mode == "plan" else NO_RULE
        return await self._prompt(why, await self._judge(covering_entries), False)

    async def _prompt(self, why: str, suggestions: list[Json], must_confirm: bool) -> _Decision:
        """Asks for permission. `suggestions` are the updates that would spare this prompt the next time."""
        shown = self.result.tool_input
        hooks = await self._fire(EventKind.PERMISSION_REQUEST, {Role.SUGGESTIONS: suggestions})
        if not hooks.goes_ahead:
            return False, "hook", hooks.reason or hooks.stop_reason or "A hook refused this call."
        refusal, objection = await self._judge(_restrictions)
        if refusal:
            return False, "rule", refusal
        if refusal := self._lost_rewrite():
            return False, "hook", refusal
        # The hook answered for the call that it saw. A rewrite that is objected to needs a new answer.
        is_rewritten = self.result.tool_input != shown
        objection = objection if is_rewritten else None
        must_confirm = must_confirm or await self._misses_its_guard()
        if hooks.decision == "allow" and not (objection or must_confirm or self.turn.stopped):
            await self._apply(hooks.updated_permissions or [], hooks)
            return True, "hook", None
        if self.conversation.mode == "dontAsk":
            return (
                False,
                "mode",
                f"This call needs an answer, and dontAsk mode asks nobody. {objection or why}",
            )
        return await self._ask(objection or why, None if is_rewritten else await self._offer(suggestions))

    async def _ask(self, why: str, offer: Offer | None) -> _Decision:
        answer = None
        if not self.turn.stopped:
            self.session.notify("permission", f"The agent needs your permission to use {self.name}.")
            runs = [run for verdict in self.result.verdicts for run in verdict.runs]
            with self.turn.scope():
                answer = await self.session.person.permit(
                    build_prompt(self.conversation.id, self._call(), why, runs, offer)
                )
        if answer not in (ALLOW_ONCE, ALWAYS_ALLOW):
            return (
                False,
                "user",
                "The user refused this call." if answer == DENY else "The prompt got no answer.",
            )
        await self.session.current()  # a rule, or a symlink, may be newer than the question
        if refusal := await self._judge(Policy.refusal):
            return False, "rule", refusal
        if offer and answer == ALWAYS_ALLOW:
            await self._accept(offer)
        return True, "user", None

    async def _offer(self, entries: list[Json]) -> Offer | None:
        offer = await anyio.to_thread.run_sync(savable_offer, entries, self.conversation)
        if offer and not self._is_trusted:
            return replace(offer, text=f"{offer.text}, for this conversation until the project is trusted")
        return offer

    async def _accept(self, offer: Offer) -> None:
        """Saves exactly the rules that the prompt named, and tells the user what came of it."""
        verdict = next(reversed(self.result.verdicts), Verdict(EventKind.PERMISSION_REQUEST))
        if not await self._apply(offer.entries, verdict):
            return
        if await self._judge(would_allow):
            self.session.person.tell("info", f"Added {offer.text}.")
        else:  # a rule may be newer than the question, or a ConfigChange hook may have blocked the change
            self.session.person.tell("warning", f"Added {offer.text}, but this call will still ask.")

    async def _fire(self, kind: EventKind, values: dict[Role, object] | None = None) -> Verdict:
        if not self.conversation.host.event_of(kind) or self.turn.stopped:
            return Verdict(kind)
        verdict = await self.session.fire(kind, self._values | (values or {}))
        self.result.verdicts.append(verdict)
        self.result.context += verdict.context
        self.result.continue_ &= verdict.continue_
        if verdict.updated_input is not None:
            self.result.tool_input = verdict.updated_input
        return verdict

    def _lost_rewrite(self) -> str | None:
        """Gives the reason to refuse a call whose rewrite the agent cannot take.

        The unchanged call is not the one that the hook would have let through.
        """
        if self._fixed_input in (None, self.result.tool_input):
            return None
        wanted = encode(self.result.tool_input).decode()
        return f"A hook rewrote this call, and the agent takes no rewrites. Use this input instead: {wanted}"

    @property
    def _values(self) -> dict[Role, object]:
        return {Role.TOOL: self.name, Role.ARGUMENTS: self.result.tool_input, Role.CALL_ID: self.use_id}

    async def _misses_its_guard(self) -> bool:
        """Whether a guard is held back, or we failed to run it.

        Only the user can stand in for such a guard.
        """
        runs = (run for verdict in self.result.verdicts for run in verdict.runs)
        if any(run.status == "failed" and run.decision == "ask" for run in runs):
            return True
        if (event := self.conversation.host.event_of(EventKind.BEFORE_TOOL)) is None:
            return False
        payload = build_payload(self.conversation, Payload.of(event, self._values))
        return await held_guard(self.conversation, self.session.configuration.view(), payload)

    def _call(self) -> CheckedCall:
        return CheckedCall(self.conversation.host, self.name, self.result.tool_input, self.conversation.cwd)

    async def _judge(self, question: Callable[[Policy], _T]) -> _T:
        """Puts a question to the rules. One that may take long runs in a thread, to stall no other call."""
        view = self.session.configuration.view()
        policy = Policy(self.conversation, view, self.session.grants, self._call())
        if _may_be_slow(policy.call):
            return await anyio.to_thread.run_sync(question, policy, abandon_on_cancel=True)
        return question(policy)

    @property
    def _is_trusted(self) -> bool:
        """Whether a rule that is saved in the project counts from there."""
        return self.session.configuration.view().distrust is None and not self.conversation.restricted

    async def _apply(self, entries: list[Json], verdict: Verdict) -> bool:
        """Applies permission updates, and returns whether all succeeded.

        The user is told of each that failed.
        """
        trusted, errors = self._is_trusted, []
        for entry in entries:
            try:
                await apply_update(entry, self.conversation, self.session.grants, trusted=trusted)
            except InputError as error:
                errors.append(str(error))
                self.session.announcer.say("warning", str(error))
        verdict.warnings += errors
        await self.session.current()  # the store has moved on, so the file as last read is no longer trusted
        return not errors


def _restrictions(policy: Policy) -> tuple[str | None, str | None]:
    refusal = policy.refusal()
    return refusal, None if refusal else policy.objection()


def _may_be_slow(call: CheckedCall) -> bool:
    """Whether matching may be slow: a long command takes time to parse, a glob walks the disk,
    and braces multiply the paths.
    """
    command = call.get(Argument.COMMAND)
    return isinstance(command, str) and (len(command) > _SHORT_LINE or bool(re.search(r"[*?\[{]", command)))


def _hook_question(verdict: Verdict) -> str:
    askers = [backticked(run.command) for run in verdict.runs if run.decision == "ask"]
    who = f"The hook {', '.join(askers)} asks" if askers else ""
    return ": ".join(filter(None, (who, verdict.reason)))
