"""One file under check, and what lies around it on disk."""

import os
import shutil
from functools import cached_property, lru_cache
from pathlib import Path

from hook_lsp.base.cache import memoized
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, read_text, stamp
from hook_lsp.checks.options import Options
from hook_lsp.checks.script_files import ScriptFile
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, settings_sources
from hook_lsp.scripts.invocations import Invocation, calls

MAX_SCRIPT = 256 * 1024
"""Bytes. A larger script is not looked into."""


class Context:
    """Checks read the disk only through this, so that `seen` tells when their findings are stale."""

    def __init__(self, file: HookFile, options: Options) -> None:
        self.file, self.options = file, options
        self.host, self.tree = file.source.host, file.document.tree
        self.seen: dict[Path, Stamp] = {}
        self._on_path: dict[str, bool] = {}
        self._calls: dict[Hook, list[Invocation]] = {}

    def exists(self, path: Path) -> bool:
        if path not in self.seen:
            self.seen[path] = stamp(path)
        return self.seen[path] is not None

    def text(self, path: Path) -> str | None:
        """None unless it is a text file within the limit."""
        return _text(path, self.seen[path]) if self.exists(path) else None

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
        """This file as it is being checked, among the host's other files as they are saved."""
        source, files = self.file.source, []
        for other in settings_sources(self.host, source.project):
            if os.path.realpath(other.path) == os.path.realpath(source.path):
                files.append(self.file)
            elif self.exists(other.path) and (file := _saved(other, self.seen[other.path])):
                files.append(file)
        return Layers(self.host, tuple(files) if self.file in files else (*files, self.file))


@memoized
def _text(path: Path, _version: Stamp) -> str | None:
    try:
        text = read_text(path) if path.stat().st_size <= MAX_SCRIPT else None
    except (InputError, OSError):
        return None
    return None if text is None or "\0" in text else text


@lru_cache(maxsize=32)
def _saved(source: Source, _version: Stamp) -> HookFile | None:
    try:
        return load(source, read_text(source.path))
    except InputError:
        return None
