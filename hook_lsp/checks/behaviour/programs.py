"""The programs that a hook runs: its command, the text it gives an interpreter, and its scripts."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile
from pathlib import Path

from hook_lsp.base.cache import memoized
from hook_lsp.base.files import absolute
from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import fill_placeholders
from hook_lsp.checks.behaviour.exit_rules import reads_json_on_stderr
from hook_lsp.checks.behaviour.routing import is_reached
from hook_lsp.checks.context import Context
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.config.hooks import Hook
from hook_lsp.scripts.facts import Behaviour, Condition, Exit, Fact, LanguageName, Launch, Print, Read, Stream
from hook_lsp.scripts.interpreters import interpreted
from hook_lsp.scripts.invocations import path_variables, received_text, shell_script, start_folder
from hook_lsp.scripts.languages import read_program
from hook_lsp.scripts.languages.shell.programs import program_text
from hook_lsp.scripts.surroundings import Start, Surroundings
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.parsing import Command, parse_shell, source

_MAX_NESTING = 4
_MAX_SCRIPTS = 24
_QUIET = Regex(r"(?s)(?:\[\[?|test|true|false|:|cd|set|touch|sleep|[ef]?grep(?: .*)? -\w*q\w*)(?: .*)?")


@frozen_by_identity
class Program:
    """One text in one language, with the hook that runs it."""

    hook: Hook
    language: LanguageName
    text: str
    behaviour: Behaviour
    start: Start
    script: ScriptFile | None = None
    """The file that holds the text."""
    launches: tuple[Launch, ...] = ()
    """How the hook's command gets to it."""
    inside: Launch | None = None
    """Where the text stands, if it is a part of the script's or the command's."""
    caller: "Program | None" = None
    """The program that holds the last of `launches`."""
    loaded: tuple[Path, ...] = ()
    """The other files that were read with it."""

    @property
    def is_command_line(self) -> bool:
        """Whether it is shell text in the hook file."""
        return self.language == "shell" and not self.script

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
        return self._is_stderr_parsed

    @cached_property
    def _is_stderr_parsed(self) -> bool:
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
            if not all(map(is_quiet, heard)):
                return False
            if program.behaviour.prints_unseen or (program is not self and program.behaviour.prints):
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
    def exit_codes(self) -> set[int | None]:
        return {each.code for each in self.behaviour.exits}

    @cached_property
    def reads(self) -> list[Read]:
        return [each for each in self.behaviour.reads if self.gets_input and self.is_for_event(each)]

    def conditions(self, fact: Fact) -> list[Condition]:
        return [condition for each in (*self.launches, fact) for condition in each.conditions]

    def is_for_event(self, fact: Fact) -> bool:
        """False where the program may keep this part for another event, mode or agent."""
        return is_reached(self.conditions(fact), self.hook, self.start.arguments if self.script else ())

    @property
    def has_arguments(self) -> bool:
        return bool(self.script) and self.start.arguments != ()

    @property
    def gets_input(self) -> bool:
        """Whether the event is on its stdin."""
        return all(launch.gets_input for launch in self.launches)


def is_quiet(launch: Launch) -> bool:
    return bool(_QUIET.fullmatch(" ".join(launch.argv)))


def programs(context: Context, hook: Hook) -> list[Program]:
    if hook not in context.programs:
        context.programs[hook] = _find_programs(context, hook)
    return context.programs[hook]


def _find_programs(context: Context, hook: Hook) -> list[Program]:
    finder = _Finder(context, hook)
    found = [each for program in finder.of_command() for each in finder.with_inner(program)]
    callers = {each.argv: (program, each) for program in found for each in program.behaviour.launches}
    for script in context.scripts(hook):
        command, own = script.call.command, hook.command
        if command is None:
            words = [own.line, *own.args] if own and own.args is not None else []
            found += finder.of_script(script, [fill_placeholders(each, finder.variables) for each in words])
        elif route := callers.get(tuple(command.argv)) or callers.get(_received_argv(hook, command)):
            found += finder.of_script(script, route[1].words, *route)
    return found


class _Finder:
    """Follows one hook from its command to each program that it starts."""

    def __init__(self, context: Context, hook: Hook) -> None:
        self.context, self.hook, self.variables = context, hook, path_variables(hook)
        self.start = Start(
            interpreter=hook.host.shell.rpartition("/")[2],
            cwd=start_folder(hook),
            variables=tuple(self.variables.items()),
        )
        self.scripts = 0

    def of_command(self) -> Iterator[Program]:
        hook, command = self.hook, self.hook.command
        if command and command.args is not None:
            words = [command.line, *command.args]
            if text := program_text(words, HOLE):
                yield self.program(*text, self.started(words))
        elif script := shell_script(hook):
            # A host's own placeholder may be no shell syntax. Otherwise the written text keeps its offsets.
            line = received_text(hook, script.text) if script.root.has_error else script.text
            yield self.program("shell", line, replace(self.start, arguments=()))

    def of_script(
        self,
        script: ScriptFile,
        words: Sequence[str],
        caller: Program | None = None,
        launch: Launch | None = None,
    ) -> Iterator[Program]:
        if not script.language:
            return
        start = replace(self.started(words, caller, launch), path=script.path, interpreter=script.interpreter)
        if not script.call.interpreter:
            options = tuple(dropwhile(lambda word: not word.endswith(script.interpreter), script.shebang))
            start = replace(start, options=options[1:], arguments=tuple(words[1:]) if words else None)
        if script.interpreter in ("source", ".") or not (script.call.interpreter or script.shebang):
            start = replace(start, interpreter=(caller.start if caller else self.start).interpreter)
        program = self.program(script.language, script.text.replace("\r\n", "\n"), start)
        launches = (*caller.launches, launch) if caller and launch else ()
        yield from self.with_inner(replace(program, script=script, launches=launches, caller=caller))

    def with_inner(self, program: Program) -> Iterator[Program]:
        yield program
        seen: set[object] = set()
        for launch in program.behaviour.launches if len(program.launches) < _MAX_NESTING else ():
            words = launch.words or launch.argv
            # A launcher starts the same script once for each interpreter that it tries.
            if (key := (launch.course, program.is_for_event(launch))) in seen and not launch.program:
                continue
            seen.add(key)
            if launch.program:
                yield from self.with_inner(
                    replace(
                        self.program(*launch.program, self.started(words, program, launch)),
                        script=program.script,
                        launches=(*program.launches, launch),
                        inside=program.inside or launch,
                        caller=program,
                    )
                )
            elif self.scripts < _MAX_SCRIPTS and (script := launched_script(self.context, program, launch)):
                self.scripts += 1
                yield from self.of_script(script, words, program, launch)

    def started(
        self, words: Sequence[str], caller: Program | None = None, launch: Launch | None = None
    ) -> Start:
        start = replace(self.start, cwd=_folder(caller, launch)) if caller and launch else self.start
        if not (found := interpreted(words)):
            return start
        arguments = tuple(words[found.script + 1 :]) if found.script else None
        return replace(start, interpreter=found.name, options=found.options, arguments=arguments)

    def program(self, language: LanguageName, text: str, start: Start) -> Program:
        surroundings = Surroundings(start, self.context.text, self.context.exists)
        reading = _reading(language, text, start)
        return Program(self.hook, language, text, reading.of(surroundings), start, loaded=reading.loaded)


def launched_script(context: Context, program: Program, launch: Launch) -> ScriptFile | None:
    """The local script that a script starts. Its call keeps the span of the word in the hook file."""
    words, source = launch.words or launch.argv, program.hook.source
    if not (program.script and words):
        return None
    found, folder = interpreted(words), _folder(program, launch)
    name = (
        words[found.script] if found and found.script else words[0] if "/" in words[0] and not found else ""
    )
    if not name or HOLE in name or not (folder or os.path.isabs(name)):
        return None
    path, caller = absolute(name, folder), program
    homes = (source.project, source.root, program.script.path.parent)
    running = {caller.start.path}
    while caller.caller:
        caller = caller.caller
        running.add(caller.start.path)
    if path in running or not any(home and path.is_relative_to(home) for home in homes):
        return None
    call = replace(program.script.call, name=name, path=path, interpreter=found and found.name)
    return None if (text := context.text(path)) is None else ScriptFile(call, path, text)


def _folder(caller: Program, launch: Launch) -> Path | None:
    is_known = HOLE not in launch.folder and (caller.start.cwd or os.path.isabs(launch.folder))
    return absolute(launch.folder, caller.start.cwd) if is_known else None


def _received_argv(hook: Hook, command: Command) -> tuple[str, ...]:
    commands = parse_shell(received_text(hook, source(command.node))).commands
    return tuple(commands[0].argv) if commands else ()


@dataclass
class _Reading:
    """The facts of one text, which are kept until a file that they depend on changes."""

    language: LanguageName
    text: str
    last: tuple[Surroundings, Behaviour] | None = None

    @property
    def loaded(self) -> tuple[Path, ...]:
        return tuple(self.last[0].texts) if self.last else ()

    def of(self, surroundings: Surroundings) -> Behaviour:
        if (last := self.last) and surroundings.agrees_with(last[0]):
            return last[1]
        fresh = replace(surroundings, texts={}, present={})
        behaviour = read_program(self.language, self.text, fresh)
        # Only the answers are kept, as the functions that gave them hold a whole check alive.
        self.last = Surroundings(texts=fresh.texts, present=fresh.present), behaviour
        return behaviour


@memoized
def _reading(language: LanguageName, text: str, _start: Start) -> _Reading:
    return _Reading(language, text)
