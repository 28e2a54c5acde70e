"""Values as text and as JSON, with their literal parts kept."""

import re
from collections.abc import Sequence
from typing import Any

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.evaluator.state import MAX_OPTIONS, State
from hook_lsp.scripts.evaluator.values import (
    ABSENT,
    EVENT_TEXT,
    Choices,
    Closure,
    Drained,
    Either,
    Failure,
    Items,
    Option,
    Ref,
    Value,
    go_together,
    pasted_in,
    with_pasted,
)
from hook_lsp.scripts.facts import Input
from hook_lsp.scripts.templates import HOLE, bounded, write_json

_MAX_DEPTH = 5
_MAX_BLEND, _MAX_PIECES = 2_000, 60
_FEW = 8
_PIECE = Regex(rf"[^{HOLE}]+")


def text(state: State, value: Value) -> str:
    """One text for the value. That of an `Either` has the literal parts of all its options."""
    if isinstance(value, str):
        return value
    if isinstance(value, Either):
        texts = [text(state, each) for each in state.values(value) if each is not None and each is not ABSENT]
        return texts[0] if len(texts) == len(value.options) == 1 else blend(texts)
    if isinstance(value, Input):
        return with_pasted(HOLE, [value.path] if value.path else [])
    if isinstance(value, Failure):
        return text(state, value.message)
    if isinstance(value, Ref):
        data = _variants(state, value, (), 0)[-1].value
        return HOLE if data is UNKNOWN else bounded(state.library.show(data))
    return state.library.show(value) if value is None or isinstance(value, int | float) else HOLE


def blend(texts: Sequence[str]) -> str:
    """Text that may hold any of `texts`, or none."""
    pieces = list(dict.fromkeys(piece for each in texts for piece in _PIECE.findall(each)))[:_MAX_PIECES]
    joined = HOLE + HOLE.join(pieces)[:_MAX_BLEND] + HOLE if pieces else HOLE
    return with_pasted(joined, (path for each in texts for path in pasted_in(each)))


def concatenate(state: State, parts: Sequence[Value], separator: str = "") -> Value:
    """The options of one part stay apart, where they are few or may be JSON."""
    parts = [state.narrowed(each) for each in parts]
    if collected := collected_input(state, parts):
        return collected
    for index, part in enumerate(parts):
        if isinstance(part, Either) and (len(part.options) <= _FEW or any(map(_is_data, state.values(part)))):
            before = [text(state, each) for each in parts[:index]]
            after = [text(state, each) for each in parts[index + 1 :]]
            return state.either(
                Option(_joined([*before, text(state, value), *after], separator), choices)
                for value, choices in part.options
            )
    return _joined([text(state, each) for each in parts], separator)


def collected_input(state: State, parts: Sequence[Value]) -> Value:
    """The text of stdin, if the parts are a chunk of it and what has been collected so far. Else None."""
    values = [value for each in parts for value in state.values(each) if value not in (UNKNOWN, "", "\n")]
    is_input = values and all(each is EVENT_TEXT or isinstance(each, Drained) for each in values)
    return values[0] if is_input else None


def to_json(state: State, value: Value) -> Value:
    return state.either(
        Option(HOLE if data is UNKNOWN or data is ABSENT else write_json(data), choices)
        for data, choices in _variants(state, value, (), 0)
    )


def _is_data(value: Value) -> bool:
    return isinstance(value, Ref) or (isinstance(value, str) and value.startswith("{"))


def _joined(texts: Sequence[str], separator: str) -> str:
    return with_pasted(bounded(separator.join(texts)), (path for each in texts for path in pasted_in(each)))


def _variants(state: State, value: Value, taken: Choices, depth: int) -> list[Option]:
    """The plain data that the value may be, given the choices that have been taken."""
    state.flow.step()
    if isinstance(value, Either):
        options = [each for each in state.options(value) if go_together(each.choices, taken)]
        if depth and len(options) > 1 and all(_is_prose(each.value) for each in options):
            return [Option(blend([text(state, each.value) for each in options]), taken)]
        found = [
            variant
            for each in options
            for variant in _variants(state, each.value, tuple(dict.fromkeys((*taken, *each.choices))), depth)
        ]
        return found[:MAX_OPTIONS] or [Option(UNKNOWN, taken)]
    content = state.content(value) if depth < _MAX_DEPTH else UNKNOWN
    if isinstance(content, dict):
        return _object_variants(state, content, taken, depth)
    if isinstance(content, Items):
        words = [each for each in content.values if isinstance(each, str)]
        is_plain = content.is_exact and len(words) == len(content.values)
        return [Option(words if is_plain else [blend(words)], taken)]
    if isinstance(value, Closure):
        return [Option(ABSENT, taken)]
    is_plain = value is None or value is ABSENT or isinstance(value, str | int | float)
    return [Option(value if is_plain else UNKNOWN, taken)]


def _object_variants(state: State, content: dict[str, Value], taken: Choices, depth: int) -> list[Option]:
    found = [Option({}, taken)]
    for key, member in content.items():
        grown: list[Option] = []
        for data, choices in found:
            variants = _variants(state, member, choices, depth + 1)
            if len(found) * len(variants) > MAX_OPTIONS:  # the key matters more than its value
                present = [each.value for each in variants if each.value is not ABSENT]
                variants = [Option(present[0] if len(present) == 1 else UNKNOWN, choices)]
            grown += [Option(_with(data, key, each.value), each.choices) for each in variants]
        found = grown
    return found


def _with(data: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    return data if value is ABSENT else {**data, key: value}


def _is_prose(value: Value) -> bool:
    return (
        not re.fullmatch(r"\w+", value)
        if isinstance(value, str)
        else value is UNKNOWN or isinstance(value, Input)
    )
