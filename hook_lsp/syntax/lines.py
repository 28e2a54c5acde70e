"""Offsets to lines and columns, and back."""

from bisect import bisect_right
from functools import cached_property
from io import StringIO
from itertools import accumulate

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    """Lines end at CR, LF or CRLF and nowhere else, as in LSP. Lines and columns count from 0."""

    def __init__(self, text: str, encoding: str = "utf-32") -> None:
        self._text = text
        self._codec, self._unit = _CODECS[encoding]

    @cached_property
    def _starts(self) -> list[int]:
        lines = StringIO(self._text + " ", newline="")  # so that there is a last line, and it has no ending
        return [0, *accumulate(map(len, lines))][:-1]

    def counting(self, encoding: str) -> "Lines":
        """The same lines, with columns in other units."""
        lines = Lines(self._text, encoding)
        lines._starts = self._starts
        return lines

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        return line, self._width(self._text[self._starts[line] : offset])

    def offset(self, line: int, column: int) -> int:
        """Converts a position to an offset.

        A position past the end of its line, or of the text, means that end.
        """
        if line >= len(self._starts):
            return len(self._text)
        offset = self._starts[line]
        for character in self.line(line):
            column -= self._width(character)
            if column < 0:
                break
            offset += 1
        return offset

    def line(self, line: int) -> str:
        end = self._starts[line + 1] if line + 1 < len(self._starts) else len(self._text)
        return self._text[self._starts[line] : end].rstrip("\r\n")

    def _width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def indent_at(text: str, offset: int) -> str:
    """The indentation of the line that holds `offset`."""
    before = text[line_start(text, offset) : offset]
    return before[: len(before) - len(before.lstrip(" \t"))]
