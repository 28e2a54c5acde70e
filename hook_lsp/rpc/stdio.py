"""Stdin and stdout, for a protocol that uses them."""

import os
from contextlib import suppress


def take_over() -> tuple[int, int]:
    """Moves both to descriptors of their own, out of reach of a stray print and of any child."""
    incoming, outgoing = os.dup(0), os.dup(1)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return incoming, outgoing


def read(descriptor: int, size: int) -> bytes:
    """Reads some bytes, or none once the other side is gone."""
    try:
        return os.read(descriptor, size)
    except OSError:
        return b""


def write(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    with suppress(OSError):  # the other side is gone, which the end of its own stream will tell
        while rest:
            rest = rest[os.write(descriptor, rest) :]
