"""Finding the hook files below a folder, and the project above it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from hook_lsp.config.ignores import Ignores
from hook_lsp.hosts import HOSTS

_SKIPPED = (".git", "node_modules", ".venv", "__pycache__")
_CONFIG_FOLDERS = {host.folder for host in HOSTS.values()}
_PROJECT_MARKS = {".git", *_CONFIG_FOLDERS, *filter(None, (host.plugin_manifest for host in HOSTS.values()))}


def candidates(root: Path, enters: Callable[[str], bool] = lambda _folder: True) -> Iterator[Path]:
    """JSON and Markdown files that git does not ignore, and those in a host's folder even if it does.

    `enters` can keep the walk out of a folder.
    """
    inherited = {str(root): Ignores.above(root)}
    for folder, subfolders, names in os.walk(root):
        ignores, base = inherited.pop(folder).entering(folder), os.path.join(folder, "")
        subfolders[:] = [
            name
            for name in sorted(subfolders)
            if name in _CONFIG_FOLDERS
            or not (name in _SKIPPED or ignores.covers(base + name, is_folder=True))
        ]
        subfolders[:] = [name for name in subfolders if enters(base + name)]
        inherited |= {base + name: ignores for name in subfolders}
        is_config, parent = os.path.basename(folder) in _CONFIG_FOLDERS, Path(folder)
        for name in sorted(names):
            if name.endswith((".json", ".md")) and (is_config or not ignores.covers(base + name)):
                yield parent / name
        # A config folder is often a link into someone's dotfiles, and os.walk follows no links.
        for linked in (parent / name for name in subfolders if name in _CONFIG_FOLDERS):
            if linked.is_symlink():
                yield from sorted(linked.glob("*.json"))


def projects_above(folder: Path) -> Iterator[Path]:
    """The folders above that look like a project, nearest first, as far as the repository's root.

    Home is never one, and nor is a folder above it: what lies there serves every project.
    """
    home = Path(os.path.realpath(Path.home()))
    for child, parent in zip((folder, *folder.parents), folder.parents, strict=False):
        if os.path.exists(child / ".git") or home.is_relative_to(os.path.realpath(parent)):
            return
        if parent != parent.parent and any(os.path.exists(parent / name) for name in _PROJECT_MARKS):
            yield parent
