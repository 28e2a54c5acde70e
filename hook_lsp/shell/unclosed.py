"""Quotes and blocks that a shell script leaves open, or closes wrongly.

The grammar stumbles over some valid text, so its errors need this second opinion.
"""

import re
from contextlib import suppress
from typing import NamedTuple

from hook_lsp.base.lazy import Regex
from hook_lsp.syntax.tree import Span

_GAP = Regex(r"(?:[ \t]|\\\n|#.*)*")
_OPERATOR = Regex(r";;&?|;&|<<<|<<-?|[<>]\(|&>|[<>][&|]?|\([ \t]*\)|\(\(|[\n;&|()]")
_PLAIN = Regex(r"""(?:[^\s;&|()<>\\'"`$]|\\.?|\r)*""", re.DOTALL)
_IN_QUOTES = Regex(r'(?:[^\\"`$]|\\.?)*', re.DOTALL)
_IN_BRACES = Regex(r"""(?:[^\\'"`$}]|\\.?)*""", re.DOTALL)
_FLAT = {"'": r"'[^']*'", "`": r"`(?:[^`\\]|\\.)*`", "$'": r"\$'(?:[^'\\]|\\.)*'"}
_LEAVES = Regex(r"^(?:exit\b|exec +(?!\d*[<>&]))", re.MULTILINE)
"""The shell never reads what follows these."""
_AWAITS = {"if": "then", "for": "do", "select": "do", "while": "do", "until": "do", "case": "esac", "{": "}"}
_INNER = {"then": ("then", "fi"), "elif": ("fi", "then"), "else": ("fi", "fi"), "do": ("do", "done")}
"""For a keyword inside a block: what the block must be waiting for, and what it waits for next."""
CLOSERS = ("fi", "done", "esac", "}", *_INNER)


class Unclosed(NamedTuple):
    span: Span
    problem: str


class _Stop(Exception):
    """Ends the scan, with a mistake or in doubt."""

    def __init__(self, found: Unclosed | None = None) -> None:
        self.found = found


class _Block(NamedTuple):
    start: int
    opener: str
    awaits: str


def first_unclosed(text: str) -> Unclosed | None:
    try:
        with suppress(RecursionError):
            _Scanner(text).commands(None)
    except _Stop as stop:
        return stop.found
    return None


def _open(start: int, opener: str, closer: str) -> _Stop:
    what = "quote is never closed" if opener[-1] in "'\"`" else f'"{opener}" has no "{closer}"'
    return _Stop(Unclosed(Span(start, start + len(opener)), f"This {what}"))


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.heredocs: list[tuple[str, str]] = []

    def skip(self, pattern: Regex) -> str:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found[0] if found else ""

    def token(self) -> tuple[int, str]:
        """Empty at the end of the text."""
        self.skip(_GAP)
        start, token = self.at, self.skip(_OPERATOR) or self.word()
        if not token and self.at < len(self.text):
            raise _Stop
        if token == "\n":
            self.skip_heredocs()
        return start, token

    def commands(self, outer: _Block | None) -> None:
        """Scans to the end of the text, or of the substitution `outer`."""
        blocks, is_first = [outer] if outer else [], True
        while blocks or not outer:
            start, token = self.token()
            if not token:
                if blocks:
                    raise _open(*blocks[-1])
                return
            if token in ("<<", "<<-"):
                self.heredocs.append((token, re.sub(r"""['"\\]""", "", self.token()[1])))
            elif token in ("(", "<(", ">("):
                blocks.append(_Block(start, token, ")"))
            elif token == "((":
                self.arithmetic()
            elif token == ")" or token.startswith((";;", ";&")) or (is_first and token in CLOSERS):
                self.close(blocks, start, token)
            elif is_first and token in _AWAITS:
                blocks.append(_Block(start, token, _AWAITS[token]))
                self.head(blocks)
            elif is_first and token == "[[":
                self.until("]]", start, token)
            elif is_first and token == "function":
                self.token()
            elif is_first and (
                token in ("alias", "coproc") or (not blocks and _LEAVES.match(self.text, start))
            ):
                raise _Stop
            elif not (is_first and token in ("!", "time")):
                is_first = token in ("\n", ";", "&", "|") or token.startswith("(")
                continue
            is_first = token not in ("<<", "<<-")

    def close(self, blocks: list[_Block], start: int, token: str) -> None:
        needs, then = _INNER.get(token, ("esac" if token[0] == ";" else token, ""))
        if all(each.awaits != needs for each in blocks) and not (blocks and blocks[-1].awaits in _INNER):
            raise _Stop(Unclosed(Span(start, self.at), f'This "{token}" has no matching opening'))
        if blocks[-1].awaits != needs:
            raise _open(*blocks[-1])
        if then:
            blocks[-1] = blocks[-1]._replace(awaits=then)
        elif token[0] == ";":
            self.pattern(blocks)
        else:
            blocks.pop()

    def head(self, blocks: list[_Block]) -> None:
        """Skips the words after a keyword that are no command."""
        start, opener, _ = blocks[-1]
        if opener == "case":
            self.token()
            self.until("in", start, opener)
            self.pattern(blocks)
        elif opener in ("for", "select"):
            if self.token()[1] == "((":
                self.arithmetic()
            if Regex(r"[^\n;]*[;\s]*\{\s").match(self.text, self.at):  # bash takes { } for do and done
                raise _Stop

    def pattern(self, blocks: list[_Block]) -> None:
        while (token := self.token()[1]) == "\n":
            pass
        if token == "esac":
            blocks.pop()
            return
        while token != ")":
            if token in ("", "\n", ";"):
                raise _open(*blocks[-1])
            token = self.token()[1]

    def until(self, closer: str, start: int, opener: str) -> None:
        while (token := self.token()[1]) != closer:
            if token == "=~" and (rest := Regex(r".*?\s(?=\]\])").match(self.text, self.at)):
                self.at = rest.end()
            elif not token:
                # After a broken [[, bash stops with whatever status it had.
                raise _Stop() if opener == "[[" else _open(start, opener, closer)

    def arithmetic(self) -> None:
        depth = 2
        for found in Regex(r"""[()'"]""").finditer(self.text, self.at):
            if found[0] in "'\"":
                break
            depth += 1 if found[0] == "(" else -1
            if not depth:
                self.at = found.end()
                return
        raise _Stop

    def skip_heredocs(self) -> None:
        for operator, name in self.heredocs:
            indent = r"\t*" if operator == "<<-" else ""
            end = Regex(rf"^{indent}{re.escape(name)}(?:$|(?=\)))", re.MULTILINE).search(self.text, self.at)
            self.at = end.end() if end else len(self.text)
        self.heredocs = []

    def word(self) -> str:
        start = self.at
        while True:
            self.skip(_PLAIN)
            if self.text.startswith("(", self.at) and self.at > start and self.text[self.at - 1] in "=?*+@!":
                self.group()
            elif not self.nested():
                return self.text[start : self.at]

    def group(self) -> None:
        """An array, or an extended pattern."""
        start, self.at = self.at, self.at + 1
        self.until(")", start, "(")

    def nested(self, *, is_quoted: bool = False) -> bool:
        """Skips the quote or expansion that starts here. False if none does."""
        start = self.at
        opener = self.skip(Regex(r"""\$\(\(|\$[({$]|[$"`]""" if is_quoted else r"""\$\(\(|\$[({'$]|[$'"`]"""))
        if opener in _FLAT:
            self.at = start
            if not self.skip(Regex(_FLAT[opener], re.DOTALL)):
                raise _open(start, opener, opener)
        elif opener == "$((":
            self.arithmetic()
        elif opener == "$(":
            self.commands(_Block(start, opener, ")"))
        elif opener in ('"', "${"):
            plain, closer = (_IN_QUOTES, '"') if opener == '"' else (_IN_BRACES, "}")
            self.skip(plain)
            while not self.text.startswith(closer, self.at):
                if not self.nested(is_quoted=opener == '"'):
                    raise _open(start, opener, closer)
                self.skip(plain)
            self.at += 1
        return bool(opener)
