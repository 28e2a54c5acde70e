"""The values of a Python program, as far as its text settles them."""

from dataclasses import dataclass
from typing import Any

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.facts import Input
from hook_lsp.scripts.templates import HOLE, bounded, write_json

MAX_ALTERNATIVES = 8
_MAX_DEPTH = 5


@dataclass(frozen=True)
class Either:
    """One of several objects or their texts, by a choice that is not followed."""

    values: tuple[Any, ...]


@dataclass(frozen=True)
class Named:
    """Something imported or built in, such as `sys.stdin`."""

    name: str


STDIN = Named("sys.stdin")
STDIN_TEXT = Named("sys.stdin.read()")


def alternatives(value: Any) -> tuple[Any, ...]:
    return value.values if isinstance(value, Either) else (value,)


def join(old: Any, new: Any) -> Any:
    """What a variable holds where two branches meet."""
    if old is new or (type(old) is type(new) and not isinstance(old, dict | Either) and old == new):
        return old
    for one, other in ((old, new), (new, old)):
        if isinstance(one, Input | Named) and other in (None, "", "{}", {}):  # the stand-in for missing input
            return one
    objects = [each for each in (*alternatives(old), *alternatives(new)) if isinstance(each, dict)]
    return Either((*objects[-MAX_ALTERNATIVES:], UNKNOWN)) if objects else UNKNOWN


def truth(value: Any) -> bool | None:
    is_known = value is None or isinstance(value, int) or (isinstance(value, str) and HOLE not in value)
    return bool(value) if is_known else None


class Objects:
    """A dict is never changed in place. The old one is marked stale, as other names may share it."""

    def __init__(self) -> None:
        self._stale: dict[int, object] = {}

    def forget(self, value: Any) -> None:
        self._stale.update({id(each): each for each in alternatives(value) if isinstance(each, dict)})

    def is_current(self, value: Any) -> bool:
        return isinstance(value, dict) and id(value) not in self._stale

    def store(self, owner: Any, keys: list[Any], value: Any) -> Any:
        """`owner` after `owner[a][b] = value`."""
        if not keys:
            return value
        if isinstance(owner, Either):
            return Either(tuple(self.store(each, keys, value) for each in owner.values))
        is_known = self.is_current(owner) and isinstance(keys[0], str)
        self.forget(owner)
        return {**owner, keys[0]: self.store(owner.get(keys[0]), keys[1:], value)} if is_known else UNKNOWN

    def json(self, value: Any) -> Any:
        texts = tuple(
            write_json(self._settled(each)) if self.is_current(each) else HOLE for each in alternatives(value)
        )
        return Either(texts) if isinstance(value, Either) else texts[0]

    def text(self, value: Any) -> str:
        """As `str` gives it."""
        if self.is_current(value):
            return bounded(repr(self._settled(value)).replace(repr(UNKNOWN), "…"))
        return str(value) if value is None or isinstance(value, str | int | float) else HOLE

    def _settled(self, value: Any, depth: int = 0) -> Any:
        if self.is_current(value) and depth < _MAX_DEPTH:
            return {key: self._settled(item, depth + 1) for key, item in value.items()}
        return value if value is None or isinstance(value, str | int | float | list) else UNKNOWN
