"""The regular expressions that pathspec makes of gitignore patterns."""

import re

from hook_lsp.base.lazy import Regex

_STAR = "[^/]*"
_GLOBSTARS = {"(?:.+/)?": "(?:.+?/)??", "(?:/.+)?": "(?:/.+?)??"}
"""The regexes for `**` at the start and further on, each with the form that takes as few
folders as it can.
"""
_AT_GLOBSTAR = Regex(f"({'|'.join(map(re.escape, _GLOBSTARS))})")
_CLASS = Regex(r"\\.|(\[\^?)(\]?(?:\\.|[^\]\\])*)\]", re.DOTALL)
_RANGE = Regex(r"(\\.|.)(?:-(\\.|.))?", re.DOTALL)


def compile_glob(expression: str, *, exact_case: bool = True) -> re.Pattern[str]:
    flags = re.DOTALL if exact_case else re.DOTALL | re.IGNORECASE
    return re.compile(without_backtracking(_with_plain_classes(expression)), flags)


def _with_plain_classes(expression: str) -> str:
    """Escapes what `re` warns of in a class, such as `[[` and `&&`. In a glob it is only text."""

    def escaped(found: re.Match[str]) -> str:
        return "-".join(end if len(end) > 1 else re.escape(end) for end in found.groups() if end)

    return _CLASS.sub(lambda x: f"{x[1]}{_RANGE.sub(escaped, x[2])}]" if x[1] else x[0], expression)


def without_backtracking(expression: str) -> str:
    """Makes text between two `*` or two `**` match where it first fits. Trying each place might never end."""
    first, *rest = _AT_GLOBSTAR.split(expression)
    pairs = [(globstar, _settle_stars(names)) for globstar, names in zip(rest[::2], rest[1::2], strict=True)]
    inner = (f"(?>{_GLOBSTARS[globstar]}{names}(?=/))" for globstar, names in pairs[:-1])
    return "".join([_settle_stars(first), *inner, *map("".join, pairs[-1:])])


def _settle_stars(names: str) -> str:
    first, *rest = names.split(_STAR)
    inner = (
        f"{_STAR}{part}" if "/" in part.replace("[^/]", "") else f"(?>{_STAR}?{part})" for part in rest[:-1]
    )
    return "".join([first, *inner, *(f"{_STAR}{part}" for part in rest[-1:])])
