"""What goes into a verdict, and the verdict itself."""

from dataclasses import dataclass, field
from typing import Any, Literal

from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json

Decision = Literal["none", "allow", "ask", "defer", "block"]
Status = Literal["running", "completed", "blocked", "failed", "stopped"]


@frozen
class Outcome:
    """How a handler of any type ended."""

    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    failure: str | None = None
    """Why there is no exit code to go by, as the rest of "The hook …"."""
    signalled: bool = False
    """The failure is that a signal has ended it."""
    timed_out: bool = False
    stopped: bool = False
    ours: bool = False
    """The failure is hook-lsp's own, such as one of its limits. The host might have got an answer."""
    had_mark: bool = False
    """Stdout began with a byte order mark, which `stdout` leaves out."""


@dataclass(frozen=True)
class Position:
    line: int
    character: int


@dataclass(frozen=True)
class Range:
    start: Position
    end: Position


@dataclass(frozen=True)
class Location:
    """As in LSP: from 0, in the negotiated position encoding or else UTF-16."""

    uri: str
    range: Range


@dataclass(frozen=True)
class Entry:
    """Something that a hook said."""

    kind: Literal["warning", "feedback", "stop", "error"]
    text: str


@dataclass(frozen=True)
class Run:
    """One run of one handler."""

    id: str
    command: str
    source: Location
    status: Status = "running"
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    duration_ms: int = 0
    entries: tuple[Entry, ...] = ()
    timed_out: bool = False
    decision: Decision = "none"
    """This hook's own."""


@dataclass
class Verdict:
    """What the hooks of one event decided. A single hook's answer has the same form."""

    event: str
    decision: Decision = "none"
    """After a tool, `block` is feedback. On Stop it means: keep working."""
    reason: str | None = None
    """The reasons of the winning decision, joined by newlines."""
    continue_: bool = True
    """`false` ends the turn."""
    stop_reason: str | None = None
    context: list[str] = field(default_factory=list)
    """For the model."""
    messages: list[str] = field(default_factory=list)
    """From hooks, for the user."""
    warnings: list[str] = field(default_factory=list)
    """From the runtime: a hook failed or was skipped, a file was dropped, output was ignored or cut."""
    updated_input: Json | None = None
    updated_tool_output: Any = None
    updated_permissions: list[Json] | None = None
    session_title: str | None = None
    retry: bool = False
    extra: Json = field(default_factory=dict)
    """Other fields that the host honours, such as `watchPaths`."""
    runs: list[Run] = field(default_factory=list)
    """In file order."""

    @property
    def goes_ahead(self) -> bool:
        return self.continue_ and self.decision != "block"
