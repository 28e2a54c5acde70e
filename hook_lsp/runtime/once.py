"""What may happen only once in a conversation."""

import hashlib
import shutil
from pathlib import Path


class Once:
    def __init__(self) -> None:
        self._claimed: set[str] = set()

    def claim(self, name: str) -> bool:
        """Claims a name. Returns True only to the first caller."""
        is_first = name not in self._claimed
        self._claimed.add(name)
        return is_first

    def forget(self) -> None:
        self._claimed.clear()


class SharedOnce(Once):
    """Claims names across the processes that serve one conversation.

    Of two that make a folder, only one succeeds.
    """

    def __init__(self, parent: Path, conversation: str) -> None:
        super().__init__()
        self._folder = parent / f"once-{_digest(conversation)}"

    def claim(self, name: str) -> bool:
        if not super().claim(name):
            return False
        try:
            (self._folder / _digest(name)).mkdir(parents=True)
        except OSError as error:
            return not isinstance(error, FileExistsError)  # a guard had better run twice than never
        return True

    def forget(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:32]
