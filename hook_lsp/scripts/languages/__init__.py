"""A reader for each language, loaded when the first program in it is met."""

from pathlib import Path

from hook_lsp.scripts.facts import Behaviour, LanguageName
from hook_lsp.scripts.flow import TooInvolved
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.shell.inline import SHELLS


def language_of(interpreter: str, path: Path) -> LanguageName | None:
    """None where there is no reader for it."""
    if interpreter in (*SHELLS, "source", "."):
        return "shell"
    by_runner = interpreter in ("uv", "poetry", "pipenv") and path.suffix in (".py", "")
    return "python" if interpreter.startswith("python") or by_runner else None


def read_program(language: LanguageName, text: str, surroundings: Surroundings) -> Behaviour:
    from hook_lsp.scripts.languages.python import read_python
    from hook_lsp.scripts.languages.shell import read_shell

    try:
        return read_shell(text, surroundings) if language == "shell" else read_python(text)
    except (TooInvolved, RecursionError):
        return Behaviour(unread="it is too involved to follow")
