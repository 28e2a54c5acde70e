"""What an interpreter is given to run: a script, a text, or its stdin. Runners such as `uv run` count too."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import LanguageName
from hook_lsp.shell.inline import shell_start

SCRIPT_NAME = Regex(r"\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|ps1)$", re.IGNORECASE)


class _Syntax(NamedTuple):
    """The command line of one interpreter. Each field is a pattern for a whole word."""

    language: LanguageName | None
    text: str
    """The option before a program's text."""
    valued: str = ""
    """The other options that take the next word."""
    no_script: str = ""
    """The options and subcommands with which it runs no script."""


_NODE_VALUED = r"-[rC]|--(?:require|import|(?:experimental-)?loader|env-file|input-type|conditions|tsconfig)"
_INTERPRETERS = {
    r"python[\d.]*": _Syntax("python", r"-[a-zA-Z]*c", r"-[WX]", r"-[a-zA-Z]*m.*|-V|--version"),
    r"node": _Syntax(
        "javascript", r"-p?e|-p|--eval|--print", _NODE_VALUED, r"-[cv]|--(?:check|test|run|version)"
    ),
    r"tsx|ts-node": _Syntax("typescript", r"-[ep]|--eval|--print", rf"{_NODE_VALUED}|-[PO]|--project"),
    r"bun": _Syntax(
        "typescript", r"-[ep]|--eval|--print", r"-[rc]|--(?:preload|env-file|config|cwd)", r"x|-v"
    ),
    r"deno": _Syntax("typescript", r"eval", r"-c|--(?:config|import-map|cert|ext)"),
    r"ruby|perl": _Syntax(None, r"-[a-zA-Z]{0,3}[eE]", r"-[Ir]", r"-[cv]"),
    r"php": _Syntax(None, r"-r", r"-[cd]", r"-[lv]"),
    r"(?:pwsh|powershell)(?:\.exe)?": _Syntax(
        None, r"(?i:-c|-command)", r"(?i:-executionpolicy|-ep|-windowstyle|-w)", r"(?i:-e|-encodedcommand)"
    ),
    r"source|\.": _Syntax(None, ""),
}
_RUNNERS = Regex(r"(?:uv|poetry|pipenv|pdm) run|(?:pnpm|npm|yarn) (?:exec|dlx)|bun x|npx|bunx|pnpm|yarn")
_RUNNER_VALUED = Regex(
    r"-[pw]|--(?:with(?:-editable|-requirements)?|project|directory|python|package|extra|(?:only-|no-)?group"
    r"|env-file|(?:default-|extra-)?index(?:-url)?|cache-dir|config-file|color|prefix)"
)
_MISSING_EXITS = {
    "python": 2,
    "uv": 2,
    "perl": 2,
    "sh": 2,
    "dash": 2,
    ".": 2,
    "bash": 127,
    "zsh": 127,
    "pwsh": 64,
}
_MOVES = ("--directory", "--cwd")


class Interpreted(NamedTuple):
    """A command line that starts an interpreter. The numbers are indexes of its words."""

    name: str
    language: LanguageName | None
    """The language of a program text that the interpreter is given."""
    options: tuple[str, ...] = ()
    script: int | None = None
    text: int | None = None
    runs_stdin: bool = False


def interpreted(argv: Sequence[str], at: int = 0) -> Interpreted | None:
    """None unless the words from `at` on start an interpreter."""
    if at >= len(argv):
        return None
    name = argv[at].rpartition("/")[2]
    if start := shell_start(argv[at:]):
        options = tuple(argv[at:][1 : start.operand])
        script, text = (index and at + index for index in (start.script, start.text))
        return Interpreted(name, "shell", options, script, text, start.runs_stdin)
    if _RUNNERS.fullmatch(" ".join([name, *argv[at + 1 : at + 2]])):
        found = _behind_runner(argv, name, at + 2)
    elif _RUNNERS.fullmatch(name):
        found = _behind_runner(argv, name, at + 1)
    else:
        syntax = next((each for names, each in _INTERPRETERS.items() if re.fullmatch(names, name)), None)
        found = syntax and _given(argv, name, syntax, at + 1)
    is_relative = found and found.script and not argv[found.script].startswith(("/", "$", "~"))
    if found and is_relative and any(word.startswith(_MOVES) for word in argv[at : found.script]):
        return found._replace(script=None)
    return found


def _behind_runner(argv: Sequence[str], runner: str, index: int) -> Interpreted | None:
    first = index
    while index < len(argv) and argv[index].startswith("-") and argv[index] != "-":
        index += 2 if _RUNNER_VALUED.fullmatch(argv[index]) else 1
    options = set(argv[first:index])
    if index >= len(argv) or options & {"-m", "--module"}:
        return None
    if argv[first - 1] == "run" and argv[index] == "-":
        return Interpreted(runner, "python", runs_stdin=True)
    if argv[first - 1] == "run" and (argv[index].endswith(".py") or options & {"-s", "--script"}):
        return Interpreted(runner, "python", script=index)
    return interpreted(argv, index)


def _given(argv: Sequence[str], name: str, syntax: _Syntax, index: int) -> Interpreted | None:
    first, has_subcommands = index, name in ("bun", "deno")
    while index < len(argv) and argv[index] != "-":
        word, found = argv[index], Interpreted(name, syntax.language, tuple(argv[first:index]))
        if word and re.fullmatch(syntax.text, word):
            text = next((at for at in range(index + 1, len(argv)) if not argv[at].startswith("-")), None)
            return found._replace(options=tuple(argv[first:text]), text=text)
        if re.fullmatch(syntax.no_script, word):
            return None
        if not word.startswith("-") and not (has_subcommands and word == "run"):
            # After an option, a word may be that option's value. A bare name may be a task of the package.
            is_sure = SCRIPT_NAME.search(word) or (index == first and (not has_subcommands or "/" in word))
            if is_sure or has_subcommands:
                return found._replace(script=index) if is_sure else None
        index += 2 if re.fullmatch(syntax.valued, word) else 1
    runs_stdin = index < len(argv) or (not has_subcommands and all(each[:1] == "-" for each in argv[first:]))
    return Interpreted(name, syntax.language, tuple(argv[first:index]), runs_stdin=runs_stdin)


def exit_without_script(interpreter: str | None) -> int:
    """The exit code when the script is missing. Without an interpreter, it is the shell's."""
    return _MISSING_EXITS.get((interpreter or "bash").rstrip("0123456789.") or ".", 1)
