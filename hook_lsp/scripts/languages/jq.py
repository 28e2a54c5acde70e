"""The input fields that a jq filter reads, and the value that it builds."""

import json
import re
from collections.abc import Mapping
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.facts import FieldPath, Input
from hook_lsp.scripts.templates import HOLE

_TOKEN = Regex(r"(?:\s|#.*)*(\.\.|\.?[A-Za-z_]\w*|[$@]\w+|\d+(?:\.\d+)?|[=!<>|+*/-]=|//=?|\S|\Z)")
_STRING_PART = Regex(r'(?:[^"\\]|\\[^(])*', re.DOTALL)
_FALLS_BACK = Regex(r"fromjson[?)\s]*//\s*\.")
_ENDS = ("", "|", ")", "]", "}", ";")
_CONSTANTS = {"true": True, "false": False, "null": None}
# These bind or change `.` in ways that are not followed.
_BEYOND = ("def", "reduce", "foreach", "catch", "..", "=", "|=", "+=", "-=", "*=", "/=", "//=", HOLE)


@frozen
class Result:
    value: Any = UNKNOWN
    reads: tuple[tuple[FieldPath, ...], ...] = ()
    """Each with its fallbacks."""
    selects: bool = False
    """It may give nothing."""
    comparisons: tuple[tuple[FieldPath, str], ...] = ()
    default: str = ""
    """What it gives for a missing field."""
    decoded: tuple[tuple[FieldPath, bool], ...] = ()
    """The fields that it parses as JSON text, each with whether it fails if they are none."""


def run_filter(text: str, given: Any, variables: Mapping[str, Any]) -> Result:
    parser = _Filter(text, variables)
    try:
        value = parser.pipeline(given)
        parser.expect("")
    except ValueError:
        return Result()
    return Result(
        value,
        tuple(parser.reads),
        bool(re.search(r"\b(?:select|empty)\b", text)),
        tuple(parser.comparisons),
        parser.default,
        tuple(parser.decoded),
    )


class _Filter:
    def __init__(self, text: str, variables: Mapping[str, Any]) -> None:
        self.text, self.variables, self.at = text, variables, 0
        self.reads: list[tuple[FieldPath, ...]] = []
        self.comparisons: list[tuple[FieldPath, str]] = []
        self.default = ""
        self.decoded: list[tuple[FieldPath, bool]] = []

    def peek(self) -> str:
        found = _TOKEN.match(self.text, self.at)
        return found[1] if found else ""

    def take(self) -> str:
        found = _TOKEN.match(self.text, self.at)
        if found is None or found[1] in _BEYOND:
            raise ValueError
        self.at = found.end()
        return found[1]

    def accept(self, token: str) -> bool:
        return self.peek() == token and self.take() == token

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise ValueError

    def pipeline(self, given: Any, ends: tuple[str, ...] = _ENDS) -> Any:
        value = self.expression(given, ends)
        while self.accept("|"):
            value = self.expression(value, ends)
        return value

    def expression(self, given: Any, ends: tuple[str, ...]) -> Any:
        """Operators and keywords pass for terms, as only a lone term has a known value."""
        first, terms, has_fallback = len(self.reads), [], False
        tokens = []
        while self.peek() not in ends:
            tokens.append(self.peek())
            has_fallback |= self.peek() in ("//", "or", "if")
            terms.append(self.term(given))
        if has_fallback and self.reads[first:]:
            self.reads[first:] = [tuple(path for paths in self.reads[first:] for path in paths)]
        for left, operator, right in zip(terms, tokens[1:], terms[2:], strict=False):
            subject, word = (left, right) if isinstance(left, Input) else (right, left)
            if operator in ("==", "!=") and isinstance(subject, Input) and isinstance(word, str):
                self.comparisons += [(subject.path, word)] if word and HOLE not in word else []
        if tokens[1:] in (["//", '"'], ["//", "empty"], ["//", "null"]) and isinstance(terms[0], Input):
            self.default = terms[2] if isinstance(terms[2], str) else ""
            return terms[0]
        return terms[0] if len(terms) == 1 else UNKNOWN

    def term(self, given: Any) -> Any:
        token = self.take()
        if token.startswith("."):
            return self.path(given, token)
        value: Any = UNKNOWN
        if token == '"':
            value = self.string(given)
        elif token == "{":
            value = self.members(given)
        elif token in ("(", "["):
            inner = self.pipeline(given)
            self.expect(")" if token == "(" else "]")
            value = inner if token == "(" else [UNKNOWN]
        elif token.startswith("$"):
            value = self.variables.get(token[1:], UNKNOWN)
        elif token.isdigit():
            value = int(token)
        elif token in _CONSTANTS:
            value = _CONSTANTS[token]
        elif token == "fromjson" and isinstance(given, Input):
            self.decode(given)
        elif token.isidentifier() and self.text.startswith("(", self.at):
            self.take()
            value = given if token == "select" else UNKNOWN
            self.pipeline(value)
            while self.accept(";"):
                self.pipeline(UNKNOWN)
            self.expect(")")
        is_indexed = self.text.startswith(".", self.at)
        return self.path(UNKNOWN, self.take()) if is_indexed else value

    def decode(self, given: Input) -> None:
        if not _FALLS_BACK.search(self.text):
            self.decoded.append((given.path, not re.search(r"\btry\b|(?:fromjson|\))\?", self.text)))

    def path(self, given: Any, token: str) -> Any:
        keys = [token[1:]] if token != "." else []
        while self.text.startswith((".", "[", "?", '"'), self.at):
            token = self.take()
            if token == '"':
                keys.append(self.string(given))
            elif token == "[":
                key = self.pipeline(given)
                self.expect("]")
                keys.append(key if isinstance(key, str) else HOLE)
            elif token not in ("?", "."):
                keys.append(token[1:])
        return self.read(given, keys)

    def read(self, given: Any, keys: list[str]) -> Any:
        if not keys:
            return given
        if not isinstance(given, Input):
            return UNKNOWN
        self.reads.append((given.path + tuple(keys),))
        return Input(given.path + tuple(keys))

    def string(self, given: Any) -> str:
        text = ""
        while found := _STRING_PART.match(self.text, self.at):
            text, self.at = text + json.loads(f'"{found[0]}"', strict=False), found.end()
            if not self.text.startswith("\\(", self.at):
                break
            self.at += 2
            self.pipeline(given)
            self.expect(")")
            text += HOLE
        self.expect('"')
        return text

    def members(self, given: Any) -> Any:
        members = {}
        while not self.accept("}"):
            token = self.take()
            if not re.match(r'["$\w]', token):
                raise ValueError
            key = self.string(given) if token == '"' else token
            if self.accept(":"):
                members[HOLE if key.startswith("$") else key] = self.pipeline(given, (*_ENDS, ","))
            else:
                members[key.lstrip("$")] = UNKNOWN if key.startswith("$") else self.read(given, [key])
            self.accept(",")
        return members
