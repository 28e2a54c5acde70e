"""The results of the hooks/* methods, and what the server sends unasked."""

from dataclasses import dataclass

from hook_lsp.base.wire import Json
from hook_lsp.model.verdict import Run


@dataclass(frozen=True)
class Relayed:
    output: Json | None
    """What the relay prints, in its caller's format."""


@dataclass(frozen=True)
class Address:
    path: str | None
    """Of this server's socket. Null where it has none."""
    folders: list[str]
    """The paths of the folders that its editor has open."""


@dataclass(frozen=True)
class Opened:
    session_id: str
    warnings: list[str]
    permission_mode: str = "default"
    """The mode that the conversation starts in."""


@dataclass(frozen=True)
class Updated:
    warnings: list[str]


@dataclass(frozen=True)
class RunNotice:
    session_id: str
    event: str
    run: Run


@dataclass(frozen=True)
class Rewake:
    session_id: str
    reason: str


@dataclass(frozen=True)
class Evaluate:
    session_id: str
    event: str
    handler: Json
    """With `prompt` or `input` filled in from the event, and its real `timeout`."""
    input: Json
    """What a command hook would read on stdin."""


@dataclass(frozen=True)
class EventEntry:
    name: str
    doc: str


@dataclass(frozen=True)
class RecipeEntry:
    name: str
    title: str
    doc: str


@dataclass(frozen=True)
class HostEntry:
    name: str
    title: str
    events: list[EventEntry]
    recipes: list[RecipeEntry]


@dataclass(frozen=True)
class Catalog:
    """What an editor offers in its menus."""

    hosts: list[HostEntry]
