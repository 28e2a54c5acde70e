"""A bounded record of runs and skips."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import cut
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Document, Hook
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Decision, Entry, Location, Position, Range, Run, Status
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.syntax.tree import Node

KEPT = 200
"""The number of runs kept. Skips are counted separately, as they would otherwise crowd the runs out."""
_MAX_TEXT = 10_000
_LOCATIONS = WeakKeyDictionary[Hook, dict[str, Location]]()
"""By encoding. Each run of a hook needs its location."""
_uri = lru_cache(maxsize=64)(Path.as_uri)


@frozen
class Record:
    time: str
    session_id: str
    host: str
    workspace: str
    event: str


@frozen
class PastRun(Record):
    run: Run
    input: Json | None
    """Null where it was too large to keep."""


@frozen
class PastSkip(Record):
    command: str
    source: Location
    reason: str


@frozen
class Past:
    """Oldest first."""

    runs: list[PastRun]
    skips: list[PastSkip]


@frozen
class AgentRun:
    """As `Run`, with null for what the agent did not record."""

    id: str
    command: str | None
    source: Location | None
    """The place of the handler that has this command today."""
    status: Status
    exit_code: int | None
    stdout: str
    stderr: str
    duration_ms: int | None
    entries: tuple[Entry, ...]
    timed_out: bool
    decision: Decision


@frozen
class PastAgentRun(Record):
    run: AgentRun
    input: Json | None
    """The part that the transcript has. Null where it has none, or it was too large to keep."""


@frozen
class PastWithRecorded(Past):
    recorded: list[PastAgentRun]
    """From the transcripts of the real agents."""


@frozen
class RunningHook(Record):
    """Its `time` is when it started."""

    run: Run


@dataclass
class History:
    watchers: list[Callable[[Run], None]] = field(default_factory=list)
    """Callbacks that get each run once it is recorded."""
    recorded: list[PastAgentRun] = field(default_factory=list)
    """Oldest first. A server that follows the agents' transcripts keeps it up to date."""
    _runs: deque[PastRun] = field(default_factory=lambda: deque(maxlen=KEPT))
    _skips: deque[tuple[str, Conversation, Hook, str]] = field(default_factory=lambda: deque(maxlen=KEPT))
    _running: dict[str, tuple[RunningHook, Callable[[], None]]] = field(default_factory=dict)

    @property
    def running(self) -> list[RunningHook]:
        """Oldest first."""
        return [each for each, _ in self._running.values()]

    def started(self, conversation: Conversation, event: str, run: Run, stop: Callable[[], None]) -> None:
        self._running[run.id] = RunningHook(_now(), *_whose(conversation), event, run), stop

    def stop(self, run_id: str) -> bool:
        """Stops one hook. False if it has ended."""
        if found := self._running.get(run_id):
            found[1]()
        return bool(found)

    def ran(self, conversation: Conversation, event: str, run: Run, payload: Payload) -> None:
        self._running.pop(run.id, None)
        if run.entries or len(run.stdout) + len(run.stderr) > _MAX_TEXT:
            entries = tuple(replace(each, text=cut(each.text, _MAX_TEXT)) for each in run.entries)
            stdout, stderr = cut(run.stdout, _MAX_TEXT), cut(run.stderr, _MAX_TEXT)
            run = replace(run, stdout=stdout, stderr=stderr, entries=entries)
        kept = payload.data if len(payload.encoded) <= _MAX_TEXT else None
        self._runs.append(PastRun(_now(), *_whose(conversation), event, run, kept))
        for watcher in self.watchers:
            watcher(run)

    def skipped(self, conversation: Conversation, reasons: dict[Hook, str]) -> None:
        time = _now()
        self._skips.extend((time, conversation, hook, reason) for hook, reason in reasons.items())

    def past(
        self,
        session_id: str | None = None,
        host: str | None = None,
        project: Path | None = None,
        *,
        recorded: bool = False,
    ) -> Past:
        def wanted(record: Record) -> bool:
            return (
                session_id in (None, record.session_id)
                and host in (None, record.host)
                and (project is None or project.as_uri() == record.workspace)
            )

        skips = (
            PastSkip(
                time, *_whose(each), hook.event.name, hook.label, locate_hook(hook, each.encoding), reason
            )
            for time, each, hook, reason in self._skips
        )
        own = list(filter(wanted, self._runs)), list(filter(wanted, skips))
        return PastWithRecorded(*own, list(filter(wanted, self.recorded))) if recorded else Past(*own)


def locate(document: Document, node: Node, encoding: str) -> Location:
    lines = document.lines.counting(encoding)
    return Location(
        document.source.path.as_uri(), Range(*(Position(*lines.position(at)) for at in node.span))
    )


def locate_hook(hook: Hook, encoding: str) -> Location:
    if encoding not in (known := _LOCATIONS.setdefault(hook, {})):
        known[encoding] = locate(hook.group.document, hook.node, encoding)
    return known[encoding]


def _whose(conversation: Conversation) -> tuple[str, str, str]:
    return conversation.id, conversation.host.name, _uri(conversation.project)


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
