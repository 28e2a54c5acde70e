"""Which files a host reads by itself."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from hook_lsp.config.checkouts import main_checkout
from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import Source, location_path
from hook_lsp.model.files import KnownFile, Scope
from hook_lsp.model.host import Host


def _places(host: Host, project: Path | None) -> Iterator[tuple[Path, KnownFile]]:
    for location in host.locations:
        if path := location_path(host, location, project):
            yield path, location
        if project and location.at_checkout and (root := main_checkout(project, host.folder)):
            yield root / location.path, location


def settings_paths(host: Host, project: Path | None, flags: Iterable[Path] = ()) -> list[Path]:
    """Lists the paths that `settings_sources` depends on.

    It changes only with their stamps, or if the repository moves.
    """
    paths = list(flags)
    for path, _ in _places(host, project):
        paths += [path.parent, *path.parent.glob(path.name)] if "*" in path.name else [path]
    return [*paths, *host.plugin_records(config_root(host)), *_plugin_files(host, project)]


def _plugin_files(host: Host, project: Path | None) -> list[Path]:
    return [folder / PLUGIN_HOOKS for folder in host.installed_plugins(config_root(host), project)]


def settings_sources(host: Host, project: Path | None, flags: Iterable[Path] = ()) -> list[Source]:
    """Every file that the host would look for by itself, from the lowest precedence to the highest."""
    rank = list(Scope).index
    found = [(rank(Scope.FLAG), path, Scope.FLAG) for path in flags]
    for path, location in _places(host, project):
        paths = sorted(path.parent.glob(path.name)) if "*" in location.path else [path]
        found += [(-1 if location.is_base else rank(location.scope), each, location.scope) for each in paths]
    found += [(rank(Scope.PLUGIN), path, Scope.PLUGIN) for path in _plugin_files(host, project)]
    sources: dict[tuple[Path, bool], Source] = {}
    for _, path, scope in sorted(found, key=lambda each: each[0]):
        # In the home folder the project's file is the user's, and a flag cannot lift it out of the project.
        # But a project that links to a file above it must not drag that file down to its own trust.
        real = Path(os.path.realpath(path))
        in_project = project is not None and real.is_relative_to(os.path.realpath(project))
        is_above = scope is Scope.MANAGED or (scope is Scope.FLAG and not in_project)
        sources.setdefault((real, is_above), Source(host, path, scope, project))
    return list(sources.values())
