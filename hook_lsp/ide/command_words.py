"""Completions in a command: variables, and the paths of scripts.

A command is free text, and Enter accepts whatever an editor lists. So an item is offered only where it
continues the word being typed, and a script only where one would run.
"""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from itertools import islice, takewhile
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.base.frozen import frozen
from hook_lsp.checks.variables import reference
from hook_lsp.config.sources import Source
from hook_lsp.ide.items import Word, word_end
from hook_lsp.model.event import Event
from hook_lsp.model.handler import Option
from hook_lsp.scripts.interpreters import SCRIPT_NAME, Interpreted, interpreted
from hook_lsp.shell.wrappers import layers
from hook_lsp.syntax.tree import Node

_MAX_FILES = 500
_TOKEN = re.compile(r"""(?:\\.|'[^']*'?|"(?:\\.|[^"\\])*"?|[^\s;|&<>()])+|[;|&<>()\n]""", re.DOTALL)
_CLOSED = r"""(?s:\\.|'[^']*'|"(?:\\.|[^"\\])*"|[^"'])*"""
_BEFORE_COMMAND = re.compile(r"[;|&(\n!{]|if|then|else|elif|while|do|\w+=.*")
_INTERPRETERS = {
    ".py": "python3",
    ".sh": "bash",
    ".bash": "bash",
    ".js": "node",
    ".mjs": "node",
    ".cjs": "node",
}
_SCRIPT = "/script.py"
"""Stands for the word at the cursor, to ask whether it would be run."""


@frozen
class _Typing:
    text: str
    at: int
    start: int
    """Where the word at the cursor starts."""
    before: list[str]
    """The command's earlier words."""
    in_shell: bool

    @property
    def word(self) -> str:
        return self.text[self.start : self.at]

    @property
    def open_quote(self) -> str:
        return _open_quote(self.word) if self.in_shell else ""

    @property
    def argv(self) -> list[str]:
        """The command inside its wrappers, up to the word at the cursor."""
        return list([*layers([*self.before, _SCRIPT])][-1])

    @property
    def interpreter(self) -> Interpreted | None:
        """The one that would be given this word as its script."""
        found = interpreted(argv := self.argv)
        return found if found and found.script == len(argv) - 1 else None

    @property
    def is_run(self) -> bool:
        return self.argv == [_SCRIPT] or self.interpreter is not None


def command_words(source: Source, event: Event, parent: Node, text: str, at: int) -> Iterator[Word]:
    """`parent` is the handler, or its list of arguments."""
    typing = _typing(source, parent, text, at)
    if typing.open_quote == "'":
        return
    yield from _variables(source, event, typing)
    values = {"project": source.project, "root": source.root if source.has_root else None}
    variables = source.host.variables_for(event.name, source.scope)
    folders = {each.name: folder for each in variables if (folder := values.get(each.holds))}
    if "/" in typing.word:
        yield from _folder_entries(source, folders, typing)
    elif typing.is_run and not (typing.word == "" and text.endswith(("|", "&", ";", "("), 0, at)):
        yield from _scripts(source, folders, typing)


def _typing(source: Source, parent: Node, text: str, at: int) -> _Typing:
    fields = source.host.handler_types["command"].by_option
    if parent.kind == "array":
        program = parent.parent and parent.parent.get(fields[Option.COMMAND].name)
        earlier = takewhile(lambda each: each != text, (each.text for each in parent.children))
        return _Typing(text, at, 0, [program.text if program else "", *earlier], in_shell=False)
    if Option.ARGS in fields and parent.get(fields[Option.ARGS].name):
        return _Typing(text, at, 0, [], in_shell=False)
    start, before = at, list[str]()
    inner = re.search(r"(?<!\\)\$\((?=[^()]*\Z)", text[:at])  # quoting starts afresh in there
    first = inner.end() if inner and _open_quote(text[: inner.start()]) == '"' else 0
    for token in _TOKEN.finditer(text, first, at):
        is_operator = token[0] in ";|&<>()\n"
        if token.end() == at and not is_operator:
            start = token.start()
        elif (is_operator or not before) and _BEFORE_COMMAND.fullmatch(token[0]):
            before = []
        else:
            before.append(token[0])
    return _Typing(text, at, start, before, in_shell=True)


def _open_quote(text: str) -> str:
    return text[word_end(text, 0, _CLOSED) :][:1]


def _variables(source: Source, event: Event, typing: _Typing) -> Iterator[Word]:
    text, at, in_shell = typing.text, typing.at, typing.in_shell
    if (found := re.search(r"(?<![\w\\$])\$(\{?)(\w*)$", text[:at])) is None:
        return
    has_braces = bool(found[1]) or not in_shell
    end = word_end(text, at, r"\w*\}?" if has_braces else r"\w*")
    for variable in source.host.variables_for(event.name, source.scope):
        if not (variable.name.startswith(found[2].upper()) and (in_shell or variable.is_path)):
            continue
        new = label = f"${{{variable.name}}}" if has_braces else reference(source.host, variable.name)
        if typing.open_quote:
            new += '"' if _open_quote(text) else ""
        elif in_shell and (variable.is_path or variable.holds == "env-file"):
            new = f'"{label}"'
        yield Word(label, "variable", variable.doc, found.start(), end, new, f"${found[1]}{variable.name}")


def _folder_entries(source: Source, folders: dict[str, Path], typing: _Typing) -> Iterator[Word]:
    written, _, name = typing.word.rpartition("/")
    known = {**folders, "HOME": Path.home()}
    plain = re.sub(
        r"\$\{?(\w+)\}?", lambda found: str(known.get(found[1], found[0])), written.replace('"', "")
    )
    folder = (source.project or Path()) / os.path.expanduser(plain + "/")
    # A path that exists is finished, but for a folder in the place of a script.
    is_finished = os.path.isfile(folder / name) if typing.is_run else os.path.exists(folder / name)
    if is_finished or not folder.is_absolute():
        return
    start, end = typing.at - len(name), word_end(typing.text, typing.at, r"[\w.@+-]*")
    for entry in _entries(folder):
        if entry.name.lower().startswith(name.lower()):
            label = entry.name + ("/" if os.path.isdir(entry) else "")
            is_bare = typing.in_shell and not typing.open_quote
            escaped = re.sub(r"([^\w./@+-])", r"\\\1", label) if is_bare else label
            yield Word(label, "folder" if label.endswith("/") else "file", "", start, end, escaped)


def _scripts(source: Source, folders: dict[str, Path], typing: _Typing) -> Iterator[Word]:
    """Those in the usual folders, anchored so that they run from anywhere."""
    word, end = typing.word, word_end(typing.text, typing.at, r"[^\s;|&<>()]*")
    if word and not typing.interpreter and shutil.which(word):
        return
    for base, name in {folder: name for name, folder in reversed(folders.items())}.items():
        for usual in (f"{source.host.folder}/hooks", "hooks", "scripts"):
            for script in _entries(base / usual):
                path = f"{usual}/{script.name}"
                typed_as = next((x for x in (path, script.name) if x.lower().startswith(word.lower())), None)
                if typed_as and (launcher := _launcher(script, typing)) is not None:
                    anchored = f'"{reference(source.host, name)}"/{shlex.quote(path)}'
                    new = launcher + anchored if typing.in_shell else f"${{{name}}}/{path}"
                    yield Word(path, "file", "", typing.start, end, new, typed_as)


def _launcher(script: Path, typing: _Typing) -> str | None:
    """What must precede the path for the script to start. None if it cannot run from here."""
    is_executable = os.path.isfile(script) and posix.is_marked_executable(script)
    if not (is_executable or (os.path.isfile(script) and SCRIPT_NAME.search(script.name))):
        return None
    usual = _INTERPRETERS.get(script.suffix)
    if given := typing.interpreter:
        needed = interpreted([usual, _SCRIPT]) if usual else None
        languages = {each.language for each in (given, needed) if each and each.language}
        return "" if len(languages) < 2 or languages == {"javascript", "typescript"} else None
    return "" if is_executable else f"{usual} " if usual and typing.in_shell else None


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(islice(folder.iterdir(), _MAX_FILES))
    except (OSError, ValueError):
        return []
