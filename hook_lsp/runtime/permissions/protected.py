"""Files and folders that neither an allow rule nor a hook's `allow` unlocks."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from hook_lsp.base.storage import state_folder
from hook_lsp.config.roots import config_root
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.hosts import HOSTS
from hook_lsp.matching.paths import is_within
from hook_lsp.model.host import Host
from hook_lsp.runtime.permissions.links import Links

# Each of these can make another program run code.
_TOOL_FOLDERS = [
    ".git",
    ".config/git",
    ".vscode",
    ".idea",
    ".husky",
    ".cargo",
    ".devcontainer",
    ".yarn",
    ".mvn",
]
_FOLDERS = (*_TOOL_FOLDERS, *(host.folder for host in HOSTS.values()))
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


def first_protected(paths: Sequence[str], project: Path) -> str | None:
    moved = _moved_config(project) if paths else []
    return next(
        (
            x
            for x in paths
            if has_protected_name(x, HOSTS.values()) or any(is_within(x, each) for each in moved)
        ),
        None,
    )


def first_critical(paths: Sequence[str], working: Iterable[Path]) -> str | None:
    """Finds a path that is the root, a folder directly in it, or a holder of the home folder or
    a working folder.
    """
    needed = Links().both([Path.home(), *working]) if paths else []
    return next((x for x in paths if x.count("/") <= 1 or any(is_within(each, x) for each in needed)), None)


def has_protected_name(path: str, hosts: Iterable[Host]) -> bool:
    folders = (*_TOOL_FOLDERS, *(host.folder for host in hosts))
    text = f"{path.lower()}/".replace("/.claude/worktrees/", "/")
    return os.path.basename(path).lower() in _FILES or any(f"/{folder}/" in text for folder in folders)


def _moved_config(project: Path) -> set[str]:
    """Config that has been moved or linked elsewhere, and the trust store: an agent cannot grant trust."""
    places = [state_folder()]
    for host in HOSTS.values():
        places += [config_root(host), *(source.path for source in settings_files(host, project))]
    return {each for each in map(os.path.realpath, places) if os.path.basename(each) not in _FOLDERS}
