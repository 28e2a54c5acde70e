"""Where frontmatter starts and ends: for the host, and as its author meant it."""

import re

from hook_lsp.base.frozen import frozen
from hook_lsp.syntax.json.edits import newline
from hook_lsp.syntax.tree import Edit, ParseError, Span

_OPENING = re.compile(r"\ufeff?---\s*\n")
_MEANT_OPENING = re.compile(r"\ufeff?((?:\s|<!--.*?-->)*+)(-{3,}+[^\n]*+)\n", re.DOTALL)
_CLOSING = re.compile(r"^---", re.MULTILINE)
DASHES = re.compile(r"-{3,}")
_YAML_LINES = re.compile(r"""(?:(?:[ \t#\]}].*|- .*|["']?[\w-]+["']?:.*|\r?)(?:\n|\Z))*+""")
_BETWEEN = re.compile(r"---[ \t]*\r?\n(\s*---[ \t]*\r?\n)?")
_DOTS = re.compile(r"\.\.\.(?=\s|\Z)")


@frozen
class Fences:
    meant: Span
    """The YAML between the lines of dashes."""
    fault: ParseError | None = None
    """Why the host sees no frontmatter at all."""
    cut: Span | None = None
    """Dashes inside `meant`. The host stops at the first three, wherever in a line they stand."""


def find_fences(text: str) -> Fences | None:
    opening = _OPENING.match(text) or _MEANT_OPENING.match(text)
    if opening is None:
        return None
    start = opening.end()
    fault = _bad_opening(opening) if opening.re is _MEANT_OPENING else None
    dashes = DASHES.search(text, start)
    if dashes is None:
        return _unclosed(text, opening)
    closing = _CLOSING.search(text, start)
    if closing is None or closing.start() == dashes.start():
        return Fences(Span(start, dashes.start()), fault)
    return Fences(Span(start, closing.start()), fault, Span(*dashes.span()))


def second_fences(text: str, first: Fences) -> Fences | None:
    """A block that directly follows the first, or whose opening dashes are doubled."""
    between = _BETWEEN.match(text, first.meant.end)
    if not between or not (between[1] or first.meant.start == first.meant.end):
        return None
    closing = _CLOSING.search(text, between.end())
    fault = ParseError(
        Span(between.start(), between.start() + 3),
        "The frontmatter ends at these dashes, and the hooks come after them",
        edits=(Edit(Span(*between.span()), ""),),
        title="Remove these dashes",
    )
    return closing and Fences(Span(between.end(), closing.start()), fault)


def _bad_opening(opening: re.Match[str]) -> ParseError:
    before, dashes = opening[1], Span(opening.start(2), opening.start(2) + len(opening[2].rstrip()))
    if before:
        edits = () if before.strip() else (Edit(Span(*opening.span(1)), ""),)
        problem = "Frontmatter must start at the very beginning of the file"
        return ParseError(dashes, problem, edits=edits, title="Remove what comes before it")
    problem = "Frontmatter must start with a line of three dashes and nothing else"
    return ParseError(dashes, problem, edits=(Edit(dashes, "---"),), title="Write three dashes")


def _unclosed(text: str, opening: re.Match[str]) -> Fences:
    lines = _YAML_LINES.match(text, opening.end())
    assert lines
    if dots := _DOTS.match(text, lines.end()):
        span = Span(*dots.span())
        edit = Edit(span, "---")
    else:
        span = Span(first := text.index("---"), first + 3)
        # After an empty line, `#` starts a heading sooner than a comment.
        end = lines.start() + len(re.split(r"\n\r?\n#", lines[0], maxsplit=1)[0].rstrip())
        edit = Edit(Span(end, end), newline(text) + "---")
    problem = "The frontmatter has no closing line of three dashes"
    return Fences(
        Span(*lines.span()), ParseError(span, problem, edits=(edit,), title="Close the frontmatter")
    )
