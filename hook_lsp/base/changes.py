"""A change to a file that is worked out first, and can be shown before it is made."""

import os
from pathlib import Path
from typing import Literal

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.frozen import frozen
from hook_lsp.base.storage import locked, rewrite

Action = Literal["create", "edit", "delete"]


@frozen
class Change:
    path: Path
    old: str
    new: str
    action: Action
    new_mode: int = 0o644

    def write(self) -> None:
        """Changes the file on disk. Raises `InputError` if that no longer has the old text."""
        if self.action != "delete":
            rewrite(self.path, self.old, self.new, self.new_mode)
            return
        with locked(self.path):
            if read_text(self.path) != self.old:
                raise InputError(f"Cannot delete {self.path}: another program has just changed it.")
            self.path.unlink()


def changes_to(path: Path, old: str, new: str, new_mode: int = 0o644) -> list[Change]:
    """One change, or none if the texts are equal."""
    action: Action = "edit" if os.path.exists(path) else "create"
    return [Change(path, old, new, action, new_mode)] if new != old else []


def current_text(path: Path, buffers: Buffers) -> str:
    """The text of the open buffer, or else of the file. It is empty if there is neither."""
    typed = buffers.text(path)
    return typed if typed is not None else read_text(path) if os.path.exists(path) else ""
