"""Where paths lead, once their symlinks are followed."""

import os
from collections.abc import Iterable
from pathlib import Path


class Links:
    """Resolves symlinks, and asks the disk once about each name.

    A link can change, so an instance serves one decision.
    """

    def __init__(self) -> None:
        self._targets: dict[str, str] = {}

    def real(self, path: str | Path) -> str:
        """As `os.path.realpath`, for an absolute path."""
        done = ""
        for name in str(path).split("/"):
            if name == "..":
                done = done.rpartition("/")[0]
            elif name not in ("", "."):
                done = self._follow(f"{done}/{name}")
        return done or "/"

    def both(self, paths: Iterable[str | Path]) -> list[str]:
        """Each path as written, and where it leads."""
        return list(dict.fromkeys(x for path in paths for x in (os.path.normpath(path), self.real(path))))

    def _follow(self, path: str) -> str:
        if path not in self._targets:
            self._targets[path] = os.path.realpath(path).rstrip("/") if os.path.islink(path) else path
        return self._targets[path]
