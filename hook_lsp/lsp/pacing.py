"""Background work in short steps on the event loop, which give way to the client.

A thread would not do for polls: it trades the GIL with the loop at each `stat`, and each trade is a wake-up.
"""

import time

import anyio

from hook_lsp.lsp.protocol import Server

_STEP_SECONDS = 0.001
_LULL_SECONDS = 0.3
"""Longer than the gap between two keystrokes."""
_LONGEST_WAIT, _SHARE_SECONDS = 1, 0.05
"""If the client never falls silent, the work gets its share after each such wait."""
_REST = 50


class Pace:
    """One round of background work."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._resumed = time.monotonic()
        self._worked = self._share_ends = 0.0

    @property
    def rest(self) -> float:
        """The seconds to wait before the next round, so that the rounds take 2% of the time."""
        return _REST * self._worked

    async def step(self) -> None:
        """Call it between small pieces of work."""
        if (seconds := time.monotonic() - self._resumed) >= _STEP_SECONDS:
            self._worked += seconds
            await self.give_way()

    async def give_way(self) -> None:
        """Waits for a lull. The time since the last step does not count as work."""
        await anyio.lowlevel.checkpoint()
        if time.monotonic() >= self._share_ends:
            deadline = time.monotonic() + _LONGEST_WAIT
            while (left := min(self._server.last_heard + _LULL_SECONDS, deadline) - time.monotonic()) > 0:
                await anyio.sleep(left)
            if time.monotonic() >= deadline:
                self._share_ends = time.monotonic() + _SHARE_SECONDS
        self._resumed = time.monotonic()
