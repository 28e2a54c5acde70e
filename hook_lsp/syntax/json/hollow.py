"""Empties the parts of a JSON text that are far from one place, so that the rest parses quickly."""

import json
import re

from hook_lsp.syntax.lines import line_start

# No string spans lines, so a bracket that stands like this is outside any.
_OPENER = re.compile(r'\n[ \t]*+(?:"\w++":[ \t]*+)?(?=[{\[])')
_LINE_END = re.compile(r"\n|\Z")
_MAX_ENTERED = 20
"""The most containers to enter, since each may cost a scan of the rest of the text."""
_DECODER = json.JSONDecoder()


def hollow(text: str, offset: int) -> str:
    """Fills with spaces the well-formed objects and lists that do not touch the line of `offset`."""
    line_end = _LINE_END.search(text, offset)
    assert line_end
    first, last = line_start(text, offset), line_end.start()
    parts, copied, position, entered = [], 0, 0, 0
    while entered < _MAX_ENTERED and (opener := _OPENER.search(text, position)):
        start = position = opener.end()
        end = _end_of_value(text, start)
        if end is None or (start <= last and first < end):
            entered += 1
            continue
        parts += [text[copied : start + 1], " " * (end - start - 2)]
        copied, position = end - 1, end
    return "".join([*parts, text[copied:]])


def _end_of_value(text: str, start: int) -> int | None:
    try:
        return _DECODER.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None
