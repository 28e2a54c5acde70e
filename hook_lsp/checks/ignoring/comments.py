"""The comment `hook-lsp: ignore[code]`."""

import re
from collections.abc import Iterator
from dataclasses import field
from pathlib import Path

from hook_lsp.base.cache import memoized
from hook_lsp.base.frozen import frozen
from hook_lsp.syntax.lines import Lines
from hook_lsp.syntax.tree import Span

_NAME = "hook-lsp:"
_DIRECTIVE = rf"{_NAME}[ \t]*ignore\[([\w\-, \t]*)\]"
_OPENERS = ("#", "//", "/*")


@frozen
class Comment:
    """One code of one comment."""

    path: Path
    span: Span
    code: str
    lines: tuple[int, ...] = field(compare=False)
    """Its own line and the next, from 0. It silences the first of them that has a finding."""
    text: str = field(compare=False, repr=False)
    """The whole file."""


def comment_for(code: str) -> str:
    return f"{_NAME} ignore[{code}]"


def comments_in(path: Path, text: str) -> tuple[Comment, ...]:
    return _comments(path, text) if _NAME in text else ()


@memoized
def _comments(path: Path, text: str) -> tuple[Comment, ...]:
    lines = Lines(text)
    found = list(_directives(text, lines))
    # Comments that are stacked above a line are all about that line.
    below: dict[int, int] = {}
    for line, is_alone, _ in reversed(found):
        if is_alone:
            below[line] = below.get(line + 1, line + 1)
    return tuple(
        Comment(path, Span(*match.span()), code, (line, below.get(line, line + 1)), text)
        for line, _, match in found
        for code in dict.fromkeys(match[1].replace(",", " ").split())
    )


def _directives(text: str, lines: Lines) -> Iterator[tuple[int, bool, re.Match[str]]]:
    """Each with its line, and whether that line is all comment."""
    for match in re.finditer(_DIRECTIVE, text):
        line, column = lines.position(match.start())
        before = text[match.start() - column : match.start()].lstrip()
        if any(each in before for each in _OPENERS):
            yield line, before.startswith(_OPENERS), match
