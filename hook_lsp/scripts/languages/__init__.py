"""A reader for each language, loaded when the first program in it is met."""

from pathlib import Path

from hook_lsp.scripts.facts import Behaviour, LanguageName
from hook_lsp.scripts.flow import TooInvolved
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.shell.inline import SHELLS

TYPESCRIPT_SUFFIXES = (".ts", ".mts", ".cts")
_JAVASCRIPT_SUFFIXES = (".js", ".mjs", ".cjs")
_TYPESCRIPT_RUNNERS = ("bun", "deno", "tsx", "ts-node", "npx", "bunx", "pnpm")


def language_of(interpreter: str, path: Path) -> LanguageName | None:
    """None where there is no reader for it."""
    if interpreter in (*SHELLS, "source", "."):
        return "shell"
    if interpreter in ("node", "nodejs"):
        return "typescript" if path.suffix in TYPESCRIPT_SUFFIXES else "javascript"
    if interpreter in _TYPESCRIPT_RUNNERS and path.suffix in (
        *TYPESCRIPT_SUFFIXES,
        *_JAVASCRIPT_SUFFIXES,
        "",
    ):
        return "javascript" if path.suffix in _JAVASCRIPT_SUFFIXES else "typescript"
    by_runner = interpreter in ("uv", "poetry", "pipenv", "pdm") and path.suffix in (".py", "")
    return "python" if interpreter.startswith("python") or by_runner else None


def read_program(
    language: LanguageName, text: str, surroundings: Surroundings, *, tolerant: bool = False
) -> Behaviour:
    """A `tolerant` reading is for text that is being typed: it skips syntax errors, and rules out no code."""
    if language == "python":
        from hook_lsp.scripts.languages.python import read_python

        return read_python(text, surroundings, tolerant=tolerant)
    if language != "shell":
        from hook_lsp.scripts.languages.javascript import read_javascript

        return read_javascript(text, surroundings, typed=language == "typescript", tolerant=tolerant)
    from hook_lsp.scripts.languages.shell import read_shell

    try:
        return read_shell(text, surroundings)
    except (TooInvolved, RecursionError):
        return Behaviour(unread="it is too complex to follow")
