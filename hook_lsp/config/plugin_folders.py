"""A plugin that the user names by its folder."""

import os
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.text import listed
from hook_lsp.config.loader import load
from hook_lsp.config.manifests import manifest_path
from hook_lsp.config.plugin_sources import plugin_sources
from hook_lsp.config.plugins import PLUGIN_HOOKS, plugin_hosts
from hook_lsp.hosts import DEFAULT_HOST
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Plugin


def hosts_of(folder: Path) -> list[Host]:
    """The hosts that the plugin is written for."""
    text = ""
    with suppress(InputError):
        text = read_text(folder / PLUGIN_HOOKS)
    return plugin_hosts(folder, text) or [DEFAULT_HOST]


def require_plugin(host: Host, folder: Path) -> None:
    """Raises `InputError` unless the host would take the folder for a plugin."""
    if Scope.PLUGIN not in host.attachments:
        raise InputError(f"Trying a plugin from its folder is not supported for {host.title}.")
    if not os.path.isdir(folder):
        raise InputError(f"{folder} is not a folder. A plugin is named by the folder that holds it.")
    manifest = manifest_path(host, Path()).as_posix() if host in FILES else host.plugin_manifest
    marks = [*filter(None, [manifest]), PLUGIN_HOOKS.as_posix()]
    holds_plugins = host in FILES and any(folder.glob(f"*/{manifest}"))
    if not (holds_plugins or any(os.path.exists(folder / each) for each in marks)):
        raise InputError(f"{folder} is no plugin of {host.title}: it has no {listed(marks)}.")
    for source in plugin_sources(host, Plugin(folder), None):
        if source.manifest and (reason := load(source, read_text(source.path)).dropped):
            raise InputError(f"The plugin in {folder} does not load. {reason}")
