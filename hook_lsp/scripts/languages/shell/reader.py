"""Follows shell text to what it prints, reads and exits with."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from hook_lsp.base.lazy import Regex
from hook_lsp.scripts.facts import Comparison, Condition, Decoding, Input
from hook_lsp.scripts.flow import MAX_CALL_DEPTH
from hook_lsp.scripts.languages.shell.comparisons import note_comparison, note_test
from hook_lsp.scripts.languages.shell.failures import Failures, is_readable, note_missing
from hook_lsp.scripts.languages.shell.launches import note_launch
from hook_lsp.scripts.languages.shell.lists import Step, is_list, redirects_of, steps_of
from hook_lsp.scripts.languages.shell.needs import note_needs
from hook_lsp.scripts.languages.shell.programs import Printed, printed_by
from hook_lsp.scripts.languages.shell.redirects import redirected
from hook_lsp.scripts.languages.shell.slips import note_assignment, note_brackets
from hook_lsp.scripts.languages.shell.state import SHIFTED, File, State, Wiring
from hook_lsp.scripts.languages.shell.stdin import (
    drain,
)
from hook_lsp.scripts.languages.shell.values import Extracted, Text, joined, made_of, pasted_in, spelled
from hook_lsp.scripts.statuses import hides_status, subshell_around
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell import parsing
from hook_lsp.shell.parsing import parse_shell_file, source
from hook_lsp.shell.wrappers import layers

_SEQUENCES = ("program", "compound_statement", "do_group", "else_clause")
_RUN_DIRECTLY = Regex(r'BASH_SOURCE\S* ==? "?\$\{?0|\$\{?0\S* ==? \S*BASH_SOURCE')
_PYTHON = Regex(r"(?:\S*/)?python[\d.]*|py(?: -3)?")
_FOR_WINDOWS = Regex(r"command -v cygpath\b[^|]*")
_SUBSTRING = Regex(r"\$\{(\w+):0?:\d{2,}\}")
_LOOPS = ("for_statement", "c_style_for_statement", "while_statement")


class Reader(State):
    def __init__(self, file: File, surroundings: Surroundings) -> None:
        super().__init__(file, surroundings)
        self.failures = Failures(self)
        self.functions: dict[str, tuple[File, Node]] = {}
        self.loaded: dict[Path | None, File] = {}
        self.exit_traps: list[str] = []
        self.calls: list[bool] = []
        """For each function that is running, whether its status is the program's."""
        self.returns: list[tuple[Condition, ...]] = []
        """What it takes to get to each `return` so far in the running function."""

    @property
    def trap_exits(self) -> bool:
        """Whether a trap has the last word on the exit code."""
        texts = (
            source(self.functions[each][1]) if each in self.functions else each for each in self.exit_traps
        )
        return any(re.search(r"\bexit\b", each) for each in texts)

    def load(self, file: File, *, last: bool = False) -> bool:
        """Runs a whole file. False if it cannot be read."""
        if file.path not in self.loaded:
            self.loaded[file.path] = file
            self.flow.allow_for(file.script.text)
            self.behaviour.code += f"{file.code}\n"
        with self.inside(file):
            if can_run := is_readable(self):
                note_needs(self)
                self.run(file.script.root, last=last)
        return can_run

    def run(self, node: Node, *, last: bool = False, redirects: Sequence[Node] = ()) -> None:
        """`last` says that nothing runs after the node."""
        if self.flow.ended:
            return
        self.flow.step()
        if is_list(node):
            self.chain(list(steps_of(node, tuple(redirects), "list")), last)
        elif node.type == "redirected_statement":
            self.run(node.children[0], last=last, redirects=(*redirects_of(node), *redirects))
        elif node.type == "pipeline":
            self.pipeline(list(steps_of(node, tuple(redirects), "pipeline")), last)
        elif (
            node.type == "command" and "exec" in source(node) and self.file.commands[node.id].argv == ["exec"]
        ):
            self.wiring = redirected(self.wiring, [*redirects_of(node), *redirects], self.value)
        elif own := [*redirects_of(node), *redirects]:
            has_rest = any(one.children_by_field_name("right") for one in own)
            with self.wired(redirected(self.wiring, own, self.value)), self.tested(has_rest):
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
        elif node.type == "compound_statement" and node.children[0].type == "((":
            self.failures.note_arithmetic(node)
            self.sequence(node.named_children, last)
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
            text = self.value(value, has_status=True) if value else ""
            name = re.split(r"\W", source(node))[0]
            self.flow.assign(name, text if source(node).startswith(f"{name}=") else HOLE, source(value))
        elif node.type == "command_substitution":
            self.capture(node)
        elif node.type == "test_command":
            note_brackets(self, node)
            note_test(self, node, [self.value(word.node) for word in self.file.commands[node.id].words])
        else:
            with self.tested():  # `!` and `local` give a status of their own
                self.sequence(node.named_children, False)

    def sequence(self, nodes: Sequence[Node], last: bool) -> None:
        nodes = [node for node in nodes if node.is_named and node.type != "comment"]
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if node.next_sibling and node.next_sibling.type == "&":
                with self.subshell(Wiring(HOLE, None, None, exits=False)), self.tested():
                    self.run(node)
            else:
                self.run(node, last=last if following is None else source(following) in ("exit $?", "exit"))

    def chain(self, steps: list[Step], last: bool) -> None:
        """`a && b || c`."""
        if [each[0] for each in steps] == ["", "||"] and self.is_needless_fallback(steps[0][1], steps[1][1]):
            return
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
                with self.tested(index < len(steps) - 1):
                    self.run(node, last=is_last, redirects=redirects)
                before, test = operator, test if _prints(node) else source(node)

    def is_needless_fallback(self, test: Node, fallback: Node) -> bool:
        """Whether this is `[ -d "$lib" ] || lib=elsewhere`, and the first place is there."""
        if (test.type, fallback.type) != ("test_command", "variable_assignment"):
            return False
        words = self.file.commands[test.id].words
        is_file_test = len(words) == 4 and words[1].text in ("-d", "-e", "-f")
        path = self.scope.moved(self.scope.word(words[2])) if is_file_test else None
        return bool(path and self.surroundings.exists(path))

    def pipeline(self, steps: list[Step], last: bool) -> None:
        wiring = self.wiring
        # After a redirect, the grammar puts the list of `a >f | b | c && d` inside the pipeline.
        is_in_list = is_list(steps[-1][1])
        for _, node, redirects in steps[:-1]:
            captured: list[Text] = []
            with (
                self.subshell(replace(wiring, stdout=captured, exits=False)),
                self.tested(is_in_list or not self.has_pipefail),
            ):
                self.run(node, redirects=redirects)
            wiring = replace(wiring, stdin=_whole(captured), is_inherited=False)
        with (
            self.wired(wiring) if is_in_list else self.subshell(replace(wiring, exits=wiring.exits and last))
        ):
            self.run(steps[-1][1], last=last, redirects=steps[-1][2])

    def choice(self, parts: Sequence[Node], last: bool) -> None:
        """The parts of an `if` or `elif`, and then the clauses that follow it."""
        then = next(index for index, part in enumerate(parts) if part.type == "then")
        clauses = [part for part in parts if part.type in ("elif_clause", "else_clause")]
        test = " ".join(map(source, parts[1:then]))
        with self.tested():
            self.sequence(parts[:then], False)
        if not clauses and (_FOR_WINDOWS.fullmatch(test) or (self.file.path and _RUN_DIRECTLY.search(test))):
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
        given = self.value(subject) if subject else HOLE
        items, value = [child for child in node.children if child.type == "case_item"], spelled(given)
        labels = [source(each) for item in items for each in item.children_by_field_name("value")]
        words = [word.strip("\"'") for label in labels for word in label.split("|")]
        note_comparison(self, node, given, [HOLE if "$" in word else word for word in words])
        for item in items:
            patterns = item.children_by_field_name("value")
            names = "|".join(map(source, patterns))
            if HOLE not in value and re.fullmatch(r"[\w|-]+", names) and value not in names.split("|"):
                continue
            with self.flow.branch(f"case {source(subject)} in {names}", names != "*"):
                self.sequence([each for each in item.named_children if each not in patterns], last)
            if HOLE not in value and value in names.split("|") and source(item).endswith(";;"):
                return

    def loop(self, node: Node, body: Node) -> None:
        head = source(node)[: -len(source(body))]
        for name in re.findall(r"(\w+)\+?=", source(node)):  # a later round sees what this one sets
            self.flow.variables[name] = HOLE
        if re.search(r"\bshift\b", source(node)):
            self.flow.variables[SHIFTED] = HOLE
        if variable := node.child_by_field_name("variable"):
            self.flow.assign(source(variable), _one_interpreter(node) or HOLE, head)
        with self.tested():
            self.sequence([child for child in node.named_children if child != body], False)
        with self.flow.branch(head, loop=True):
            self.run(body)

    def command(self, node: Node, last: bool) -> None:
        command = self.file.commands[node.id]
        values = [value for word in command.words for value in self.values(word.node)]
        if not values:
            return
        argv = [*layers([spelled(value) for value in values])][-1]
        if argv[0] == HOLE and (named := re.search(r"\$\{?(\w+)", " ".join([*layers(command.argv)][-1][:1]))):
            program = "true" if named[1] in self.file.flags else self.file.interpreters.get(named[1], HOLE)
            argv = [program, *argv[1:]]
        name, arguments = argv[0].rpartition("/")[2], values[len(values) - len(argv) + 1 :]
        stdin = self.wiring.stdin
        if "xargs" in command.argv:
            self.behaviour.reads_stdin |= self.wiring.is_inherited
            stdin, argv, arguments = HOLE, [*argv, HOLE], [*arguments, HOLE]
        if name in self.functions:
            self.call(*self.functions[name], arguments, last)
        elif name in ("source", ".") and arguments and self.include(node, argv[1], last):
            pass
        elif name in ("exit", "return", "break", "continue"):
            self.leave(node, name, argv[1] if argv[1:] else HOLE)
        elif name == "false" and last and self.wiring.exits:
            self.flow.exit(self.place(node), 1)
        elif printed := printed_by(name, arguments, stdin):
            self.output(node, name, printed, last)
        elif name in ("read", "mapfile", "readarray", "printf", "getopts", "let"):
            self.behaviour.reads_stdin |= (
                name in ("read", "mapfile", "readarray") and self.wiring.is_inherited
            )
            names = [word for word in argv[1:] if word.isidentifier()]
            for each in names:
                self.flow.assign(each, stdin if name == "read" and stdin == Input() else HOLE, source(node))
        else:
            note_launch(self, command, argv, stdin, last or command.name == "exec")
            note_assignment(self, node, argv)
            self.apply_builtin(name, argv[1:])
            if name == "test":
                note_test(self, node, arguments)
            if name == "trap" and {"EXIT", "0"}.intersection(argv[2:]):
                self.exit_traps.append(argv[1])

    def output(self, node: Node, name: str, printed: Printed, last: bool) -> None:
        """Runs `echo`, `printf`, `cat` or `jq`."""
        text, jq, place = printed.text, printed.jq, self.place(node)
        if printed.reads_stdin:
            drain(self, node)
        elif name == "jq" and not jq:  # its options are not followed
            self.behaviour.reads_stdin |= self.wiring.is_inherited
        if jq and jq.reads:
            self.failures.note_need(node, source(node.child_by_field_name("name")))
        for paths in jq.reads if jq else ():
            self.flow.read(place, *paths)
        for path, word in jq.comparisons if jq else ():
            self.behaviour.comparisons.append(Comparison(place, self.flow.conditions, path, (word,)))
        for path, fails in jq.decoded if jq else ():
            is_fatal = fails and (self.ends_on_failure or (last and self.wiring.exits))
            self.behaviour.decodings.append(Decoding(place, self.flow.conditions, path, is_fatal))
        with ExitStack() as stack:
            if jq and jq.selects and isinstance(self.wiring.stdout, str):
                stack.enter_context(self.flow.branch(source(node)))
            self.print(node, replace(text, origin=place) if jq and isinstance(text, Extracted) else text)

    def include(self, node: Node, name: str, last: bool) -> bool:
        """Runs a sourced file. False if it is out of sight."""
        if not self.surroundings.start.path:  # a file that the command itself names is a program of its own
            return False
        path = None if HOLE in name else self.scope.moved(name)
        text = self.surroundings.text(path) if path else None
        if path and text is None and "/" in name and name.endswith("sh"):
            is_bash = self.surroundings.start.interpreter == "bash"  # what sh does depends on the machine
            note_missing(self, node, path, 1 if is_bash and self.ends_on_failure else None)
        if text is None or len(self.calls) >= MAX_CALL_DEPTH:
            return False
        flow, conditions, exits = self.flow, self.flow.conditions, len(self.behaviour.exits)
        with self.called(last):
            self.load(
                self.loaded.get(path) or File(parse_shell_file(text.replace("\r\n", "\n")), path), last=last
            )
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
            self.behaviour.caught.append(self.flow.ending(self.place(node), number))
        if keyword == "return":
            self.returns.append(self.flow.conditions)
        self.flow.ended = "return" if keyword in ("exit", "return") else "break"

    def hidden_by(self, node: Node) -> str | None:
        """Only in a program that is all in one file, as another may run `set -e`."""
        return hides_status(self.file.script, node) if len(self.loaded) == 1 else None

    def call(self, file: File, function: Node, arguments: Sequence[Text], last: bool) -> None:
        body, flow = function.child_by_field_name("body"), self.flow
        if body is None or len(self.calls) >= MAX_CALL_DEPTH:
            return
        outer, shifted = self.arguments, flow.variables[SHIFTED]
        self.arguments, flow.variables[SHIFTED] = arguments, ""
        # Bash drops set -e in `$(…)`.
        with self.called(last), self.inside(file), self.tested(not self.wiring.exits):
            self.run(body, last=last, redirects=redirects_of(function))
        self.arguments, flow.variables[SHIFTED] = outer, shifted
        if re.search(r"\breturn\b", source(body)):  # an early one leaves its variables in doubt
            flow.variables |= dict.fromkeys(re.findall(r"^\s*(\w+)\+?=(?!\"?\$\()", source(body), re.M), HOLE)

    @contextmanager
    def called(self, last: bool) -> Iterator[None]:
        """A function or a sourced file, which `return` leaves."""
        flow, returns, self.returns = self.flow, self.returns, []
        self.calls.append(last)
        yield
        self.calls.pop()
        if flow.ended == "exit" and self.returns:  # only the ways that returned go on
            flow.conditions, flow.said = min(self.returns, key=len), ()
        if flow.ended != "exit" or self.returns:
            flow.ended = None
        self.returns = returns

    def print(self, node: Node, text: Text) -> None:
        sink = self.wiring.stdout
        if isinstance(sink, list):
            sink.append(text)
        elif sink and not (isinstance(text, Input) and not text.path):
            self.flow.print(self.place(node), sink, str(spelled(text)), pasted_in(text))

    def values(self, node: Node) -> Sequence[Text]:
        """The words that one word expands to."""
        if source(node) in ('"$@"', "$@", '"${@}"') and (given := self.positional) is not None:
            return given
        value = self.value(node)
        is_split = (
            re.fullmatch(r"\$\w+|\$\{\w+\}", source(node)) and isinstance(value, str) and HOLE not in value
        )
        return [*spelled(value).split()] if is_split and not spelled(value).startswith("/") else [value]

    def value(self, node: Node, *, has_status: bool = False) -> Text:
        """`has_status` says that a failure inside is that of the statement, as in an assignment."""
        parts: list[Text] = []
        for piece in parsing.word(node).pieces:
            if piece.kind == "text":
                parts.append(piece.text)
            elif (path := self.scope.piece(piece)) is not None:
                parts.append(path)
            elif piece.kind == "output":
                with self.tested(not has_status or piece.node.named_child_count > 1):
                    parts.append(self.capture(piece.node))
            elif piece.node.type == "process_substitution" and piece.text.startswith("<"):
                with self.tested():
                    self.capture(piece.node)
                parts.append(HOLE)
            elif part := _SUBSTRING.fullmatch(source(piece.node)):
                parts.append(made_of(HOLE, [self.variable(part[1]) or HOLE]))
            else:
                parts.append((self.variable(piece.text) if piece.kind == "variable" else None) or HOLE)
                self.behaviour.reads_stdin |= bool(re.search(r"\$\(\s*(?:cat|jq|<)", source(piece.node)))
        return joined(parts)

    def capture(self, node: Node) -> Text:
        if re.fullmatch(r"\$\(\s*<\s*/dev/stdin\s*\)", source(node)):
            drain(self, node)
            return self.wiring.stdin
        captured: list[Text] = []
        with self.subshell(replace(self.wiring, stdout=captured, exits=False)):
            before = self.flow.branches
            self.sequence(node.named_children, False)
            if self.flow.branches != before and not (captured and isinstance(captured[0], Input)):
                return HOLE
        text = captured[0] if captured and isinstance(captured[0], Input) else _whole(captured)
        return made_of(text.rstrip("\n"), [text]) if isinstance(text, str) else text


def _prints(node: Node) -> bool:
    while node.type == "redirected_statement":
        node = node.children[0]
    return node.type == "command" and source(node.child_by_field_name("name")) in ("echo", "printf")


def _one_interpreter(loop: Node) -> str | None:
    """For a loop that tries the names of Python, as any of them runs a script alike."""
    names = [parsing.word(each).text for each in loop.children_by_field_name("value")]
    variable = re.escape(source(loop.child_by_field_name("variable")))
    is_started = re.search(rf'\bexec "?\$\{{?{variable}\}}?"? ', source(loop))
    return "python3" if is_started and names and all(map(_PYTHON.fullmatch, names)) else None


def _whole(captured: list[Text]) -> Text:
    return captured[0] if len(captured) == 1 else HOLE
