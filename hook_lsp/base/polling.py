"""The clock of everything that polls, so that an idle process wakes once for all of it."""

import math

import anyio

INTERVAL = 0.5
"""Seconds."""


def poll_time(rest: float = 0) -> float:
    """The first multiple of the interval that is over `rest` seconds away, on the event loop's clock."""
    return (math.floor((anyio.current_time() + rest) / INTERVAL) + 1) * INTERVAL


async def next_poll(rest: float = 0) -> None:
    await anyio.sleep_until(poll_time(rest))
