"""The programs and scripts that a hook's command names, as far as its text tells."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import fill_placeholders
from hook_lsp.config.hooks import Hook
from hook_lsp.model.handler import Option
from hook_lsp.scripts.interpreters import SCRIPT_NAME, interpreted
from hook_lsp.scripts.paths import PathScope
from hook_lsp.scripts.templates import HOLE, bounded
from hook_lsp.shell import parsing
from hook_lsp.shell.inline import inner_scripts
from hook_lsp.shell.parsing import Command, Script, Word
from hook_lsp.shell.wrappers import layers
from hook_lsp.syntax.tree import Node, Span

_POWERSHELL_WORD = Regex(r""""([^"`]*)"|'([^']*)'|[^\s"'`]+""")


@frozen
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
    """None in exec form, and under PowerShell."""

    @property
    def is_relative(self) -> bool:
        return not os.path.isabs(self.name) and ("/" in self.name or self.interpreter is not None)


def path_variables(hook: Hook) -> dict[str, str]:
    """The host's variables whose value is known without a conversation."""
    source = hook.source
    values = {
        "project": source.project,
        "root": source.root if source.has_root else None,
        "beside": source.hook_folder,
    }
    variables = hook.host.variables_for(hook.event.name, source.scope)
    return {each.name: str(value) for each in variables if (value := values.get(each.holds))}


def start_folder(hook: Hook) -> Path | None:
    """Where the command starts. None if that depends on the project, and the file serves any."""
    base = hook.source.root if hook.source.runs_in_root else hook.source.project
    own = hook.command.folder if hook.command else ""
    return absolute(own, base) if own and (base or os.path.isabs(own)) else base


def shell_script(hook: Hook) -> Script | None:
    """The command, where a POSIX shell reads it."""
    command = hook.command
    return parsing.parse_shell(command.line) if command and command.in_posix_shell else None


def received_text(hook: Hook, text: str) -> str:
    """Shell text from the hook's command, after what the host fills in before the shell reads it."""
    return Resolver(hook).filled(text)


def calls(hook: Hook) -> list[Invocation]:
    return Resolver(hook).calls()


class Resolver:
    """Finds the calls of one hook, with its words filled in as the host and the shell would."""

    def __init__(self, hook: Hook) -> None:
        self.hook, self.variables = hook, path_variables(hook)
        # The rest of the environment is left out, so that every process finds the same scripts.
        self.env = {"HOME": os.path.expanduser("~")}

    def filled(self, text: str) -> str:
        return self.hook.host.command_line(text, self.env, self.variables)

    def calls(self) -> list[Invocation]:
        hook, folder = self.hook, start_folder(self.hook)
        node, arguments = hook.handler.node_of(Option.COMMAND), hook.handler.node_of(Option.ARGS)
        if not (node and hook.command):
            return []
        if script := shell_script(hook):
            own = {name: value for name, value in hook.command.env.items() if "$" not in value}
            found = self.shell_calls(script, {**self.variables, **self.env, **own}, folder)
            return [replace(each, span=node.part(*each.span)) for each in found]
        if hook.command.args is None:
            return self.powershell_calls(node)
        nodes = [node, *(arguments.children if arguments else ())]
        words = [
            fill_placeholders(x.text, self.variables if hook.host.fills_arguments else {}) for x in nodes
        ]
        return [
            _invocation(nodes[index].part(0, len(nodes[index].text)), words[index], interpreter, folder)
            for index, interpreter in self.run_words(words)
            if "$" not in words[index]
        ]

    def powershell_calls(self, node: Node) -> list[Invocation]:
        """The script of a line that is one plain command. PowerShell's own syntax is not followed."""
        found = list(_POWERSHELL_WORD.finditer(node.text))
        is_cut = any(one.end() == other.start() for one, other in pairwise(found))
        found = found[1:] if found and found[0][0] == "&" else found
        if not found or is_cut or re.search(r"[;|(`\n]|&&", node.text):
            return []
        texts = (re.sub(r"\$\{?env:(\w+)\}?", r"${\1}", each[each.lastindex or 0]) for each in found)
        words = [fill_placeholders(text, self.variables).replace("\\", "/") for text in texts]
        is_own = words[0].lower().endswith(".ps1") and "/" in words[0]
        script = (0, "powershell") if is_own else self.script_of(words)
        if not script or "$" in words[script[0]] or not SCRIPT_NAME.search(words[script[0]]):
            return []
        index, interpreter = script
        return [
            _invocation(node.part(*found[index].span()), words[index], interpreter, start_folder(self.hook))
        ]

    def shell_calls(
        self, script: Script, variables: dict[str, str], cwd: Path | None
    ) -> Iterator[Invocation]:
        commands = {command.node.id: command for command in script.commands}
        for node in script.nodes:
            if node.type == "variable_assignment" and node.parent and node.parent.type != "command":
                name, value = parsing.source(node.children[0]), node.child_by_field_name("value")
                word = self.received(parsing.word(value)) if value else None
                text = self.assigned(name, word, variables, cwd) if word else None
                variables[name] = HOLE if text is None else bounded(text)
            if (command := commands.get(node.id)) is None or not command.words:
                continue
            words = map(self.received, command.words)
            values = [
                self.value(word, variables, cwd) if word and not word.has_glob else None for word in words
            ]
            if command.name in ("cd", "pushd") and self.moves(command):
                target = values[-1] if len(values) > 1 else None
                cwd = absolute(target, cwd) if target and (cwd or os.path.isabs(target)) else None
            for index, interpreter in self.run_words(self.argv(command, values)):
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
            if script := self.script_of(inner):
                yield start + script[0], script[1]

    def inner_scripts(self, command: Command) -> Iterator[Script]:
        return inner_scripts(command)

    def script_of(self, argv: Sequence[str]) -> tuple[int, str] | None:
        """The index of the script that an interpreter is given, and the interpreter's name."""
        found = interpreted(argv)
        return (found.script, found.name) if found and found.script else None

    def value(self, word: Word, variables: dict[str, str], cwd: Path | None) -> str | None:
        return PathScope(variables.get, cwd, self.hook.source.project, os.path.exists).word(word)

    def assigned(self, name: str, word: Word, variables: dict[str, str], cwd: Path | None) -> str | None:
        return self.value(word, variables, cwd)

    def moves(self, command: Command) -> bool:
        """Whether a `cd` lasts. One in `$(…)` does not."""
        return all(each.type != "command_substitution" for each in parsing.ancestors(command.node))

    def argv(self, command: Command, values: Sequence[str | None]) -> list[str]:
        """With the program's name filled in, as in `$PYTHON guard.py`."""
        return [values[0] or command.argv[0], *command.argv[1:]]


def _invocation(
    span: Span, name: str, interpreter: str | None, cwd: Path | None, command: Command | None = None
) -> Invocation:
    is_path = "/" in name or interpreter is not None
    path = absolute(name, cwd) if is_path and (cwd or os.path.isabs(name)) else None
    return Invocation(span, name, path, interpreter, command)
