"""The parts of a matcher's text."""

import re
from typing import NamedTuple

from hook_lsp.base.lazy import Regex

_TOKEN = Regex(r"\\.|\[(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|.", re.DOTALL)
_ENCLOSED = Regex(r"\^?\((?:\?:)?([^()]*)\)\$?")


class Alternative(NamedTuple):
    start: int
    end: int
    text: str


def names(matcher: str) -> list[Alternative]:
    """Splits a matcher that is a list of exact names."""
    return [
        Alternative(*found.span(), found[0]) for found in re.finditer(r"[^|,\s](?:[^|,]*[^|,\s])?", matcher)
    ]


def alternatives(pattern: str) -> list[Alternative]:
    """What stands between the outermost bars, also where one group encloses them all."""
    start, end = found.span(1) if (found := _ENCLOSED.fullmatch(pattern)) else (0, len(pattern))
    parts, depth = [], 0
    for token in _TOKEN.finditer(pattern, start, end):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "|" and depth == 0:
            parts.append(Alternative(start, token.start(), pattern[start : token.start()]))
            start = token.end()
    return [*parts, Alternative(start, end, pattern[start:end])]


def impossible_character(alternative: str) -> str | None:
    """A character that every match must hold, and that no tool's name has."""
    tokens, depth = _TOKEN.findall(alternative), 0
    for token, after in zip(tokens, [*tokens[1:], ""], strict=True):
        depth += (token == "(") - (token == ")")
        optional = after in ("?", "*") or after.startswith("{0")
        if not (depth or optional) and re.fullmatch(r"""[\s:/="',;&!<>@#~]|\\[^\w-]|\\s""", token):
            return " " if token == r"\s" else str(token[-1])
    return None
