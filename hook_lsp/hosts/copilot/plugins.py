"""The plugins that Copilot CLI has installed and enabled, and their hook files."""

import os
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.files import absolute
from hook_lsp.base.json_values import items, members
from hook_lsp.base.wire import Json
from hook_lsp.hosts.copilot.sources import LOCATIONS, MARKETPLACES, SWITCHES, is_project_settings
from hook_lsp.model.files import Scope, Settings
from hook_lsp.model.installed import PluginSearch
from hook_lsp.model.plugin import Plugin

_MANIFEST_FOLDERS = (".plugin", ".", ".github/plugin", ".claude-plugin")
"""The first with a manifest, or with a marketplace's file, counts."""
_USUAL_FILES = ("hooks.json", "hooks/hooks.json")


def enabled_plugins(search: PluginSearch) -> Iterator[Plugin]:
    config = search.first_of([search.root / "config.json"], has_comments=True)[1]
    records = [
        each for each in map(members, items(config.get("installedPlugins"))) if _text(each, "cache_path")
    ]
    for record in records:
        if not record.get("marketplace") and record.get("enabled") is not False:
            yield _plugin(search, Path(record["cache_path"]), _text(record, "name"), "", Scope.USER)
    copies = {f"{each.get('name')}@{each.get('marketplace')}": Path(each["cache_path"]) for each in records}
    files = [each for each in search.settings if _may_switch(search, each)]
    switches = {key: (on, x) for x in files for key, on in members(x.values.get(SWITCHES)).items()}
    for key, file in ((key, file) for key, (is_on, file) in switches.items() if is_on is True):
        name, _, marketplace = key.rpartition("@")
        if root := _in_place(search, files, name, marketplace) or copies.get(key):
            yield _plugin(search, root, name, marketplace, file.scope)
        elif not any(x.is_borrowed and x.base_of(file.path) for x in LOCATIONS):  # meant for Claude Code
            search.warnings.append(f"Copilot CLI's plugin {key} is enabled, but it is not installed.")


def _may_switch(search: PluginSearch, file: Settings) -> bool:
    """A project's settings have a say only in a repository, though their hooks run anywhere."""
    if is_project_settings(file):
        return search.project is not None and os.path.exists(search.project / ".git")
    return file.path == search.root / "settings.json"


def _in_place(search: PluginSearch, files: list[Settings], name: str, marketplace: str) -> Path | None:
    """The plugins of a marketplace that is a local folder are not copied."""
    file = next((each for each in files if marketplace in members(each.values.get(MARKETPLACES))), None)
    source = members(members(file.values[MARKETPLACES][marketplace]).get("source")) if file else {}
    if not file or source.get("source") != "directory" or not _text(source, "path"):
        return None
    folder = absolute(source["path"], search.project if file.scope.in_project else search.root)
    catalogue = search.first_of(folder / each / "marketplace.json" for each in _MANIFEST_FOLDERS)[1]
    entries = (each for each in map(members, items(catalogue.get("plugins"))) if each.get("name") == name)
    return absolute(place, folder) if (place := _text(next(entries, {}), "source")) else None


def _plugin(search: PluginSearch, root: Path, name: str, marketplace: str, scope: Scope) -> Plugin:
    return Plugin(root, name, marketplace, enabled_by=scope, hook_files=_hook_files(search, root, name))


def _hook_files(search: PluginSearch, root: Path, name: str) -> tuple[Path, ...]:
    """One at most: the first that exists, of the manifest's and the usual ones."""
    path, manifest = search.first_of(root / each / "plugin.json" for each in _MANIFEST_FOLDERS)
    if isinstance(manifest.get("hooks"), dict):
        search.warnings.append(
            f"Copilot CLI takes the hooks of {name} from {path}. hook-lsp does not read them there."
        )
        return ()
    paths = (absolute(each, root) for each in (_text(manifest, "hooks"), *_USUAL_FILES) if each)
    found = next(filter(search.exists, paths), None)
    return (found,) if found and found.is_relative_to(root) else ()


def _text(data: Json, key: str) -> str:
    value = data.get(key)
    return value if isinstance(value, str) and "\0" not in value else ""
