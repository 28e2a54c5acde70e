"""One file under check, and what lies around it on disk."""

from __future__ import annotations

import os
import shutil
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, read_text
from hook_lsp.checks.disk import Disk
from hook_lsp.checks.options import Options
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import is_in_use, settings_files, settings_paths, settings_sources
from hook_lsp.config.sources import Source
from hook_lsp.model.host import Host
from hook_lsp.scripts.invocations import Invocation, calls

if TYPE_CHECKING:
    from hook_lsp.checks.behaviour.programs import Program


class Context(Disk):
    """Checks read the disk only through this, so that `seen` tells when their findings are stale."""

    def __init__(self, file: HookFile, options: Options, buffers: Buffers | None = None) -> None:
        super().__init__(buffers or Buffers())
        self.file, self.options = file, options
        self.host, self.tree = file.source.host, file.document.tree
        self._on_path: dict[str, bool] = {}
        self._calls: dict[Hook, list[Invocation]] = {}
        self.programs: dict[Hook, list[Program]] = {}
        """Those found so far, as several topics ask for them."""

    def for_host(self, host: Host) -> Context:
        """The same text as another host loads it."""
        own = self.file.source
        others = tuple(own.host if each is host else each for each in own.other_hosts)
        source = replace(own, host=host, other_hosts=others)
        return Context(load(source, self.tree), self.options, self.buffers)

    def is_read_by(self, host: Host) -> bool:
        """A host that only borrows this file counts where the project has a file of that host's own."""
        source = replace(self.file.source, host=host)
        if not source.is_borrowed:
            return True
        for path in settings_paths(host, source.project):
            self.exists(path)
        return is_in_use(host, source.project, personal=False)

    def on_path(self, program: str) -> bool:
        if program not in self._on_path:
            self._on_path[program] = shutil.which(program) is not None
        return self._on_path[program]

    def calls(self, hook: Hook) -> list[Invocation]:
        if hook not in self._calls:
            self._calls[hook] = calls(hook)
        return self._calls[hook]

    def scripts(self, hook: Hook) -> list[ScriptFile]:
        named = ((call, call.path) for call in self.calls(hook) if call.path)
        return [ScriptFile(call, path, text) for call, path in named if (text := self.text(path)) is not None]

    @cached_property
    def layers(self) -> Layers:
        """This file as it is being checked, among the host's other files."""
        source, files = self.file.source, []
        find = settings_files if self.host.keeps_plugins_apart else settings_sources
        for other in find(self.host, source.project):
            if os.path.realpath(other.path) == os.path.realpath(source.path):
                files.append(self.file)
            elif self.exists(other.path) and (file := self._load(other)):
                files.append(file)
        return Layers(self.host, tuple(files) if self.file in files else (*files, self.file))

    def _load(self, source: Source) -> HookFile | None:
        typed = self.buffers.text(source.path)
        if typed is None:
            return _saved(source, self.seen[source.path])
        return _typed(source, typed, self.seen[source.path])


@lru_cache(maxsize=2)
def _typed(source: Source, text: str, _version: Stamp) -> HookFile:
    """Few are kept, as each edit makes another."""
    return load(source, text)


@lru_cache(maxsize=32)
def _saved(source: Source, _version: Stamp) -> HookFile | None:
    try:
        return load(source, read_text(source.path))
    except InputError:
        return None
