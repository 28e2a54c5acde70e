"""JSON text to tokens. Text that is not JSON becomes the token that was most likely meant."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import quoted
from hook_lsp.syntax.tree import Edit, ParseError, Span

STRING, SCALAR, MISSING, END = "string", "scalar", "missing", "end"
MAX_GUESSES = 1_000
_REACH = 10_000
"""How far a guess looks. With no bound, each one on a long line would read all the rest of it."""

_TOKEN = re.compile(
    r"""(?P<space>[ \t\r\n]*)(?:
        (?P<mark>[{}\[\],:])
      | (?P<plain>"[^"\\\x00-\x1f]*"(?=[ \t]*(?:[,:}\]\r\n]|\Z)))
      | (?P<escaped>"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"(?=[ \t]*(?:[,:}\]\r\n]|\Z)))
      | (?P<scalar>(?:true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?)
            (?=[\s,:}\]]|/[/*]|\Z))
      | (?P<comment>(?://|\#)[^\r\n]*|/\*.*?(?:\*/|\Z))
      | (?P<other>.) | \Z
    )""",
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {'"': '"', "'": "'", "“": '”“"', "”": '”"', "‘": "’", "`": "`"}  # noqa: RUF001
_REST_OF_LINE = Regex(r"[^\r\n]*")
_AFTER_STRING = Regex(
    r"""[ \t]*(?:[,:}\]{\[]|$)|[ \t]+(?:["'][^\s,}\]]|""|[-\d]|true|false|null|//|/\*)|//"""
)
_OPEN_KEY = Regex(r"""[\w$]+(?=:(?:\s|[\[{"]|$))""")
_NEXT_KEY = Regex(r"""(?<![}\] ])[}\] ]*,[ {]*(?="[\w$]+"\s*:)""")
_BARE = Regex(r"""[^\r\n"]*?[^\s"]"(?=\s*(?:[,:}\]]|\Z))|(?:[^\r\n,:{}\[\]"/]|/(?![/*]))*[^\s,:{}\[\]"]|.""")
_ESCAPE = Regex(
    r"""\\(?:u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|["\\/bfnrt])"""
)
_LITERALS = {"true": True, "false": False, "null": None, "none": None}


@dataclass(slots=True)
class Token:
    kind: str
    """A punctuation mark, or one of the constants above."""
    start: int
    end: int
    value: Any = None
    offsets: Sequence[int] | None = None
    indent: int | None = None
    """The line's indentation, on its first token."""
    damaged: bool = False
    supplied: bool = False
    """The token was added by a repair, and is not in the text."""


def tokenize(text: str) -> tuple[list[Token], list[ParseError]]:
    tokens: list[Token] = []
    parse_errors: list[ParseError] = []
    position = 1 if text.startswith("\ufeff") else 0  # some editors hand the byte order mark over
    guesses = 0
    while (found := _TOKEN.match(text, position)) and found.lastgroup != "space":
        start, position = found.end("space"), found.end()
        guesses += found.lastgroup in ("comment", "other")
        if guesses > MAX_GUESSES:
            parse_errors.append(
                ParseError(Span(start, position), f"After {MAX_GUESSES:,} mistakes, the rest is not read")
            )
            break
        match found.lastgroup:
            case "mark":
                token = Token(text[start], start, position)
            case "plain":
                token = Token(
                    STRING, start, position, text[start + 1 : position - 1], range(start + 1, position)
                )
            case "escaped":
                token = Token(
                    STRING, start, position, json.loads(found["escaped"]), _offsets(text, start, position)
                )
            case "scalar":
                token = Token(SCALAR, start, position, _scalar(found["scalar"]))
            case "comment":
                parse_errors.append(_comment(text, Span(start, position), found["space"]))
                continue
            case _ if text[start].isspace() or text[start] in "\ufeff\u200b":
                span = Span(start, position)
                parse_errors.append(
                    ParseError(
                        span, f"U+{ord(text[start]):04X} is not a JSON space", edits=(Edit(span, " "),)
                    )
                )
                continue
            case _:
                token = (_string if text[start] in _CLOSERS else _bare)(text, start, parse_errors)
                position = token.end
        if "\n" in found["space"]:
            token.indent = len(found["space"].rpartition("\n")[2])
        tokens.append(token)
    end = tokens[-1].end if tokens else 0
    return [*tokens, Token(END, end, end)], parse_errors


def _offsets(text: str, start: int, end: int) -> tuple[int, ...]:
    """Gives the offset of each character of a well-formed string, and of its closing quote."""
    offsets: list[int] = []
    position = start + 1
    for escape in _ESCAPE.finditer(text, start, end):
        offsets += range(position, escape.start() + 1)
        position = escape.end()
    return (*offsets, *range(position, end))


def _scalar(source: str) -> Any:
    return float(source) if len(source) > 400 else json.loads(source)  # Python refuses huge integers


def _comment(text: str, span: Span, space: str) -> ParseError:
    start = span.start
    if text[span.end : span.end + 1] in ("", "\r", "\n"):  # take the line with it, if that leaves it empty
        start -= len(re.split(r"(?=\r\n|(?<!\r)\n)", space)[-1])
    return ParseError(span, "JSON has no comments", "comment", (Edit(Span(start, span.end), ""),))


def _string(text: str, start: int, parse_errors: list[ParseError]) -> Token:
    end, closed = _string_end(text, start)
    value, offsets, invalid = _decode(text, start + 1, end)
    token = Token(STRING, start, end + closed, value, offsets, damaged=not closed)
    span = Span(token.start, token.end)
    rewrite = (Edit(span, json.dumps(value, ensure_ascii=False)),)
    if not closed:
        parse_errors.append(ParseError(span, "This string has no closing quote"))
    elif text[start] != '"' or text[end] != '"':
        parse_errors.append(
            ParseError(span, 'A JSON string goes in straight double quotes (")', edits=rewrite)
        )
    elif invalid:
        token.damaged = True
        character = text[invalid[0]]
        message = {
            "\\": "A backslash inside a string is written \\\\",
            '"': 'A quote inside a string is written \\"',
        }.get(character, f"The control character {quoted(character)} must be written as an escape")
        parse_errors.append(
            ParseError(Span(invalid[0], invalid[0] + 1), message, edits=_escapes(text, token, invalid))
        )
    return token


def _escapes(text: str, token: Token, invalid: list[int]) -> tuple[Edit, ...]:
    if text[invalid[0]] == "\\":  # in C:\Users\bob, \b was not meant as an escape either
        lone = re.compile(r'\\[\\"]|(\\)').finditer(text, token.start, token.end)
        invalid = sorted({*invalid, *(found.start() for found in lone if found[1])})
    return tuple(Edit(Span(at, at + 1), json.dumps(text[at])[1:-1]) for at in invalid)


def _string_end(text: str, start: int) -> tuple[int, bool]:
    """Where the content ends, and whether a quote closes it there."""
    rest = _REST_OF_LINE.match(text, start, start + _REACH)
    assert rest
    first = None
    for quote in re.compile(rf"\\.|([{_CLOSERS[text[start]]}])").finditer(text, start + 1, rest.end()):
        if not quote[1]:
            continue
        if first is None:
            first = quote.start()
            # In `"a, "b": 1`, this quote opens the next key.
            swallowed = _NEXT_KEY.search(text, start + 1, rest.end()) if text[first - 1] in ", {" else None
            if swallowed and swallowed.end() == first:
                key = _OPEN_KEY.match(text, start + 1)
                return key.end() if key else swallowed.start(), False
        if _AFTER_STRING.match(text, quote.end(), rest.end()):
            if quote.start() == first or not _OPEN_KEY.match(text, start + 1, first + 1):
                return quote.start(), True
            break
    if key := _OPEN_KEY.match(text, start + 1, rest.end()):
        return key.end(), False
    if first is not None:
        return first, True
    content = text[start + 1 : rest.end()].rstrip(" \t,")
    unopened = sum(map(content.count, "}]")) - sum(map(content.count, "{["))
    while content[-1:] in ("}", "]") and unopened > 0:
        content, unopened = content[:-1].rstrip(), unopened - 1
    return start + 1 + len(content), False


def _decode(text: str, position: int, end: int) -> tuple[str, list[int], list[int]]:
    """A string's value, the offset of each character, and the offsets of those that need escaping."""
    characters, offsets, invalid = [], [], []
    while position < end:
        offsets.append(position)
        if text[position] == "\\" and (escape := _ESCAPE.match(text, position, end)):
            characters.append(json.loads(f'"{escape[0]}"'))
            position = escape.end()
            continue
        if text[position] in '\\"' or text[position] < " ":
            invalid.append(position)
        characters.append(text[position])
        position += 1
    return "".join(characters), [*offsets, end], invalid


def _bare(text: str, start: int, parse_errors: list[ParseError]) -> Token:
    found = _BARE.match(text, start, start + _REACH)
    assert found
    span, word = Span(*found.span()), found[0].removesuffix('"')
    if found[0].lower() in _LITERALS:
        value = _LITERALS[word.lower()]
        parse_errors.append(
            ParseError(span, f"JSON spells this {json.dumps(value)}", edits=(Edit(span, json.dumps(value)),))
        )
        return Token(SCALAR, *span, value)
    if word != found[0]:
        parse_errors.append(
            ParseError(span, "This string has no opening quote", edits=(Edit(Span(start, start), '"'),))
        )
    elif text[span.end : span.end + 1] == ":":
        parse_errors.append(
            ParseError(span, "A key needs double quotes", edits=(Edit(span, json.dumps(word)),))
        )
    else:
        parse_errors.append(
            ParseError(span, f"{quoted(word)} is not a JSON value. A string needs double quotes")
        )
    return Token(STRING, *span, word, range(start, start + len(word) + 1), damaged=True)
