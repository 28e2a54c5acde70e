"""A hook's timeout, which does not count the time in which this process was suspended or busy."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import anyio

_STEPS = 10
_LONGEST_STEP = 1.0
_LATE = 0.1
"""A timer that fires this many seconds late shows that the event loop was stalled."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Like `anyio.move_on_after`, but without stalls, during which a hook's stdin and output
    are not served.
    """
    loop, step = asyncio.get_running_loop(), min(seconds / _STEPS, _LONGEST_STEP)
    timer: asyncio.TimerHandle

    def tick() -> None:
        nonlocal timer, seconds
        if (delay := loop.time() - timer.when()) < _LATE:
            seconds -= step + delay
        if seconds > 0:
            timer = loop.call_later(step, tick)
        else:
            scope.cancel()

    with anyio.CancelScope() as scope:
        timer = loop.call_later(step, tick)
        try:
            yield
        finally:
            timer.cancel()
