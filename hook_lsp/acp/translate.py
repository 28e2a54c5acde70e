"""What an agent does over ACP, as the tool calls that hooks and rules are written for."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from hook_lsp.acp.message import Message, list_at, object_at, text_at, value_at
from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.hosts import DEFAULT_HOST
from hook_lsp.hosts.acp_profiles import Profile
from hook_lsp.hosts.calls import tool_for_rules
from hook_lsp.matching.paths import tool_path
from hook_lsp.model.counterparts import tool_counterpart, translate_call
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.runtime.permissions.actions import ActionName, default_tool, describe_call
from hook_lsp.shell.inline import shell_start

READ, WRITE, TERMINAL = "fs/read_text_file", "fs/write_text_file", "terminal/create"
_PART = {Argument.FIRST_LINE: "line", Argument.LINE_COUNT: "limit"}
"""ACP's names for the fields of a read."""


@frozen
class Operation:
    """One call as hooks see it. An edit of three files is three of these."""

    name: str
    input: Json
    tool: Tool | None
    folder: Path | None = None
    """Where a command runs, if not in the project."""
    vague: bool = False
    """The agent did not say enough to tell all that it does."""

    def get(self, role: Argument) -> Any:
        return self.tool.get(self.input, role) if self.tool else None

    def text(self, role: Argument) -> str:
        return value if isinstance(value := self.get(role), str) else ""

    @property
    def kind(self) -> ToolKind | None:
        return self.tool.kind if self.tool else None

    @property
    def path(self) -> str:
        return self.text(Argument.PATH)

    @property
    def command(self) -> str:
        return self.text(Argument.COMMAND) if self.kind is ToolKind.SHELL else ""

    @property
    def only_reads(self) -> bool:
        return self.kind is ToolKind.READ

    def is_same_step(self, other: "Operation") -> bool:
        """Whether both read the same file, change the same file, or run the same command."""
        return (self.path, self.command, self.only_reads) == (other.path, other.command, other.only_reads)


@frozen
class Translator:
    host: Host
    profile: Profile
    project: Path

    def call(self, call: Json) -> list[Operation]:
        """Translates the fields of ACP's ToolCall into one or more operations."""
        name, raw = self._name(call), object_at(call, "rawInput")
        mcp = object_at(call, *self.profile.mcp_meta) if self.profile.mcp_meta else {}
        names = [text_at(mcp, key) for key in self.profile.mcp_keys]
        if all(names):
            return [self._action("mcp", server=names[0], tool=names[1], input=raw)]
        known = DEFAULT_HOST.tool(name)
        # Another host's input may hold a relative path, or a folder that the call's text also names.
        known = known if self.profile.tools_of is DEFAULT_HOST else None
        is_whole = known and raw and all(each.name in raw for each in known.input.fields if each.required)
        if is_whole or DEFAULT_HOST.mcp.split(name):
            return [self.named(name, raw)]
        if actions := self._edits(call, name) or self._by_kind(call, name, raw):
            return actions
        kind = text_at(call, "kind") or "other"
        if kind in ("execute", "edit", "read"):
            name = default_tool(ToolKind.SHELL if kind == "execute" else ToolKind(kind)).name
        name = name or kind
        return [replace(self.named(name, raw or {"description": text_at(call, "title")}), vague=True)]

    def named(self, name: str, arguments: Json) -> Operation:
        """Builds the operation for a tool name and arguments of the default host."""
        return self.operation(*translate_call(name, arguments, DEFAULT_HOST, self.host))

    def operation(self, name: str, arguments: Json) -> Operation:
        """Builds the operation for a tool name and arguments of the host whose hooks run."""
        return Operation(name, arguments, tool_for_rules(self.host, name) or DEFAULT_HOST.tool(name))

    def request(self, method: str, params: Json) -> Operation:
        """Translates a file or terminal request. Raises `InputError` if it lacks its path or command."""
        if method == TERMINAL:
            return self._shell(_line(params.get("command"), list_at(params, "args")), text_at(params, "cwd"))
        if method == WRITE:
            return self._action("write", path=params.get("path"), content=params.get("content"))
        part = default_tool(ToolKind.READ).arguments(
            {role: params.get(key) or None for role, key in _PART.items()}
        )
        return self._action("read", path=params.get("path"), **part)

    def _name(self, call: Json) -> str:
        name = text_at(call, "name")
        if not name and self.profile.name_ends_at:
            name = text_at(call, "toolCallId").partition(self.profile.name_ends_at)[0]
        return tool_counterpart(name, self.profile.tools_of, DEFAULT_HOST) or name

    def _edits(self, call: Json, name: str) -> list[Operation]:
        actions = []
        for diff in list_at(call, "content"):
            if text_at(diff, "type") == "diff" and (path := text_at(diff, "path")):
                old, new = text_at(diff, "oldText"), text_at(diff, "newText")
                if call.get("kind") == "delete":
                    actions.append(self._action("delete", path=path))
                elif old and not _is_write(name):
                    texts = default_tool(ToolKind.EDIT).arguments(
                        {Argument.OLD_TEXT: old, Argument.NEW_TEXT: new}
                    )
                    actions.append(self._action("edit", path=path, **texts))
                else:
                    actions.append(self._action("write", path=path, content=new))
        if actions and call.get("kind") == "edit":  # a file that is named, though its change is not shown
            shown = {each.path for each in actions}
            actions += [self._action("edit", path=path) for path in self._paths(call) if path not in shown]
        return actions if call.get("kind") != "execute" else []

    def _by_kind(self, call: Json, name: str, raw: Json) -> list[Operation]:
        paths = self._paths(call)
        match call.get("kind"):
            case "execute":
                return self._command(call, raw)
            case "read" | "delete" as verb:
                return [self._action(verb, path=path) for path in paths]
            case "edit" if isinstance(raw.get("content"), str):
                return [self._action("write", path=path, content=raw["content"]) for path in paths]
            case "edit":
                return [self._action("write" if _is_write(name) else "edit", path=path) for path in paths]
            case "move" if len(paths) == 2:
                return [self._shell(shlex.join(["mv", "--", *paths]), "")]
            case "search" if text_at(raw, "pattern"):
                arguments = raw | ({"path": paths[0]} if paths else {})
                found = self._action("glob" if "glob" in name.lower() else "grep", **arguments)
                return [replace(found, vague=len(paths) != 1)]
            case "fetch" if text_at(raw, "url"):
                return [self.named(default_tool(ToolKind.WEB_FETCH).name, raw)]
        return []

    def _command(self, call: Json, raw: Json) -> list[Operation]:
        command = raw.get("command") or (self.profile.title_is_command and call.get("title"))
        if isinstance(command, list):
            command = _line(shlex.quote(str(command[0])), command[1:])
        if not isinstance(command, str):
            return []
        folder = text_at(raw, "cwd")
        if self.profile.folder_pattern and (found := re.match(self.profile.folder_pattern, call_text(call))):
            folder = found[1]
        return [self._shell(_line(command, list_at(raw, "args")), folder)]

    def _paths(self, call: Json) -> list[str]:
        names = [text_at(each, "path") for each in list_at(call, "locations")]
        keys = default_tool(ToolKind.READ).key(Argument.PATH) or "", "path"
        names = names or [text_at(call, "rawInput", key) for key in keys]
        return list(dict.fromkeys(str(tool_path(name, self.project)) for name in names if name))

    def _shell(self, command: object, folder: str) -> Operation:
        place = tool_path(folder, self.project)
        shell = self._action("shell", command=command)
        if place == self.project:
            return shell
        named = shell.tool.arguments({Argument.FOLDER: str(place)}) if shell.tool else {}
        return replace(shell, input=shell.input | named, folder=place)

    def _action(self, verb: ActionName, /, **arguments: object) -> Operation:
        call = describe_call(self.host, self.project, verb, arguments)
        return self.operation(call.tool_name, call.tool_input)


def _is_write(name: str) -> bool:
    return name == default_tool(ToolKind.WRITE).name


def rewritten(request: Message, wanted: Operation, folder: Path) -> Message:
    """A file or terminal request, with the input that a hook gave it. A field that it left out is dropped."""

    def text(role: Argument) -> str:
        if not isinstance(value := wanted.get(role), str):
            name = wanted.tool.key(role) if wanted.tool else role
            raise InputError(f"A hook rewrote this call, and its {name} is not a string.")
        return value

    if request.method == TERMINAL:
        program, rest = text_at(request.params, "command"), list_at(request.params, "args")
        shell = [program, *rest[:-1]] if _is_shell_line(program, rest) else ["/bin/sh", "-c"]
        place = wanted.text(Argument.FOLDER)
        moved = {"cwd": str(tool_path(place, folder))} if place else {}
        return request.with_params(command=shell[0], args=[*shell[1:], text(Argument.COMMAND)], **moved)
    path = str(tool_path(text(Argument.PATH), folder))
    if request.method == WRITE:
        return request.with_params(path=path, content=text(Argument.CONTENT))
    params = {key: value for key, value in request.params.items() if key not in _PART.values()}
    for role, key in _PART.items():
        name = (wanted.tool and wanted.tool.key(role)) or key
        if (number := wanted.input.get(name)) is not None:
            if type(number) is not int or not 0 <= number < 2**32:
                raise InputError(f"A hook rewrote this call, and its {name} is not a number of lines.")
            params[key] = number
    return Message.of(**request.data | {"params": params | {"path": path}})


def call_text(call: Json) -> str:
    return "\n".join(filter(None, (text_at(each, "content", "text") for each in list_at(call, "content"))))


def _line(program: object, arguments: list[object]) -> object:
    """Builds the command line.

    The program is left unquoted: editors hand it to a shell, and agents put whole lines in it.
    """
    if not isinstance(program, str):
        return program
    if _is_shell_line(program, arguments):
        return arguments[-1]
    return " ".join([program, *(shlex.quote(str(each)) for each in arguments)])


def _is_shell_line(program: str, arguments: list[object]) -> bool:
    """Whether the last argument is all that runs: a system shell's text, with no file to read first."""
    start = shell_start([program, *map(str, arguments)])
    if not start or start.text != len(arguments) or os.path.dirname(program) not in ("", "/bin", "/usr/bin"):
        return False
    return not any(each.startswith("--") for each in start.options)


def reported_mode(fields: Json) -> str:
    """The agent's mode id, from any result or update that carries one."""
    options = (each for each in list_at(fields, "configOptions") if value_at(each, "category") == "mode")
    current = text_at(fields, "modes", "currentModeId") or text_at(fields, "currentModeId")
    return current or text_at(next(options, None), "currentValue")
