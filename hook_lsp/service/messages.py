"""The results of the hooks/* methods, and what the server sends unasked."""

from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.model.verdict import Run


@frozen
class Relayed:
    output: Json | None
    """What the relay prints, in its caller's format."""


@frozen
class Address:
    path: str | None
    """The path of this server's socket. Null where it has none."""
    folders: list[str]
    """The paths of the folders that its editor has open."""


@frozen
class Opened:
    session_id: str
    warnings: list[str]
    permission_mode: str = "default"
    """The mode that the conversation starts in."""


@frozen
class Updated:
    warnings: list[str]


@frozen
class RunNotice:
    session_id: str
    event: str
    run: Run


@frozen
class Rewake:
    session_id: str
    reason: str


@frozen
class Evaluate:
    session_id: str
    event: str
    handler: Json
    """With `prompt` or `input` filled in from the event, and its real `timeout`."""
    input: Json
    """What a command hook would read on stdin."""


@frozen
class EventEntry:
    name: str
    doc: str


@frozen
class RecipeEntry:
    name: str
    title: str
    doc: str


@frozen
class HostEntry:
    name: str
    title: str
    events: list[EventEntry]
    recipes: list[RecipeEntry]


@frozen
class Catalog:
    """What an editor offers in its menus."""

    hosts: list[HostEntry]
