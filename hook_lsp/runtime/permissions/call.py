"""A tool call, and what it would touch."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from hook_lsp.config.files import absolute
from hook_lsp.hosts.model import Host, Tool
from hook_lsp.matching.commands import Line, read_line
from hook_lsp.matching.wrappers import layers
from hook_lsp.runtime.permissions import shell_effects
from hook_lsp.runtime.permissions.protected import real
from hook_lsp.runtime.permissions.shell_effects import Step
from hook_lsp.wire import Json


@dataclass(frozen=True)
class Call:
    host: Host
    name: str
    arguments: Json
    cwd: Path

    @property
    def tool(self) -> Tool | None:
        return self.host.tool(self.name)

    @property
    def access(self) -> str | None:
        return self.tool.access if self.tool else None

    @cached_property
    def line(self) -> Line | None:
        command = self.arguments.get("command")
        return read_line(command) if self.name == "Bash" and isinstance(command, str) else None

    @cached_property
    def all_steps(self) -> list[Step]:
        return shell_effects.all_steps(self.line, self.cwd) if self.line else []

    @cached_property
    def path(self) -> Path | None:
        """What a file tool works on."""
        if not (self.tool and self.tool.subject and self.access in ("read", "edit")):
            return None
        kind, field = self.tool.subject
        name = self.arguments.get(field) if kind == "path" else self.arguments.get("path") or "."
        return self.cwd / os.path.expanduser(name) if isinstance(name, str) and "\0" not in name else None

    @cached_property
    def writes(self) -> list[Path]:
        own = [self.path] if self.path and self.access == "edit" else []
        loose = shell_effects.loose_redirects(self.line, self.cwd) if self.line else []
        return [*own, *loose, *(path for step in self.all_steps for path in step.writes)]

    @cached_property
    def reads(self) -> list[Path]:
        """A file that is edited counts as read too."""
        return [self.path] if self.path else [path for step in self.all_steps for path in step.reads]

    @cached_property
    def domain(self) -> str | None:
        try:
            host = urlsplit(str(self.arguments.get("url", "")).replace("\\", "/")).hostname
        except ValueError:
            return None
        return host.rstrip(".") if host and self.name == "WebFetch" else None

    def spellings(self) -> Iterator[str]:
        """Each way to write any part of the command, `/bin/rm` as `rm` too."""
        yield str(self.arguments["command"]).strip()
        for step in self.all_steps:
            yield from step.part.spellings
            yield from (" ".join([argv[0].rpartition("/")[2], *argv[1:]]) for argv in layers(step.part.argv))


def both(*paths: Path) -> list[Path]:
    """Each path as written, and where it leads."""
    return list(dict.fromkeys(resolve(path) for path in paths for resolve in (absolute, real)))
