"""How many hooks run at once. Past the limit on open files, a guard would fail to start, and fail open."""

import anyio
from anyio.lowlevel import RunVar

from hook_lsp.base import posix

_MOST = 256
_FEWEST = 8
_DESCRIPTORS_EACH = 4
_DESCRIPTORS_KEPT = 128
"""File descriptors reserved for the peers, and for the files that the server reads meanwhile."""
_POOLS = RunVar[tuple[anyio.Semaphore, anyio.Semaphore]]("hook slots")


def slots(*, background: bool) -> anyio.Semaphore:
    """Gives the semaphore for a hook.

    Async hooks have one of their own, so that they never keep a guard waiting.
    """
    if (pools := _POOLS.get(None)) is None:
        room = (posix.descriptor_limit() - _DESCRIPTORS_KEPT) // _DESCRIPTORS_EACH
        total = min(_MOST, max(_FEWEST, room))
        pools = _pool(total - total // 4), _pool(total // 4)
        _POOLS.set(pools)
    return pools[background]


def _pool(size: int) -> anyio.Semaphore:
    return anyio.Semaphore(size, fast_acquire=True)
