"""The text of one file of a program."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from pathlib import Path

from hook_lsp.scripts.facts import Place
from hook_lsp.syntax.tree import Span


class Source:
    def __init__(self, text: str, comments: Iterable[Span], path: Path | None, *, is_main: bool) -> None:
        self.text, self.path, self.is_main = text, path, is_main
        self.code = _blanked(text, comments)
        """The text with spaces in place of its comments, so that offsets hold in both."""
        self._mentions: dict[str, bool] = {}
        self._breaks = [found.end() for found in re.finditer("\n", text)]

    def place(self, span: Span) -> Place:
        line = bisect_right(self._breaks, span.start)
        return Place(line, self.text[span.start : span.end], span, None if self.is_main else self.path)

    def mentions(self, words: str) -> bool:
        if words not in self._mentions:
            self._mentions[words] = words in self.code
        return self._mentions[words]

    def line_at(self, offset: int) -> Place:
        """The line that holds `offset`, without its indentation."""
        start = self.text.rfind("\n", 0, offset) + 1
        line = self.text[start:].partition("\n")[0]
        return self.place(Span(start + len(line) - len(line.lstrip()), start + len(line)))

    def excerpt(self, span: Span) -> str:
        """The start of the code in `span`."""
        return self.code[span.start : min(span.end, span.start + 500)]


def _blanked(text: str, comments: Iterable[Span]) -> str:
    parts, done = [], 0
    for start, end in sorted(comments):
        if start >= done:
            parts += [text[done:start], re.sub(r"[^\n]", " ", text[start:end])]
            done = end
    return "".join(parts) + text[done:]
