"""`hook-lsp check --tracked`: the project as someone who clones it will have it."""

import os
import subprocess
from pathlib import Path

from hook_lsp.base.buffers import Buffers, real_path
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp
from hook_lsp.base.frozen import frozen
from hook_lsp.checks.options import is_repository
from hook_lsp.config.settings_sources import settings_sources
from hook_lsp.config.sources import Source, identify
from hook_lsp.model.files import Scope

# A repository's config can name programs. `ls-files` would start only a file monitor, or a transport to
# fetch what a partial clone lacks.
_GIT = ("git", "--no-pager", "-c", "core.fsmonitor=", "ls-files", "-z")
_NO_TRANSPORT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}


@frozen
class _Without(Buffers):
    """The disk, with some files missing."""

    missing: frozenset[Path] = frozenset()

    def stamp(self, path: Path) -> Stamp:
        return None if real_path(path) in self.missing else super().stamp(path)


class Tracked:
    """The files in git's index. Outside a repository, all but the personal ones."""

    def __init__(self, folder: Path) -> None:
        self._top = next(filter(is_repository, (folder, *folder.parents)), None)
        self._index = self._listed("--cached")
        self.not_added = self._listed("--others", "--exclude-standard")
        """What git ignores is not among them: a build or an install may make that."""
        self._disks: dict[object, Buffers] = {}

    def has(self, path: Path) -> bool:
        if self._top is None:
            source = identify(path, "")
            return not (source and source.scope in (Scope.USER, Scope.LOCAL))
        return real_path(path.parent) / path.name in self._index or real_path(path) in self._index

    def disk(self, source: Source) -> Buffers:
        """Without the files that were not added, and the settings that only this machine has."""
        hosts, project = key = (source.host, *source.other_hosts), source.project
        if key not in self._disks:
            settings = (each.path for host in hosts for each in settings_sources(host, project))
            personal = {real_path(each) for each in settings if not self.has(each)}
            self._disks[key] = _Without(missing=self.not_added | personal)
        return self._disks[key]

    def _listed(self, *which: str) -> frozenset[Path]:
        if self._top is None:
            return frozenset()
        try:
            env = {**os.environ, **_NO_TRANSPORT}
            done = subprocess.run([*_GIT, *which], cwd=self._top, env=env, capture_output=True)
        except OSError as error:
            raise InputError(f"--tracked needs git, which did not start: {error.strerror}.") from None
        if done.returncode:
            raise InputError(f"git cannot list the files of {self._top}: {os.fsdecode(done.stderr).strip()}")
        top = real_path(self._top)
        return frozenset(top / name for name in os.fsdecode(done.stdout).split("\0") if name)
