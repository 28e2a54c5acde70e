"""What becomes of an event that `hook-lsp relay` has passed on from a real agent."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import anyio
import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.wire import Json
from hook_lsp.hosts import DEFAULT_HOST, HOSTS, calling_host
from hook_lsp.matching.rules import Rule
from hook_lsp.model.counterparts import tool_counterpart
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.events import PROXIED, SETTLING
from hook_lsp.rpc import sockets
from hook_lsp.runtime.announcer import notable, notice
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.handlers.command import DISPATCHED, marker
from hook_lsp.runtime.once import SharedOnce
from hook_lsp.runtime.permissions.call import Call
from hook_lsp.runtime.permissions.grants import Grants
from hook_lsp.runtime.permissions.offer import Offer, covering_entries, offer_of, would_allow
from hook_lsp.runtime.permissions.policy import Policy
from hook_lsp.runtime.permissions.prompt import ALLOW_ONCE, ALWAYS_ALLOW, DENY, build_prompt
from hook_lsp.runtime.permissions.updates import destination, expect_update
from hook_lsp.runtime.ports import Person, Unattended
from hook_lsp.runtime.runtime import FAREWELL_SECONDS, Runtime
from hook_lsp.runtime.session import Session
from hook_lsp.verdicts.reply import reply

_RELAYED = "HOOK_LSP_RELAYED"
"""The conversation for which a relay is running hooks. One of them may be a relay too."""
_KEPT = 100
"""Conversations. An agent that is killed never says that its own has ended."""


@dataclass(frozen=True, eq=False)
class _Fired:
    caller: Host
    event: str
    payload: Json
    env: Mapping[str, str]
    session_id: str

    @property
    def cwd(self) -> Path:
        guess = self.env.get("PWD") or self.env.get(self.caller.project_variable, "")
        return absolute(str(self.payload.get("cwd") or guess))

    @property
    def project(self) -> Path:
        return absolute(self.env.get(self.caller.project_variable) or self.cwd)

    @property
    def is_ours(self) -> bool:
        """Our own runtime has started the relay, as one more hook in the settings."""
        return self.env.get(DISPATCHED) == marker(self.payload.get("session_id"))

    def settles(self, asked: "_Fired") -> bool:
        """Whether this shows that the person has answered in the terminal. A yes there ends no hook."""
        call = ("tool_name", "tool_input") if "tool_name" in self.payload else ()
        keys = "session_id", "agent_id", *call
        return self.event in SETTLING and all(self.payload.get(key) == asked.payload.get(key) for key in keys)


class Relay:
    """Each event comes from a process of its own, so the conversations are kept here in between."""

    def __init__(self, runtime: Runtime, person: Person) -> None:
        self._runtime, self._person = runtime, person
        self._sessions: dict[tuple[Host, Path, str], Session] = {}
        self._retiring: set[Session] = set()
        self._prompts: dict[_Fired, anyio.CancelScope] = {}

    async def answer(
        self, host: str | None, run: str | None, payload: Json, env: Mapping[str, str]
    ) -> Json | None:
        event, session_id = payload.get("hook_event_name"), str(payload.get("session_id") or "")
        if not isinstance(event, str):
            raise InputError("The relay's input has no hook_event_name.")
        if env.get(_RELAYED) == session_id:
            return None
        caller = HOSTS[host] if host else calling_host(env)
        fired = _Fired(caller or DEFAULT_HOST, event, payload, env, session_id)
        for asked, scope in self._prompts.items():
            if fired.settles(asked):
                scope.cancel()
        verdict = Verdict(event)
        if run and event in HOSTS[run].events and HOSTS[run] is not caller and run != env.get(PROXIED):
            verdict = await self._run(HOSTS[run], fired)
        elif event == "Notification" and not fired.is_ours and event in fired.caller.events:
            self._person.tell(
                "info", notice(Payload(fired.caller.events[event], payload), fired.caller.title)
            )
        is_open = event == "PermissionRequest" and verdict.decision == "none" and verdict.continue_
        # Behind the proxy, the agent's own prompt is in an editor.
        if is_open and PROXIED not in env and not fired.is_ours:
            verdict = await self._ask(fired, verdict)
        if verdict.decision == "allow" and verdict.updated_permissions:
            await self._keep_trust(fired, verdict.updated_permissions)
        known = fired.caller.events.get(event)
        return reply(fired.caller, Payload(known, payload), verdict) if known else None

    async def close(self) -> None:
        """Returns once the async hooks have ended too."""
        for session in [*self._sessions.values(), *self._retiring]:
            await session.settled()
            await session.close()

    async def _run(self, host: Host, fired: _Fired) -> Verdict:
        session = self._session(host, fired)
        conversation = session.conversation
        conversation.cwd, conversation.env = fired.cwd, {**fired.env, _RELAYED: fired.session_id}
        given = {name: value for name, value in fired.payload.items() if name != "cwd"}
        if isinstance(tool := given.get("tool_name"), str):
            given["tool_name"] = tool_counterpart(tool, fired.caller, host) or tool
        verdict = await session.dispatch(fired.event, given)
        # The person is looking at the agent's terminal, and there may be no editor.
        verdict.messages += [text for topic, text in notable(verdict) if conversation.spent.claim(topic)]
        if fired.event == "SessionEnd":
            conversation.spent.forget()
            self._runtime.tasks.start_soon(self._retire, (host, fired.project, fired.session_id))
        return verdict

    def _session(self, host: Host, fired: _Fired) -> Session:
        key = host, fired.project, fired.session_id
        session = self._sessions.pop(key, None) or self._open(host, fired)
        self._sessions[key] = session  # as the most recent
        if len(self._sessions) > _KEPT:
            self._runtime.tasks.start_soon(self._retire, next(iter(self._sessions)))
        return session

    def _open(self, host: Host, fired: _Fired) -> Session:
        """Outside the runtime's own list: the agent's conversation does not end when the editor does."""
        conversation = Conversation(
            host,
            fired.project,
            fired.session_id or new_id(),
            shows_notifications=not fired.is_ours,
            idle_seconds=math.inf,  # the agent says so itself
            restricted=self._runtime.restricted,
        )
        if fired.session_id:
            with suppress(OSError):
                conversation.spent = SharedOnce(Path(sockets.private_folder()), conversation.id)
        return Session(conversation, self._person, Unattended(), self._runtime.history, self._runtime.tasks)

    async def _retire(self, key: tuple[Host, Path, str]) -> None:
        if session := self._sessions.pop(key, None):
            self._retiring.add(session)
            await session.close(FAREWELL_SECONDS)
            self._retiring.remove(session)

    async def _ask(self, fired: _Fired, verdict: Verdict) -> Verdict:
        name, arguments = fired.payload.get("tool_name"), fired.payload.get("tool_input")
        if not (isinstance(name, str) and isinstance(arguments, dict)):
            raise InputError("PermissionRequest needs a tool_name and a tool_input.")
        call = Call(fired.caller, name, arguments, fired.cwd)
        if call.tool and call.tool.interactive:
            return verdict
        answer, offer, reason = None, None, f"{fired.caller.title} asks for permission, in {fired.cwd}."
        with anyio.CancelScope() as self._prompts[fired]:
            try:
                offer = await anyio.to_thread.run_sync(_offer, fired, call, abandon_on_cancel=True)
                prompt = build_prompt(fired.session_id, call, reason, verdict.runs, offer)
                answer = await self._person.permit(prompt)
            finally:
                del self._prompts[fired]
        if answer == DENY:
            return replace(verdict, decision="block", reason="The person refused this call.")
        if offer and answer == ALWAYS_ALLOW:
            self._person.tell("info", f"Asked {fired.caller.title} to add {offer.text}.")
            return replace(verdict, decision="allow", updated_permissions=offer.entries)
        return replace(verdict, decision="allow") if answer == ALLOW_ONCE else verdict

    async def _keep_trust(self, fired: _Fired, entries: list[Json]) -> None:
        """The agent saves the rules that it is given, which must not cost the project its trust."""
        for entry in _allowing(entries):
            if source := destination(entry, Conversation(fired.caller, fired.project)):
                try:
                    await anyio.to_thread.run_sync(expect_update, entry, source)
                except InputError as error:
                    self._person.tell("warning", f"You may be asked to trust {source.path} again: {error}")


def _offer(fired: _Fired, call: Call) -> Offer | None:
    """The agent's own allow rules, which may cover more than this call, or else the narrowest."""
    suggestions = fired.payload.get("permission_suggestions")
    if not isinstance(suggestions, list):
        return None  # the agent leaves them out where an ask rule or a hook asks
    # The agent obeys the project's rules whether or not hook-lsp trusts them, and nothing is run here.
    conversation = Conversation(fired.caller, fired.project, trusted=True)
    conversation.cwd, conversation.mode = fired.cwd, str(fired.payload.get("permission_mode", "default"))
    policy = Policy(conversation, Configuration(conversation).view(), Grants(may_bypass=False), call)
    if not would_allow(policy, [Rule(call.name)]):
        return None  # not even the widest rule would help
    return offer_of(list(_allowing(suggestions)) or covering_entries(policy), conversation)


def _allowing(entries: list[Json]) -> Iterator[Json]:
    """The well-formed entries that add allow rules."""
    for entry in entries:
        match entry:
            case {"type": "addRules", "behavior": "allow", "rules": [_, *_] as rules}:
                if all(map(_is_rule, rules)):
                    yield entry


def _is_rule(rule: object) -> bool:
    match rule:
        case {"toolName": str(), **rest}:
            return isinstance(rest.get("ruleContent"), str | None)
    return False
