"""What `echo`, `printf`, `cat` and `jq` print, given their arguments."""

import re
from collections.abc import Sequence
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.scripts.facts import Input, LanguageName
from hook_lsp.scripts.interpreters import interpreted
from hook_lsp.scripts.languages.jq import Result, run_filter
from hook_lsp.scripts.languages.shell.values import Extracted, Text, made_of, spelled
from hook_lsp.scripts.templates import HOLE, interpolate, read_object, unescape, write_json

_JQ_PAIRS = ("--arg", "--argjson", "--slurpfile", "--rawfile")
_JQ_LONG = {"--null-input": "n", "--raw-output": "r"}
_JQ_PLAIN = Regex(r"-[rcejnaSM]+|--(?:raw-output|compact-output|exit-status|null-input|sort-keys|tab)")


@frozen
class Printed:
    text: Text
    jq: Result | None = None
    reads_stdin: bool = False


def printed_by(name: str, arguments: Sequence[Text], stdin: Text) -> Printed | None:
    """None for any other program."""
    words = [spelled(each) for each in arguments]
    if name == "echo":
        flags = words[0] if words and re.fullmatch(r"-[neE]+", words[0]) else ""
        rest = arguments[bool(flags) :]
        if len(rest) == 1 and isinstance(rest[0], Input):
            return Printed(rest[0])
        text = " ".join(map(spelled, rest))
        return Printed(
            made_of((unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n"), rest)
        )
    if name == "printf" and words and not words[0].startswith("-"):
        if len(words) == 2 and words[0] in ("%s", "%s\\n") and isinstance(arguments[1], Input):
            return Printed(arguments[1])
        raw = arguments[:1] if "%q" in words[0] else arguments
        return Printed(made_of(interpolate(unescape(words[0]), words[1:]), raw))
    if name == "cat" and words in ([], ["-"], ["/dev/stdin"]):
        return Printed(stdin, reads_stdin=True)
    return _jq(words, stdin) if name == "jq" else None


def program_text(argv: Sequence[str], stdin: Text) -> tuple[LanguageName, str] | None:
    """What an interpreter is given to run, after `-c` or on stdin."""
    found = interpreted(argv)
    if not (found and found.language):
        return None
    if found.text:
        return found.language, argv[found.text]
    return (found.language, stdin) if found.runs_stdin and isinstance(stdin, str) and stdin != HOLE else None


def _jq(words: list[str], stdin: Text) -> Printed:
    variables: dict[str, Any] = {}
    given: Any = stdin if isinstance(stdin, Input) else read_object(stdin) or UNKNOWN
    operands, letters = [], ""
    while words:
        word = words.pop(0)
        if word in _JQ_PAIRS and len(words) > 1:
            name, value, *words = words
            variables[name] = value if word == "--arg" else UNKNOWN
        elif not word.startswith("-"):
            operands.append(word)
        elif not _JQ_PLAIN.fullmatch(word) and not re.fullmatch(r"-[Rsrcn]+", word):
            return Printed(HOLE)
        else:
            letters += _JQ_LONG.get(word, "") if word.startswith("--") else word
    reads_stdin = "n" not in letters and operands[1:] in ([], ["-"], ["/dev/stdin"])
    if not reads_stdin or set(letters) & set("Rs"):
        given = UNKNOWN
    result = run_filter(operands[0] if operands else ".", given, variables)
    value, text = result.value, HOLE
    if isinstance(value, Input):
        is_quoted = not set(letters) & set("rj")
        return Printed(
            Extracted(value.path, is_quoted, result.default) if value.path else value, result, reads_stdin
        )
    if isinstance(value, dict):
        text = write_json(value)
    return Printed(text, result, reads_stdin)
