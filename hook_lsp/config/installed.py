"""The plugins that a host loads, given its settings."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from hook_lsp.base.files import Snapshot
from hook_lsp.base.wire import Json
from hook_lsp.config.checkouts import main_checkout
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.plugin_sources import plugin_paths, plugin_sources
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import Source
from hook_lsp.model.files import Settings
from hook_lsp.model.host import Host
from hook_lsp.model.installed import PluginSearch


@dataclass(frozen=True)
class Installed:
    sources: list[Source]
    warnings: list[str]
    """Why a plugin that was asked for is not among them."""
    disk: Snapshot


def find_installed(
    host: Host,
    project: Path | None,
    files: Iterable[HookFile],
    folders: Sequence[Path] = (),
    last_good: dict[Path, Json] | None = None,
) -> Installed:
    """`files` are the settings that count, from the lowest precedence up."""
    settings = [Settings(each.source.path, each.source.scope, each.settings) for each in files]
    is_project, known = partial(_is_project, host, project), {} if last_good is None else last_good
    search, sources = PluginSearch(config_root(host), project, is_project, settings, folders, known), []
    for plugin in host.installed_plugins(search):
        for path in plugin_paths(host, plugin):
            search.disk.add(path)
        sources += plugin_sources(host, plugin, project)
    return Installed(sources, list(dict.fromkeys(search.warnings)), search.disk)


def _is_project(host: Host, project: Path | None, folder: Path) -> bool:
    if project is None or not os.path.isdir(folder):
        return False
    return (
        len({main_checkout(each, host.folder) or os.path.realpath(each) for each in (project, folder)}) == 1
    )


class InstalledPlugins:
    """Keeps the answers of `find_installed`, one for each set of settings."""

    def __init__(self, host: Host, project: Path) -> None:
        self._host, self._project = host, project
        self._found: dict[tuple[tuple[HookFile, ...], tuple[Path, ...]], Installed] = {}
        self._last_good: dict[Path, Json] = {}
        self.disk = Snapshot(())
        """What the answers depend on."""

    def forget(self) -> None:
        self._found, self.disk = {}, Snapshot(())

    def find(self, files: Iterable[HookFile | None], folders: tuple[Path, ...]) -> Installed:
        settings = tuple(file for file in files if file and file.settings)
        if (found := self._found.get((settings, folders))) is None:
            found = find_installed(self._host, self._project, settings, folders, self._last_good)
            self._found[settings, folders] = found
            self.disk.include(found.disk)
        return found
