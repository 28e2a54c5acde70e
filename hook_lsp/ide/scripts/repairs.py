"""Finishes the half-typed code around the cursor, so that the script can be read."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from hook_lsp.scripts.facts import LanguageName

MARKER = "hookLspCursor"
"""Stands for the word at the cursor. It is a valid name in every language."""

_MAX_LINE = 1_000
_QUOTES = ('"', "'", "`", '\\"')
_CLOSERS = {"(": ")", "$(": ")", "${": "}", "[": "]", "[ ": " ]", "[[ ": " ]]", "{": "}"}
_TOKEN = re.compile(r"""\\.|\$[({]|\[\[? |[(\[{)\]}"'`]""")
_BRACKET = r"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|([(\[{)\]}])"""
_SCRIPT_BRACKET = re.compile(r"//.*|/\*[\s\S]*?\*/|`[^`]*`|(?<=[(,=:\s])/(?:[^/\\\n]|\\.)+/" + _BRACKET)
_BRACKETS: Mapping[LanguageName, re.Pattern[str]] = {
    "python": re.compile(r'#.*|"""[\s\S]*?"""' + _BRACKET),
    "javascript": _SCRIPT_BRACKET,
    "typescript": _SCRIPT_BRACKET,
}
"""Each skips comments and strings. Shell has none, as its `case` patterns end in a lone bracket."""
_MEMBER_ALONE = (r"""\w+[.\[][\w.\[\]"']+""", ("", " = _"))
_SCRIPT_ENDINGS = (
    _MEMBER_ALONE,
    (r"(?:\} *)?(?:else +)?(?:if|while|switch)\b.*\)", (" {}",)),
    (r"case\b[^:]*", (":",)),
)
_ENDINGS: Mapping[LanguageName, tuple[tuple[str, tuple[str, ...]], ...]] = {
    "shell": (
        (r"(?:if|elif)\b.*\bthen", ("", " :; fi")),
        (r"(?:if|elif)\b.*", ("; then :; fi", "; then :")),
        (rf"""(?:case .* in +)?[\w|"' ]*{MARKER}["']?""", (") ;;", ") ;; esac")),
    ),
    "python": (
        _MEMBER_ALONE,
        (r"(?:if|elif|while|for|with|case)\b.*:", ("", " pass")),
        (r"(?:if|elif|while|for|with|case)\b.*", (": pass", ":")),
    ),
    "javascript": _SCRIPT_ENDINGS,
    "typescript": _SCRIPT_ENDINGS,
}
"""For a line that is only the start of a statement, the texts that may finish it."""


class Repair(NamedTuple):
    text: str
    adds_quotes: bool


def repairs(language: LanguageName, text: str) -> Iterator[Repair]:
    """Finished forms of a text with a marker, the likeliest first. None where no key or value can stand."""
    before, _, after = text.partition(MARKER)
    head, rest = before.rpartition("\n")[2], after.partition("\n")[0]
    if len(head) + len(rest) > _MAX_LINE:
        return
    above, below = before.removesuffix(head), after.removeprefix(rest)
    lines: dict[tuple[str, bool], None] = {}
    for left, right, adds_quotes in _fillings(language, before, head, rest):
        for line in _closings(language, above, left, right, below):
            endings = (each for pattern, each in _ENDINGS[language] if re.fullmatch(pattern, line.strip()))
            lines |= {(line + ending, adds_quotes): None for ending in (*next(endings, ()), "")}
    yield from (Repair(above + line + below, adds_quotes) for line, adds_quotes in lines)


def string_quote(text: str) -> str:
    """The quote for a new string at the marker."""
    return '\\"' if '"' in _still_open(text.partition(MARKER)[0].rpartition("\n")[2]) else '"'


def open_quote(line: str) -> str:
    """The quote of the string that the line ends in, unless a bracket in that string is open."""
    return next((each for each in _still_open(line)[-1:] if each in _QUOTES), "")


def _fillings(language: LanguageName, before: str, head: str, rest: str) -> Iterator[tuple[str, str, bool]]:
    """The line up to the end of the marker's key or value, the rest of it, and whether quotes were added."""
    opened = _still_open(head)
    quote = opened[-1] if opened and opened[-1] in _QUOTES and head.endswith(opened[-1]) else ""
    lead = before.removesuffix(quote).rstrip()[-1:]
    words: list[tuple[str, bool]] = []
    if quote:
        words, rest = [(MARKER + quote, False)], rest.removeprefix(quote)
    elif head.endswith("."):
        words = [(MARKER, False)]
    else:
        if language == "shell" or lead in ("{", ",", "("):
            words.append((MARKER, False))
        if lead in ("{", ",", ":", "[", "(", "="):
            words.append((string_quote(head).join(("", MARKER, "")), True))
    brackets = [each for each in opened if each not in _QUOTES]
    may_be_key = lead in ("{", ",") and brackets[-1:] in ([], ["{"]) and not rest.lstrip().startswith(":")
    for word, adds_quotes in words:
        if may_be_key:
            yield head + word, ": _" + ("" if rest.lstrip().startswith(",") else ",") + rest, adds_quotes
        if not (may_be_key and brackets):
            yield head + word, rest, adds_quotes


def _closings(language: LanguageName, above: str, left: str, right: str, below: str) -> Iterator[str]:
    """The line with more or fewer of its quotes and brackets closed, since later lines may close them."""
    line, opened = _close_inner(left, right)
    if pattern := _BRACKETS.get(language):
        quotes = [index for index, each in enumerate(opened) if each in _QUOTES]
        unquoted = line + _closers(opened[quotes[0] :] if quotes else [])
        closed = unquoted + _missing_brackets(pattern, above + unquoted, below)
        yield closed
        if above.rstrip().endswith((",", "{", "[", "(")) and not closed.rstrip().endswith(","):
            yield closed + ","  # the line may be an item with more items below it
    yield line + _closers(opened)
    yield line


def _close_inner(left: str, right: str) -> tuple[str, list[str]]:
    """Closes what `left` opens, wherever `right` closes something further out. Also gives what stays open."""
    opened, line, done = _still_open(left), left, 0
    outer = len(opened)
    for found in _TOKEN.finditer(right):
        token = found[0]
        closes = _opener(opened, token) if len(opened) == outer else None
        if closes is not None and (token not in _QUOTES or right.count(token, found.start()) % 2):
            line += right[done : found.start()] + _closers(opened[closes + 1 :])
            done, opened = found.start(), opened[: closes + 1]
        _advance(opened, token)
        outer = min(outer, len(opened))
    return line + right[done:], opened


def _still_open(line: str) -> list[str]:
    """The quotes and brackets that are open at the end of a line. A string may hold JSON or a program."""
    opened: list[str] = []
    for token in _TOKEN.findall(line):
        _advance(opened, token)
    return opened


def _advance(opened: list[str], token: str) -> None:
    closes = _opener(opened, token)
    if closes is not None and (token in _QUOTES or closes == len(opened) - 1):
        del opened[closes:]
    elif token in _QUOTES or token in _CLOSERS:
        opened.append(token)


def _opener(opened: list[str], token: str) -> int | None:
    """The index of the innermost quote or bracket that the token can close."""
    for index in reversed(range(len(opened))):
        if token in _QUOTES and opened[index] in ("$(", "${"):  # quoting starts afresh in there
            break
        if token == (_CLOSERS[opened[index]][-1] if opened[index] in _CLOSERS else opened[index]):
            return index
    return None


def _missing_brackets(pattern: re.Pattern[str], before: str, after: str) -> str:
    """The closers for the innermost brackets of `before` that `after` has too few closers for."""
    opened: list[str] = []
    for bracket in filter(None, pattern.findall(before)):
        opened = [*opened, bracket] if bracket in _CLOSERS else opened[:-1]
    closed = sum(-1 if each in _CLOSERS else 1 for each in pattern.findall(after) if each)
    return _closers(opened[max(closed, 0) :])


def _closers(opened: list[str]) -> str:
    return "".join(_CLOSERS.get(each, each) for each in reversed(opened))
