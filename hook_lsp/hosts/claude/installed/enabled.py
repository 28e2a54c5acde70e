"""Which plugins Claude Code loads."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.json_values import items, members
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude.installed.marketplaces import Marketplaces
from hook_lsp.hosts.claude.installed.records import (
    ENABLED,
    INLINE,
    MANIFEST,
    SKILLS,
    own_name,
    read_manifest,
    unfit_name,
    variable,
)
from hook_lsp.model.files import Scope, Settings
from hook_lsp.model.installed import PluginSearch
from hook_lsp.model.plugin import Plugin

_NO_MARKETPLACE = (INLINE, SKILLS, "builtin", "synced")


class _Candidate(NamedTuple):
    plugin: Plugin
    key: str
    """As settings name it."""
    name: str
    """As its manifest names it."""
    manifest: Json


def enabled_plugins(search: PluginSearch) -> list[Plugin]:
    return _Finder(search).plugins()


class _Finder:
    def __init__(self, search: PluginSearch) -> None:
        self._search, self._marketplaces = search, Marketplaces(search)
        self._switches: dict[str, tuple[bool, Settings]] = {
            key: (value is True, file)
            for file in search.settings
            for key, value in members(file.values.get(ENABLED)).items()
        }

    def plugins(self) -> list[Plugin]:
        loaded: list[_Candidate] = []
        for candidates in (self._from_folders(), self._from_marketplaces(), self._among_skills()):
            higher = list(loaded)
            for each in candidates:
                winner = next((x.plugin for x in loaded if self._displaces(x, each, x in higher)), None)
                if winner is None:
                    loaded.append(each)
                    continue
                is_replaced = winner.marketplace in ("", INLINE) and each.plugin.name
                if winner.root != each.plugin.root and not is_replaced:
                    self._warn(each.key, f"the plugin in {winner.root} has the same name.")
        while unmet := next(_unmet_dependencies(loaded), None):
            loaded.remove(unmet[0])
            self._warn(unmet[0].key, f"it depends on {quoted(unmet[1])}, which is not loaded.")
        return [each.plugin for each in loaded]

    def _displaces(self, first: _Candidate, second: _Candidate, ranks_higher: bool) -> bool:
        """Among plugins of one name and rank, the hooks are those of the first that has any."""
        if first.name != second.name:
            return False
        if first.plugin.root == second.plugin.root:
            return True
        search = self._search
        return search.may_displace(first.plugin) and (ranks_higher or search.has_hooks(first.plugin))

    def _from_folders(self) -> Iterator[_Candidate]:
        search = self._search
        listed = filter(None, variable(search.settings, "CLAUDE_CODE_PLUGIN_DIRS").split(os.pathsep))
        folders = [(each, Scope.FLAG) for each in search.folders]
        folders += [(absolute(os.path.expanduser(each), search.project), Scope.USER) for each in listed]
        locked = {key.partition("@")[0] for key, (_, file) in self._switches.items() if _is_managed(file)}
        for folder, scope in folders:
            inner = [] if search.exists(folder / MANIFEST) else self._plugins_in(folder)
            for each in (self._in_folder(root, INLINE, scope) for root in inner or [folder]):
                if each.name in locked:
                    self._warn(each.key, "managed settings decide about a plugin of that name.")
                elif reason := self._why_off(each):
                    self._warn(each.key, reason)
                else:
                    yield each

    def _from_marketplaces(self) -> Iterator[_Candidate]:
        for key, (is_on, file) in self._switches.items():
            name, _, marketplace = key.partition("@")
            if not is_on or marketplace in _NO_MARKETPLACE:
                continue
            try:
                if not marketplace:
                    raise InputError("its name must be written as NAME@MARKETPLACE.")
                if refusal := unfit_name(name):
                    raise InputError(f"{refusal}.")
                plugin = self._marketplaces.locate(name, marketplace, file.scope)
            except InputError as error:
                self._warn(f"{key}, which {file.path} enables,", str(error))
                continue
            manifest = self._manifest(plugin.root)
            yield _Candidate(plugin, key, own_name(Path(name), manifest), manifest)

    def _among_skills(self) -> Iterator[_Candidate]:
        search = self._search
        places = {search.root: Scope.USER}
        if search.project:
            places.setdefault(search.project / ".claude", Scope.PROJECT)
        if not self._marketplaces.is_forbidden({"source": SKILLS}):
            for folder, scope in places.items():
                found = (self._in_folder(root, SKILLS, scope) for root in self._plugins_in(folder / "skills"))
                yield from (each for each in found if not self._why_off(each))

    def _plugins_in(self, folder: Path) -> list[Path]:
        return [each for each in self._search.subfolders(folder) if self._search.exists(each / MANIFEST)]

    def _in_folder(self, root: Path, marketplace: str, scope: Scope) -> _Candidate:
        manifest = self._manifest(root)
        name = own_name(root, manifest)
        names = ("", "") if scope is Scope.FLAG else (name, marketplace)
        return _Candidate(Plugin(root, *names, enabled_by=scope), f"{name}@{marketplace}", name, manifest)

    def _manifest(self, root: Path) -> Json:
        return read_manifest(root) if self._search.exists(root / MANIFEST) else {}

    def _why_off(self, candidate: _Candidate) -> str | None:
        if refusal := unfit_name(candidate.name):
            return f"{refusal}."
        if candidate.key in self._switches:
            is_on, file = self._switches[candidate.key]
            return None if is_on else f"{file.path} turns it off."
        is_off = candidate.manifest.get("defaultEnabled") is False
        return f'its "defaultEnabled" is false, and no "{ENABLED}" turns it on.' if is_off else None

    def _warn(self, plugin: str, reason: str) -> None:
        self._search.warnings.append(f"The plugin {plugin} is not loaded: {reason}")


def _is_managed(file: Settings) -> bool:
    return file.scope is Scope.MANAGED


def _unmet_dependencies(loaded: list[_Candidate]) -> Iterator[tuple[_Candidate, str]]:
    """A dependency's marketplace and version are not compared."""
    names = {name for each in loaded for name in (each.name, each.plugin.name)}
    for each in loaded:
        for written in items(each.manifest.get("dependencies")):
            name = written.get("name") if isinstance(written, dict) else written
            if isinstance(name, str) and name.partition("@")[0] not in names:
                yield each, name
