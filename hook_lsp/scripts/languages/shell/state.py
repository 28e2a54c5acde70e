"""What is known of a running shell: its file, variables, options and streams."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import Input, Place, Stream
from hook_lsp.scripts.flow import Flow
from hook_lsp.scripts.languages.shell.values import Text, either, joined, spelled
from hook_lsp.scripts.paths import PathScope
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.inline import shell_start
from hook_lsp.shell.parsing import Command, Script, source

Sink = Stream | list[Text] | None
"""A list captures what is printed."""

# The shell's own state is kept among the variables, so that branches and subshells treat it alike.
FOLDER, SHIFTED, DRAINED = "<folder>", "<shifted>", "<drained>"
_INTERPRETER = Regex(r"""(\w+)=["']?(?:\$\{\w+:-)?(?:\$\((?:command -v|which) )?(python3?|node)(?![\w./-])""")
_ERREXIT, _PIPEFAIL = "<errexit>", "<pipefail>"


@frozen
class Wiring:
    stdin: Text
    stdout: Sink = "stdout"
    stderr: Sink = "stderr"
    exits: bool = True
    """`exit` ends the whole program, and not just a subshell."""
    is_inherited: bool = False
    """`stdin` is the program's own, which can be read only once."""


@frozen
class File:
    """The program's own text, or a file that it sources."""

    script: Script
    path: Path | None = None
    """None for the program's own text."""

    @cached_property
    def commands(self) -> dict[int, Command]:
        return {command.node.id: command for command in self.script.commands}

    @cached_property
    def interpreters(self) -> dict[str, str]:
        """For variables that hold whichever Python or Node was found: the first that they are set to."""
        found = (
            _INTERPRETER.match(source(each)) for each in reversed(self.script.find("variable_assignment"))
        )
        return {each[1]: each[2] for each in found if each}

    @cached_property
    def flags(self) -> set[str]:
        """The variables that are only ever set to `true` or `false`, and so can be run as a test."""
        pairs = [source(each).partition("=") for each in self.script.find("variable_assignment")]
        others = {name for name, _, value in pairs if value.strip("\"'") not in ("true", "false")}
        return {name for name, _, _ in pairs} - others

    @property
    def code(self) -> str:
        script = self.script
        cuts = [0, *(at for node in script.find("comment") for at in script.span(node)), len(script.text)]
        return "".join(script.text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


class State:
    def __init__(self, file: File, surroundings: Surroundings) -> None:
        self.flow: Flow[Text] = Flow(either)
        self.behaviour = self.flow.behaviour
        self.file, self.surroundings = file, surroundings
        self.wiring = Wiring(Input(), is_inherited=True)
        start = surroundings.start
        self.arguments: Sequence[Text] | None = start.arguments
        self.is_tested = False
        """A failure here is looked at or thrown away, so `set -e` skips it."""
        self.has_lost_sight = False
        self.flow.variables |= surroundings.variables
        self.flow.variables |= dict.fromkeys((SHIFTED, DRAINED, _ERREXIT, _PIPEFAIL), "")
        self.flow.variables[FOLDER] = start.cwd.as_posix() if start.cwd else HOLE
        self.flow.variables["0"] = start.path.as_posix() if start.path else HOLE
        self.set_options(start.options)

    def place(self, node: Node) -> Place:
        return Place(node.start_point.row, source(node), self.file.script.span(node), self.file.path)

    def lose_sight(self) -> None:
        """Notes that code runs in this shell which the reader cannot follow."""
        behaviour, self.has_lost_sight = self.behaviour, True
        behaviour.reads_stdin = behaviour.prints_unseen = behaviour.exits_unseen = True

    @property
    def ends_on_failure(self) -> bool:
        return self.flow.variables[_ERREXIT] == "on" and not self.is_tested

    @property
    def has_pipefail(self) -> bool:
        return self.flow.variables[_PIPEFAIL] == "on"

    def set_options(self, words: Sequence[str]) -> None:
        for sign, letters, name in re.findall(r"(?<!\S)([-+])([a-zA-Z]+)(?: (\w+))?", " ".join(words)):
            value = "on" if sign == "-" else ""
            if "e" in letters or name == "errexit":
                self.flow.variables[_ERREXIT] = value
            if name == "pipefail":
                self.flow.variables[_PIPEFAIL] = value
            self.behaviour.prints_unseen |= "x" in letters or name == "xtrace"

    def apply_builtin(self, name: str, words: Sequence[str]) -> None:
        """Notes what a command changes in the shell itself."""
        variables = self.flow.variables
        if name in ("cd", "pushd", "popd"):
            folder = self.scope.moved(words[-1]) if words and HOLE not in words[-1] else None
            variables[FOLDER] = folder.as_posix() if folder else HOLE
        elif name == "shift":
            count = words[0] if words else "1"
            variables[SHIFTED] = spelled(variables[SHIFTED]) + (
                "." * int(count) if count in [*"123"] else HOLE
            )
        elif name == "set" and (start := shell_start(["sh", *words])):
            self.set_options(words)
            if start.operand or "--" in words:
                variables[SHIFTED] = HOLE
        elif name == "trap":
            self.behaviour.prints_unseen = self.behaviour.exits_unseen = True
        elif name in ("source", ".", "eval"):
            self.lose_sight()

    @property
    def scope(self) -> PathScope:
        folder = spelled(self.flow.variables[FOLDER])
        cwd = None if HOLE in folder else Path(folder)
        return PathScope(self._spelled_variable, cwd, self.surroundings.start.cwd, self.surroundings.exists)

    @property
    def positional(self) -> Sequence[Text] | None:
        """`$1` and those after it."""
        shifted = spelled(self.flow.variables[SHIFTED])
        return None if self.arguments is None or HOLE in shifted else self.arguments[len(shifted) :]

    def variable(self, name: str) -> Text | None:
        """None for one that the program has not set."""
        if name == "BASH_SOURCE":
            return self.file.path.as_posix() if self.file.path else self.flow.variables["0"]
        if name not in ("@", "*") and not re.fullmatch(r"[1-9]", name):
            return self.flow.variables.get(name)
        if (given := self.positional) is None:
            return HOLE
        if not name.isdigit():
            return joined(given, " ")
        beyond = HOLE if HOLE in (self.arguments or ()) else ""  # an unknown word may have been several
        return given[int(name) - 1] if int(name) <= len(given) else beyond

    def _spelled_variable(self, name: str) -> str | None:
        return None if (value := self.variable(name)) is None else spelled(value)

    @contextmanager
    def inside(self, file: File) -> Iterator[None]:
        outer, self.file = self.file, file
        yield
        self.file = outer

    @contextmanager
    def tested(self, is_tested: bool = True) -> Iterator[None]:
        outer, self.is_tested = self.is_tested, self.is_tested or is_tested
        yield
        self.is_tested = outer

    @contextmanager
    def wired(self, wiring: Wiring) -> Iterator[None]:
        outer, self.wiring = self.wiring, wiring
        yield
        self.wiring = outer

    @contextmanager
    def subshell(self, wiring: Wiring) -> Iterator[None]:
        mark, conditions, ended = self.flow.variables.mark(), self.flow.conditions, self.flow.ended
        with self.wired(wiring):
            yield
        if drained := self.flow.variables.undo(mark).get(DRAINED):  # it shares its stdin
            self.flow.variables[DRAINED] = drained
        if not wiring.exits:
            self.flow.conditions, self.flow.ended = conditions, ended
