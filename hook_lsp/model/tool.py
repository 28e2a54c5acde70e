"""A tool of an agent, by its name and input as hooks see them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, Literal, Protocol

from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.base.shapes import ANY, OBJECT, Shape
from hook_lsp.base.wire import Json


class ToolKind(StrEnum):
    """The job of a tool. Tools of one kind stand for each other across hosts."""

    SHELL = auto()
    POWERSHELL = auto()
    READ = auto()
    WRITE = auto()
    EDIT = auto()
    PATCH = auto()
    """Changes any number of files in one call. It stands in for `WRITE` and `EDIT`."""
    NOTEBOOK_EDIT = auto()
    GREP = auto()
    GLOB = auto()
    LIST = auto()
    WEB_FETCH = auto()
    WEB_SEARCH = auto()
    SUBAGENT = auto()
    SKILL = auto()
    TODO = auto()
    QUESTION = auto()
    ENTER_PLAN = auto()
    EXIT_PLAN = auto()


class Argument(StrEnum):
    """What a field of a tool's input holds."""

    COMMAND = auto()
    PATH = auto()
    FOLDER = auto()
    """Where a command runs, or where a search starts."""
    CONTENT = auto()
    OLD_TEXT = auto()
    NEW_TEXT = auto()
    PATCH = auto()
    EVERY_MATCH = auto()
    FIRST_LINE = auto()
    LINE_COUNT = auto()
    PATTERN = auto()
    FILE_PATTERN = auto()
    URL = auto()
    QUERY = auto()
    PROMPT = auto()
    NAME = auto()
    """The name of a subagent or a skill."""
    DESCRIPTION = auto()
    BACKGROUND = auto()


@frozen
class FileEdit:
    """What a patch does to one file. A move deletes one file, and writes another."""

    action: Literal["write", "change", "delete"]
    path: str
    """May be relative to the call's folder."""
    old_text: str = ""
    new_text: str = ""

    @property
    def kind(self) -> ToolKind:
        """The kind of tool that would do this alone. A deletion counts as writing nothing."""
        return ToolKind.EDIT if self.action == "change" else ToolKind.WRITE

    @property
    def values(self) -> dict[Argument, object]:
        """The input of a tool of that kind."""
        if self.kind is ToolKind.WRITE:
            return {Argument.PATH: self.path, Argument.CONTENT: self.new_text}
        return {Argument.PATH: self.path, Argument.OLD_TEXT: self.old_text, Argument.NEW_TEXT: self.new_text}

    @staticmethod
    def of(values: Mapping[Argument, object]) -> FileEdit:
        """The reverse of `values`."""
        path, old = str(values[Argument.PATH]), values.get(Argument.OLD_TEXT)
        new = str(values.get(Argument.NEW_TEXT) or values.get(Argument.CONTENT) or "")
        return FileEdit("write", path, "", new) if old is None else FileEdit("change", path, str(old), new)


class PatchFormat(Protocol):
    """A module with these names will do."""

    def read(self, patch: str) -> list[FileEdit]:
        """One edit for each file that the patch names, even if the host would reject it as a whole."""

    def write(self, edit: FileEdit) -> str: ...

    def in_command(self, line: str) -> list[FileEdit]:
        """The edits of the patches that a shell command applies, as far as its text tells."""


Subject = Literal["command", "path", "pattern"]

_SUBJECTS: Mapping[ToolKind | None, Subject] = {
    ToolKind.SHELL: "command",
    ToolKind.POWERSHELL: "command",
    ToolKind.READ: "path",
    ToolKind.WRITE: "path",
    ToolKind.EDIT: "path",
    ToolKind.NOTEBOOK_EDIT: "path",
    ToolKind.GREP: "pattern",
    ToolKind.GLOB: "pattern",
}


@frozen_by_identity
class Tool:
    name: str
    doc: str
    input: Shape = OBJECT
    kind: ToolKind | None = None
    output: Shape = ANY
    """What a hook's replacement for the result must look like."""
    access: Literal["read", "edit", "none"] | None = None
    """What the tool does to files, where that alone settles its permission."""
    aliases: tuple[str, ...] = ()
    hooked_when_hosted: bool = True
    interactive: bool = False
    """Its permission prompt is a dialog of the host's own, which a plain yes does not answer."""
    patches: PatchFormat | None = None
    """For a tool that takes a patch, and for a shell in which one can be applied."""

    def does(self, kind: ToolKind) -> bool:
        edits_too = self.kind is ToolKind.WRITE and Argument.OLD_TEXT in self.input.by_role
        changes_files = edits_too or self.kind is ToolKind.PATCH
        return self.kind is kind or (changes_files and kind in (ToolKind.WRITE, ToolKind.EDIT))

    def edits(self, arguments: Json) -> list[FileEdit]:
        """What a call does to files by means of a patch. Empty if it has none."""
        patch, line = self.get(arguments, Argument.PATCH), self.get(arguments, Argument.COMMAND)
        if self.patches and isinstance(patch, str):
            return self.patches.read(patch)
        return self.patches.in_command(line) if self.patches and isinstance(line, str) else []

    def patched_files(self, arguments: Json) -> str:
        return ", ".join(dict.fromkeys(each.path for each in self.edits(arguments)))

    @cached_property
    def subject(self) -> tuple[Subject, str] | None:
        """What a call is mainly about, and the input field that holds it."""
        subject = _SUBJECTS.get(self.kind)
        return (subject, self.input.by_role[subject].field.name) if subject else None

    def key(self, role: Argument) -> str | None:
        member = self.input.by_role.get(role)
        return member.field.name if member else None

    def get(self, arguments: Json, role: Argument) -> Any:
        member = self.input.by_role.get(role)
        return member.get(arguments) if member else None

    def arguments(self, values: Mapping[Argument, object]) -> Json:
        """The tool's input. A value that is None, or that the tool has no field for, is left out.

        A tool that takes a patch gets one that makes the write or the edit.
        """
        if self.patches and self.kind is ToolKind.PATCH and values.get(Argument.PATH) is not None:
            values = {Argument.PATCH: self.patches.write(FileEdit.of(values))}
        return {key: value for role, value in values.items() if value is not None and (key := self.key(role))}

    def but(self, **changes: Any) -> Tool:
        return replace(self, **changes)


@frozen
class McpNaming:
    """How a host makes one tool name of an MCP server's name and its tool's."""

    prefix: str
    separator: str
    """Empty where the name leaves out the server."""
    unsafe: str
    """A regex for the characters that become underscores."""

    def name(self, server: str, tool: str) -> str:
        server, tool = (re.sub(self.unsafe, "_", each, flags=re.ASCII) for each in (server, tool))
        return f"{self.prefix}{server if self.separator else ''}{self.separator}{tool}"

    def split(self, name: str) -> tuple[str, str] | None:
        """The server and the tool. None if this is not the name of an MCP tool."""
        if not self.prefix:  # only the separator tells, and a server's name is the likelier to hold one too
            server, _, tool = name.rpartition(self.separator)
            return (server, tool) if server and "__" not in server else None  # that is a longer naming
        rest = name.removeprefix(self.prefix)
        server, _, tool = rest.partition(self.separator) if self.separator else ("", "", rest)
        return (server, tool) if name.startswith(self.prefix) else None
