"""What TOML 1.1 adds, put in terms that `tomllib` and the grammar know: both stop at 1.0."""

import re
import tomllib
from collections.abc import Callable
from typing import Any

_BASIC = r'"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*"'
_TEXT = rf"(?P<basic>{_BASIC})|'''.*?'{{3,5}}|'[^'\n]*'|#[^\r\n]*"
_TOKEN = re.compile(rf"{_TEXT}|\r?\n|[^ \t]", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:(e)|x([0-9A-Fa-f]{2})|.)", re.DOTALL)


def flatten(text: str) -> str:
    """Puts each inline table on one line, without its comments and its last comma. Every offset stays."""
    if "{" not in text:
        return text
    characters, previous = list(text), None
    opened: list[tuple[str, list[re.Match[str]]]] = []
    for token in _TOKEN.finditer(text):
        if token[0][0] == "#" or token[0][-1] == "\n":
            if opened:
                opened[-1][1].append(token)
            continue
        if token[0] in ("{", "["):
            opened.append((token[0], []))
        elif opened and opened[-1][0] + token[0] in ("{}", "[]"):
            _, extras = opened.pop()
            extras += [previous] if previous and previous[0] == "," else []
            for each in extras if token[0] == "}" else ():
                characters[each.start() : each.end()] = " " * len(each[0])
        previous = token
    return "".join(characters)


def loads(text: str) -> dict[str, Any]:
    """For text that is flattened."""
    return tomllib.loads(_with_escapes(text, lambda found: f"\\u00{found[2] or '1b'}"))


def without_new_escapes(text: str) -> str:
    """The values change, and every offset stays."""
    return _with_escapes(text, lambda found: "_" * len(found[0]))


def _with_escapes(text: str, write: Callable[[re.Match[str]], str]) -> str:
    def escape(found: re.Match[str]) -> str:
        return write(found) if found[1] or found[2] else found[0]

    if "\\e" not in text and "\\x" not in text:
        return text
    return re.sub(_TEXT, lambda x: _ESCAPE.sub(escape, x[0]) if x["basic"] else x[0], text, flags=re.DOTALL)
