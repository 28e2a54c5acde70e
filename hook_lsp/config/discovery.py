"""Finding the hook files below a folder, and the project above it."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from operator import attrgetter
from pathlib import Path

from hook_lsp.config.ignores import Ignores
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import SUFFIXES, may_hold_hooks
from hook_lsp.hosts import HOSTS

TEST_FILE = "hook-tests.toml"
_SKIPPED = (".git", "node_modules", ".venv", "__pycache__")
_CONFIG_FOLDERS = {host.folder for host in HOSTS.values()}
_MANIFEST_FOLDERS = {host.plugin_manifest for host in HOSTS.values() if host.plugin_manifest}
_PROJECT_MARKS = {".git", *_CONFIG_FOLDERS, *_MANIFEST_FOLDERS}
_DEPTHS = {"skills": 1, "commands": 20, "agents": 20}
"""How many folders down a host looks. The rest of a skill's folder may be a whole repository."""
_NAME = attrgetter("name")


def candidates(
    root: Path, enters: Callable[[str], bool] = lambda _folder: True, *, with_tests: bool = False
) -> Iterator[Path]:
    """JSON, TOML and Markdown files that git does not ignore, and those that a host loads even if it does.

    Links are followed only to what a host loads. `enters` can keep the walk out of a folder.
    """
    found = chain.from_iterable(candidate_steps(root, enters))
    return (each for each in found if with_tests or not each.name.endswith(TEST_FILE))


def candidate_steps(root: Path, enters: Callable[[str], bool]) -> Iterator[list[Path]]:
    """`candidates` with tests, for a caller that pauses. A step has files of one folder, or none."""
    walk = _Walk(str(root), enters)
    return (list(map(Path, paths)) for paths in chain(walk.tracked(), walk.loaded()))


class _Walk:
    def __init__(self, root: str, enters: Callable[[str], bool]) -> None:
        self._root, self._enters = root, enters
        self._found: set[str] = set()
        self._owners: list[str] = []
        """The config folders and plugins that were passed."""
        self._links: list[str] = []
        """Links to Markdown files. They wait, as their target may be found under its own name."""
        self._targets: set[str] = set()

    def tracked(self) -> Iterator[list[str]]:
        """What git would list, and the files directly in a config folder."""
        pending = [(self._root, Ignores.above(Path(self._root)))]
        while pending:
            folder, inherited = pending.pop()
            ignores, is_config = inherited.entering(folder), os.path.basename(folder) in _CONFIG_FOLDERS
            files, subfolders = self._entries(folder)
            found = []
            for file in files:
                if not is_config and ignores.covers(file.path):
                    continue
                if file.name.endswith(".md") and file.is_symlink():
                    self._links.append(file.path)
                else:
                    found.append(file.path)
            self._found.update(found)
            yield found
            if is_config or any(each.name in _MANIFEST_FOLDERS for each in subfolders):
                self._owners.append(folder)
            for each in reversed(subfolders):
                if not (each.is_symlink() or ignores.covers(each.path, is_folder=True)):
                    pending += [(each.path, ignores)] if self._enters(each.path) else []
                elif each.name in _CONFIG_FOLDERS and self._enters(each.path):
                    self._owners.append(each.path)

    def loaded(self) -> Iterator[list[str]]:
        """What a host loads from behind a link or a `.gitignore`. Of several ways to a file, one is given."""
        for path in chain(self._loadable(), self._links):
            is_new = path not in self._found and self._is_first_way(path)
            if is_new:
                self._found.add(path)
            yield [path] if is_new else []

    def _loadable(self) -> Iterator[str]:
        for owner in sorted(self._owners, key=_nearest):
            yield from self._owned(owner)
        above, name = os.path.split(self._root)
        if name in _DEPTHS and _is_config_folder(Path(above)):
            yield from self._below(self._root, _DEPTHS[name], set())

    def _owned(self, owner: str) -> Iterator[str]:
        files, subfolders = self._entries(owner)
        if os.path.basename(owner) in _CONFIG_FOLDERS:
            yield from (each.path for each in files)
        for each in subfolders:
            if each.name in _DEPTHS and self._enters(each.path):
                yield from self._below(each.path, _DEPTHS[each.name], set())

    def _below(self, folder: str, depth: int, visited: set[str]) -> Iterator[str]:
        real = os.path.realpath(folder)
        if real in visited:
            return
        visited.add(real)
        files, subfolders = self._entries(folder)
        yield from (each.path for each in files if each.name.endswith(".md"))
        for each in subfolders if depth else ():
            leads_up = each.is_symlink() and depth > 1 and Path(real).is_relative_to(os.path.realpath(each))
            if not leads_up and self._enters(each.path):
                yield from self._below(each.path, depth - 1, visited)

    def _is_first_way(self, path: str) -> bool:
        folder, name = os.path.split(path)
        if not name.endswith(".md"):
            # Settings belong to where they are linked from, unless their whole folder is found elsewhere.
            target = os.path.join(os.path.realpath(folder), name)
            if os.path.basename(os.path.dirname(target)) != os.path.basename(folder):
                return True
        elif may_hold_hooks(Path(path)):
            target = os.path.realpath(path)
        else:
            return True
        direct = self._root + target.removeprefix(os.path.realpath(self._root))
        if target in self._targets or (direct in self._found and may_hold_hooks(Path(direct))):
            return False
        self._targets.add(target)
        return True

    @staticmethod
    def _entries(folder: str) -> tuple[list[os.DirEntry[str]], list[os.DirEntry[str]]]:
        """The JSON, TOML and Markdown files, and the subfolders, by name."""
        files, subfolders = [], []
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():
                    subfolders.append(entry)
                elif entry.name.endswith(SUFFIXES):
                    files.append(entry)
        subfolders = [each for each in subfolders if each.name not in _SKIPPED]
        return sorted(files, key=_NAME), sorted(subfolders, key=_NAME)


def _is_config_folder(folder: Path) -> bool:
    return folder.name in _CONFIG_FOLDERS or folder in map(config_root, HOSTS.values())


def _nearest(folder: str) -> tuple[bool, int, str]:
    return os.path.islink(folder), folder.count(os.sep), folder


def nearest_project(folder: Path) -> Path:
    """The folder itself, unless only one above it looks like a project."""
    return folder if _is_marked(folder) else next(projects_above(folder), folder)


def _is_marked(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in _PROJECT_MARKS)


def projects_above(folder: Path) -> Iterator[Path]:
    """The folders above that look like a project, nearest first, as far as the repository's root.

    Home is never one, and nor is a folder above it: what lies there serves every project.
    """
    home = Path(os.path.realpath(Path.home()))
    for child, parent in zip((folder, *folder.parents), folder.parents, strict=False):
        if os.path.exists(child / ".git") or home.is_relative_to(os.path.realpath(parent)):
            return
        if parent != parent.parent and _is_marked(parent):
            yield parent
