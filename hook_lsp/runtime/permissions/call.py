"""A tool call, and what it would touch."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeGuard
from urllib.parse import unquote, urlsplit

from hook_lsp.base.lazy import cached_property
from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.claude_format import tools
from hook_lsp.matching.paths import fixed_start
from hook_lsp.model.host import Host
from hook_lsp.model.tool import Tool
from hook_lsp.shell import effects
from hook_lsp.shell.allowable import is_flat, only_reads
from hook_lsp.shell.effects import Step
from hook_lsp.shell.indirect import evaluates_variables, without_git_options
from hook_lsp.shell.limits import MAX_PATH
from hook_lsp.shell.lines import Line, read_line
from hook_lsp.shell.wrappers import layers

_SHELL_TOOLS = ("Bash", "Monitor")
# A rule about a file holds for a file tool of any host, also where this one's table lacks it.
_FILE_TOOLS = {
    tool.name: tool
    for tool in (
        tools.EDIT.but(name="MultiEdit"),
        *(x for host in HOSTS.values() for x in host.tools.values()),
    )
    if tool.access in ("read", "edit")
}


@dataclass(frozen=True)
class Call:
    host: Host
    name: str
    arguments: Json
    cwd: Path

    @property
    def tool(self) -> Tool | None:
        return self.host.tool(self.name) or _FILE_TOOLS.get(self.name)

    @property
    def access(self) -> str | None:
        return self.tool.access if self.tool else None

    @cached_property
    def line(self) -> Line | None:
        command = self.arguments.get("command")
        return read_line(command) if self.name in _SHELL_TOOLS and isinstance(command, str) else None

    @cached_property
    def steps(self) -> list[Step]:
        return effects.steps(self.line, self.cwd) if self.line else []

    @cached_property
    def all_steps(self) -> list[Step]:
        return effects.all_steps(self.line, self.cwd) if self.line else []

    @cached_property
    def is_plain(self) -> bool:
        """The command's text tells all that runs and where it redirects, so rules can cover it."""
        line = self.line
        if not (line and line.known and line.parts) or effects.changes_environment(line):
            return False
        if not is_flat(line):
            return False
        is_open = any(step.has_open_target for step in self.steps)
        return not (is_open or effects.hides_commands(line) or evaluates_variables(line))

    @cached_property
    def path(self) -> Path | None:
        """What a file tool works on."""
        if not (self.tool and self.tool.subject and self.access in ("read", "edit")):
            return None
        kind, field = self.tool.subject
        name = self.arguments.get(field) if kind == "path" else self.arguments.get("path") or "."
        if not _is_path(name):
            return None
        path, pattern = self.cwd / os.path.expanduser(name), self.arguments.get("pattern")
        if self.name == "Glob" and _is_path(pattern):
            # The pattern can lead out of the folder, from its start or by `..` after a wildcard.
            start = fixed_start(pattern)
            path = path / os.path.expanduser(start) / ("../" * pattern[len(start) :].count(".."))
        return path

    @property
    def unreadable(self) -> str | None:
        """The argument that the rules go by, where it is missing or of no use."""
        if not (self.tool and self.tool.subject):
            return None
        kind, field = self.tool.subject
        if self.access in ("read", "edit"):
            return None if self.path else field if kind == "path" else "path"
        return field if kind == "command" and not isinstance(self.arguments.get(field), str) else None

    @cached_property
    def writes(self) -> list[Path]:
        own = [self.path] if self.path and self.access == "edit" else []
        loose = effects.loose_redirects(self.line, self.cwd) if self.line else []
        return [*own, *loose, *(path for step in self.all_steps for path in step.writes)]

    @cached_property
    def reads(self) -> list[Path]:
        """A file that is edited counts as read too."""
        if self.path:
            names = self.arguments.get("glob") if self.name == "Grep" else None
            return [self.path, *([self.path / names] if _is_path(names) else [])]
        return [*self.loose_reads, *(path for step in self.all_steps for path in step.reads)]

    @property
    def loose_reads(self) -> list[Path]:
        return effects.loose_sources(self.line, self.cwd) if self.line else []

    @cached_property
    def swept(self) -> list[Path]:
        """What is removed or moved away, with all that is in it."""
        moved = (step.paths(step.operands[:-1]) for step in self.all_steps if step.program == "mv")
        removed = (step.paths(step.operands) for step in self.all_steps if step.program == "rm")
        return [path for paths in (*moved, *removed) for path in paths]

    @property
    def copied_folders(self) -> list[Path]:
        sources = (step.paths(step.operands[:-1]) for step in self.all_steps if step.program == "cp")
        return [path for paths in sources for path in paths if os.path.isdir(path)]

    @property
    def changes_trust(self) -> bool:
        texts = (" ".join(step.part.argv) for step in self.all_steps if not only_reads(step))
        return any(re.search(r"(?:^|[ /])hook[-_]lsp trust(?: |$)", text) for text in texts)

    @cached_property
    def domain(self) -> str | None:
        try:
            host = urlsplit(str(self.arguments.get("url", "")).replace("\\", "/")).hostname
            host = unquote(host or "").encode("idna").decode().lower().rstrip(".")
        except ValueError:
            return None
        return host if host and self.name == "WebFetch" else None

    def spellings(self) -> Iterator[str]:
        """Each way to write any part of the command, `/bin/rm` as `rm` too."""
        yield str(self.arguments["command"]).strip()
        for step in self.all_steps:
            yield from step.part.spellings
            for argv in layers(step.part.argv):
                yield " ".join([argv[0].rpartition("/")[2], *argv[1:]])
                yield " ".join(without_git_options(argv))


def _is_path(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and len(name) <= MAX_PATH and not re.search("[\0\ud800-\udfff]", name)
