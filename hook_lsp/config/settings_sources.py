"""Which files a host reads by itself."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.config.checkouts import main_checkout
from hook_lsp.config.installed import find_installed
from hook_lsp.config.loader import load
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
    """Lists the paths that `settings_files` depends on.

    It changes only with their stamps, or if the repository moves.
    """
    paths = list(flags)
    for path, _ in _places(host, project):
        paths += [path.parent, *path.parent.glob(path.name)] if "*" in path.name else [path]
    return paths


def settings_sources(host: Host, project: Path | None) -> list[Source]:
    """Every file that the host would look for by itself: its settings, and its plugins' hook files."""
    sources, files = settings_files(host, project), []
    for source in sources:
        with suppress(InputError):
            files.append(load(source, read_text(source.path)))
    return [*sources, *find_installed(host, project, files).sources]


def settings_files(host: Host, project: Path | None, flags: Iterable[Path] = ()) -> list[Source]:
    """The host's settings files, from the lowest precedence to the highest."""
    rank = list(Scope).index
    found = [(rank(Scope.FLAG), path, Scope.FLAG) for path in flags]
    for path, location in _places(host, project):
        paths = sorted(path.parent.glob(path.name)) if "*" in location.path else [path]
        found += [(-1 if location.is_base else rank(location.scope), each, location.scope) for each in paths]
    sources: dict[tuple[Path, bool], Source] = {}
    for _, path, scope in sorted(found, key=lambda each: each[0]):
        # In the home folder the project's file is the user's, and a flag cannot lift it out of the project.
        # But a project that links to a file above it must not drag that file down to its own trust.
        real = Path(os.path.realpath(path))
        in_project = project is not None and real.is_relative_to(os.path.realpath(project))
        is_above = scope is Scope.MANAGED or (scope is Scope.FLAG and not in_project)
        sources.setdefault((real, is_above), Source(host, path, scope, project))
    return list(sources.values())
