"""What an agent's own transcripts say about its hooks and its tool calls."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from hook_lsp.base.wire import Json
from hook_lsp.model.verdict import Decision, Status

Result = Literal["block", "ask", "allow"]
Cause = Literal["hook", "rule", "mode", "other"]
"""`other` is something that no hook file holds, such as a flag."""
MAX_TEXT = 10_000
"""The characters that are kept of what a hook printed."""
_Value = TypeVar("_Value")


class RecordedCall(NamedTuple):
    id: str
    """With `time`, the same in each copy of a conversation."""
    time: float
    tool: str
    arguments: Json
    cwd: str | None = None
    mode: str | None = None
    was: Result | None = None
    """None if the call has no result, or was rejected before any hook saw it."""
    cause: Cause = "mode"
    ran: bool | None = None
    may_have_asked: bool = False
    """It ran, and the transcript does not say whether the user was asked first."""


class RecordedRun(NamedTuple):
    """What the host did not record is None."""

    id: str
    """With `time`, the same in each copy of a conversation."""
    time: float
    event: str
    status: Status
    command: str | None = None
    """As the host shows it, which may be the handler's status message."""
    exit_code: int | None = None
    stdout: str | None = None
    stderr: str | None = None
    duration_ms: int | None = None
    timed_out: bool | None = False
    timeout_ms: int | None = None
    """The time that it had, if it ran out of it."""
    decision: Decision = "none"
    reason: str | None = None
    """The reason for a block."""
    call: RecordedCall | None = None
    prompt: str | None = None
    conversation: str = ""
    failed_closed: bool = False
    """It blocked only because it failed."""

    @property
    def has_failed(self) -> bool:
        return self.status == "failed" or self.failed_closed


Record = RecordedRun | RecordedCall


class UnknownShape(Exception):
    """A line is not as the host was seen to write it."""


class Reader(ABC):
    """Follows one conversation: the lines of its own file, then those of its subagents."""

    def folder(self, line: Json) -> str | None:
        """The agent's current folder, if the line has it."""
        return None

    @abstractmethod
    def read(self, line: Json) -> Iterable[Record]:
        """The records that this line completes. Raises `UnknownShape`."""

    def flush(self) -> Iterable[Record]:
        """The records that still wait for a later line."""
        return ()


class Transcript(NamedTuple):
    """The files of one conversation."""

    id: str
    start: Path
    """The folder in which the agent was started, as far as the place of the files tells."""
    files: tuple[Path, ...]


class TranscriptFormat(ABC):
    gaps: str
    """What the host does not record, in sentences."""

    @abstractmethod
    def find(self, root: Path, project: Path) -> Iterable[Transcript]:
        """Opens none of them. `root` is the user's config folder, and `project` has no link in it."""

    @abstractmethod
    def reader(self) -> Reader: ...


def required(data: Any, key: str, kind: type[_Value]) -> _Value:
    if (value := optional(data, key, kind)) is None:
        raise UnknownShape
    return value


def optional(data: Any, key: str, kind: type[_Value]) -> _Value | None:
    value = data.get(key) if type(data) is dict else None
    return value if type(value) is kind else None


def time_of(line: Json) -> float:
    try:
        time = datetime.fromisoformat(required(line, "timestamp", str))
        if 1970 < time.year < 3000:  # any other may not convert back
            return time.timestamp()
    except ValueError:
        pass
    raise UnknownShape
