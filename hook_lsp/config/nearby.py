"""The hook files that are likely to run a script, found without a walk."""

import os
from collections.abc import Iterable
from itertools import product
from pathlib import Path

from hook_lsp.config.manifests import manifest_path, named_paths, saved
from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.config.sources import files_at
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.plugin import Key


def nearby_hook_files(folders: Iterable[Path]) -> list[Path]:
    """Those of a project, plugin or skill at any of the folders, the user's own and the managed ones."""
    locations = [(host, each) for host in HOSTS.values() for each in host.locations]
    folders, paths = list(folders), list[Path]()
    for folder in folders:
        paths += [
            x for host, each in locations if each.scope.in_project for x in files_at(host, each, folder)
        ]
        paths += [folder / PLUGIN_HOOKS, folder / "SKILL.md"]
    for host, folder in product(FILES, folders):
        paths += [manifest_path(host, folder, kind) for kind in FILES[host]]
        if manifest := saved(manifest_path(host, folder)):
            paths += named_paths(host, manifest, Key.HOOKS, folder)
    paths += [path for host, each in locations for path in files_at(host, each, None)]
    return [path for path in dict.fromkeys(paths) if os.path.isfile(path)]
