"""The files that a check reads, with open buffers laid over the disk."""

from pathlib import Path

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.cache import memoized
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, read_text

MAX_SCRIPT = 256 * 1024
"""Bytes. A larger script is not looked into."""


class Disk:
    """The files as an editor shows them. It keeps what was asked, and gives the same answer again."""

    def __init__(self, buffers: Buffers) -> None:
        self.buffers = buffers
        self.seen: dict[Path, Stamp] = {}
        self.texts: dict[Path, str] = {}
        """The scripts that were read, and the files that they load."""

    def exists(self, path: Path) -> bool:
        if path not in self.seen:
            self.seen[path] = self.buffers.stamp(path)
        return self.seen[path] is not None

    def text(self, path: Path) -> str | None:
        """None unless it is a text file within the limit."""
        if path not in self.texts and self.exists(path):
            typed = self.buffers.text(path)
            text = _text(path, self.seen[path]) if typed is None else typed
            if text is not None and len(text) <= MAX_SCRIPT and "\0" not in text:
                self.texts[path] = text
        return self.texts.get(path)


@memoized
def _text(path: Path, _version: Stamp) -> str | None:
    try:
        return read_text(path) if path.stat().st_size <= MAX_SCRIPT else None
    except (InputError, OSError):
        return None
