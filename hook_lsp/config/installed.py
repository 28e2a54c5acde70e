"""The plugins that a host loads, given its settings."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from hook_lsp.base.files import Snapshot
from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.config.checkouts import main_checkout
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.plugin_sources import loaded_files, plugin_paths, plugin_sources, stops_plugin
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import Source
from hook_lsp.model.files import Settings
from hook_lsp.model.host import Host
from hook_lsp.model.installed import PluginSearch
from hook_lsp.model.plugin import Plugin

IsHeld = Callable[[Source], bool]
"""Whether a file waits for the user's trust."""


@frozen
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
    is_held: IsHeld | None = None,
) -> Installed:
    """`files` are the settings that count, from the lowest precedence up."""

    def may_displace(plugin: Plugin) -> bool:
        if is_held and any(map(is_held, plugin_sources(host, plugin, project))):
            return False
        return not any(map(stops_plugin, loaded_files(host, plugin, project)))

    def has_hooks(plugin: Plugin) -> bool:
        return any(each.hooks for each in loaded_files(host, plugin, project) if not each.dropped)

    settings = [Settings(each.source.path, each.source.scope, each.settings) for each in files]
    is_project, known = partial(_is_project, host, project), {} if last_good is None else last_good
    root, sources = config_root(host), []
    search = PluginSearch(root, project, is_project, settings, folders, known, may_displace, has_hooks)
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
        self._found: dict[tuple[tuple[HookFile, ...], tuple[Path, ...], IsHeld | None], Installed] = {}
        self._last_good: dict[Path, Json] = {}
        self.disk = Snapshot(())
        """What the answers depend on."""

    def forget(self) -> None:
        self._found, self.disk = {}, Snapshot(())

    def find(
        self, files: Iterable[HookFile | None], folders: tuple[Path, ...], is_held: IsHeld | None = None
    ) -> Installed:
        settings = tuple(file for file in files if file and file.settings)
        if (found := self._found.get((settings, folders, is_held))) is None:
            found = find_installed(self._host, self._project, settings, folders, self._last_good, is_held)
            self._found[settings, folders, is_held] = found
            self.disk.include(found.disk)
        return found
