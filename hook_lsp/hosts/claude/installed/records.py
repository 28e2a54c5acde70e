"""The settings and files in which Claude Code keeps track of plugins."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.json_values import members
from hook_lsp.base.wire import Json
from hook_lsp.model.files import Settings
from hook_lsp.model.installed import read_record

ENABLED = "enabledPlugins"
MARKETPLACES = "extraKnownMarketplaces"
MANIFEST = ".claude-plugin/plugin.json"
INLINE = "inline"
"""Stands for the marketplace of a plugin that is named by its folder."""
SKILLS = "skills-dir"
"""Stands for the marketplace of a plugin that lies among the skills."""


def merged(files: Iterable[Settings], name: str) -> Json:
    """A setting whose keys are overridden one by one."""
    return {key: value for file in files for key, value in members(file.values.get(name)).items()}


def personal(files: Sequence[Settings]) -> list[Settings]:
    return [each for each in files if not each.scope.in_project]


def variable(files: Sequence[Settings], name: str) -> str:
    value = merged(personal(files), "env").get(name, os.environ.get(name))
    return value if isinstance(value, str) and "\0" not in value else ""


def plugins_folder(root: Path, files: Sequence[Settings]) -> Path:
    moved = variable(files, "CLAUDE_CODE_PLUGIN_CACHE_DIR")
    return absolute(os.path.expanduser(moved)) if moved else root / "plugins"


def read_manifest(folder: Path) -> Json:
    """Empty if it does not load, which is reported when the plugin's hooks are read."""
    try:
        return read_record(folder / MANIFEST)
    except InputError:
        return {}


def unfit_name(name: str) -> str | None:
    """Why a plugin cannot go by this name. A manifest's name is free where an entry gives another."""
    sign = re.search(r"[@/:\\]", name)
    return f"its name has a {sign[0]} in it" if sign else None


def own_name(folder: Path, manifest: Json) -> str:
    name = manifest.get("name")
    return name if isinstance(name, str) and name else folder.name
