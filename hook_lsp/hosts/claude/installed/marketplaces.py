"""Where the plugin `NAME@MARKETPLACE` lies."""

import os
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.json_values import items, members
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude.installed.records import MARKETPLACES, merged, plugins_folder
from hook_lsp.model.files import Scope
from hook_lsp.model.installed import PluginSearch
from hook_lsp.model.plugin import Plugin

_CATALOGUE = ".claude-plugin/marketplace.json"
_LOCAL = ("directory", "file")


class _Marketplace(NamedTuple):
    folder: Path
    file: Path
    content: Json
    is_local: bool
    """Its own plugins are loaded where they lie, installed or not."""


class Marketplaces:
    def __init__(self, search: PluginSearch) -> None:
        self._search = search
        self._home = plugins_folder(search.root, search.settings)
        self._opened: dict[str, _Marketplace] = {}

    def locate(self, name: str, marketplace: str, enabled_by: Scope) -> Plugin:
        """Raises `InputError` with the reason if Claude Code would not find the plugin."""
        if marketplace not in self._opened:
            self._opened[marketplace] = self._open(marketplace)
        found, key = self._opened[marketplace], f"{name}@{marketplace}"
        entry = next((x for x in map(members, found.content["plugins"]) if x.get("name") == name), None)
        if entry is None:
            raise InputError(f"{found.file} does not list it.")
        hooks = entry.get("hooks")
        if found.is_local and isinstance(entry.get("source"), str):
            root = _in_place(found, entry["source"])
        else:
            record = self._install_record(key)
            root = absolute(record["installPath"], self._home)
            # The entry's hooks are copied into the record, and stay as they were until an update.
            hooks = members(record.get("entryDeclarations", entry)).get("hooks")
        if not self._search.exists(root):
            raise InputError(f"its folder {root} does not exist.")
        if hooks and hooks != entry.get("hooks"):
            self._search.warnings.append(
                f"The hooks of {key} in {found.file} have changed since it was installed. Claude Code runs "
                "the old ones until the plugin is updated, and hook-lsp reads the new ones."
            )
        # A public marketplace is slow to load, and an entry that would stop its plugin cannot be installed.
        has_a_say = hooks or (found.is_local and not entry.get("hooks"))
        return Plugin(root, name, marketplace, found.file if has_a_say else None, enabled_by)

    def is_forbidden(self, source: Json) -> bool:
        """Whether managed settings surely rule a source out. One repository can be written in many ways."""
        managed = [each.values for each in self._search.settings if each.scope is Scope.MANAGED]
        lists = [each["strictKnownMarketplaces"] for each in managed if "strictKnownMarketplaces" in each]
        is_blocked = any(source in items(each.get("blockedMarketplaces")) for each in managed)
        return is_blocked or (bool(lists) and all(each == [] for each in lists))

    def _open(self, name: str) -> _Marketplace:
        # What is registered holds until Claude Code has started once with settings that say otherwise.
        known = members(self._known.get(name))
        source = members((known or members(self._declared.get(name))).get("source"))
        is_local = source.get("source") in _LOCAL
        place = known.get("installLocation") or (source.get("path") if is_local else None)
        if not isinstance(place, str) or "\0" in place:
            raise InputError(f"its marketplace {quoted(name)} has not been added.")
        if self.is_forbidden(source):
            raise InputError("managed settings rule out its marketplace.")
        folder = absolute(os.path.expanduser(place), self._search.project or Path.home())
        file = folder / _CATALOGUE
        if os.path.isfile(folder):
            file, folder = folder, folder.parents[1] if folder.match(_CATALOGUE) else folder.parent
        content = self._search.read(file)
        if not (isinstance(content.get("plugins"), list) and isinstance(content.get("owner"), dict)):
            raise InputError(f"{file} {'does not load' if os.path.exists(file) else 'does not exist'}.")
        return _Marketplace(folder, file, content, is_local)

    def _install_record(self, key: str) -> Json:
        written = self._installed.get(key)
        for record in map(members, items(written) or [written]):  # the first version had one record
            is_shared = record.get("scope") not in ("project", "local")
            is_here = is_shared or self._search.is_project(Path(str(record.get("projectPath"))))
            if is_here and isinstance(record.get("installPath"), str):
                return record
        raise InputError(f"it is not installed{' for this project' if written else ''}.")

    @cached_property
    def _known(self) -> Json:
        return self._search.read(self._home / "known_marketplaces.json")

    @cached_property
    def _declared(self) -> Json:
        return merged(self._search.settings, MARKETPLACES)

    @cached_property
    def _installed(self) -> Json:
        return members(self._search.read(self._home / "installed_plugins.json").get("plugins"))


def _in_place(marketplace: _Marketplace, source: str) -> Path:
    base = members(marketplace.content.get("metadata")).get("pluginRoot")
    is_bare = isinstance(base, str) and "/" not in source and source != "."
    root = absolute(f"{base}/{source}" if is_bare else source, marketplace.folder)
    if not root.is_relative_to(marketplace.folder):
        raise InputError(f"its source {quoted(source)} leaves the marketplace.")
    return root
