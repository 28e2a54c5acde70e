"""A tool call, and what it would touch."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeGuard
from urllib.parse import unquote, urlsplit

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import cached_property
from hook_lsp.base.wire import Json
from hook_lsp.hosts.calls import tool_for_rules
from hook_lsp.matching.paths import fixed_start
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Argument, Tool, ToolKind
from hook_lsp.shell import effects
from hook_lsp.shell.allowable import is_flat, only_reads
from hook_lsp.shell.effects import Step
from hook_lsp.shell.host_steps import without_redirects
from hook_lsp.shell.indirect import evaluates_variables, without_git_options
from hook_lsp.shell.limits import MAX_PATH
from hook_lsp.shell.lines import Line, read_line
from hook_lsp.shell.wrappers import layers


@frozen
class CheckedCall:
    host: Host
    name: str
    arguments: Json
    cwd: Path

    @cached_property
    def tool(self) -> Tool | None:
        return tool_for_rules(self.host, self.name)

    @property
    def kind(self) -> ToolKind | None:
        return self.tool.kind if self.tool else None

    def get(self, role: Argument) -> Any:
        return self.tool.get(self.arguments, role) if self.tool else None

    @property
    def named(self) -> str | None:
        """The skill or the subagent, which may be left to a default."""
        member = self.tool.input.by_role.get(Argument.NAME) if self.tool else None
        name = (self.get(Argument.NAME) or member.field.default) if member else None
        return name if isinstance(name, str) else None

    @cached_property
    def folder(self) -> Path:
        """Where a command runs, or where a search starts."""
        name = self.get(Argument.FOLDER)
        return self.cwd / os.path.expanduser(name) if _is_path(name) else self.cwd

    @property
    def access(self) -> str | None:
        return self.tool.access if self.tool else None

    @cached_property
    def line(self) -> Line | None:
        command = self.get(Argument.COMMAND)
        return (
            read_line(command) if self.kind is not ToolKind.POWERSHELL and isinstance(command, str) else None
        )

    @cached_property
    def steps(self) -> list[Step]:
        return effects.steps(self.line, self.folder) if self.line else []

    @cached_property
    def all_steps(self) -> list[Step]:
        return effects.all_steps(self.line, self.folder) if self.line else []

    @cached_property
    def is_plain(self) -> bool:
        """Whether the command's text shows all that runs and where it redirects, so that rules
        can cover it.
        """
        line = self.line
        if not (line and line.known and line.parts) or effects.changes_environment(line):
            return False
        if not self._is_flat(line):
            return False
        is_open = any(step.has_open_target for step in self.steps)
        return not (is_open or effects.hides_commands(line) or evaluates_variables(line))

    def _is_flat(self, line: Line) -> bool:
        return is_flat(line)

    @cached_property
    def path(self) -> Path | None:
        """The path that a file tool works on."""
        if not (self.tool and self.access in ("read", "edit")) or self.kind is ToolKind.PATCH:
            return None
        name = self.get(Argument.PATH) if self.tool.key(Argument.PATH) else self.get(Argument.FOLDER) or "."
        if not _is_path(name):
            return None
        path, pattern = self.cwd / os.path.expanduser(name), self.get(Argument.PATTERN)
        if self.kind is ToolKind.GLOB and _is_path(pattern):
            # The pattern can lead out of the folder, from its start or by `..` after a wildcard.
            start = fixed_start(pattern)
            path = path / os.path.expanduser(start) / ("../" * pattern[len(start) :].count(".."))
        return path

    @cached_property
    def patched(self) -> list[Path]:
        """The files that a patch changes, be it the call's own or one in its command."""
        names = [each.path for each in self.tool.edits(self.arguments)] if self.tool else []
        return [self.folder / each for each in names] if all(map(_is_path, names)) else []

    @property
    def unreadable(self) -> str | None:
        """The argument that the rules go by, where it is missing or of no use."""
        if not (tool := self.tool):
            return None
        if (folder := self.get(Argument.FOLDER)) and not _is_path(folder):
            return tool.key(Argument.FOLDER)
        if self.kind is ToolKind.PATCH:
            return None if self.patched else tool.key(Argument.PATCH)
        if self.access in ("read", "edit"):
            return None if self.path else tool.key(Argument.PATH)
        needs_command = tool.subject and not isinstance(self.get(Argument.COMMAND), str)
        return tool.key(Argument.COMMAND) if needs_command else None

    @cached_property
    def writes(self) -> list[Path]:
        own = [self.path] if self.path and self.access == "edit" else self.patched
        loose = effects.loose_redirects(self.line, self.folder) if self.line else []
        return [*own, *loose, *(path for step in self.all_steps for path in step.writes)]

    @cached_property
    def reads(self) -> list[Path]:
        """The paths that the call reads. A file that is edited counts as read too."""
        if self.path:
            names = self.get(Argument.FILE_PATTERN)
            return [self.path, *([self.path / names] if _is_path(names) else [])]
        return [*self.loose_reads, *(path for step in self.all_steps for path in step.reads)]

    @property
    def loose_reads(self) -> list[Path]:
        return effects.loose_sources(self.line, self.folder) if self.line else []

    @property
    def removes(self) -> list[Path]:
        return [path for step in self.all_steps for path in step.removes]

    @cached_property
    def swept(self) -> list[Path]:
        """The paths that are removed or moved away, with all that is in them."""
        moved = (step.paths(step.operands[:-1]) for step in self.all_steps if step.program == "mv")
        removed = (step.paths(step.operands) for step in self.all_steps if step.program == "rm")
        return [path for paths in (*moved, *removed) for path in paths]

    @property
    def copied_folders(self) -> list[Path]:
        sources = (step.paths(step.operands[:-1]) for step in self.all_steps if step.program == "cp")
        return [path for paths in sources for path in paths if os.path.isdir(path)]

    @property
    def changes_nothing(self) -> bool:
        """False for a shell line that may do more than read."""
        return not self.line or (self.is_plain and not self.writes and all(map(only_reads, self.steps)))

    @property
    def changes_trust(self) -> bool:
        texts = (" ".join(step.part.argv) for step in self.all_steps if not only_reads(step))
        return any(re.search(r"(?:^|[ /])hook[-_]lsp trust(?: |$)", text) for text in texts)

    @cached_property
    def domain(self) -> str | None:
        try:
            host = urlsplit(str(self.get(Argument.URL) or "").replace("\\", "/")).hostname
            host = unquote(host or "").encode("idna").decode().lower().rstrip(".")
        except ValueError:
            return None
        return host or None

    def spellings(self) -> Iterator[str]:
        """Each way to write any part of the command, `/bin/rm` as `rm` too."""
        yield (command := str(self.get(Argument.COMMAND)).strip())
        yield " ".join(map(str.strip, re.split(r"(\|\|?|&&)", command)))  # `a|b` as `a | b`
        if self.line:
            yield without_redirects(self.line)
        for step in self.all_steps:
            yield from step.part.spellings
            for argv in layers(step.part.argv):
                yield " ".join([argv[0].rpartition("/")[2], *argv[1:]])
                yield " ".join(without_git_options(argv))


def _is_path(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and len(name) <= MAX_PATH and not re.search("[\0\ud800-\udfff]", name)
