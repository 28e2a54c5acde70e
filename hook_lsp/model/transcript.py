"""What an agent's own transcripts say about its hooks and its tool calls."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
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
_RECENT = 50
"""How many calls are remembered, and how many runs may wait for the result of one."""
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
    file: str | None = None
    """The hook's file, absolute or from the project, where the host names that in place of the command."""
    is_of_all: bool = False
    """It stands for all the hooks that the event fired."""

    @property
    def has_failed(self) -> bool:
        return self.status == "failed" or self.failed_closed


Record = RecordedRun | RecordedCall


class UnknownShape(Exception):
    """A line is not as the host was seen to write it."""


class Unreadable(Exception):
    """The transcripts cannot be found, as the file that lists them cannot be read."""

    def __init__(self, path: Path, cause: str) -> None:
        self.path, self.cause = path, cause


class Waiting:
    """The recent calls. Their runs wait for the result, which tells whether the call went ahead."""

    def __init__(self) -> None:
        self._calls: dict[str, RecordedCall] = {}
        self._runs: dict[str, list[RecordedRun]] = {}

    def call(self, key: str) -> RecordedCall | None:
        return self._calls.get(key)

    def runs(self, key: str) -> list[RecordedRun]:
        return self._runs.get(key, [])

    def start(self, call: RecordedCall) -> Iterator[RecordedRun]:
        """Gives the runs of a call that is forgotten to make room."""
        if call.id in self._calls or len(self._calls) >= _RECENT:
            yield from self._release(
                self._calls.pop(call.id if call.id in self._calls else next(iter(self._calls)))
            )
        self._calls[call.id], self._runs[call.id] = call, []

    def update(self, call: RecordedCall) -> None:
        self._calls[call.id] = call

    def add(self, key: str, run: RecordedRun) -> bool:
        """False if the run cannot wait: its call is unknown, has ended, or has too many."""
        can_wait = key in self._runs and len(self._runs[key]) < _RECENT
        if can_wait:
            self._runs[key].append(run)
        return can_wait

    def end(self, call: RecordedCall) -> Iterator[Record]:
        self.update(call)
        yield call
        yield from self._release(call)

    def flush(self) -> Iterator[RecordedRun]:
        calls, self._calls = self._calls, {}
        for call in calls.values():
            yield from self._release(call)

    def _release(self, call: RecordedCall) -> Iterator[RecordedRun]:
        return (each._replace(call=call) for each in self._runs.pop(call.id, ()))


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
        """Opens none of them. `root` is the user's config folder, and `project` has no link in it.

        Raises `Unreadable`.
        """

    @abstractmethod
    def reader(self) -> Reader: ...


def belongs_to(start: Path, project: Path, folder: str) -> bool:
    """Whether a conversation that began in `start` is the project's, and not that of one inside it.

    `folder` is the name of the host's own folder in a project.
    """
    if start == project:
        return True
    if not start.is_relative_to(project) or Path.home().resolve().is_relative_to(project):
        return False
    between = (start, *start.parents)[: len(start.parts) - len(project.parts)]
    return not any(os.path.lexists(each / mark) for each in between for mark in (".git", folder))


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
