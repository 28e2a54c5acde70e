"""What a server offers to agents. The code behind it is loaded at the first call."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from hook_lsp.runtime.ports import Person
from hook_lsp.runtime.runtime import Runtime

if TYPE_CHECKING:
    from hook_lsp.relay.server import Relay
    from hook_lsp.service.methods import Methods

CAPABILITY = {"hooks": {"version": 1}}
"""Announced as `capabilities.experimental`."""
REQUESTS = {
    "hooks/session/open": "open",
    "hooks/dispatch": "dispatch",
    "hooks/authorize": "authorize",
    "hooks/toolCall": "tool_call",
    "hooks/session/update": "update",
    "hooks/session/interrupt": "interrupt",
    "hooks/session/close": "close",
    "hooks/list": "list",
    "hooks/history": "history",
    "hooks/catalog": "catalog",
    "hooks/socket": "socket",
    "hooks/relay": "relay",
}
"""Maps each request to the name of its method in `Methods`."""


class Caller(Protocol):
    """The other end of a connection."""

    def notify(self, method: str, params: object) -> None: ...

    async def request(self, method: str, params: object) -> Any:
        """Sends a request to the caller. An error response raises `InputError`."""


class Window(Protocol):
    """The state that the editor's window has set."""

    @property
    def encoding(self) -> str: ...

    @property
    def folders(self) -> list[Path]: ...


@dataclass
class Service:
    """The state that all the callers of one server share."""

    runtime: Runtime
    person: Person
    window: Window
    socket: str | None = None

    def methods_for(self, caller: Caller) -> Methods:
        from hook_lsp.service.methods import Methods

        return Methods(self, caller)

    @cached_property
    def relay(self) -> Relay:
        from hook_lsp.relay.server import Relay

        return Relay(self.runtime, self.person)
