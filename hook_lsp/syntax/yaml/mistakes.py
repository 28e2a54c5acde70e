"""Finds the entries of frontmatter that are not valid YAML, and says why in plain words."""

import re
from collections.abc import Iterator
from itertools import pairwise, product

from hook_lsp.base.frozen import frozen
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, ParseError, Span
from hook_lsp.syntax.yaml.reader import MAX_NODES, Excerpt, Invalid, TooLarge, excerpt, read
from hook_lsp.syntax.yaml.retry import rewritten
from hook_lsp.syntax.yaml.writing import quoted

_KEY = re.compile(r"""^(?:[\w.-]+|"[\w.-]+"|'[\w.-]+')[ \t]*:(?=\s)""", re.MULTILINE)
_HOOKS = re.compile(r"""["']?hooks["']?[ \t]*:|(?i:hooks):\s*\n\s+\w+:""")
"""With a capital and no events below it, it is a line of prose."""
_HOOKS_IN_BRACES = re.compile(r"^hooks: *\{\s*\n(?:[\s\"'].*\n)*", re.MULTILINE)
"""Pasted JSON, whose keys may have lost their indentation."""
_MEMBER = re.compile(r"[ \t]*(?:- +)*[\"']?([\w.-]+)[\"']?[ \t]*:[ \t]+(\S[^\r\n]*)")
_BLOCK_HEADER = re.compile(r"[|>][-+\d]{0,2}(?:\s+#.*|\s*)")
_OPEN = re.compile(r"[\[{][^\]}]*")
_GLUED = re.compile(r"[ \t]*(?:- +)*[\w-]+:(?=[^\s/])")
_PLAINLY = {
    "expected (key|'-'|<block end>)": "the line's indentation fits none of the lines above it",
    "expected ':'": "a key needs a colon after it",
    "(keys|values|entries) are not allowed": "the line is indented too far, or a value needs quotes",
    "expected ','|node content": "a comma or a closing bracket is missing",
    "end of stream": "a quote is never closed",
}
_LEADING_TABS = re.compile(r"^\t+", re.MULTILINE)


@frozen
class Mistake:
    entry: Span
    error: ParseError
    is_forgiven: bool
    """The host's second try reads this entry."""


def entries(text: str, block: Span) -> list[Span]:
    """Each top-level key with all that follows it. Going by lines works on broken text too."""
    starts = {block.start, block.end, *(each.start() for each in _KEY.finditer(text, *block))}
    for braces in _HOOKS_IN_BRACES.finditer(text, *block):
        starts -= set(range(braces.start() + 1, braces.end()))
    if 2 * len(starts) > MAX_NODES:
        raise TooLarge
    return [Span(*each) for each in pairwise(sorted(starts))]


def is_hooks(text: str, entry: Span) -> bool:
    return _HOOKS.match(text, *entry) is not None


def problem_in(part: Excerpt) -> Invalid | None:
    try:
        read(part, is_part=True)
    except Invalid as error:
        return error
    return None


def mistakes(text: str, block: Span) -> Iterator[Mistake]:
    for entry in entries(text, block):
        part = excerpt(text, *entry)
        if first := problem_in(part):
            second = problem_in(rewritten(part))
            # Tabs are forgiven, so they must not hide what is not.
            cause = second if second and "\n\t" in part.text else first
            yield Mistake(entry, explain(text, entry, cause), is_forgiven=second is None)


def explain(text: str, entry: Span, error: Invalid) -> ParseError:
    start = line_start(text, error.offset)
    line = Span(start, start + len(text[start : entry.end].split("\n", 1)[0].rstrip()))
    spot = Span(error.offset, max(line.end, error.offset + 1))
    if text[error.offset] == "\t":
        tabs = _LEADING_TABS.finditer(text, *entry)
        edits = tuple(Edit(Span(*each.span()), "  " * len(each[0])) for each in tabs)
        return ParseError(
            spot, "YAML is indented with spaces, not tabs", edits=edits, title="Indent with spaces"
        )
    if glued := _GLUED.match(text, *line):
        edit = Edit(Span(glued.end(), glued.end()), " ")
        if _fixes(text, entry, edit):
            return ParseError(line, "A space must follow the colon", edits=(edit,), title="Add a space")
    suspects = list(_suspects(text, entry, line))
    for wholly, (member, value) in product((True, False), suspects):
        edit = Edit(value, quoted(_meant(text[value.start : value.end])))
        if _fixes(text, entry, edit, wholly=wholly):
            problem = f'The value of "{member[1]}" {_why(member[2], text[value.start : value.end])}'
            span = spot if value.start < line.start else Span(value.start, min(value.end, line.end))
            return ParseError(span, problem, edits=(edit,), title="Put the value in quotes")
    if (start := text.rfind("\n...", 0, line.end)) >= 0 and "document" in error.problem:
        return ParseError(
            Span(start + 1, start + 4), "A line of three dots ends the YAML, and more of it follows"
        )
    return ParseError(spot, f"This is not valid YAML: {_plainly(error.problem)}")


def _plainly(problem: str) -> str:
    return next((plain for words, plain in _PLAINLY.items() if re.search(words, problem)), problem)


def _suspects(text: str, entry: Span, line: Span) -> Iterator[tuple[re.Match[str], Span]]:
    """The values that may be text which YAML took for syntax."""
    own = _MEMBER.match(text, line.start, entry.end)
    if own and not _is_structure(text, entry, own[2]):
        yield own, Span(own.start(2), line.end)
    top = _MEMBER.match(text, *entry)
    if top and not (is_hooks(text, entry) or _BLOCK_HEADER.fullmatch(top[2]) or _OPEN.fullmatch(top[2])):
        lines = text[top.start(2) : entry.end].rstrip().split("\n")
        while len(lines) > 1 and lines[-1].strip()[:1] in ("", "#"):
            lines.pop()
        yield top, Span(top.start(2), top.start(2) + len("\n".join(lines).rstrip()))


def _is_structure(text: str, entry: Span, value: str) -> bool:
    """Whether quotes would hide a mistake in what is meant as YAML. `[ -f x ] && …` is a command."""
    return bool(
        _BLOCK_HEADER.fullmatch(value)
        or (is_hooks(text, entry) and re.match(r"\{(?! \w+ )|\[(?!\[? )|[*&]\w", value))
    )


def _meant(written: str) -> str:
    """The text of a value. Quotes at both ends, or one that is never closed, were meant to enclose it."""
    words = " ".join(filter(None, map(str.strip, written.split("\n"))))
    quote = words[0]
    if quote in "\"'" and words.count(quote) == 1:
        return words[1:]
    if quote in "\"'" and words.endswith(quote) and not re.match(rf".[^{quote}]*\S{quote}(?!\w)(?!$)", words):
        return words[1:-1].replace('\\"', '"') if quote == '"' else words[1:-1].replace("''", "'")
    return words


def _why(first_line: str, value: str) -> str:
    sign = first_line[0]
    if sign in "\"'":
        if value.count(sign) == 1:
            return "starts with a quote that is never closed"
        if sign == '"' and re.search(r'\\[^\\"/nrt]', value):
            return "has a backslash, which starts an escape between double quotes"
        if "\n" not in value or first_line.count(sign) > 1:
            return "starts with a quote, so YAML ends it at the next quote and cannot read the rest"
    elif sign in "[]{}*&!|>%@`" or first_line[:2] in ("- ", "? "):
        return f'starts with "{sign}", which has a meaning in YAML, so it needs quotes'
    elif re.search(r":(?:\s|$)", value) and not re.search(r"\n\S", value):
        return "has a colon that YAML reads as the end of a key, so it needs quotes"
    return "goes on in a line that is not indented"


def _fixes(text: str, entry: Span, edit: Edit, *, wholly: bool = False) -> bool:
    """Whether the edit makes the entry valid, or else valid up to a later line with a mistake of its own."""
    before = text[entry.start : edit.span.start] + edit.text
    fixed = before + text[edit.span.end : entry.end]
    part = excerpt(fixed, 0, len(fixed))
    error = problem_in(rewritten(part) if "\n\t" in fixed else part)
    # An error in the very next line may still be the rest of this value.
    return error is None or (not wholly and fixed.count("\n", len(before), error.offset) > 1)
