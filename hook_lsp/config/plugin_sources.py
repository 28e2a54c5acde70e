"""The files in which a plugin declares hooks."""

from pathlib import Path

from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.config.sources import Source
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Plugin


def plugin_sources(host: Host, plugin: Plugin, project: Path | None) -> list[Source]:
    """The hook files that the host loads for the plugin, in its order. One may not exist."""
    return [Source(host, plugin.root / PLUGIN_HOOKS, Scope.PLUGIN, project, plugin=plugin)]


def plugin_paths(host: Host, plugin: Plugin) -> list[Path]:
    """The paths that `plugin_sources` depends on."""
    return [plugin.root / PLUGIN_HOOKS]
