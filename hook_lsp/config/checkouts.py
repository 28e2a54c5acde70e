"""Where a folder's repository is. Git itself is not asked, as its config can make it run a program."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text

_LAST_SEEN: dict[Path, Path] = {}
"""Each project's main checkout.

A conversation outlives `git worktree remove`, and so do that checkout's rules.
"""


class GitFolders(NamedTuple):
    own: Path
    shared: Path
    """The git folder that all the worktrees of the repository share."""


def git_folders(top: Path) -> GitFolders:
    """Finds a checkout's git folders.

    In a submodule or a linked worktree, `.git` is a file that points to them.
    """
    own = shared = top / ".git"
    with suppress(InputError, ValueError):
        own = shared = _real(top / read_text(own).removeprefix("gitdir:").strip())
        shared = _real(own / read_text(own / "commondir").strip())
    return GitFolders(own, shared)


def main_checkout(project: Path, config_folder: str) -> Path | None:
    """Finds the repository's main checkout.

    None outside a repository, for a bare one, and where its root is the home folder or another user's.
    """
    if not os.path.isdir(project):
        return _LAST_SEEN.get(project)
    start = _real(project)
    top = next((each for each in (start, *start.parents) if os.path.exists(each / ".git")), None)
    root = top and _main_worktree(top)
    if root is None or root == _real(Path.home()):
        return None
    if any(_is_foreign(root / name) for name in (".", ".git", config_folder)):
        return None
    _LAST_SEEN[project] = root
    return root


def folders_above(project: Path) -> list[Path]:
    """The folders from the repository's root down to the project's parent. None outside a repository."""
    folders = [project, *project.parents]
    top = next((at for at, each in enumerate(folders) if os.path.exists(each / ".git")), 0)
    return folders[top:0:-1]


def inherited_folders(project: Path, config_folder: str) -> list[Path]:
    """The folders from the repository's root down to the project.

    In a linked worktree, each that has a config folder stands for the same one in the main checkout.
    """
    top, *_ = folders = [*folders_above(project), project]
    root = main_checkout(project, config_folder) if os.path.isfile(top / ".git") else None
    if root is None or root == _real(top):
        return folders
    return [root / x.relative_to(top) if os.path.isdir(x / config_folder) else x for x in folders]


def _main_worktree(top: Path) -> Path | None:
    own, shared = git_folders(top)
    # A `.git` file can point anywhere, so the repository must point back.
    with suppress(InputError, ValueError):
        back = own / read_text(own / "gitdir").strip()
        if own.parent == shared / "worktrees" and _real(back) == top / ".git":
            return shared.parent if shared.name == ".git" else None
    return top


def _is_foreign(path: Path) -> bool:
    try:
        return os.name == "nt" or path.lstat().st_uid != posix.user_id()  # Windows tells no owner
    except OSError:
        return False


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
