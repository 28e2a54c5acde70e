"""The programs that a hook runs: its command, the text it gives an interpreter, and its scripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hook_lsp.base.cache import memoized
from hook_lsp.checks.behaviour.exit_rules import reads_json_on_stderr
from hook_lsp.checks.context import Context
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts import guesses
from hook_lsp.scripts.facts import Behaviour, Condition, Exit, Fact, LanguageName, Launch, Print, Read, Stream
from hook_lsp.scripts.invocations import received_text, shell_script
from hook_lsp.scripts.languages import read_program
from hook_lsp.scripts.languages.shell_programs import program_text
from hook_lsp.scripts.surroundings import Surroundings
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.parsing import Command, parse_shell, source

_MAX_NESTING = 3
_ROUTES = re.compile(r"hook_?event|event_?(?:name|type)|argv|\bargs\.(?!get)|parse_args", re.IGNORECASE)
_ARGUMENT = re.compile(r"\$\{?[1-9@*]")
_QUIET = re.compile(r"(?s)(?:\[\[?|test|true|false|:|cd|set|touch|sleep|[ef]?grep(?: .*)? -\w*q\w*)(?: .*)?")
# The readers do not follow these, and any of them may print.
_PRINTS_UNSEEN = re.compile(
    r"subprocess|os\.(?:system|write|exec)|traceback|warnings|\.buffer\.write|writelines|pprint|sys\.path"
    r"|\btrap\b|\bset +-\w*x"
)


@dataclass(frozen=True, eq=False)
class Program:
    """One text in one language, with the hook that runs it."""

    hook: Hook
    language: LanguageName
    text: str
    script: ScriptFile | None = None
    """The file that holds the text."""
    launches: tuple[Launch, ...] = ()
    """How the hook's command gets to it."""
    inside: Launch | None = None
    """Where the text stands, if it is a part of the script's or the command's."""
    caller: "Program | None" = None
    """The program that holds the last of `launches`."""

    @cached_property
    def behaviour(self) -> Behaviour:
        return _read(self.language, self.text)

    @property
    def owns_stdout(self) -> bool:
        return all(launch.streams[0] == "stdout" for launch in self.launches)

    def destination(self, stream: Stream | None) -> Stream | None:
        """The stream on which the host gets what the program writes to `stream`, if any."""
        for launch in reversed(self.launches):
            stream = stream and launch.streams[stream == "stderr"]
        return stream

    def is_parsed(self, output: Print) -> bool:
        """Whether the host looks for JSON in this text. One that reads stderr prefers stdout."""
        if output.stream == "stdout":
            return True
        uses_stdout = any(each.stream == "stdout" for each in self.behaviour.prints)
        return not uses_stdout and bool(self.destination("stderr")) and reads_json_on_stderr(self.hook)

    @cached_property
    def is_quiet(self) -> bool:
        """Whether it is certain that nothing but the program's own `prints` reaches the host."""
        program: Program | None = self
        while program:
            heard = [
                each
                for each in program.behaviour.launches
                if each not in self.launches and any(map(program.destination, each.streams))
            ]
            if not all(_QUIET.fullmatch(" ".join(each.argv)) for each in heard):
                return False
            if _PRINTS_UNSEEN.search(program.text) or (program is not self and program.behaviour.prints):
                return False
            program = program.caller
        return True

    @cached_property
    def prints(self) -> list[Print]:
        return [each for each in self.behaviour.prints if self.owns_stdout and self.is_for_event(each)]

    @cached_property
    def exits(self) -> list[Exit]:
        counts = all(launch.is_last for launch in self.launches)
        return [each for each in self.behaviour.exits if counts and self.is_for_event(each)]

    @cached_property
    def reads(self) -> list[Read]:
        gets_input = all(launch.gets_input for launch in self.launches)
        return [each for each in self.behaviour.reads if gets_input and self.is_for_event(each)]

    def conditions(self, fact: Fact) -> list[Condition]:
        return [condition for each in (*self.launches, fact) for condition in each.conditions]

    def is_for_event(self, fact: Fact) -> bool:
        """False where the program may keep this part for another event, mode or agent."""
        return not any(self._may_route(condition) for condition in self.conditions(fact))

    def _may_route(self, condition: Condition) -> bool:
        host = self.hook.host
        if guesses.names_other_agent(condition.text, host) or guesses.HOST_TEST.search(condition.source):
            return True
        if guesses.detects_host(condition.source, host):
            return condition.holds is bool(re.search(r"!|\bnot\b|-z ", condition.source))
        if not (_ROUTES.search(condition.text) or (self.has_arguments and _ARGUMENT.search(condition.text))):
            return False
        is_negated = bool(re.search(r"!|\bnot\b", condition.source))
        names_event = re.search(rf"\b{self.hook.event.name}\b", condition.source)
        return not names_event or condition.holds in (None, is_negated)

    @cached_property
    def has_arguments(self) -> bool:
        call = self.script and self.script.call
        if call and call.command:
            return not call.command.argv[-1].endswith(call.name.rpartition("/")[2])
        return bool(call)


def programs(context: Context, hook: Hook) -> list[Program]:
    found = [each for program in _command_programs(hook) for each in _with_inner(program)]
    callers = {each.argv: (program, each) for program in found for each in program.behaviour.launches}
    for script in context.scripts(hook):
        if not script.language:
            continue
        text, command = script.text.replace("\r\n", "\n"), script.call.command
        if command is None:
            found += _with_inner(Program(hook, script.language, text, script))
        elif route := callers.get(tuple(command.argv)) or callers.get(_received_argv(hook, command)):
            caller, launch = route
            launches = (*caller.launches, launch)
            found += _with_inner(Program(hook, script.language, text, script, launches, caller=caller))
    return found


def _command_programs(hook: Hook) -> Iterator[Program]:
    command = hook.command
    if command and command.args is not None:
        if text := program_text([command.line, *command.args], HOLE):
            yield Program(hook, *text)
    elif script := shell_script(hook):
        # A host's own placeholder may be no shell syntax. Otherwise the text as written keeps its offsets.
        yield Program(
            hook, "shell", received_text(hook, script.text) if script.root.has_error else script.text
        )


def _received_argv(hook: Hook, command: Command) -> tuple[str, ...]:
    commands = parse_shell(received_text(hook, source(command.node))).commands
    return tuple(commands[0].argv) if commands else ()


def _with_inner(program: Program) -> Iterator[Program]:
    yield program
    for launch in program.behaviour.launches:
        if launch.program and len(program.launches) < _MAX_NESTING:
            launches = (*program.launches, launch)
            yield from _with_inner(
                Program(
                    program.hook, *launch.program, program.script, launches, program.inside or launch, program
                )
            )


@memoized
def _read(language: LanguageName, text: str) -> Behaviour:
    return read_program(language, text, Surroundings())
