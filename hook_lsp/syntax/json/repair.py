"""Makes a token list grammatical with as few changes as it can.

At each error it tries small insertions and deletions nearby, and keeps the one after which the most
text parses. Where several parse equally far, the indentation says which was meant.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hook_lsp.syntax.json.tokens import END, MISSING, SCALAR, STRING, Token
from hook_lsp.syntax.tree import MAX_DEPTH, Edit, ParseError, Span, past_limit

MAX_REPAIRS = 25
_MAX_EFFORT = 100_000
"""A limit on repairs times tokens: each repair reads the rest of the text for each of its candidates."""
_CLOSER = {"{": "}", "[": "]"}
_VALUES = (STRING, SCALAR, MISSING)
_INSERTIONS: tuple[tuple[str, ...], ...] = (
    (",",),
    (":",),
    (MISSING,),
    ("}",),
    ("]",),
    ("{",),
    ("[",),
    (":", MISSING),
    (MISSING, ","),
    (":", MISSING, ","),
    ("}", ","),
    ("]", ","),
    (STRING, ":"),
)


class _Open(NamedTuple):
    closer: str
    at: int
    indent: int
    depth: int
    outer: _Open | None


class _State(NamedTuple):
    """The parser before one token. It is immutable, so an attempt can start from any earlier token."""

    wants: str = "value"
    inside: _Open | None = None
    indent: int = 0
    oddities: int = 0
    """Lines so far whose indentation disagrees with their brackets."""
    last_closed: int = 0


class _Change(NamedTuple):
    at: int
    removes: int
    inserts: tuple[str, ...]


def repair(tokens: list[Token]) -> tuple[list[Token], list[ParseError]]:
    parse_errors: list[ParseError] = []
    states = [_State()]
    for left in range(min(MAX_REPAIRS, _MAX_EFFORT // len(tokens)), -1, -1):
        while (state := _step(states[-1], tokens[len(states) - 1], len(states) - 1)) is not None:
            if state.wants == "nothing":
                return tokens, parse_errors
            states.append(state)
        error = len(states) - 1
        token, inside = tokens[error], states[error].inside
        if token.kind in _CLOSER and inside and inside.depth >= MAX_DEPTH:
            parse_errors.append(past_limit(Span(token.start, token.end), f"{MAX_DEPTH} levels of nesting"))
            break
        if not left:
            parse_errors.append(
                ParseError(Span(token.start, token.end), "The JSON is broken here, and the rest is not read")
            )
            break
        change = _best_change(tokens, states)
        if not any(token.damaged for token in tokens[max(change.at - 1, 0) : change.at + 1]):
            parse_errors.append(_describe(change, tokens))
        tokens = [
            *tokens[: change.at],
            *_inserted(change, tokens),
            *tokens[change.at + change.removes :],
        ]
        del states[change.at + 1 :]
    # Too broken to follow: keep what parsed.
    ending = _Change(len(states) - 1, 0, _ending(states[-1]))
    return [*tokens[: ending.at], *_inserted(ending, tokens), tokens[-1]], parse_errors


def _step(state: _State, token: Token, index: int) -> _State | None:
    wants, inside, indent, oddities, last_closed = state
    kind = token.kind
    if token.indent is not None:
        indent = token.indent
        if inside:
            oddities += indent != inside.indent if kind in "}]" else indent <= inside.indent
            oddities += wants == "value" and inside.closer == "}"  # a value belongs on its key's line
    if inside and kind == inside.closer and wants in ("first key", "first value", "comma"):
        wants, last_closed, inside = "comma", inside.at, inside.outer
    elif wants in ("value", "first value") and kind in _CLOSER:
        inside = _Open(_CLOSER[kind], index, indent, inside.depth + 1 if inside else 1, inside)
        wants = "first key" if kind == "{" else "first value"
        if inside.depth > MAX_DEPTH:
            return None
    elif wants in ("value", "first value") and kind in _VALUES:
        wants = "comma"
    elif wants in ("key", "first key") and kind == STRING:
        wants = "colon"
    elif wants == "colon" and kind == ":":
        wants = "value"
    elif wants == "comma" and kind == "," and inside:
        wants = "key" if inside.closer == "}" else "value"
    elif wants == "comma" and kind == END and not inside:
        wants = "nothing"
    else:
        return None
    return _State(wants, inside, indent, oddities, last_closed)


def _best_change(tokens: list[Token], states: list[_State]) -> _Change:
    scores: dict[_Change, tuple[int, int]] = {}
    for change in _changes(tokens, states):
        scores[change] = _score(change, tokens, states)
        if scores[change] == (len(tokens), 0):  # none can do better
            break
    return max(scores, key=scores.__getitem__)


def _changes(tokens: list[Token], states: list[_State]) -> Iterator[_Change]:
    """The candidates, likeliest first."""
    error = len(states) - 1
    odd = next((index - 1 for index, state in enumerate(states) if state.oddities), error)
    if error and tokens[error - 1].kind == "," and tokens[error].kind in ("}", "]", END):
        yield _Change(error - 1, 1, ())
    colon = next((index for index in range(error - 1, 0, -1) if tokens[index].kind == ":"), error)
    nearby = (error, error - 1, error - 2, states[error].last_closed, colon + 1, odd, odd - 1, odd + 1)
    suspects = [index for index in dict.fromkeys(nearby) if 0 <= index <= error]
    for index in suspects:
        if tokens[index].kind in _neighbours(tokens, index) and tokens[index].kind in "{}[],:":
            yield _Change(index, 1, ())
    for index in suspects:
        kind = tokens[index].kind
        yield from (_Change(index, 0, kinds) for kinds in _INSERTIONS)
        if kind in "{}[],:":
            yield from (_Change(index, 1, kinds) for kinds in ((), *((mark,) for mark in "{}[],:")))
    if tokens[error].kind == END:
        yield _Change(error, 0, _ending(states[error]))
        return
    yield _Change(error, 1, ())
    if states[error].wants == "comma" and not states[error].inside:
        yield _Change(error, len(tokens) - 1 - error, ())


def _neighbours(tokens: list[Token], index: int) -> list[str]:
    return [token.kind for token in (*tokens[max(index - 1, 0) : index], *tokens[index + 1 : index + 2])]


def _ending(state: _State) -> tuple[str, ...]:
    """Gives the tokens that close the document from this state."""
    kinds = {"key": [STRING, ":", MISSING], "colon": [":", MISSING], "value": [MISSING]}.get(state.wants, [])
    inside = state.inside
    while inside:
        kinds.append(inside.closer)
        inside = inside.outer
    return tuple(kinds)


def _score(change: _Change, tokens: list[Token], states: list[_State]) -> tuple[int, int]:
    state = states[change.at]
    for token in _inserted(change, tokens):
        if (after := _step(state, token, change.at)) is None:
            return -1, 0
        state = after
    for index in range(change.at + change.removes, len(tokens)):
        if (after := _step(state, tokens[index], index)) is None:
            return index, -state.oddities
        state = after
    return len(tokens), -state.oddities - 2 * (change.removes > 1)


def _inserted(change: _Change, tokens: list[Token]) -> list[Token]:
    if change.removes:
        old = tokens[change.at]
        return [Token(kind, old.start, old.end, indent=old.indent) for kind in change.inserts]
    at = tokens[change.at - 1].end if change.at else 0
    # A bracket that was never closed reaches as far as the next token.
    reach = tokens[change.at].start
    return [
        Token(kind, at, reach if kind in "}]" else at, "", damaged=kind == STRING, supplied=True)
        for kind in change.inserts
    ]


def _describe(change: _Change, tokens: list[Token]) -> ParseError:
    here, before = tokens[change.at], tokens[max(change.at - 1, 0)]
    marks = "".join(change.inserts)
    if change.removes:
        span = Span(here.start, tokens[change.at + change.removes - 1].end)
        edits = (Edit(span, marks),)
        if marks:
            return ParseError(span, f"Expected '{marks}' in place of '{here.kind}'", edits=edits)
        if here.kind == "," and tokens[change.at + 1].kind in ("}", "]", END):
            return ParseError(span, "JSON allows no comma after the last entry", "trailing-comma", edits)
        if change.removes > 1:
            return ParseError(span, "The JSON has already ended before this")
        if here.kind in _VALUES:
            return ParseError(span, "This value is not expected here")
        return ParseError(span, f"This '{here.kind}' is one too many", edits=edits)
    span = Span(before.start, before.end)
    if here.kind == END and len(change.inserts) > 1:
        return ParseError(span, "The file ends in the middle of the JSON")
    if MISSING in change.inserts:
        return ParseError(span, "A value is missing after this")
    if STRING in change.inserts:
        return ParseError(Span(here.start, here.end), "This value has no key")
    if marks in _CLOSER:
        edits = (Edit(Span(here.start, here.start), marks),)
        return ParseError(Span(here.start, here.end), f"A '{marks}' is missing before this", edits=edits)
    return ParseError(
        span, f"A '{marks}' is missing after this", edits=(Edit(Span(span.end, span.end), marks),)
    )
