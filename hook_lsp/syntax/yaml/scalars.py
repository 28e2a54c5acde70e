"""What a YAML scalar means, and where each of its characters is written."""

import re
from collections.abc import Iterator

_WORDS = {
    spelling: value
    for word, value in {"true": True, "false": False, "null": None, "~": None, "": None}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,15}")
_OTHER_BASE = re.compile(r"0x[0-9a-fA-F]{1,12}|0o[0-7]{1,16}")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_ESCAPE = re.compile(r"\\(?:x..|u[dD][89abAB]..\\u....|u....|U........|\r\n|.)", re.DOTALL)
_BLANK = " \t\r\n"


def resolve(plain: str) -> str | float | bool | None:
    """The value of a scalar without quotes. In YAML 1.2, unlike in PyYAML, `yes` and `on` are strings."""
    if plain in _WORDS:
        return _WORDS[plain]
    if _INTEGER.fullmatch(plain):
        return int(plain)
    if _OTHER_BASE.fullmatch(plain):
        return int(plain, 0)
    return float(plain) if _FLOAT.fullmatch(plain) else plain


def offsets(written: str, value: str, style: str | None) -> Iterator[int]:
    """The offset in `written` of each character of `value`, and then of its end.

    Folding and indentation change only white space, so all else can be matched up in order.
    """
    at = written.find("\n") + 1 or len(written) if style in ("|", ">") else 1 if style else 0
    for character in value:
        while at < len(written):
            if style == '"' and written.startswith(("\\\n", "\\\r"), at):
                at += 1
            elif character in _BLANK or written[at] not in _BLANK:
                break
            at += 1
        yield min(at, len(written))
        if style == '"' and (escape := _ESCAPE.match(written, at)):
            at = escape.end()
        elif character not in _BLANK or written[at : at + 1] in _BLANK:
            at += 2 if style == character == "'" else 1
    yield min(at, len(written))
