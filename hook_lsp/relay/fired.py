"""An event as it has reached the relay: which agent fired it, and in which project."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.base.wire import Json
from hook_lsp.config.checkouts import folders_above
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.hosts import DEFAULT_HOST, HOSTS, calling_host
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.relay.client import EVENT_KEY, WORDS
from hook_lsp.relay.events import SETTLING
from hook_lsp.relay.translation import Translation


@frozen_by_identity
class Fired:
    caller: Host
    payload: Payload
    env: Mapping[str, str]
    run: Host | None = None
    """The other host whose hooks are to see it."""
    is_borrowed: bool = False
    """The entry was written for another agent, whose file the caller reads too."""

    @property
    def kind(self) -> EventKind | None:
        return self.payload.event.kind

    @property
    def crosses(self) -> bool:
        """Whether another host has hooks to run for such an event."""
        if self.run is None or self.run is self.caller:
            return False
        return Translation(self.caller, self.run, self.payload, self.cwd).event is not None

    @property
    def session_id(self) -> str:
        return str(self.payload.get(Role.SESSION) or "")

    @property
    def cwd(self) -> Path:
        guesses = (self.env.get("PWD"), self._named_project)
        guesses = guesses if self.caller.runs_in_cwd else guesses[::-1]
        return absolute(str(self.payload.get(Role.CWD) or next(filter(None, guesses), "")))

    @cached_property
    def project(self) -> Path:
        if self.caller.project_variable:
            return absolute(self._named_project or self.cwd)
        # The payload's folder is the model's choice, so it comes after the one in which the agent started.
        starts = dict.fromkeys([absolute(self.env.get("PWD") or self.cwd), self.cwd])
        folders = [folder for start in starts for folder in (start, *reversed(folders_above(start)))]
        guarded = [each for each in folders if _has_files(self.run or self.caller, each)]
        connected = [each for each in guarded if _has_files(self.caller, each)]
        return (connected or guarded or folders)[0]

    @property
    def is_ours(self) -> bool:
        """Our own runtime has started the relay, as one more hook in the settings."""
        from hook_lsp.runtime.handlers.command import DISPATCHED, marker  # asyncio is slow to import

        return self.env.get(DISPATCHED) == marker(self.payload.get(Role.SESSION))

    def settles(self, asked: "Fired") -> bool:
        """Whether this shows that the user has answered in the terminal. An approval there ends no hook."""
        call = (Role.TOOL, Role.ARGUMENTS) if self.payload.tool else ()
        roles = Role.SESSION, Role.AGENT_ID, *call
        return self.kind in SETTLING and all(self.payload.get(x) == asked.payload.get(x) for x in roles)

    @property
    def _named_project(self) -> str | None:
        return self.env.get(self.caller.project_variable or "")


def read_event(named: Host | None, run: Host | None, data: Json, env: Mapping[str, str]) -> Fired | None:
    """None for an event that is unknown. An unnamed caller is the first host that has the event."""
    if not isinstance(name := data.get(EVENT_KEY), str):
        raise InputError(f"The relay's input has no {EVENT_KEY}.")
    if named and (borrower := _borrower(named, name, data, env)):
        return Fired(borrower, Payload(borrower.events[name], data), env, run, is_borrowed=True)
    caller = named or calling_host(env)
    hosts = [caller] if caller else [DEFAULT_HOST, *HOSTS.values()]
    if host := next((each for each in hosts if name in each.events), None):
        return Fired(host, Payload(host.events[name], data), env, run)
    if caller and name in WORDS["guards"]:
        raise InputError(f"{caller.title} has no event {name}: --host must name the agent that calls.")
    return None


def borrows(host: Host, owner: Host) -> bool:
    """Whether the host runs some of the other's files itself."""
    return any(each.is_borrowed and each.path.startswith(f"{owner.folder}/") for each in host.locations)


def _borrower(named: Host, name: str, data: Json, env: Mapping[str, str]) -> Host | None:
    """A variable may be inherited, so the payload must have a key of that host's own as well."""
    for host in HOSTS.values():
        if borrows(host, named) and host.project_variable in env and name in host.events:
            usual = named.events[name].input_shape.by_name if name in named.events else {}
            if any(key in data and key not in usual for key in host.events[name].input_shape.by_name):
                return host
    return None


def _has_files(host: Host, folder: Path) -> bool:
    return any(each.scope.in_project and os.path.exists(each.path) for each in settings_files(host, folder))
