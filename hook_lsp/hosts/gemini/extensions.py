"""The extensions that are installed for the user, and enabled in a project."""

import os
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.wire import Json
from hook_lsp.model.files import Scope
from hook_lsp.model.installed import PluginSearch
from hook_lsp.model.plugin import Plugin

MANIFEST = "gemini-extension.json"
_INSTALL_RECORD = ".gemini-extension-install.json"
_SWITCHES = "extension-enablement.json"


def enabled_extensions(search: PluginSearch) -> Iterator[Plugin]:
    home = search.root / "extensions"
    for folder in _installed(search, home):
        name = _read(search, folder / MANIFEST).get("name")
        switches = _read(search, home / _SWITCHES)
        if isinstance(name, str) and _is_enabled(switches.get(name), search.project or Path.home()):
            yield Plugin(folder, name, enabled_by=Scope.USER)


def _installed(search: PluginSearch, home: Path) -> Iterator[Path]:
    for folder in search.subfolders(home):
        match _read(search, folder / _INSTALL_RECORD):
            case {"type": "link", "source": str(source)}:
                yield Path(source)
            case _:
                yield folder


def _is_enabled(switch: object, project: Path) -> bool:
    """The last rule that fits decides. `!` disables, and a final `*` takes in the folders below."""
    rules = switch.get("overrides") if isinstance(switch, dict) else None
    place, enabled = os.path.join(project, "").replace(os.sep, "/"), True
    for rule in map(str, rules if isinstance(rules, list) else ()):
        folder = rule.removeprefix("!")
        if place == folder or (folder.endswith("*") and place.startswith(folder[:-1])):
            enabled = folder == rule
    return enabled


def _read(search: PluginSearch, path: Path) -> Json:
    return search.first_of([path])[1]
