"""Other ways to write a shell command. Each does what the command does, or is left out."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from hook_lsp.shell.parsing import Command, Script, Word, ancestors, parse_shell, source
from hook_lsp.syntax.tree import Span

_PLAIN = re.compile(r"[\w./:@+,=-]+")
_TOP_LEVEL = ("program", "list", "pipeline", "redirected_statement")
_KEYWORDS = ("time", "coproc")
"""The grammar reads them as programs, and the shell no longer knows them behind a variable."""
_FILE_PROGRAMS = ("cat", "cp", "mkdir", "mv", "rm", "rmdir", "tee", "touch")
_BARE_OPTION = re.compile(r"-[afipRrv]+|--(force|recursive)?")
"""For those programs, the options that take no value but a file."""
_WHOLE_REPOSITORY = ("branch", "commit", "fetch", "merge", "pull", "push", "rebase", "reset", "tag")


def command_forms(line: str, folder: Path) -> Iterator[tuple[str, str]]:
    """Each form's name and text, for a command that runs in `folder`."""
    script = parse_shell(line)
    if not is_whole(line):
        return
    commands = [each for each in script.commands if _is_top_level(each)]
    can_go_on = not script.find("comment", "heredoc_redirect") and not line.rstrip().endswith((";", "&"))
    yield "in a list", f"pwd && {line.rstrip()} && echo done" if can_go_on else f"pwd && {line}"
    yield "on a second line", f"pwd\n{line}"
    yield "with quotes in it", _edited(script, _quotes(script, commands))
    yield "after a text in quotes", f'echo "it\'s next" && {line}'
    yield "behind a variable", _edited(script, _variables(script, commands))
    if not any(each.name in ("cd", "pushd") for each in script.commands):
        yield "by a relative path", _edited(script, _relative_paths(script, commands, folder))


def is_whole(line: str) -> bool:
    """Whether text can go before and after the command, and leave it as it is."""
    script = parse_shell(line)
    return bool(script.commands) and not script.root.has_error and not line.rstrip().endswith("\\")


def from_elsewhere(line: str, folder: Path) -> str:
    """The command for an agent that has left `folder` for one below it."""
    if all(_runs_anywhere(each, folder) for each in parse_shell(line).commands):
        return line
    return f"cd {shlex.quote(str(folder))} && {line}"


def _runs_anywhere(command: Command, folder: Path) -> bool:
    if command.redirects or any(each.literal is None or each.has_glob for each in command.words):
        return False
    operands = [each for each in command.argv[1:] if not each.startswith("-")]
    if command.argv[:1] == ["git"]:
        names_file = any(each.startswith(".") or os.path.lexists(folder / each) for each in operands)
        return not names_file and any(each in _WHOLE_REPOSITORY for each in command.argv[1:2])
    files = _files(command)
    return bool(files) and all(source(each.node).startswith(("/", "~")) for each in files)


def _is_top_level(command: Command) -> bool:
    is_simple = command.node.type == "command" and bool(command.words)
    return is_simple and all(each.type in _TOP_LEVEL for each in ancestors(command.node))


def _is_plain(word: Word) -> bool:
    return word.node == word.last and bool(_PLAIN.fullmatch(source(word.node)))


def _quotes(script: Script, commands: list[Command]) -> Iterator[tuple[Span, str]]:
    for command in commands:
        for word in [each for each in command.words[1:] if _is_plain(each)][-1:]:
            yield script.span(word), f'"{word.text}"'


def _variables(script: Script, commands: list[Command]) -> Iterator[tuple[Span, str]]:
    for command in commands:
        if command.name not in _KEYWORDS:
            start = script.span(command.node).start
            yield Span(start, start), "NO_COLOR=1 "


def _relative_paths(script: Script, commands: list[Command], folder: Path) -> Iterator[tuple[Span, str]]:
    for command in commands:
        targets = [each.target for each in command.redirects if each.target and each.writes_file]
        for word in filter(_is_plain, (*_files(command), *targets)):
            path = word.text
            if not path.startswith(("/", "./", "../")) and path not in (".", ".."):
                yield script.span(word), f"./{path}"
            elif name := path.startswith(f"{folder}/") and path.removeprefix(f"{folder}/").lstrip("/"):
                yield script.span(word), f"./{name}"


def _files(command: Command) -> list[Word]:
    """The operands, where every one is sure to be a file."""
    options = [each for each in command.argv[1:] if each.startswith("-")]
    if not (
        command.words and command.argv[0] in _FILE_PROGRAMS and all(map(_BARE_OPTION.fullmatch, options))
    ):
        return []
    return [each for each in command.words[1:] if not each.text.startswith("-")]


def _edited(script: Script, edits: Iterable[tuple[Span, str]]) -> str:
    text = script.text
    for (start, end), new in sorted(set(edits), reverse=True):
        text = text[:start] + new + text[end:]
    return text
