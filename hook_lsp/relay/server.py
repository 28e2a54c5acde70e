"""Handles an event that `hook-lsp relay` has passed on from a real agent."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import anyio
import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.base.wire import Json
from hook_lsp.hosts import DEFAULT_HOST, HOSTS, calling_host
from hook_lsp.matching.rules import Rule
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.client import EVENT_KEY, WORDS
from hook_lsp.relay.events import PROXIED, SETTLING
from hook_lsp.relay.translation import Translation
from hook_lsp.rpc import sockets
from hook_lsp.runtime.announcer import notable, notice
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.handlers.command import DISPATCHED, marker
from hook_lsp.runtime.once import SharedOnce
from hook_lsp.runtime.permissions.call import CheckedCall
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
"""The most conversations to keep. An agent that is killed never says that its conversation has ended."""


@frozen_by_identity
class _Fired:
    caller: Host
    payload: Payload
    env: Mapping[str, str]

    @property
    def kind(self) -> EventKind | None:
        return self.payload.event.kind

    @property
    def session_id(self) -> str:
        return str(self.payload.get(Role.SESSION) or "")

    @property
    def cwd(self) -> Path:
        guess = self.env.get("PWD") or self.env.get(self.caller.project_variable, "")
        return absolute(str(self.payload.get(Role.CWD) or guess))

    @property
    def project(self) -> Path:
        return absolute(self.env.get(self.caller.project_variable) or self.cwd)

    @property
    def is_ours(self) -> bool:
        """Our own runtime has started the relay, as one more hook in the settings."""
        return self.env.get(DISPATCHED) == marker(self.payload.get(Role.SESSION))

    def settles(self, asked: "_Fired") -> bool:
        """Whether this shows that the person has answered in the terminal. A yes there ends no hook."""
        call = (Role.TOOL, Role.ARGUMENTS) if self.payload.tool else ()
        roles = Role.SESSION, Role.AGENT_ID, *call
        return self.kind in SETTLING and all(self.payload.get(x) == asked.payload.get(x) for x in roles)


class Relay:
    """Keeps the conversations between events, since each event comes from a process of its own."""

    def __init__(self, runtime: Runtime, person: Person) -> None:
        self._runtime, self._person = runtime, person
        self._sessions: dict[tuple[Host, Path, str], Session] = {}
        self._retiring: set[Session] = set()
        self._prompts: dict[_Fired, anyio.CancelScope] = {}

    async def answer(
        self,
        host: str | None,
        run: str | None,
        payload: Json,
        env: Mapping[str, str],
        untrusted: str = "warn",
    ) -> Json | None:
        if not isinstance(name := payload.get(EVENT_KEY), str):
            raise InputError(f"The relay's input has no {EVENT_KEY}.")
        caller = HOSTS[host] if host else calling_host(env)
        fired = _fired(caller, name, payload, env)
        if fired is None or env.get(_RELAYED) == fired.session_id:
            return None
        for asked, scope in self._prompts.items():
            if fired.settles(asked):
                scope.cancel()
        verdict = Verdict(name)
        runs_hooks = run and HOSTS[run] is not caller and run != env.get(PROXIED)
        translation = Translation(fired.caller, HOSTS[run], fired.payload, fired.cwd) if run else None
        if runs_hooks and translation and translation.event:
            verdict = await self._run(translation, fired)
        elif fired.kind is EventKind.NOTIFICATION and not fired.is_ours:
            self._person.tell("info", notice(fired.payload, fired.caller.title))
        is_open = (
            fired.kind is EventKind.PERMISSION_REQUEST and verdict.decision == "none" and verdict.continue_
        )
        # Behind the proxy, the agent's own prompt is in an editor.
        if is_open and PROXIED not in env and not fired.is_ours:
            verdict = await self._ask(fired, verdict)
        if verdict.decision == "allow" and verdict.updated_permissions:
            await self._keep_trust(fired, verdict.updated_permissions)
        return reply(fired.caller, fired.payload, verdict)

    async def close(self) -> None:
        """Returns once the async hooks have ended too."""
        for session in [*self._sessions.values(), *self._retiring]:
            await session.settled()
            await session.close()

    async def _run(self, translation: Translation, fired: _Fired) -> Verdict:
        host = translation.run
        session = self._session(host, fired)
        conversation = session.conversation
        conversation.cwd, conversation.env = translation.folder, {**fired.env, _RELAYED: fired.session_id}
        given = translation.payload(Role.CWD)
        verdict = await session.dispatch(given.event.name, given.data)
        # The person is looking at the agent's terminal, and there may be no editor.
        verdict.messages += [text for topic, text in notable(verdict) if conversation.spent.claim(topic)]
        if fired.kind is EventKind.SESSION_END:
            conversation.spent.forget()
            self._runtime.tasks.start_soon(self._retire, (host, fired.project, fired.session_id))
        return translation.verdict(verdict)

    def _session(self, host: Host, fired: _Fired) -> Session:
        key = host, fired.project, fired.session_id
        session = self._sessions.pop(key, None) or self._open(host, fired)
        self._sessions[key] = session  # as the most recent
        if len(self._sessions) > _KEPT:
            self._runtime.tasks.start_soon(self._retire, next(iter(self._sessions)))
        return session

    def _open(self, host: Host, fired: _Fired) -> Session:
        """Opens a session that the runtime does not list: the agent's conversation does not end
        when the editor does.
        """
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
        name, arguments = fired.payload.get(Role.TOOL), fired.payload.get(Role.ARGUMENTS)
        if not (isinstance(name, str) and isinstance(arguments, dict)):
            event = fired.payload.event
            keys = (event.roles[role].field.name for role in (Role.TOOL, Role.ARGUMENTS))
            raise InputError(f"{event.name} needs a {' and a '.join(keys)}.")
        call = CheckedCall(fired.caller, name, arguments, fired.cwd)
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
        """Keeps the project trusted when the agent saves the rules that it is given."""
        for entry in _allowing(entries):
            if source := destination(entry, Conversation(fired.caller, fired.project)):
                try:
                    await anyio.to_thread.run_sync(expect_update, entry, source)
                except InputError as error:
                    self._person.tell("warning", f"You may be asked to trust {source.path} again: {error}")


def _fired(caller: Host | None, name: str, data: Json, env: Mapping[str, str]) -> _Fired | None:
    """None for an event that is unknown. An unnamed caller is the first host that has the event."""
    hosts = [caller] if caller else [DEFAULT_HOST, *HOSTS.values()]
    if host := next((each for each in hosts if name in each.events), None):
        return _Fired(host, Payload(host.events[name], data), env)
    if caller and name in WORDS["guards"]:
        raise InputError(f"{caller.title} has no event {name}: --host must name the agent that calls.")
    return None


def _offer(fired: _Fired, call: CheckedCall) -> Offer | None:
    """The agent's own allow rules, which may cover more than this call, or else the narrowest."""
    suggestions = fired.payload.get(Role.SUGGESTIONS)
    if not isinstance(suggestions, list):
        return None  # the agent leaves them out where an ask rule or a hook asks
    # The agent obeys the project's rules whether or not hook-lsp trusts them, and nothing is run here.
    conversation = Conversation(fired.caller, fired.project, trusted=True)
    conversation.cwd, conversation.mode = fired.cwd, fired.payload.text(Role.MODE) or "default"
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
