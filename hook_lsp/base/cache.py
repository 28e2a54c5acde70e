"""Results that one check of a file hands on to the next, as an edit changes few of its commands."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")
_Results = dict[Hashable, Any]
_in_use: ContextVar[tuple[_Results, _Results] | None] = ContextVar("memo", default=None)


class Memo:
    """Holds just what its last use needed. A fixed size fails a large file, or hoards a small one's past."""

    def __init__(self) -> None:
        self._kept: _Results = {}

    @contextmanager
    def use(self) -> Iterator[None]:
        needed: _Results = {}
        token = _in_use.set((needed, self._kept))
        try:
            yield
        finally:
            _in_use.reset(token)
        self._kept = needed


def memoized(function: Callable[[*_Arguments], _Result]) -> Callable[[*_Arguments], _Result]:
    """Caches a few recent results, and any number for the `Memo` that is in use."""
    recent: Callable[..., _Result] = lru_cache(maxsize=256)(function)

    @wraps(function)
    def call(*arguments: *_Arguments) -> _Result:
        if (in_use := _in_use.get()) is None:
            return recent(*arguments)
        (needed, kept), key = in_use, (function, arguments)
        if key not in needed:
            needed[key] = kept[key] if key in kept else recent(*arguments)
        result: _Result = needed[key]
        return result

    return call
