"""Results that one check of a file hands on to the next, as an edit changes few of its commands."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from hook_lsp.base.frozen import frozen

_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")


@frozen
class _Cached:
    """A result in a form that can be referred to weakly."""

    result: Any


_Results = dict[Hashable, _Cached]
_needed: ContextVar[_Results | None] = ContextVar("memo", default=None)
_in_any_memo: WeakValueDictionary[Hashable, _Cached] = WeakValueDictionary()
"""Files that run one script share its reading, which goes when the last of them stops needing it."""


class Memo:
    """Holds just what its last use needed. A fixed size fails a large file, or hoards a small one's past."""

    def __init__(self) -> None:
        self._kept: _Results = {}

    @contextmanager
    def use(self) -> Iterator[None]:
        needed: _Results = {}
        token = _needed.set(needed)
        try:
            yield
        finally:
            _needed.reset(token)
        self._kept = needed


def memoized(function: Callable[[*_Arguments], _Result]) -> Callable[[*_Arguments], _Result]:
    """Caches any number of results for the `Memo` that is in use, and a few recent ones outside any."""
    recent: Callable[..., _Result] = lru_cache(maxsize=256)(function)

    @wraps(function)
    def call(*arguments: *_Arguments) -> _Result:
        if (needed := _needed.get()) is None:
            return recent(*arguments)
        key = (function, arguments)
        if key not in needed:
            needed[key] = _in_any_memo.get(key) or _in_any_memo.setdefault(key, _Cached(function(*arguments)))
        result: _Result = needed[key].result
        return result

    return call
