"""Taking times, and the table that they go in."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")
Trial = Callable[[], float]
"""Does the work once, makes sure of the answer, and returns the milliseconds that the work alone took."""

HEADER = "| Row | Work | hook-lsp | Beside | Ratio | At most | |\n|---|---|--:|---|--:|--:|---|"


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    other: float
    other_name: str
    limit: float | None
    """For `ours` over `other`."""
    unit: str = "ms"

    @property
    def is_missed(self) -> bool:
        return self.limit is not None and self.ours / self.other > self.limit

    def markdown(self, name: str) -> str:
        verdict = "**missed**" if self.is_missed else "met"
        cells = (
            f"`{name}`",
            self.work,
            self._amount(self.ours),
            f"{self.other_name}: {self._amount(self.other)}",
            f"{self.ours / self.other:.{3 if self.ours < self.other / 5 else 2}f}",
            *(("", "no target") if self.limit is None else (f"{self.limit:g}", verdict)),
        )
        return f"| {' | '.join(cells)} |"

    def _amount(self, value: float) -> str:
        return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f} {self.unit}"


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The milliseconds, and the result."""
    start = time.perf_counter()
    result = work()
    return (time.perf_counter() - start) * 1000, result


def medians(ours: Trial, other: Trial, rounds: int, warm_up: int) -> tuple[float, float]:
    """The two take turns, so that whatever else the machine does falls on both."""
    times = [(ours(), other()) for _ in range(warm_up + rounds)][warm_up:]
    return statistics.median(each[0] for each in times), statistics.median(each[1] for each in times)


def expect(is_right: object, answer: object) -> None:
    """A fast wrong answer is no figure."""
    if not is_right:
        raise SystemExit(f"The benchmark got a wrong answer: {str(answer)[:2000]}")
