"""Follows a relay's entry within the test's own process.

So the test's trust and choice of files hold behind the relay too, whatever the editor or the PATH.
"""

import json
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

import anyio

from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.relay_command import RelayCommand, relay_command
from hook_lsp.hosts import HOSTS, host_named
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Location, Outcome, Verdict
from hook_lsp.relay.client import named_event
from hook_lsp.relay.crossing import Crossing, output_for
from hook_lsp.relay.excuses import Excuses
from hook_lsp.relay.fired import Fired, read_event
from hook_lsp.relay.overlap import Overlap
from hook_lsp.runtime.history import locate_hook
from hook_lsp.runtime.session import Session
from hook_lsp.simulate.outcome import CallOutcome, Decider


@frozen
class Relayed:
    """One event that was fired behind a relay."""

    host: Host
    event: Event
    verdict: Verdict
    chosen: list[Hook]
    not_run: dict[Hook, str]


def hosts_behind(hooks: list[Hook]) -> list[Host]:
    names = (command.run for command in map(relay_command, hooks) if command)
    return [HOSTS[name] for name in dict.fromkeys(names) if name and name in HOSTS]


class Follower:
    """Stands in for the relays of one session."""

    def __init__(
        self, session: Session, open_session: Callable[[Host], AbstractContextManager[Session]]
    ) -> None:
        self._conversation, self._open_session = session.conversation, open_session
        self.relayed: list[Relayed] = []
        self.entries: set[Location] = set()
        """Those that were followed."""
        self.files: list[HookFile] = []
        """Those behind them."""

    async def __call__(self, hook: Hook, payload: Payload) -> Outcome | None:
        command = relay_command(hook)
        if command is None or (os.path.isabs(command.program) and not os.path.exists(command.program)):
            return None  # an entry from another machine fails as it really would
        try:
            fired = self._fired(command, payload)
            output = fired and output_for(fired, await self._verdict(fired))
        except InputError as error:
            return Outcome(failure=f"could not pass the event on: {error}".rstrip("."), ours=True)
        self.entries.add(locate_hook(hook, self._conversation.encoding))
        return Outcome(0, json.dumps(output) if output else "")

    def traced(self, found: CallOutcome) -> CallOutcome:
        """With the hook behind the relay as the one that has decided."""
        not_run = dict(found.not_run)
        for each in self.relayed:
            places = {hook.place for hook in not_run}
            not_run |= {hook: why for hook, why in each.not_run.items() if hook.place not in places}
        ran = {hook.place for each in self.relayed for hook in each.chosen}
        found = replace(found, not_run={x: why for x, why in not_run.items() if x.place not in ran})
        decider = self._decider() if found.decided_by.source in self.entries else None
        return replace(found, decided_by=decider) if decider else found

    def _decider(self) -> Decider | None:
        hooks = {locate_hook(x, self._conversation.encoding): x for each in self.relayed for x in each.chosen}
        runs = [run for each in self.relayed for run in each.verdict.runs]
        for decision in ("block", "stop", "defer", "ask", "allow"):
            for run in runs:
                if decision in (run.decision, *(each.kind for each in run.entries)) and run.source in hooks:
                    return Decider("hook", run.command, run.source, hooks[run.source].place)
        return None

    def _fired(self, command: RelayCommand, payload: Payload) -> Fired | None:
        conversation, options = self._conversation, command.options
        folders = filter(None, ("PWD", conversation.host.project_variable))
        env = {**conversation.env, **dict.fromkeys(folders, str(conversation.project))}
        named = host_named(options["host"]) if "host" in options else conversation.host
        run = host_named(command.run) if command.run else None
        return read_event(named, run, named_event(payload.data, options.get("event")), env)

    async def _verdict(self, fired: Fired) -> Verdict:
        if not (fired.run and fired.crosses) or Overlap(fired).has_other_relay:
            return Verdict(fired.payload.event.name)
        with self._open_session(fired.run) as session:
            self.files += session.configuration.view().layers.files
            try:
                return await _Recorded(fired, session, self.relayed).verdict()
            finally:
                with anyio.CancelScope(shield=True):
                    await session.close()


class _Recorded(Crossing):
    def __init__(self, fired: Fired, session: Session, record: list[Relayed]) -> None:
        super().__init__(fired, session)
        self._record = record

    async def dispatch(self, given: Payload, excuse: Excuses) -> Verdict:
        session, event = self.session, given.event
        selection, _ = await session.plan(event.name, given.data, excuse)
        verdict = await session.dispatch_and_wait(event.name, given.data, excuse)
        skipped = {hook: why for hook, why in selection.skipped.items() if not relay_command(hook)}
        self._record.append(Relayed(session.conversation.host, event, verdict, selection.chosen, skipped))
        return verdict
