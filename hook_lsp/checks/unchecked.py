"""The handlers that the checks could not analyse, and why."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import backticked, printable
from hook_lsp.checks.behaviour.programs import Program, programs
from hook_lsp.checks.context import Context
from hook_lsp.checks.disk import MAX_SCRIPT
from hook_lsp.checks.fallbacks import is_found_elsewhere
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts.foreign import command_keys
from hook_lsp.model.finding import Finding, Unchecked
from hook_lsp.model.handler import McpCall, Option, Post, Question
from hook_lsp.scripts.facts import Launch
from hook_lsp.scripts.interpreters import SCRIPT_NAME
from hook_lsp.scripts.invocations import Invocation
from hook_lsp.scripts.plain_tools import is_plain_tool
from hook_lsp.scripts.templates import HOLE
from hook_lsp.shell.wrappers import layers
from hook_lsp.syntax.tree import Node, Span

_ANSWERED_BY = {Post: "a server", Question: "a model", McpCall: "an MCP tool"}
_MISREAD = (
    "backslash-path",
    "exec-form",
    "missing-script",
    "quoted-variable",
    "relative-path",
    "shell-syntax",
    "unset-variable",
)
"""With `disables`, these codes say that a command does not find its script."""


@frozen
class Coverage:
    handlers: int
    judged: int
    unchecked: tuple[Unchecked, ...]


def coverage(contexts: Sequence[Context], findings: Sequence[Finding]) -> Coverage:
    """`contexts` has one file as each of its hosts loads it."""
    failed = next((each for each in findings if each.code == "not-checked"), None)
    severity = contexts[0].options.severity
    no_start = [
        each.span.start
        for each in findings
        if each.code in _MISREAD and each.disables and severity.get(each.code) != "off"
    ]
    by_handler: dict[Node, list[Unchecked]] = {}
    for context in contexts:
        for hook in context.file.hooks:
            is_reported = any(hook.node.start <= start < hook.node.end for start in no_start)
            reasons = [failed.message] if failed else _reasons(context, hook, is_reported)
            span = (hook.handler.node_of(Option.COMMAND) or hook.node).span
            by_handler.setdefault(hook.node, []).extend(Unchecked(span, printable(each)) for each in reasons)
    file, keys = contexts[0].file, {"type", *command_keys()} if contexts[0].file.lost else set()
    for node in (each.node for each in file.lost if keys & each.node.members().keys()):
        # In a file that loads, a finding says that the host skips this handler, and that is its verdict.
        unread = [Unchecked(node.span, "The handler could not be loaded.")] if file.dropped else []
        by_handler.setdefault(node, unread)
    unchecked = {each: None for own in by_handler.values() for each in own}
    if not by_handler and (failed or (file.dropped and file.document.tree.parse_errors)):
        unchecked[Unchecked(Span(0, 1), failed.message if failed else "The file could not be parsed.")] = None
    judged = sum(not own for own in by_handler.values())
    return Coverage(len(by_handler), judged, tuple(sorted(unchecked, key=lambda each: each.span)))


def _reasons(context: Context, hook: Hook, is_reported: bool) -> list[str]:
    if other := _ANSWERED_BY.get(type(hook.handler.action)):
        return [f"The answer of this {hook.type.name} handler comes from {other}."]
    try:
        return list(_UnreadParts(context, hook, is_reported).reasons())
    except Exception as error:
        return [failure("follow this command", error).message]


class _UnreadParts:
    """Finds the parts of one command hook that no reader has followed."""

    def __init__(self, context: Context, hook: Hook, is_reported: bool) -> None:
        self.context, self.hook = context, hook
        self.is_reported = is_reported
        """A finding says that its script is not found, which leaves nothing to read."""
        self.programs = programs(context, hook)
        calls = context.calls(hook)
        given_script = {id(each.command) for each in calls if each.interpreter}
        self.scripts = [
            each
            for each in calls
            if each.interpreter or ("/" in each.name and id(each.command) not in given_script)
        ]

    def reasons(self) -> Iterator[str]:
        command, node = self.hook.command, self.hook.handler.node_of(Option.COMMAND)
        if command is None or node is None or node.damaged:
            yield "The command is part of a syntax error."
            return
        if command.powershell and command.args is None and not self.scripts:
            yield from self._unless_reported(_no_reader("The command", "powershell"))
        for call in self.scripts:
            yield from self._script(call)
        if command.args is not None and not (self.programs or self.scripts):
            yield from self._start([command.line, *command.args], gets_input=True, is_heard=True)
        followed = {program.launches[-1].course for program in self.programs if program.launches}
        for program in self.programs:
            if why := program.behaviour.unread:
                reason = f"{_name(program)} was not read in full: {why.rstrip('.')}."
                yield from [reason] if program.script else self._unless_reported(reason)
            launches = (*program.behaviour.launches, *program.behaviour.unfollowed)
            others = (each for each in launches if each.course not in followed)
            # The first often explains the rest: the functions of an unread file look like programs.
            yield from islice((reason for each in others for reason in self._launch(program, each)), 1)

    def _unless_reported(self, reason: str) -> list[str]:
        return [] if self.is_reported else [reason]

    def _script(self, call: Invocation) -> Iterator[str]:
        path, name = call.path, call.name.rpartition("/")[2]
        argv = call.command.argv if call.command else self.hook.command and self.hook.command.args
        if any(each.script and each.script.path == path for each in self.programs):
            return
        if is_plain_tool(argv if call.command and argv else [call.name, *(argv or ())]):
            return
        if path is None:
            yield from self._unless_reported(f"Which file {call.name} is depends on the agent's folder.")
        elif not self.context.exists(path) or os.path.isdir(path):
            if not is_found_elsewhere(self.context, self.hook, call):
                yield from self._unless_reported(f"There is no file {call.name} to read.")
        elif (text := self.context.text(path)) is None:
            yield f"{name} {_why_no_text(path)}."
        elif (script := ScriptFile(call, path, text)).language is None:
            yield _no_reader(name, script.interpreter)
        else:
            yield f"hook-lsp could not follow how {name} is started."

    def _launch(self, program: Program, launch: Launch) -> Iterator[str]:
        names = tuple(call.name.rpartition("/")[2] for call in self.scripts)
        if not program.script and any(word.rpartition("/")[2] in names for word in launch.argv):
            return  # `_script` has this one
        if any(
            each.kind == "missing-file" and each.place == launch.place for each in program.behaviour.defects
        ):
            return
        if launch.words and is_plain_tool(launch.words):
            return
        gets_input = program.gets_input and launch.gets_input and not launch.is_stdin_drained
        is_heard = launch.is_last or any(map(program.destination, launch.streams))
        yield from self._start(launch.argv, gets_input, is_heard or not program.script, program)

    def _start(
        self, argv: Sequence[str], gets_input: bool, is_heard: bool, program: Program | None = None
    ) -> Iterator[str]:
        """For a program that is not read. It matters if it sees the event, or is a script that can answer."""
        if not argv or is_plain_tool(argv):
            return
        inner, in_script = [*layers(argv)][-1], program is not None and program.script is not None
        start = f"{_name(program)} runs {backticked(' '.join(inner).replace(HOLE, '…'))}"
        script = next((word for word in inner[:3] if SCRIPT_NAME.search(word)), inner[0])
        if SCRIPT_NAME.search(script) or set(script) & set("/$ "):
            if gets_input or is_heard:
                reason = f"{start}, which hook-lsp could not follow to a script."
                yield from [reason] if in_script else self._unless_reported(reason)
        elif gets_input:
            yield f"{start}, a program that gets the event and that hook-lsp cannot read."


def _name(program: Program | None) -> str:
    return program.script.path.name if program and program.script else "The command"


def _no_reader(name: str, interpreter: str) -> str:
    return f"{name} is run by {interpreter}, whose language hook-lsp does not read."


def _why_no_text(path: Path) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return "cannot be opened"
    with path.open("rb") as file:
        is_binary = b"\0" in file.read(MAX_SCRIPT)
    return "is a binary" if is_binary else f"is past the limit of {MAX_SCRIPT >> 10} KiB"
