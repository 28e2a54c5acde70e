"""Object literals as Python, JavaScript and jq write them, with each value kept as source text."""

import json
import re
from itertools import pairwise
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.base.wire import Json

_TOKEN = Regex(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`|.""", re.DOTALL)
_MEMBER = Regex(r"""(["']?)(\w+)\1\s*(?::\s*(.+))?""", re.DOTALL)
_WORD = Regex(r"""(["'])(\w+)\1""")
# Comments, regular expressions and broken strings may hold brackets and commas of their own.
_UNREADABLE = frozenset("/#\"'`")


@frozen
class Expression:
    source: str


@frozen
class Literal:
    start: int
    end: int
    members: Json
    """Each value is a word, the members of an inner literal, or an `Expression`."""


def first_literal(source: str) -> Literal | None:
    """The first object literal outside strings. None if it has a spread, a computed key or a comment."""
    start, depth, cuts = -1, 0, []
    for token in _TOKEN.finditer(source):
        if start < 0 and token[0] != "{":
            continue
        if token[0] in _UNREADABLE or (token[0][0] == "`" and token[0].count("${") > token[0].count("}")):
            return None
        start = token.start() if start < 0 else start
        depth += (token[0] in "{[(") - (token[0] in "}])")
        if depth == 0 or token.start() == start or (depth == 1 and token[0] == ","):
            cuts.append(token.start())
        if depth == 0:
            parts = [source[left + 1 : right].strip() for left, right in pairwise(cuts)]
            found = [_MEMBER.fullmatch(part) for part in parts if part]
            members = {each[2]: _value(each[3] or each[2]) for each in found if each}
            return Literal(start, token.end(), members) if all(found) else None
    return None


def write_literal(value: Any, *, quotes_keys: bool, quote: str) -> str:
    if isinstance(value, Expression):
        return value.source
    if not isinstance(value, dict):
        return json.dumps(value).replace('"', quote)
    mark = quote if quotes_keys else ""
    members = (
        f"{mark}{key}{mark}: {write_literal(each, quotes_keys=quotes_keys, quote=quote)}"
        for key, each in value.items()
    )
    return f"{{{', '.join(members)}}}"


def _value(source: str) -> Any:
    if word := _WORD.fullmatch(source):
        return word[2]
    inner = first_literal(source)
    return inner.members if inner and (inner.start, inner.end) == (0, len(source)) else Expression(source)
