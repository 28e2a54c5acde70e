"""Keeps up with one host's transcripts of one project, for an editor."""

import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.json_values import encode
from hook_lsp.base.text import complaint
from hook_lsp.model.host import Host
from hook_lsp.model.transcript import MAX_TEXT, RecordedRun
from hook_lsp.runtime.history import KEPT
from hook_lsp.transcripts.reading import Cursor, Tally, find, last_written

_PERIOD = 7 * 86400
_OVER_AFTER = 3600
"""Seconds without a line, after which no call is expected to get its result."""
_FAILURES_KEPT = 1000


class _Latest:
    """The latest runs, each once, in whatever order they come."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._runs: dict[tuple[float, str], RecordedRun] = {}

    def add(self, run: RecordedRun) -> None:
        self._runs[run.time, run.id] = run
        if len(self._runs) >= 2 * self._limit:
            self._runs = {(each.time, each.id): each for each in self}

    def __iter__(self) -> Iterator[RecordedRun]:
        return iter(sorted(self._runs.values(), key=lambda each: each.time)[-self._limit :])


class Follower:
    def __init__(self, host: Host, project: Path) -> None:
        self.host, self.project = host, project
        self.runs = _Latest(KEPT)
        self.count = 0
        """The number of runs that have been read."""
        self._cursors: dict[Path, Cursor] = {}
        self._failures: dict[tuple[str, str, str], _Latest] = defaultdict(lambda: _Latest(_FAILURES_KEPT))
        """By event, tool, and the command or else the file."""
        self._worked: dict[tuple[str, str | None, str | None], float] = {}
        """By event, and the command or else the tool for which all hooks worked."""

    def catch_up(self) -> Iterator[None]:
        """Reads what is new. It yields after each small step, so that the caller can pause."""
        assert self.host.transcripts
        now, cursors, tally = time.time(), {}, Tally()
        for transcript in find(self.host, self.project, 0, tally):
            yield
            if (age := now - last_written(transcript)) > _PERIOD:
                continue
            key = transcript.files[0]
            cursor = cursors[key] = self._cursors.get(key) or Cursor(self.host.transcripts.reader(), Tally())
            for records in cursor.advance(transcript, is_over=age > _OVER_AFTER):
                for record in records:
                    if isinstance(record, RecordedRun) and now - record.time <= _PERIOD:
                        self._add(record._replace(conversation=transcript.id))
                yield
        if not tally.unreadable:  # or a busy index would have everything read again
            self._cursors = cursors

    def failures(self) -> Iterator[list[RecordedRun]]:
        """For each command and tool, those since the command was last seen to work."""
        for (event, tool, name), runs in self._failures.items():
            worked = (self._worked.get(key, 0) for key in ((event, None, name), (event, tool, None)))
            since = max(*worked, time.time() - _PERIOD)
            if found := [each for each in runs if each.time > since]:
                yield found

    def _add(self, run: RecordedRun) -> None:
        self.count += 1
        bare = run.call and run.call._replace(arguments={})
        is_large = len(encode([run.prompt, run.call and run.call.arguments])) > MAX_TEXT
        self.runs.add(run._replace(call=None, prompt=None) if is_large else run)
        tool = bare.tool if bare else ""
        if run.has_failed and (name := run.command or run.file):
            slim = run._replace(call=bare, stdout=None, stderr=complaint(run.stderr or "", 500))
            self._failures[run.event, tool, name].add(slim)
        elif run.command and (run.status == "completed" or run.exit_code == 2):
            self._note_worked((run.event, None, run.command), run.time)
        elif run.is_of_all and run.status == "completed":
            self._note_worked((run.event, tool, None), run.time)

    def _note_worked(self, key: tuple[str, str | None, str | None], moment: float) -> None:
        self._worked[key] = max(moment, self._worked.get(key, 0))
