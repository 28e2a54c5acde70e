"""A mapping whose changes can be taken back, so that a branch costs only what it changes."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any, Self, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")
_UNSET: Any = object()


class Journal(MutableMapping[Key, Value]):
    def __init__(self) -> None:
        self._now: dict[Key, Value] = {}
        self._log: list[tuple[Key, Value]] = []

    def __getitem__(self, key: Key) -> Value:
        return self._now[key]

    def __contains__(self, key: object) -> bool:
        return key in self._now

    def __setitem__(self, key: Key, value: Value) -> None:
        self._log.append((key, self._now.get(key, _UNSET)))
        self._now[key] = value

    def __delitem__(self, key: Key) -> None:
        self._log.append((key, self._now.pop(key)))

    def __iter__(self) -> Iterator[Key]:
        return iter(self._now)

    def __len__(self) -> int:
        return len(self._now)

    def __ior__(self, other: Mapping[Key, Value]) -> Self:
        self.update(other)
        return self

    def mark(self) -> int:
        return len(self._log)

    def undo(self, mark: int) -> dict[Key, Value]:
        """Goes back to `mark`, and returns the last value of each key that was set since."""
        undone = self._log[mark:]
        del self._log[mark:]
        changes = {key: self._now[key] for key, _ in undone if key in self._now}
        for key, old in reversed(undone):
            if old is _UNSET:
                del self._now[key]
            else:
                self._now[key] = old
        return changes
