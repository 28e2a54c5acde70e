"""Handles an event that `hook-lsp relay` has passed on from a real agent."""

import math
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import anyio
import anyio.to_thread

from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import EventKind
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.crossing import RELAYED, Crossing, output_for
from hook_lsp.relay.events import PROXIED, asks_in_editor
from hook_lsp.relay.fired import Fired, read_event
from hook_lsp.relay.overlap import Overlap
from hook_lsp.rpc import sockets
from hook_lsp.runtime.announcer import notable, notice
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.once import SharedOnce
from hook_lsp.runtime.ports import Person, Unattended
from hook_lsp.runtime.runtime import FAREWELL_SECONDS, Runtime
from hook_lsp.runtime.session import Session

_KEPT = 100
"""The most conversations to keep. An agent that is killed never says that its conversation has ended."""


class Relay:
    """Keeps the conversations between events, since each event comes from a process of its own."""

    def __init__(self, runtime: Runtime, person: Person) -> None:
        self._runtime, self._person = runtime, person
        self._sessions: dict[tuple[Host, Path, str], Session] = {}
        self._retiring: set[Session] = set()
        self._prompts: dict[Fired, anyio.CancelScope] = {}

    async def answer(
        self,
        host: str | None,
        run: str | None,
        payload: Json,
        env: Mapping[str, str],
        untrusted: str = "warn",
    ) -> Json | None:
        fired = read_event(HOSTS[host] if host else None, HOSTS[run] if run else None, payload, env)
        if fired is None:
            return None
        verdict = Verdict(fired.payload.event.name)
        if env.get(RELAYED) == fired.session_id or Overlap(fired).has_other_relay:
            return output_for(fired, verdict)
        for asked, scope in self._prompts.items():
            if fired.settles(asked):
                scope.cancel()
        if fired.run and fired.crosses and run != env.get(PROXIED):
            verdict = await self._run(fired, fired.run, needs_trust=untrusted == "block")
        elif fired.kind is EventKind.NOTIFICATION and not fired.is_ours:
            self._person.tell("info", notice(fired.payload, fired.caller.title))
        is_open = (
            fired.kind is EventKind.PERMISSION_REQUEST and verdict.decision == "none" and verdict.continue_
        )
        # Behind the proxy, the agent's own prompt is in an editor.
        if is_open and asks_in_editor(fired.caller) and PROXIED not in env and not fired.is_ours:
            verdict = await self._ask(fired, verdict)
        if verdict.decision == "allow" and verdict.updated_permissions:
            from hook_lsp.relay.prompts import keep_trust

            await keep_trust(self._person, fired, verdict.updated_permissions)
        return output_for(fired, verdict)

    async def close(self) -> None:
        """Returns once the async hooks have ended too."""
        for session in [*self._sessions.values(), *self._retiring]:
            await session.settled()
            await session.close()

    async def _run(self, fired: Fired, host: Host, *, needs_trust: bool) -> Verdict:
        session = self._session(host, fired)
        verdict = await Crossing(fired, session, needs_trust=needs_trust).verdict()
        spent = session.conversation.spent
        # The user is looking at the agent's terminal, and there may be no editor.
        verdict.messages += [text for topic, text in notable(verdict) if spent.claim(topic)]
        if fired.kind is EventKind.SESSION_END:
            spent.forget()
            self._runtime.tasks.start_soon(self._retire, (host, fired.project, fired.session_id))
        return verdict

    def _session(self, host: Host, fired: Fired) -> Session:
        key = host, fired.project, fired.session_id
        session = self._sessions.pop(key, None) or self._open(host, fired)
        self._sessions[key] = session  # as the most recent
        if len(self._sessions) > _KEPT:
            self._runtime.tasks.start_soon(self._retire, next(iter(self._sessions)))
        return session

    def _open(self, host: Host, fired: Fired) -> Session:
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

    async def _ask(self, fired: Fired, verdict: Verdict) -> Verdict:
        from hook_lsp.relay.prompts import ask  # a guard's call needs none of the permission code

        with anyio.CancelScope() as self._prompts[fired]:
            try:
                verdict = await ask(self._person, fired, verdict)
            finally:
                del self._prompts[fired]
        return verdict
