"""What an agent does over ACP, as the tool calls that hooks and rules are written for."""

import os
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from hook_lsp.acp.message import Message, list_at, object_at, text_at, value_at
from hook_lsp.acp.profiles import Profile
from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts import DEFAULT_HOST
from hook_lsp.matching.paths import tool_path
from hook_lsp.model.counterparts import tool_counterpart
from hook_lsp.model.host import Host
from hook_lsp.runtime.permissions.tool_names import Action as Verb
from hook_lsp.runtime.permissions.tool_names import describe_call

READ, WRITE, TERMINAL = "fs/read_text_file", "fs/write_text_file", "terminal/create"
_PART = {"offset": "line", "limit": "limit"}
"""ACP's names for the fields of a Read."""
_SHELLS = ("sh", "bash", "dash", "zsh")


@dataclass(frozen=True)
class Action:
    """One call as hooks see it. An edit of three files is three of these."""

    name: str
    input: Json
    folder: Path | None = None
    """Where a command runs, if not in the project."""
    vague: bool = False
    """The agent did not say enough to tell all that it does."""

    @property
    def path(self) -> str:
        return text_at(self.input, "file_path")

    @property
    def command(self) -> str:
        return text_at(self.input, "command") if self.name == "Bash" else ""

    @property
    def only_reads(self) -> bool:
        return self.name == "Read"

    def is_same_step(self, other: "Action") -> bool:
        """Whether both read the same file, change the same file, or run the same command."""
        return (self.path, self.command, self.only_reads) == (other.path, other.command, other.only_reads)


@dataclass(frozen=True)
class Translator:
    host: Host
    profile: Profile
    project: Path

    def call(self, call: Json) -> list[Action]:
        """`call` has the fields of ACP's ToolCall. The list is never empty."""
        name, raw = self._name(call), object_at(call, "rawInput")
        mcp = object_at(call, *self.profile.mcp_meta) if self.profile.mcp_meta else {}
        if (server := text_at(mcp, "server_name")) and (tool := text_at(mcp, "tool_name")):
            return [self._action("mcp", server=server, tool=tool, input=raw)]
        known = DEFAULT_HOST.tool(name)
        is_whole = known and raw and all(each.name in raw for each in known.input.fields if each.required)
        if is_whole or name.startswith("mcp__"):
            return [self.named(name, raw)]
        if actions := self._edits(call, name) or self._by_kind(call, name, raw):
            return actions
        kind = text_at(call, "kind") or "other"
        name = {"execute": "Bash", "edit": "Edit", "read": "Read"}.get(kind) or name or kind
        return [replace(self.named(name, raw or {"description": text_at(call, "title")}), vague=True)]

    def named(self, name: str, arguments: Json) -> Action:
        """For a tool of Claude Code's."""
        return Action(tool_counterpart(name, DEFAULT_HOST, self.host) or name, arguments)

    def request(self, method: str, params: Json) -> Action:
        """Raises `InputError` if the request lacks its path or command."""
        if method == TERMINAL:
            return self._shell(_line(params.get("command"), list_at(params, "args")), text_at(params, "cwd"))
        if method == WRITE:
            return self._action("write", path=params.get("path"), content=params.get("content"))
        part = {name: params[key] for name, key in _PART.items() if params.get(key)}
        return self._action("read", path=params.get("path"), **part)

    def _name(self, call: Json) -> str:
        name = text_at(call, "name")
        if not name and self.profile.name_ends_at:
            name = text_at(call, "toolCallId").partition(self.profile.name_ends_at)[0]
        return self.profile.tools.get(name, name)

    def _edits(self, call: Json, name: str) -> list[Action]:
        actions = []
        for diff in list_at(call, "content"):
            if text_at(diff, "type") == "diff" and (path := text_at(diff, "path")):
                old, new = text_at(diff, "oldText"), text_at(diff, "newText")
                if call.get("kind") == "delete":
                    actions.append(self._action("delete", path=path))
                elif old and name != "Write":
                    actions.append(self._action("edit", path=path, old_string=old, new_string=new))
                else:
                    actions.append(self._action("write", path=path, content=new))
        if actions and call.get("kind") == "edit":  # a file that is named, though its change is not shown
            shown = {each.path for each in actions}
            actions += [self._action("edit", path=path) for path in self._paths(call) if path not in shown]
        return actions if call.get("kind") != "execute" else []

    def _by_kind(self, call: Json, name: str, raw: Json) -> list[Action]:
        paths = self._paths(call)
        match call.get("kind"):
            case "execute":
                return self._command(call, raw)
            case "read" | "delete" as verb:
                return [self._action(verb, path=path) for path in paths]
            case "edit" if isinstance(raw.get("content"), str):
                return [self._action("write", path=path, content=raw["content"]) for path in paths]
            case "edit":
                return [self._action("write" if name == "Write" else "edit", path=path) for path in paths]
            case "move" if len(paths) == 2:
                return [self._shell(shlex.join(["mv", "--", *paths]), "")]
            case "search" if text_at(raw, "pattern"):
                arguments = raw | ({"path": paths[0]} if paths else {})
                found = self._action("glob" if "glob" in name.lower() else "grep", **arguments)
                return [replace(found, vague=len(paths) != 1)]
            case "fetch" if text_at(raw, "url"):
                return [Action("WebFetch", raw)]
        return []

    def _command(self, call: Json, raw: Json) -> list[Action]:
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
        names = names or [text_at(call, "rawInput", key) for key in ("file_path", "path")]
        return list(dict.fromkeys(str(tool_path(name, self.project)) for name in names if name))

    def _shell(self, command: object, folder: str) -> Action:
        place = tool_path(folder, self.project)
        return replace(
            self._action("shell", command=command), folder=None if place == self.project else place
        )

    def _action(self, verb: Verb, /, **arguments: object) -> Action:
        call = describe_call(self.host, self.project, verb, arguments)
        return Action(call.tool_name, call.tool_input)


def rewritten(request: Message, arguments: Json, folder: Path) -> Message:
    """A file or terminal request, with the input that a hook gave it. A field that it left out is dropped."""

    def text(name: str) -> str:
        if not isinstance(value := arguments.get(name), str):
            raise InputError(f"A hook rewrote this call, and its {name} is not a string.")
        return value

    if request.method == TERMINAL:
        program, rest = text_at(request.params, "command"), list_at(request.params, "args")
        shell = [program, rest[0]] if _is_shell_line(program, rest) else ["/bin/sh", "-c"]
        return request.with_params(command=shell[0], args=[shell[1], text("command")])
    path = str(tool_path(text("file_path"), folder))
    if request.method == WRITE:
        return request.with_params(path=path, content=text("content"))
    params = {key: value for key, value in request.params.items() if key not in _PART.values()}
    for name, key in _PART.items():
        if (number := arguments.get(name)) is not None:
            if type(number) is not int or not 0 <= number < 2**32:
                raise InputError(f"A hook rewrote this call, and its {name} is not a number of lines.")
            params[key] = number
    return Message.of(**request.data | {"params": params | {"path": path}})


def call_text(call: Json) -> str:
    return "\n".join(filter(None, (text_at(each, "content", "text") for each in list_at(call, "content"))))


def _line(program: object, arguments: list[object]) -> object:
    """The program is left unquoted: editors hand it to a shell, and agents put whole lines in it."""
    if not isinstance(program, str):
        return program
    if _is_shell_line(program, arguments):
        return arguments[1]
    return " ".join([program, *(shlex.quote(str(each)) for each in arguments)])


def _is_shell_line(program: str, arguments: list[object]) -> bool:
    folder, name = os.path.split(program)
    is_shell = name in _SHELLS and folder in ("", "/bin", "/usr/bin")
    return is_shell and len(arguments) == 2 and arguments[0] in ("-c", "-lc")


def reported_mode(fields: Json) -> str:
    """The agent's mode id, from any result or update that carries one."""
    options = (each for each in list_at(fields, "configOptions") if value_at(each, "category") == "mode")
    current = text_at(fields, "modes", "currentModeId") or text_at(fields, "currentModeId")
    return current or text_at(next(options, None), "currentValue")
