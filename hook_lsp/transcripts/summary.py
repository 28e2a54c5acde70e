"""Adds up the runs of each hook."""

from collections import Counter
from dataclasses import dataclass, field

from hook_lsp.model.event import EventKind
from hook_lsp.model.host import Host
from hook_lsp.model.transcript import RecordedRun
from hook_lsp.transcripts.words import ending, when


def let_through(host: Host, run: RecordedRun) -> bool:
    """A guard failed, and nothing is known to have stopped its call."""
    event = host.events.get(run.event)
    is_in_background = not (run.command or run.call)
    is_guard = bool(event and event.kind is EventKind.BEFORE_TOOL) and not is_in_background
    return is_guard and run.status == "failed" and not (run.call and run.call.ran is False)


@dataclass
class Failures:
    """Give it the oldest first."""

    first: RecordedRun
    last: RecordedRun
    endings: Counter[str] = field(default_factory=Counter)
    let_through: int = 0
    closed: int = 0

    def add(self, host: Host, run: RecordedRun) -> None:
        self.last = run
        self.endings[ending(run)] += 1
        self.let_through += let_through(host, run)
        self.closed += run.failed_closed

    @property
    def sentence(self) -> str:
        total, (commonest, times) = self.endings.total(), self.endings.most_common(1)[0]
        how = f" {commonest}" if times == total else f", {times} of them {commonest}"
        began = when(self.first.time)
        text = f"Failed once ({began}){how}" if total == 1 else f"Failed {total} times since {began}{how}"
        if self.closed == total:
            return f"{text}, and so it blocked"
        if self.let_through == total:
            return f"{text}; the {'call' if total == 1 else 'calls'} went ahead"
        return f"{text}; {self.let_through} of the calls went ahead" if self.let_through else text


@dataclass
class Totals:
    runs: int = 0
    blocks: int = 0
    timeouts: int = 0
    timed: int = 0
    milliseconds: int = 0
    slowest: int = 0
    failures: Failures | None = None

    def add(self, host: Host, run: RecordedRun) -> None:
        self.runs += 1
        self.blocks += run.status == "blocked"
        self.timeouts += bool(run.timed_out)
        if run.duration_ms is not None:
            self.timed += 1
            self.milliseconds += run.duration_ms
            self.slowest = max(self.slowest, run.duration_ms)
        if run.has_failed:
            self.failures = self.failures or Failures(run, run)
            self.failures.add(host, run)

    @property
    def failed(self) -> int:
        return self.failures.endings.total() if self.failures else 0
