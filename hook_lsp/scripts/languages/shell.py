"""Follows shell text to what it prints, reads and exits with."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from tree_sitter import Node

from hook_lsp.scripts.facts import Behaviour, Input, Launch, Place, Stream
from hook_lsp.scripts.flow import MAX_CALL_DEPTH, Flow
from hook_lsp.scripts.interpreters import SCRIPT_NAME, interpreted
from hook_lsp.scripts.languages.shell_programs import Text, printed_by, program_text, spelled
from hook_lsp.scripts.lookups import shell_lookups
from hook_lsp.scripts.paths import PathScope
from hook_lsp.scripts.statuses import hides_status, subshell_around
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.scripts.templates import HOLE, bounded
from hook_lsp.shell import parsing
from hook_lsp.shell.inline import shell_start
from hook_lsp.shell.parsing import Script, source
from hook_lsp.shell.wrappers import layers

_Sink = Stream | list[Text] | None
"""A list captures what is printed."""
_Step = tuple[str, Node, tuple[Node, ...]]
"""In a list or pipeline: the operator before a statement, the statement, and its redirects."""

_DEVICES: dict[str, Literal[1, 2]] = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}
# The shell's own state is kept among the variables, so that branches and subshells treat it alike.
_FOLDER, _SHIFTED = "<folder>", "<shifted>"
_SEQUENCES = ("program", "compound_statement", "do_group", "else_clause")
_RUN_DIRECTLY = re.compile(r'BASH_SOURCE\S* ==? "?\$\{?0|\$\{?0\S* ==? \S*BASH_SOURCE')
_FILTERS = (
    "grep",
    "egrep",
    "sed",
    "awk",
    "tee",
    "head",
    "tail",
    "tr",
    "cut",
    "dd",
    "curl",
    "yq",
    "jaq",
    "cat",
)
_LOOPS = ("for_statement", "c_style_for_statement", "while_statement")


@dataclass(frozen=True)
class _Wiring:
    stdin: Text
    stdout: _Sink = "stdout"
    stderr: _Sink = "stderr"
    exits: bool = True
    """`exit` ends the whole program, and not just a subshell."""


@dataclass(frozen=True)
class _File:
    """The program's own text, or a file that it sources."""

    script: Script
    path: Path | None = None
    """None for the program's own text."""

    @cached_property
    def commands(self) -> dict[int, parsing.Command]:
        return {command.node.id: command for command in self.script.commands}

    def place(self, node: Node) -> Place:
        return Place(node.start_point.row, source(node), self.script.span(node), self.path)


def read_shell(text: str, surroundings: Surroundings) -> Behaviour:
    reader = _Reader(_File(Script(text)), surroundings)  # a cached parse would keep each version's tree
    behaviour = reader.flow.behaviour
    if reader.load(reader.file, last=True):
        behaviour.lookups += shell_lookups(reader.file.script)
    if reader.trap_exits:
        behaviour.exits = []  # the trap has the last word
    return behaviour


def _join(old: Text | None, new: Text) -> Text:
    return new if old == new or (isinstance(new, Input) and not old) else HOLE


class _Reader:
    def __init__(self, file: _File, surroundings: Surroundings) -> None:
        self.flow: Flow[Text] = Flow(_join)
        self.flow.allow_for(file.script.text)
        self.file, self.surroundings, self.wiring = file, surroundings, _Wiring(Input())
        self.functions: dict[str, tuple[_File, Node]] = {}
        self.loaded: dict[Path | None, _File] = {}
        self.trap_exits = False
        start = surroundings.start
        self.flow.variables |= surroundings.variables
        self.flow.variables[_FOLDER] = start.cwd.as_posix() if start.cwd else HOLE
        self.flow.variables["0"] = start.path.as_posix() if start.path else HOLE
        self.arguments: Sequence[Text] | None = start.arguments
        self.flow.variables[_SHIFTED] = ""
        self.calls: list[bool] = []
        """For each function that is running, whether its status is the program's."""

    def load(self, file: _File, *, last: bool = False) -> bool:
        """Runs a whole file. False if it cannot be read."""
        behaviour, script = self.flow.behaviour, file.script
        if file.path not in self.loaded:
            self.loaded[file.path] = file
            behaviour.code += _without_comments(script) + "\n"
        if script.root.has_error:
            why = "is too large" if script.is_too_large else "has shell syntax that is not understood"
            behaviour.unread = f"{file.path.name if file.path else 'it'} {why}"
            self.lose_sight()
            return False
        with self.inside(file):
            self.run(script.root, last=last)
        return True

    def lose_sight(self) -> None:
        """Code runs that the reader cannot follow."""
        behaviour = self.flow.behaviour
        behaviour.reads_stdin = behaviour.prints_unseen = behaviour.exits_unseen = True

    def run(self, node: Node, *, last: bool = False, redirects: Sequence[Node] = ()) -> None:
        """`last` says that nothing runs after the node."""
        if self.flow.ended:
            return
        self.flow.step()
        if node.type == "list" or (node.type == "redirected_statement" and node.children[0].type == "list"):
            self.chain(list(_steps(node, tuple(redirects), "list")), last)
        elif node.type == "redirected_statement":
            self.run(node.children[0], last=last, redirects=(*_redirects(node), *redirects))
        elif node.type == "pipeline":
            self.pipeline(list(_steps(node, tuple(redirects), "pipeline")), last)
        elif node.type == "command" and source(node) == "exec":
            self.wiring = self.redirected(redirects)
        elif own := [*_redirects(node), *redirects]:
            with self.wired(self.redirected(own)):
                self.statement(node, last)
            for rest in (each for one in own for each in one.children_by_field_name("right")):
                with self.flow.branch(source(node)):
                    self.run(rest, last=last)
        else:
            self.statement(node, last)

    def statement(self, node: Node, last: bool) -> None:
        body = node.child_by_field_name("body")
        if node.type == "command":
            self.command(node, last)
        elif node.type in _SEQUENCES:
            self.sequence(node.named_children, last)
        elif node.type == "subshell":
            with self.subshell(replace(self.wiring, exits=self.wiring.exits and last)):
                self.sequence(node.named_children, last)
        elif node.type == "if_statement":
            self.choice(node.children, last)
        elif node.type == "case_statement":
            self.cases(node, last)
        elif node.type in _LOOPS and body:
            self.loop(node, body)
        elif node.type == "function_definition" and body:
            self.functions[source(node.child_by_field_name("name"))] = self.file, node
        elif node.type == "variable_assignment":
            value = node.child_by_field_name("value")
            text = self.value(value) if value else ""
            name = re.split(r"\W", source(node))[0]
            self.flow.assign(name, text if source(node).startswith(f"{name}=") else HOLE, source(value))
        elif node.type == "command_substitution":
            self.capture(node)
        else:
            self.sequence(node.named_children, False)

    def sequence(self, nodes: Sequence[Node], last: bool) -> None:
        nodes = [node for node in nodes if node.is_named and node.type != "comment"]
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if node.next_sibling and node.next_sibling.type == "&":
                with self.subshell(_Wiring(HOLE, None, None, exits=False)):
                    self.run(node)
            else:
                self.run(node, last=last if following is None else source(following) in ("exit $?", "exit"))

    def chain(self, steps: list[_Step], last: bool) -> None:
        """`a && b || c`."""
        with ExitStack() as branches:
            before, test = "", ""
            for index, (operator, node, redirects) in enumerate(steps):
                if self.flow.ended or "||" in (operator, before):
                    branches.close()
                # After `a && echo b`, a further `&&` tests nothing new.
                if operator == "||" or (operator and (before == "||" or not _prints(steps[index - 1][1]))):
                    branches.enter_context(self.flow.branch(test, operator == "&&"))
                # A failure skips every later `&&`, and so is the status of the whole.
                is_last = last and all(each[0] == "&&" for each in steps[index + 1 :])
                self.run(node, last=is_last, redirects=redirects)
                before, test = operator, test if _prints(node) else source(node)

    def pipeline(self, steps: list[_Step], last: bool) -> None:
        stdin = self.wiring.stdin
        for _, node, redirects in steps[:-1]:
            captured: list[Text] = []
            with self.subshell(_Wiring(stdin, captured, self.wiring.stderr, exits=False)):
                self.run(node, redirects=redirects)
            stdin = _whole(captured)
        with self.subshell(replace(self.wiring, stdin=stdin, exits=self.wiring.exits and last)):
            self.run(steps[-1][1], last=last, redirects=steps[-1][2])

    def choice(self, parts: Sequence[Node], last: bool) -> None:
        """The parts of an `if` or `elif`, and then the clauses that follow it."""
        then = next(index for index, part in enumerate(parts) if part.type == "then")
        clauses = [part for part in parts if part.type in ("elif_clause", "else_clause")]
        test = " ".join(map(source, parts[1:then]))
        self.sequence(parts[:then], False)
        if self.file.path and not clauses and _RUN_DIRECTLY.search(test):
            return
        with self.flow.branch(test, True):
            self.sequence([part for part in parts[then:] if part not in clauses], last)
        if clauses:
            with self.flow.branch(test, False):
                if clauses[0].type == "elif_clause":
                    self.choice([*clauses[0].children, *clauses[1:]], last)
                else:
                    self.run(clauses[0], last=last)

    def cases(self, node: Node, last: bool) -> None:
        subject = node.child_by_field_name("value")
        value = spelled(self.value(subject)) if subject else HOLE
        for item in (child for child in node.children if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            names = "|".join(map(source, patterns))
            if HOLE not in value and re.fullmatch(r"[\w|-]+", names) and value not in names.split("|"):
                continue
            with self.flow.branch(f"case {source(subject)} in {names}", names != "*"):
                self.sequence([each for each in item.named_children if each not in patterns], last)

    def loop(self, node: Node, body: Node) -> None:
        head = source(node)[: -len(source(body))]
        for name in re.findall(r"(\w+)\+?=", source(node)):  # a later round sees what this one sets
            self.flow.variables[name] = HOLE
        if re.search(r"\bshift\b", source(node)):
            self.flow.variables[_SHIFTED] = HOLE
        if variable := node.child_by_field_name("variable"):
            self.flow.assign(source(variable), HOLE, head)
        self.sequence([child for child in node.named_children if child != body], False)
        with self.flow.branch(head, loop=True):
            self.run(body)

    def command(self, node: Node, last: bool) -> None:
        command = self.file.commands[node.id]
        values = [value for word in command.words for value in self.values(word.node)]
        if not values:
            return
        argv = [*layers([spelled(value) for value in values])][-1]
        name, arguments = argv[0].rpartition("/")[2], values[len(values) - len(argv) + 1 :]
        stdin = HOLE if "xargs" in command.argv else self.wiring.stdin
        if name in self.functions:
            self.call(*self.functions[name], arguments, last)
        elif name in ("source", ".") and arguments and self.include(argv[1], last):
            pass
        elif name in ("exit", "return", "break", "continue"):
            self.leave(node, name, argv[1] if argv[1:] else HOLE)
        elif name == "false" and last and self.wiring.exits:
            self.flow.exit(self.place(node), 1)
        elif printed := printed_by(name, arguments, stdin):
            self.flow.behaviour.reads_stdin |= name in ("cat", "jq") and stdin == Input()
            for paths in printed.jq.reads if printed.jq else ():
                self.flow.read(self.place(node), *paths)
            with ExitStack() as stack:
                if printed.jq and printed.jq.selects and isinstance(self.wiring.stdout, str):
                    stack.enter_context(self.flow.branch(source(node)))
                self.print(node, printed.text)
        elif name in ("read", "mapfile", "readarray", "printf", "getopts", "let"):
            self.flow.behaviour.reads_stdin |= name in ("read", "mapfile", "readarray") and stdin == Input()
            names = [word for word in argv[1:] if word.isidentifier()]
            for each in names:
                self.flow.assign(each, stdin if name == "read" and stdin == Input() else HOLE, source(node))
        else:
            self.launch(command, argv, stdin, last or command.name == "exec")
            self.builtin(name, argv[1:])

    def builtin(self, name: str, words: Sequence[str]) -> None:
        """Notes what a command changes in the shell itself."""
        variables, behaviour = self.flow.variables, self.flow.behaviour
        if name in ("cd", "pushd", "popd"):
            folder = self.scope.moved(words[-1]) if words and HOLE not in words[-1] else None
            variables[_FOLDER] = folder.as_posix() if folder else HOLE
        elif name == "shift":
            count = words[0] if words else "1"
            variables[_SHIFTED] = spelled(variables[_SHIFTED]) + (
                "." * int(count) if count in "123" else HOLE
            )
        elif name == "set" and (start := shell_start(["sh", *words])):
            behaviour.prints_unseen |= "x" in start.flags
            if start.operand or "--" in words:
                variables[_SHIFTED] = HOLE
        elif name == "trap":
            behaviour.prints_unseen = behaviour.exits_unseen = True
            self.trap_exits |= bool(re.fullmatch(r"(?s).*\bexit\b.* (?:EXIT|0)\b.*", " ".join(words)))
        elif name in ("source", ".", "eval"):
            self.lose_sight()

    def include(self, name: str, last: bool) -> bool:
        """Runs a sourced file. False if it is out of sight."""
        path = None if HOLE in name else self.scope.moved(name)
        text = self.surroundings.text(path) if path else None
        if text is None or len(self.calls) >= MAX_CALL_DEPTH:
            return False
        flow, conditions, exits = self.flow, self.flow.conditions, len(self.flow.behaviour.exits)
        self.calls.append(last)
        self.load(self.loaded.get(path) or _File(Script(text.replace("\r\n", "\n")), path), last=last)
        self.calls.pop()
        if flow.ended != "exit":
            flow.ended = None
        if len(flow.behaviour.exits) == exits:  # an early `return` only keeps it from loading twice
            flow.conditions = conditions
        return True

    def leave(self, node: Node, keyword: str, code: str) -> None:
        ends_program = keyword == "exit" or (keyword == "return" and self.calls[-1:] == [True])
        number = int(code) % 256 if re.fullmatch(r"-?[0-9]{1,3}", code) else None
        if ends_program and self.wiring.exits:
            self.flow.exit(self.place(node), number)
            return
        if keyword == "exit" and (inner := subshell_around(node)) and self.hidden_by(inner):
            self.flow.behaviour.caught.append(self.flow.ending(self.place(node), number))
        self.flow.ended = "return" if keyword in ("exit", "return") else "break"

    def launch(self, command: parsing.Command, argv: Sequence[str], stdin: Text, last: bool) -> None:
        stdout, stderr = (
            sink if isinstance(sink, str) else None for sink in (self.wiring.stdout, self.wiring.stderr)
        )
        place, is_last = self.place(command.node), last and self.wiring.exits
        self.flow.behaviour.launches.append(
            Launch(
                place,
                self.flow.conditions,
                tuple(command.argv),
                (stdout, stderr),
                stdin == Input(),
                is_last,
                program_text(argv, stdin),
                None if is_last or not _may_be_script(argv) else self.hidden_by(command.node),
                tuple(argv),
                spelled(self.flow.variables[_FOLDER]),
            )
        )
        self.flow.behaviour.reads_stdin |= stdin == Input() and (_may_be_script(argv) or argv[0] in _FILTERS)
        if stdout != "stdout":
            self.print(command.node, HOLE)

    def hidden_by(self, node: Node) -> str | None:
        """Only in a program that is all in one file, as another may run `set -e`."""
        return hides_status(self.file.script, node) if len(self.loaded) == 1 else None

    def call(self, file: _File, function: Node, arguments: Sequence[Text], last: bool) -> None:
        body, flow = function.child_by_field_name("body"), self.flow
        if body is None or len(self.calls) >= MAX_CALL_DEPTH:
            return
        outer, shifted = self.arguments, flow.variables[_SHIFTED]
        self.arguments, flow.variables[_SHIFTED] = arguments, ""
        self.calls.append(last)
        with self.inside(file):
            self.run(body, last=last, redirects=_redirects(function))
        self.calls.pop()
        self.arguments, flow.variables[_SHIFTED] = outer, shifted
        if re.search(r"\breturn\b", source(body)):  # an early one leaves its variables in doubt
            flow.variables |= dict.fromkeys(re.findall(r"^\s*(\w+)\+?=(?!\"?\$\()", source(body), re.M), HOLE)
        if flow.ended != "exit":
            flow.ended = None

    def print(self, node: Node, text: Text) -> None:
        sink = self.wiring.stdout
        if isinstance(sink, list):
            sink.append(text)
        elif sink and not (isinstance(text, Input) and not text.path):
            self.flow.print(self.place(node), sink, spelled(text))

    @property
    def scope(self) -> PathScope:
        folder = spelled(self.flow.variables[_FOLDER])
        cwd = None if HOLE in folder else Path(folder)
        return PathScope(self.spelled_variable, cwd, self.surroundings.start.cwd, self.surroundings.exists)

    @property
    def positional(self) -> Sequence[Text] | None:
        """`$1` and those after it."""
        shifted = spelled(self.flow.variables[_SHIFTED])
        return None if self.arguments is None or HOLE in shifted else self.arguments[len(shifted) :]

    def variable(self, name: str) -> Text | None:
        """None for one that the program has not set."""
        if name == "BASH_SOURCE":
            return self.file.path.as_posix() if self.file.path else self.flow.variables["0"]
        if name not in ("@", "*") and not re.fullmatch(r"[1-9]", name):
            return self.flow.variables.get(name)
        if (given := self.positional) is None:
            return HOLE
        return (
            [*given, *[""] * 9][int(name) - 1] if name.isdigit() else bounded(" ".join(map(spelled, given)))
        )

    def spelled_variable(self, name: str) -> str | None:
        return None if (value := self.variable(name)) is None else spelled(value)

    def values(self, node: Node) -> Sequence[Text]:
        """The words that one word expands to."""
        if source(node) in ('"$@"', "$@", '"${@}"') and (given := self.positional) is not None:
            return given
        return [self.value(node)]

    def value(self, node: Node) -> Text:
        parts: list[Text] = []
        for piece in parsing.word(node).pieces:
            if piece.kind == "text":
                parts.append(piece.text)
            elif (path := self.scope.piece(piece)) is not None:
                parts.append(path)
            elif piece.kind == "output":
                parts.append(self.capture(piece.node))
            else:
                parts.append((self.variable(piece.text) if piece.kind == "variable" else None) or HOLE)
                self.flow.behaviour.reads_stdin |= bool(re.search(r"\$\(\s*(?:cat|jq|<)", source(piece.node)))
        return parts[0] if len(parts) == 1 else bounded("".join(map(spelled, parts)))

    def capture(self, node: Node) -> Text:
        if re.fullmatch(r"\$\(\s*<\s*/dev/stdin\s*\)", source(node)):
            self.flow.behaviour.reads_stdin = True
            return self.wiring.stdin
        captured: list[Text] = []
        with self.subshell(replace(self.wiring, stdout=captured, exits=False)):
            before = self.flow.branches
            self.sequence(node.named_children, False)
            if self.flow.branches != before and not (captured and isinstance(captured[0], Input)):
                return HOLE
        text = captured[0] if captured and isinstance(captured[0], Input) else _whole(captured)
        return text.rstrip("\n") if isinstance(text, str) else text

    def redirected(self, nodes: Sequence[Node]) -> _Wiring:
        wiring = self.wiring
        for node in nodes:
            redirect = parsing.redirect(node)
            if node.type == "heredoc_redirect":
                piped = any(child.type == "pipeline" for child in node.children)
                wiring = replace(wiring, stdin=self.heredoc(node), stdout=None if piped else wiring.stdout)
                continue
            target = self.value(redirect.target.node) if redirect.target else HOLE
            if redirect.operator.startswith("<"):
                kept = wiring.stdin if target == "/dev/stdin" else HOLE
                wiring = replace(wiring, stdin=target if redirect.operator == "<<<" else kept)
                continue
            number = f"/dev/fd/{target}" if redirect.operator == ">&" else spelled(target)
            sink = {1: wiring.stdout, 2: wiring.stderr}.get(_DEVICES.get(number, 0))
            if redirect.descriptor in ("", "1"):
                wiring = replace(wiring, stdout=sink)
            if redirect.descriptor == "2" or redirect.operator.startswith("&"):
                wiring = replace(wiring, stderr=sink)
        return wiring

    def heredoc(self, node: Node) -> Text:
        parts = {child.type: child for child in node.children}
        text = source(parts.get("heredoc_body"))
        if re.search(r"""['"\\]""", source(parts.get("heredoc_start"))):
            return text
        for child in parts["heredoc_body"].named_children if text else ():
            if child.type != "heredoc_content":
                text = text.replace(source(child), spelled(self.value(child)), 1)
        return bounded(
            re.sub(r"\\\n|\\([$`\\])|(`|\$[\w{(])", lambda found: found[1] or (found[2] and HOLE) or "", text)
        )

    @contextmanager
    def inside(self, file: _File) -> Iterator[None]:
        outer, self.file = self.file, file
        yield
        self.file = outer

    @contextmanager
    def wired(self, wiring: _Wiring) -> Iterator[None]:
        outer, self.wiring = self.wiring, wiring
        yield
        self.wiring = outer

    @contextmanager
    def subshell(self, wiring: _Wiring) -> Iterator[None]:
        mark, conditions, ended = self.flow.variables.mark(), self.flow.conditions, self.flow.ended
        with self.wired(wiring):
            yield
        self.flow.variables.undo(mark)
        if not wiring.exits:
            self.flow.conditions, self.flow.ended = conditions, ended

    def place(self, node: Node) -> Place:
        return self.file.place(node)


def _without_comments(script: Script) -> str:
    cuts = [0, *(at for node in script.find("comment") for at in script.span(node)), len(script.text)]
    return "".join(script.text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def _redirects(node: Node) -> list[Node]:
    own = [child for child in node.children if child.type.endswith("_redirect")]
    return [each for one in own for each in (one, *one.children_by_field_name("redirect"))]


def _steps(node: Node, redirects: tuple[Node, ...], kind: str, operator: str = "") -> Iterator[_Step]:
    """The grammar hangs a redirect on the whole list or pipeline, though it is the last command's."""
    if node.type == "redirected_statement" and node.children[0].type == kind:
        yield from _steps(node.children[0], (*_redirects(node), *redirects), kind, operator)
    elif node.type == kind:
        for child in node.children:
            if not child.is_named:
                operator = child.type
            elif child.type != "comment":
                yield from _steps(child, () if child.next_sibling else redirects, kind, operator)
    else:
        yield operator, node, redirects


def _may_be_script(argv: Sequence[str]) -> bool:
    """A script or an interpreter, whose own text may be read in turn."""
    return (
        interpreted(argv) is not None
        or HOLE in argv[0]
        or "/" in argv[0]
        or bool(SCRIPT_NAME.search(argv[-1]))
    )


def _prints(node: Node) -> bool:
    while node.type == "redirected_statement":
        node = node.children[0]
    return node.type == "command" and source(node.child_by_field_name("name")) in ("echo", "printf")


def _whole(captured: list[Text]) -> Text:
    return captured[0] if len(captured) == 1 else HOLE
