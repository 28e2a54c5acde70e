"""Files and folders that no allow rule and no hook's `allow` can give away."""

import os
from collections.abc import Iterable
from pathlib import Path

from hook_lsp.config.sources import config_root, settings_sources
from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.storage import state_folder

# Each of these can make another program run code.
_FOLDERS = (
    *[".git", ".config/git", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn"],
    *(host.folder for host in HOSTS.values()),
)
_FILES = [
    ".gitconfig",
    ".gitmodules",
    ".bashrc",
    ".bash_profile",
    ".bash_login",
    ".bash_aliases",
    ".bash_logout",
    ".zshrc",
    ".zprofile",
    ".zshenv",
    ".zlogin",
    ".zlogout",
    ".profile",
    ".envrc",
    ".npmrc",
    ".yarnrc",
    ".yarnrc.yml",
    ".pnp.cjs",
    ".pnp.loader.mjs",
    ".pnpmfile.cjs",
    "bunfig.toml",
    ".bunfig.toml",
    ".bazelrc",
    ".bazelversion",
    ".bazeliskrc",
    ".pre-commit-config.yaml",
    "lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yml",
    ".lefthook.yaml",
    "gradle-wrapper.properties",
    "maven-wrapper.properties",
    ".devcontainer.json",
    ".ripgreprc",
    "pyrightconfig.json",
    ".mcp.json",
    ".claude.json",
]


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def is_protected(path: Path, project: Path) -> bool:
    text = f"{path.as_posix().lower()}/".replace("/.claude/worktrees/", "/")
    if path.name.lower() in _FILES or any(f"/{folder}/" in text for folder in _FOLDERS):
        return True
    # Config that has been moved or linked elsewhere, and the trust store: an agent cannot grant trust.
    elsewhere = [state_folder()]
    for host in HOSTS.values():
        elsewhere += [config_root(host), *(source.path for source in settings_sources(host, project))]
    moved = [real(each) for each in elsewhere if real(each).name not in _FOLDERS]
    return any(path.is_relative_to(each) for each in moved)


def is_critical(path: Path, working: Iterable[Path]) -> bool:
    """The root, a folder directly in it, and whatever holds the home folder or a working folder."""
    return len(path.parts) <= 2 or any(
        each.is_relative_to(path) or real(each).is_relative_to(path) for each in (Path.home(), *working)
    )
