"""Wording shared by messages, and keeping foreign text inert."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping

from hook_lsp.base.lazy import Regex

# Terminal controls, bidirectional overrides and lone surrogates.
_UNPRINTABLE = Regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Python's frames, and Node's with the line of source that it starts with.
_STACK = Regex(
    r"^Traceback \(most recent call last\):\n(?:  .*\n)+"
    r"|^    at .*\n|^\S+:\d+\n.*\n[ \t]*\^+\n|^Node\.js v[\d.]+$",
    re.MULTILINE,
)
VARIABLE = Regex(r"\$(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))")


def fill_placeholders(text: str, values: Mapping[str, str]) -> str:
    """Replaces each `${NAME}` that has a value."""
    return re.sub(r"\$\{([\w.-]+)\}", lambda found: values.get(found[1], found[0]), text)


def printable(text: str) -> str:
    """Spell out the characters that could drive a terminal or disguise what is shown."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def well_formed(text: str) -> str:
    """Replaces half of a surrogate pair, as JavaScript does when it encodes."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def shorten(text: str, limit: int = 80) -> str:
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def cut(text: str, limit: int) -> str:
    """The start of a long output, with a last line that says how much is missing."""
    return text if len(text) <= limit else f"{text[:limit]}\n… ({len(text) - limit:,} more characters)"


def complaint(stderr: str, limit: int) -> str:
    """What a program said as it failed. A stack trace would leave no room for the error."""
    return shorten(_STACK.sub("", stderr[:100_000]), limit)


def quoted(value: object) -> str:
    """A value as it would stand in JSON, cut to fit in a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return printable(text if len(text) <= 80 else text[:79] + "…")


def backticked(command: str) -> str:
    """A command as it was written, cut to fit in a message. As JSON, its quotes would be escaped."""
    return f"`{printable(shorten(command, 60))}`"


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    *others, last = list(words) or ["nothing"]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def closest(word: str, known: Iterable[str], cutoff: float = 0.75) -> str | None:
    """The known word that `word` most likely misspells, whatever its case and separators."""
    by_letters = {letters(name): name for name in known}
    found = difflib.get_close_matches(letters(word[:100]), by_letters, n=1, cutoff=cutoff)
    return by_letters[found[0]] if found else None


def did_you_mean(suggestion: str | None) -> str:
    return f" Did you mean {quoted(suggestion)}?" if suggestion else ""


def letters(word: str) -> str:
    """Gives a word without its case and separators."""
    return re.sub(r"[-_ ]", "", word.lower())
