"""A test in one host's own tools and payloads."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.config.test_files import HookTest, TestFile
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.simulate.samples import sample_input, with_arguments

_TOOLS = {"command": ToolKind.SHELL, "read": ToolKind.READ, "write": ToolKind.WRITE, "edit": ToolKind.EDIT}


@dataclass(frozen=True, eq=False)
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

    @property
    def place(self) -> str:
        return f"{self.file.path}:{self.test.line}"

    @property
    def tool(self) -> Tool | None:
        return self.host.tool(self.payload.tool)

    def argument(self, role: Argument) -> str | None:
        value = self.tool.get(self.payload.arguments, role) if self.tool else None
        return value if isinstance(value, str) else None

    def with_argument(self, role: Argument, value: str) -> "Case":
        arguments = self.payload.arguments | (self.tool.arguments({role: value}) if self.tool else {})
        return replace(self, payload=self.payload.but({Role.ARGUMENTS: arguments}))

    def moved_to(self, cwd: Path) -> "Case":
        """Some agents never leave the project, and name a folder with each command."""
        moved = replace(self, cwd=cwd)
        if self.payload.get(Role.CWD) is not None:
            moved = replace(moved, payload=self.payload.but({Role.CWD: str(cwd)}))
        if self.argument(Argument.COMMAND) is None or cwd == self.file.project:
            return moved
        return moved.with_argument(Argument.FOLDER, os.path.relpath(cwd, self.file.project))


def cases_of(file: TestFile, test: HookTest, host: Host) -> Iterator[Case]:
    """There are none where the host lacks the tool or the event."""
    if (event := _event(test, host)) is None:
        return
    cwd = folder_of(file, test, host)
    for value in test.values:
        if (payload := _payload(test, host, event, value, cwd)) is not None:
            case = Case(file, test, host, payload, cwd, value, value)
            if test.kind in ("tool", "event"):
                texts = (
                    case.argument(Argument.COMMAND),
                    case.argument(Argument.PATH),
                    payload.text(Role.PROMPT),
                )
                value = next(filter(None, texts), value)
            yield replace(case, written=value, subject=value).moved_to(cwd)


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
    values: Mapping[Argument, str] = {Argument.COMMAND: value}
    if test.kind != "command":
        values = {Argument.PATH: str(_path(value, cwd))}
    if test.content is not None:
        values = {
            **values,
            **{each: test.content for each in (Argument.CONTENT, Argument.NEW_TEXT) if tool.key(each)},
        }
    return with_arguments(host, Payload.of(event, {Role.TOOL: tool.name}), cwd, values)


def _path(name: str, folder: Path) -> Path:
    return absolute(os.path.expanduser(name), folder)
