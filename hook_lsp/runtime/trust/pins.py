"""Ties a hook's run to the versions of its scripts that were found to be trusted."""

import time
from collections.abc import Iterable
from pathlib import Path

import anyio

from hook_lsp.base.files import Stamp, stamp
from hook_lsp.config.hooks import HookFile

_CLOCK_TICK = 0.02
"""Seconds. Two writes that lie closer together than this can leave a file with the same times."""


class Pins:
    """The stamps of one hook file's scripts. Take them before the scripts are hashed."""

    def __init__(self, file: HookFile, scripts: Iterable[Path]) -> None:
        self._stamps = {path: stamp(path) for path in scripts}
        # `chmod +x a.sh && ./a.sh` changes the script's ctime, the last part of a stamp, on every run.
        self._compared = slice(-1 if any("chmod" in hook.label for hook in file.hooks) else None)

    @property
    def hold(self) -> bool:
        """Whether no script has been changed, removed or put back since the stamps were taken."""
        return all(self._key(stamp(path)) == self._key(old) for path, old in self._stamps.items())

    async def settle(self) -> None:
        """Waits, after a very recent write, until any further one would show in the stamps."""
        changed = max((each[-1] for each in self._stamps.values() if each), default=0)
        if abs(time.time_ns() - changed) < _CLOCK_TICK * 1e9:
            await anyio.sleep(_CLOCK_TICK)

    def _key(self, version: Stamp) -> Stamp:
        return version and version[self._compared]
