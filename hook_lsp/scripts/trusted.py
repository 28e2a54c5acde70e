"""The scripts that the trust store lists for a hook."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.base.files import absolute
from hook_lsp.base.lazy import Regex
from hook_lsp.config.checkouts import folders_above
from hook_lsp.config.hooks import Hook
from hook_lsp.scripts.interpreters import SCRIPT_NAME
from hook_lsp.scripts.invocations import Invocation, Resolver, start_folder
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell import parsing
from hook_lsp.shell.inline import SHELLS
from hook_lsp.shell.parsing import Command, Script, Word
from hook_lsp.shell.wrappers import layers
from hook_lsp.syntax.tree import Node

_INTERPRETER = Regex(
    rf"{'|'.join(SHELLS)}|python[\d.]*|node|ruby|perl|php|pwsh|powershell(?:\.exe)?|source|\."
)
_RUNNER = Regex(
    r"(?:(?:uv|deno|poetry|pipenv) run|bun"
    r"|(?:(?:npx|bunx|pnpm(?: exec| dlx)?)(?: -y| --yes)? )?(?:tsx|ts-node)) "
)
# These make an interpreter take its program from somewhere other than a file.
_INLINE = Regex(r"-[A-Za-z]{0,3}[cm]|-[ps]|--eval|--print|-Command|-")


def project_scripts(hook: Hook) -> set[Path]:
    """Every file in the project that the hook may run. In doubt, a file is included."""
    project, command = hook.source.project, hook.command
    if project is None or command is None:
        return set()
    location = hook.source.location
    # Where files are inherited from the folders above, the whole repository counts as the project.
    top = next(iter(folders_above(project)), project) if location and location.is_inherited else project
    resolver = _StoredResolver(hook)
    found = {call.path for call in resolver.calls() if call.path}
    text = " ".join([command.line, *(command.args or ())])
    for word in _loose_words(text) | _loose_words(resolver.filled(text)):
        # Whatever stands before the path, such as $(git rev-parse --show-toplevel), may be the project.
        for base in (project, top, hook.source.root, start_folder(hook)):
            for path in (absolute(word, base), absolute(word.lstrip("/"), base)):
                if SCRIPT_NAME.search(word) or posix.is_marked_executable(path):
                    found.add(path)
    return {path for path in found if path.is_relative_to(top) and not os.path.isdir(path)}


class _StoredResolver(Resolver):
    """Reads options loosely and follows only plain variables, as version 1 of the trust store does.

    The store lists a hook's scripts, so finding one more or one fewer would revoke trust that was granted.
    """

    def inner_scripts(self, command: Command) -> Iterator[Script]:
        for argv in layers(command.argv):
            name = argv[0].rpartition("/")[2]
            if name == "eval":
                yield parsing.parse_shell(" ".join(argv[1:]))
            elif name in (*SHELLS, "su"):
                texts = [text for flag, text in pairwise(argv) if re.fullmatch(r"-[a-z]*c[a-z]*", flag)]
                yield from map(parsing.parse_shell, texts[:1])

    def script_of(self, argv: Sequence[str]) -> tuple[int, str] | None:
        return (index, argv[0].rpartition("/")[2]) if (index := _likely_script(argv)) else None

    def value(self, word: Word, variables: dict[str, str], cwd: Path | None) -> str | None:
        return word.expand({name: text for name, text in variables.items() if text != HOLE})

    def assigned(self, name: str, word: Word, variables: dict[str, str], cwd: Path | None) -> str | None:
        return self.value(word, variables | {name: HOLE}, cwd)

    def moves(self, command: Command) -> bool:
        return True

    def argv(self, command: Command, values: Sequence[str | None]) -> list[str]:
        return command.argv

    def powershell_calls(self, node: Node) -> list[Invocation]:
        return []


def _loose_words(text: str) -> set[str]:
    words = set(re.findall(r"[\w./@+-]+", text.replace("\\", "/")))
    with suppress(ValueError):  # unbalanced quotes: the plain words have to do
        words.update(re.sub(r"^.*\$(?:\w+|\{.*\}|\(.*\))", "", word) for word in shlex.split(text))
    return {word for word in words if word and not re.search("[\0\ud800-\udc7f\udd00-\udfff]", word)}


def _likely_script(argv: Sequence[str]) -> int | None:
    """The index of the script of an interpreter or a runner whose options are not known one by one."""
    name = argv[0].rpartition("/")[2]
    if _INTERPRETER.fullmatch(name):
        for index, word in enumerate(argv[1:], 1):
            if _INLINE.fullmatch(word) or (name not in SHELLS and re.fullmatch(r"-[a-z]{0,3}e|-r", word)):
                return None
            # After an option, a word may be that option's value.
            if not word.startswith("-") and (index == 1 or SCRIPT_NAME.search(word)):
                return index
    elif _RUNNER.match(" ".join([name, *argv[1:4], ""])):
        moves = any(word.startswith(("--directory", "--cwd")) for word in argv)
        return None if moves else next((at for at, word in enumerate(argv) if SCRIPT_NAME.search(word)), None)
    return None
