"""A half-typed YAML string on one line, and how to write into it."""

import re

from hook_lsp.base.frozen import frozen
from hook_lsp.syntax.json.edits import escape
from hook_lsp.syntax.tree import Span

_CHARACTERS = {'"': re.compile(r'\\.|[^"]'), "'": re.compile(r"''|[^']")}
_ESCAPES = {"\\n": "\n", "\\t": "\t"}


@frozen
class Scalar:
    span: Span
    """With its quotes, and without a comment."""
    quote: str
    text: str
    offsets: list[int]
    """Where each character of `text` starts in the file, and where the last one ends."""

    def index_of(self, offset: int) -> int | None:
        """None behind the closing quote, in a comment, and in the header of a block scalar."""
        is_header = not self.quote and self.text.startswith(("|", ">"))
        return self.offsets.index(offset) if offset in self.offsets and not is_header else None


def scalar_at(text: str, span: Span, cursor: int) -> Scalar:
    """Reads the value at the start of `span`. Spaces count up to the cursor, as more is about to follow."""
    written = text[span.start : span.end]
    if (quote := written[:1]) not in _CHARACTERS:
        value = re.split(r"(?:^|(?<=\s))#", written)[0]
        value = value[: max(len(value.rstrip()), cursor - span.start)]
        end = span.start + len(value)
        return Scalar(Span(span.start, end), "", value, list(range(span.start, end + 1)))
    characters, offsets = [], [span.start + 1]
    while found := _CHARACTERS[quote].match(text, offsets[-1], span.end):
        characters.append(_ESCAPES.get(found[0], found[0][-1]))
        offsets.append(found.end())
    return Scalar(Span(span.start, min(offsets[-1] + 1, span.end)), quote, "".join(characters), offsets)


def can_stay_plain(value: str, *, in_flow: bool) -> bool:
    is_misread = re.search(r": | #|:$", value) or (in_flow and re.search(r"[,{}\[\]]", value))
    return bool(re.match(r"[\w$./]", value)) and not is_misread


def inside_quotes(text: str, quote: str) -> str:
    return escape(text) if quote == '"' else text.replace("'", "''") if quote else text
