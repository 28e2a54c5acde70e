"""JSON values as JavaScript reads and writes them."""

import json
import math
from typing import Any, NoReturn

from hook_lsp.base.json_limits import MAX_OUTER_NESTING, broken_limit, integer, too_deep


class TooDeep(ValueError):
    """The text is past hook-lsp's limit on nesting, though it may be valid."""

    def __init__(self) -> None:
        super().__init__(too_deep(MAX_OUTER_NESTING))


def parse(text: str) -> Any:
    try:
        value = json.loads(text, parse_constant=_refuse, parse_float=_number, parse_int=_integer)
    except RecursionError:
        raise TooDeep from None
    if broken_limit(value, MAX_OUTER_NESTING):
        raise TooDeep
    return value


def encode(value: object) -> bytes:
    # Compact and unescaped, as JavaScript writes it: hooks grep this text.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def members(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _number(digits: str) -> float | None:
    """Parses a float. JavaScript reads 1e999, and passes it on as null."""
    return number if math.isfinite(number := float(digits)) else None


def _integer(digits: str) -> int | float | None:
    return number if isinstance(number := integer(digits), int) else _number(digits)


def _refuse(name: str) -> NoReturn:
    raise ValueError(f"JSON has no {name}")
