"""The plugins that a host loads, given its settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from hook_lsp.base.files import Snapshot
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
    host: Host, project: Path | None, files: Iterable[HookFile], folders: Sequence[Path] = ()
) -> Installed:
    """`files` are the settings that count, from the lowest precedence up."""
    settings = [Settings(each.source.path, each.source.scope, each.settings) for each in files]
    checkout = project and main_checkout(project, host.folder)
    search, sources = PluginSearch(config_root(host), project, checkout, settings, folders), []
    for plugin in host.installed_plugins(search):
        for path in plugin_paths(host, plugin):
            search.disk.add(path)
        sources += plugin_sources(host, plugin, project)
    return Installed(sources, list(dict.fromkeys(search.warnings)), search.disk)


class InstalledPlugins:
    """Keeps the answers of `find_installed`, one for each set of settings, while the disk stays as it is."""

    def __init__(self, host: Host, project: Path) -> None:
        self._host, self._project = host, project
        self._found: dict[tuple[tuple[HookFile, ...], tuple[Path, ...]], Installed] = {}
        self._asked: set[tuple[tuple[HookFile, ...], tuple[Path, ...]]] = set()
        self._disk = Snapshot(())

    @property
    def is_current(self) -> bool:
        return self._disk.is_current

    def find(self, files: Mapping[Source, HookFile | None], folders: tuple[Path, ...]) -> Installed:
        key = tuple(file for file in files.values() if file and file.settings), folders
        self._asked.add(key)
        return self._found.get(key) or self._search(*key)

    def refresh(self) -> list[Source]:
        """Searches again for what has been asked of late, and returns all of its files."""
        asked = self._asked or set(self._found)
        self._found, self._asked, self._disk = {}, set(), Snapshot(())
        return [source for key in asked for source in self._search(*key).sources]

    def _search(self, files: tuple[HookFile, ...], folders: tuple[Path, ...]) -> Installed:
        found = self._found[files, folders] = find_installed(self._host, self._project, files, folders)
        self._disk.include(found.disk)
        return found
