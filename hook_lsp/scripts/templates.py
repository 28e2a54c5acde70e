"""Text of which only parts are known."""

import json
import re
from collections.abc import Sequence
from typing import Any

from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN

HOLE = "\ufffc"
MAX_TEXT = 20_000
_STRING_OR_HOLE = Regex(rf'"(?:[^"\\]|\\.)*"|{HOLE}+', re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\"}
_DIRECTIVE = Regex(r"%(?:%|[-+ #\d.]*[a-zA-Z])")


def bounded(text: str) -> str:
    """A few lines that each double a string would otherwise fill the memory."""
    return text if len(text) <= MAX_TEXT else HOLE


def read_object(text: str) -> dict[str, Any] | None:
    """The JSON object, with `UNKNOWN` for each value that has a hole."""
    if not text.lstrip().startswith("{"):
        return None
    closed = _STRING_OR_HOLE.sub(lambda found: f'"{HOLE}"' if found[0][0] == HOLE else found[0], text)
    try:
        fields = json.loads(closed, object_pairs_hook=_members)
    except (ValueError, RecursionError):
        return None
    return None if fields is UNKNOWN else dict(fields)


def write_json(value: Any) -> str:
    return bounded(json.dumps(value, ensure_ascii=False, default=lambda _: HOLE))


def unescape(text: str) -> str:
    """As `printf` and `echo -e` do. Shells disagree on the rarer escapes."""
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], HOLE), text)


def interpolate(template: str, arguments: Sequence[str]) -> str:
    """Fills in a `%` format."""
    rest = list(arguments)

    def fill(found: re.Match[str]) -> str:
        if found[0] == "%%":
            return "%"
        argument = rest.pop(0) if rest else HOLE
        return argument if found[0] == "%s" else HOLE

    text = _DIRECTIVE.sub(fill, template)
    return bounded(text + HOLE if rest else text)


def _members(pairs: list[tuple[str, Any]]) -> Any:
    if any(HOLE in key for key, _ in pairs):
        return UNKNOWN
    return {key: _known(value) for key, value in pairs}


def _known(value: Any) -> Any:
    if isinstance(value, list):
        return [_known(item) for item in value]
    return UNKNOWN if isinstance(value, str) and HOLE in value else value
