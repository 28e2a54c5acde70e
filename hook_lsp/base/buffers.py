"""An editor's open files, laid over the disk."""

import os
from collections.abc import Mapping
from dataclasses import field
from functools import lru_cache
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, read_text, stamp
from hook_lsp.base.frozen import frozen


@frozen
class _Buffer:
    text: str
    is_new: bool
    """It had no file at its last edit. A file that is deleted under its buffer is missing."""


@frozen
class Buffers:
    """A value that never changes, so that a check in a thread sees one state of the editor."""

    _by_real_path: Mapping[Path, _Buffer] = field(default_factory=dict)

    def __contains__(self, path: Path) -> bool:
        return self.text(path) is not None

    def with_text(self, path: Path, text: str) -> "Buffers":
        return Buffers({**self._by_real_path, real_path(path): _Buffer(text, stamp(path) is None)})

    def without(self, real: Path) -> "Buffers":
        return Buffers({path: each for path, each in self._by_real_path.items() if path != real})

    def text(self, path: Path) -> str | None:
        """None unless the file is open."""
        buffer = self._by_real_path.get(real_path(path)) if self._by_real_path else None
        return buffer.text if buffer else None

    def is_unsaved(self, path: Path) -> bool:
        """Line endings do not count, as an editor changes them when it reads a file."""
        typed = self.text(path)
        try:
            return typed is not None and typed.splitlines() != read_text(path).splitlines()
        except InputError:
            return True

    def stamp(self, path: Path) -> Stamp:
        """Differs once the file or its buffer has changed, and is None while the file is missing."""
        saved = stamp(path)
        buffer = self._by_real_path.get(_resolved(path, saved and saved[0])) if self._by_real_path else None
        return (*(saved or ()), hash(buffer.text)) if buffer and (saved or buffer.is_new) else saved


def real_path(path: Path) -> Path:
    """One name for a file that a hook and the editor may reach through different links."""
    saved = stamp(path)
    return _resolved(path, saved and saved[0])


@lru_cache(maxsize=2048)
def _resolved(path: Path, _inode: object) -> Path:
    try:
        return Path(os.path.realpath(path))
    except ValueError:  # a NUL in the name
        return path
