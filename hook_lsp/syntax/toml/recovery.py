"""Reads broken TOML by blanking each statement that is not valid, so that every offset stays."""

import re
import tomllib
from typing import Any, NamedTuple

from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.toml import newer
from hook_lsp.syntax.tree import Edit, ParseError, Span

_MAX_ERRORS = 10
_MAX_STEPS_BACK = 20
_NAME = r"""[\w."'-]+"""
_HEADING = re.compile(rf"^[ \t]*\[\[?{_NAME}\]\]?[ \t]*(?:#.*)?\r?$", re.MULTILINE)
_STATEMENT = re.compile(rf"{_HEADING.pattern}|^[ \t]*{_NAME}[ \t]*=", re.MULTILINE)
_WHERE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_BARE_TEXT = re.compile(rf"[ \t]*{_NAME}[ \t]*=[ \t]*([A-Za-z.][\w ./-]*?)[ \t]*(?:#.*)?")
_ODD = re.compile(r"\r(?!\n)|[^\t\r\n -~]")
"""A character that looks like another, or like none."""
_ODD_WORDS = {
    "\r": "A line must end in LF or CRLF, and this one ends in CR",
    "\xa0": "This is a no-break space. Write a plain one",
    **dict.fromkeys("\u2018\u2019\u201c\u201d", "This is a curly quote. Write a straight one"),
}
_PLAIN_WORDS = {
    "Cannot overwrite a value": "This key is already set",
    "Unescaped '\\' in a string": "A backslash starts an escape here. Double it, or use single quotes",
    "Illegal character '\\n'": "The string has no closing quote",
    "Found invalid character '\\n'": "The string has no closing quote",
    "Unclosed array": "The list needs a comma or a closing bracket before this",
}


class Recovered(NamedTuple):
    text: str
    """Valid TOML, as long as the text that was given."""
    data: dict[str, Any]
    errors: tuple[ParseError, ...]
    blanked: tuple[Span, ...]


def recover(text: str) -> Recovered:
    errors: list[ParseError] = []
    blanked: list[Span] = []
    text = newer.flatten(text)
    while True:
        try:
            return Recovered(text, newer.loads(text), tuple(errors), tuple(blanked))
        except tomllib.TOMLDecodeError as error:
            message, offset = _WHERE.sub("", str(error)), _offset(text, str(error))
        start = _statement_start(text, offset)
        offset = start if offset == len(text) else offset
        errors.append(_error(text, offset, message))
        if text[start:].lstrip(" \t").startswith("["):  # its keys would join the table above
            after = _HEADING.search(text, _line_end(text, start))
        else:
            # A string that never ends may hold anything, so nothing after it can be told.
            is_endless = len(re.findall("'''|\"\"\"", text[start : _line_end(text, offset)])) % 2
            after = None if is_endless else _STATEMENT.search(text, max(start + 1, line_start(text, offset)))
        end = after.start() if after and len(errors) < _MAX_ERRORS else len(text)
        start = 0 if len(errors) > _MAX_ERRORS else start
        blanked.append(Span(start, end))
        text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]


def _offset(text: str, message: str) -> int:
    found = _WHERE.search(message)
    if not (found and found[1]):
        return len(text)
    rest = text.split("\n", int(found[1]) - 1)[-1]
    return min(len(text) - len(rest) + int(found[2]) - 1, _line_end(text, len(text) - len(rest)))


def _statement_start(text: str, offset: int) -> int:
    """The nearest line before which all is valid."""
    own = line_start(text, offset)
    earlier = [each.start() for each in _STATEMENT.finditer(text, 0, own)][-_MAX_STEPS_BACK:]
    return next((start for start in (own, *reversed(earlier)) if _is_valid(text[:start])), 0)


def _is_valid(text: str) -> bool:
    try:
        newer.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _error(text: str, offset: int, message: str) -> ParseError:
    start = line_start(text, offset)
    line = text[start : _line_end(text, offset)].rstrip()
    if message == "Invalid value" and (bare := _BARE_TEXT.fullmatch(line)):
        span = Span(start + bare.start(1), start + bare.end(1))
        if bare[1].lower() not in ("true", "false"):
            edit = Edit(span, f'"{bare[1]}"')
            return ParseError(span, "Text needs quotes", edits=(edit,), title="Add the quotes")
    if odd := _ODD.match(text, offset):
        return ParseError(
            Span(*odd.span()), _ODD_WORDS.get(odd[0], f"TOML does not allow U+{ord(odd[0]):04X} here")
        )
    end = start + len(line)
    span = Span(offset if offset < end else end - len(line.lstrip()), end)
    return ParseError(span, _PLAIN_WORDS.get(message, message))
