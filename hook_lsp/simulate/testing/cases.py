"""A test in one host's own tools and payloads."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.config.test_files import Expectation, HookTest, TestFile
from hook_lsp.config.test_format.purpose import can_give
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.simulate.samples import sample_input, with_arguments

_TOOLS = {"command": ToolKind.SHELL, "read": ToolKind.READ, "write": ToolKind.WRITE, "edit": ToolKind.EDIT}


@frozen_by_identity
class Case:
    """One subject of one test, on one host."""

    file: TestFile
    test: HookTest
    host: Host
    payload: Payload
    cwd: Path
    written: str
    """The command, path or prompt as the test has it. Without one, the name of the tool or the event."""
    subject: str
    """The same, as this case sends it."""
    variation: str | None = None
    is_control: bool = False
    """It is a variation of a call that went ahead."""

    @property
    def place(self) -> str:
        return f"{self.file.path}:{self.test.line}"

    @property
    def expect(self) -> Expectation | None:
        """A variation is of a call that was blocked, also where the test names only the reason."""
        return "block" if self.variation and not self.is_control else self.test.expect

    @property
    def tool(self) -> Tool | None:
        return self.host.tool(self.payload.tool)

    def argument(self, role: Argument) -> str | None:
        value = self.tool.get(self.payload.arguments, role) if self.tool else None
        value = self._patched.get(role, value)
        return value if isinstance(value, str) else None

    def with_argument(self, role: Argument, value: str) -> "Case":
        values = self._patched | {role: value}
        arguments = self.payload.arguments | (self.tool.arguments(values) if self.tool else {})
        return replace(self, payload=self.payload.but({Role.ARGUMENTS: arguments}))

    @property
    def _patched(self) -> dict[Argument, object]:
        """The path and the texts of the patch that stands for the test's `write` or `edit`."""
        tool = self.tool if self.test.kind in ("write", "edit") else None
        edits = tool.edits(self.payload.arguments) if tool else []
        return edits[0].values if edits else {}

    def moved_to(self, cwd: Path) -> "Case":
        """Some agents never leave the project, and name a folder with each command."""
        moved = replace(self, cwd=cwd)
        if self.payload.get(Role.CWD) is not None:
            moved = replace(moved, payload=self.payload.but({Role.CWD: str(cwd)}))
        if self.argument(Argument.COMMAND) is None or cwd == self.file.project:
            return moved
        return moved.with_argument(Argument.FOLDER, os.path.relpath(cwd, self.file.project))


def cases_of(file: TestFile, test: HookTest, hosts: Iterable[Host]) -> list[Case]:
    """By host and subject. There are none for a host that lacks the test's tool or event."""
    cases = [case for host in hosts for case in _on_host(file, test, host)]
    return [each for each in cases if test.kind not in ("tool", "event") or _is_in_own_words(each)]


def _on_host(file: TestFile, test: HookTest, host: Host) -> Iterator[Case]:
    event, cwd = _event(test, host), folder_of(file, test, host)
    for value in test.values:
        if event and (payload := _payload(test, host, event, value, cwd)):
            case = Case(file, test, host, payload, cwd, value, value)
            if test.kind in ("tool", "event"):
                named = case.argument(Argument.COMMAND) or case.argument(Argument.PATH)
                named = named or payload.text(Role.PROMPT) or value
                case = _with_full_paths(replace(case, written=named, subject=named))
            yield case.moved_to(cwd)


def _is_in_own_words(case: Case) -> bool:
    test, event, name = case.test, case.payload.event, case.payload.tool
    checks = (test.expect, test.reason and "reason", test.context and "context") if test.event else ()
    # A tool that no table has may be a new one of any host.
    owners = [each for each in HOSTS.values() if each.tool(name) or each.mcp.split(name)] if name else []
    if name not in case.host.matcher_values(event) and any(name in each.tools for each in owners):
        owners = [each for each in owners if name in each.tools]  # here it is only an alias of theirs
    if test.event and test.input and not test.input.keys() & event.input_shape.by_name.keys():
        namesakes = (each.events[test.event] for each in HOSTS.values() if test.event in each.events)
        if any(test.input.keys() <= each.input_shape.by_name.keys() for each in namesakes):
            return False  # another host has an event of this name, and the fields are that one's
    return (case.host in owners or not owners) and all(can_give(event, each) for each in checks if each)


def _with_full_paths(case: Case) -> Case:
    """A test can be written with no path of this machine, where the host would send one."""
    fields = {role: case.payload.text(role) for role in (Role.FILE, Role.OLD_CWD, Role.NEW_CWD)}
    paths = {role: str(_path(name, case.cwd)) for role, name in fields.items() if name}
    case = replace(case, payload=case.payload.but(paths))
    if case.host.resolves_paths and (name := case.argument(Argument.PATH)):
        return case.with_argument(Argument.PATH, str(_path(name, case.cwd)))
    return case


def folder_of(file: TestFile, test: HookTest, host: Host) -> Path:
    """Where the agent is. An event's own field says so too."""
    event = host.events.get(test.event or "")
    named = Payload(event, test.input).text(Role.CWD) if event else ""
    return _path(named or test.cwd or ".", file.project)


def _event(test: HookTest, host: Host) -> Event | None:
    if test.event:
        return host.events.get(test.event)
    return host.event_of(EventKind.PROMPT if test.kind == "prompt" else EventKind.BEFORE_TOOL)


def _payload(test: HookTest, host: Host, event: Event, value: str, cwd: Path) -> Payload | None:
    if test.kind == "prompt":
        return Payload.of(event, {Role.PROMPT: value})
    if test.kind == "tool":
        return Payload.of(event, {Role.TOOL: value, Role.ARGUMENTS: test.input})
    if test.kind == "event":
        return Payload(event, sample_input(host, event, cwd, test.input))
    if (tool := host.tool_of(_TOOLS[test.kind])) is None:
        return None
    is_command = test.kind == "command"
    values = {Argument.COMMAND: value} if is_command else {Argument.PATH: str(_path(value, cwd))}
    if test.content is not None:
        values[Argument.CONTENT if test.kind == "write" else Argument.NEW_TEXT] = test.content
    if test.kind == "edit" and tool.kind is ToolKind.PATCH:
        values = {Argument.NEW_TEXT: "example", Argument.OLD_TEXT: "example", **values}
    return with_arguments(host, Payload.of(event, {Role.TOOL: tool.name}), cwd, values)


def _path(name: str, folder: Path) -> Path:
    return absolute(os.path.expanduser(name), folder)
