"""The conversation that `run` and `list` stand in for."""

import os
from argparse import Namespace
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.config.plugin_folders import hosts_of, require_plugin
from hook_lsp.config.settings_sources import hosts_in_use
from hook_lsp.hosts import HOSTS
from hook_lsp.model.host import Host
from hook_lsp.runtime.conversation import Conversation

WRONG_FOLDER = "Run this in a project's root, or name it with --project, or a plugin with --plugin."


def project_folder(name: str) -> Path:
    project = absolute(name)
    if not os.path.isdir(project):
        raise InputError(f"{project} is not a folder.")
    return project


def conversations(options: Namespace) -> list[Conversation]:
    """One for the host that was named, or else one for each host."""
    plugins: dict[Host, list[Path]] = {host: [] for host in HOSTS.values()}
    for folder in map(absolute, options.plugin):
        for host in [HOSTS[options.host]] if options.host else hosts_of(folder):
            require_plugin(host, folder)
            plugins[host].append(folder)
    return [
        Conversation(
            host,
            project_folder(options.project),
            settings=tuple(map(absolute, options.settings)),
            plugins=tuple(plugins[host]),
            safe_mode=options.safe_mode,
            trusted=options.trust,
        )
        for host in ([HOSTS[options.host]] if options.host else hosts_in_use(absolute(options.project)))
    ]
