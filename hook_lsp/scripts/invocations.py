"""The programs and scripts that a hook's command names, as far as its text tells."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from hook_lsp.base import posix
from hook_lsp.base.files import absolute
from hook_lsp.base.text import fill_placeholders
from hook_lsp.config.hooks import Hook
from hook_lsp.model.handler import Option
from hook_lsp.shell import parsing
from hook_lsp.shell.inline import SHELLS, inner_scripts, shell_start
from hook_lsp.shell.parsing import Command, Script, Word
from hook_lsp.shell.wrappers import layers
from hook_lsp.syntax.tree import Span

SCRIPT_NAME = re.compile(r"\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|ps1)$", re.IGNORECASE)
_INTERPRETER = re.compile(
    rf"{'|'.join(SHELLS)}|python[\d.]*|node|ruby|perl|php|pwsh|powershell(?:\.exe)?|source|\."
)
_RUNNER = re.compile(
    r"(?:(?:uv|deno|poetry|pipenv) run|bun"
    r"|(?:(?:npx|bunx|pnpm(?: exec| dlx)?)(?: -y| --yes)? )?(?:tsx|ts-node)) "
)
# These make an interpreter take its program from somewhere other than a file.
_INLINE = re.compile(r"-[A-Za-z]{0,3}[cm]|-[ps]|--eval|--print|-Command|-")


@dataclass(frozen=True)
class Invocation:
    """A word that is run, directly or by an interpreter."""

    span: Span
    """In the hook file."""
    name: str
    """With the variables filled in."""
    path: Path | None
    """None for a program on PATH, and for a relative path in a file that serves any project."""
    interpreter: str | None = None
    command: Command | None = None
    """None in exec form."""

    @property
    def is_relative(self) -> bool:
        return not os.path.isabs(self.name) and ("/" in self.name or self.interpreter is not None)


def path_variables(hook: Hook) -> dict[str, str]:
    """The host's variables whose value is known without a conversation."""
    source = hook.source
    values = {"project": source.project, "root": source.root}
    variables = hook.host.variables_for(hook.event.name, source.scope)
    return {each.name: str(value) for each in variables if (value := values.get(each.holds))}


def shell_script(hook: Hook) -> Script | None:
    """The command, where a POSIX shell reads it."""
    command = hook.command
    return parsing.parse_shell(command.line) if command and command.in_posix_shell else None


def received_text(hook: Hook, text: str) -> str:
    """Shell text from the hook's command, after what the host fills in before the shell reads it."""
    return _Resolver(hook).filled(text)


def calls(hook: Hook) -> list[Invocation]:
    return _Resolver(hook).calls()


def project_scripts(hook: Hook) -> set[Path]:
    """Every file in the project that the hook may run. In doubt, a file is included."""
    project, command = hook.source.project, hook.command
    if project is None or command is None:
        return set()
    resolver = _StoredResolver(hook)
    found = {call.path for call in resolver.calls() if call.path}
    text = " ".join([command.line, *(command.args or ())])
    for word in _loose_words(text) | _loose_words(resolver.filled(text)):
        # Whatever stands before the path, such as $(git rev-parse --show-toplevel), may be the project.
        for base in (project, hook.source.root):
            for path in (absolute(word, base), absolute(word.lstrip("/"), base)):
                if SCRIPT_NAME.search(word) or posix.is_marked_executable(path):
                    found.add(path)
    return {path for path in found if path.is_relative_to(project) and not os.path.isdir(path)}


class _Resolver:
    """Finds the calls of one hook, with its words filled in as the host and the shell would."""

    def __init__(self, hook: Hook) -> None:
        self.hook, self.variables = hook, path_variables(hook)
        # The rest of the environment is left out, so that every process finds the same scripts.
        self.env = {"HOME": str(Path.home())}

    def filled(self, text: str) -> str:
        return self.hook.host.command_line(text, self.env, self.variables)

    def calls(self) -> list[Invocation]:
        hook, project = self.hook, self.hook.source.project
        node, arguments = hook.handler.node_of(Option.COMMAND), hook.handler.node_of(Option.ARGS)
        if not (node and hook.command):
            return []
        if script := shell_script(hook):
            own = {name: value for name, value in hook.command.env.items() if "$" not in value}
            found = self.shell_calls(script, {**self.variables, **self.env, **own}, project)
            return [replace(each, span=node.part(*each.span)) for each in found]
        if not arguments or hook.command.args is None:
            return []
        nodes = [node, *arguments.children]
        words = [fill_placeholders(each.text, self.variables) for each in nodes]
        return [
            _invocation(nodes[index].part(0, len(nodes[index].text)), words[index], interpreter, project)
            for index, interpreter in self.run_words(words)
            if "$" not in words[index]
        ]

    def shell_calls(
        self, script: Script, variables: dict[str, str], cwd: Path | None
    ) -> Iterator[Invocation]:
        commands = {command.node.id: command for command in script.commands}
        for node in script.nodes:
            if node.type == "variable_assignment" and node.parent and node.parent.type != "command":
                name, value = parsing.source(node.children[0]), node.child_by_field_name("value")
                variables.pop(name, None)
                word = self.received(parsing.word(value)) if value else None
                if word and (text := word.expand(variables)) is not None:
                    variables[name] = text
            if (command := commands.get(node.id)) is None or not command.words:
                continue
            words = map(self.received, command.words)
            values = [word.expand(variables) if word and not word.has_glob else None for word in words]
            if command.name in ("cd", "pushd"):
                target = values[-1] if len(values) > 1 else None
                cwd = absolute(target, cwd) if target and (cwd or os.path.isabs(target)) else None
            for index, interpreter in self.run_words(command.argv):
                if name := values[index] or "":
                    yield _invocation(script.span(command.words[index]), name, interpreter, cwd, command)
            for inner in self.inner_scripts(command):
                whole = script.span(command.node)
                for each in self.shell_calls(inner, dict(variables), cwd):
                    yield replace(each, span=whole)

    def received(self, word: Word) -> Word | None:
        """The word as the shell gets it from the host. None if it is then no longer one word."""
        written = parsing.source(word.node)
        if (text := self.filled(written)) == written:
            return word
        commands = parsing.parse_shell(f": {text}").commands
        return commands[0].words[1] if len(commands) == 1 and len(commands[0].words) == 2 else None

    def run_words(self, argv: Sequence[str]) -> Iterator[tuple[int, str | None]]:
        """The index of the program, and of the script that it is given, if it is an interpreter."""
        inner = [*layers(argv)][-1]
        start = len(argv) - len(inner)
        if list(argv[start:]) == list(inner):
            yield start, None
            if script := self.script_index(inner):
                yield start + script, inner[0].rpartition("/")[2]

    def inner_scripts(self, command: Command) -> Iterator[Script]:
        return inner_scripts(command)

    def script_index(self, argv: Sequence[str]) -> int | None:
        return start.script if (start := shell_start(argv)) else _likely_script(argv)


class _StoredResolver(_Resolver):
    """Reads a shell's options loosely, as version 1 of the trust store does.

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

    def script_index(self, argv: Sequence[str]) -> int | None:
        return _likely_script(argv)


def _loose_words(text: str) -> set[str]:
    words = set(re.findall(r"[\w./@+-]+", text.replace("\\", "/")))
    with suppress(ValueError):  # unbalanced quotes: the plain words have to do
        words.update(re.sub(r"^.*\$(?:\w+|\{.*\}|\(.*\))", "", word) for word in shlex.split(text))
    return {word for word in words if word and "\0" not in word}


def _invocation(
    span: Span, name: str, interpreter: str | None, cwd: Path | None, command: Command | None = None
) -> Invocation:
    is_path = "/" in name or interpreter is not None
    path = absolute(name, cwd) if is_path and (cwd or os.path.isabs(name)) else None
    return Invocation(span, name, path, interpreter, command)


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
