"""Which files a host reads by itself."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import glob, read_text
from hook_lsp.config.checkouts import inherited_folders, main_checkout
from hook_lsp.config.installed import find_installed
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, files_at, location_path
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import KnownFile, Scope
from hook_lsp.model.host import Host


def _places(host: Host, project: Path | None) -> Iterator[tuple[Path, KnownFile]]:
    inherited = [each for each in host.locations if each.is_inherited]
    for folder in inherited_folders(project, host.folder) if project and inherited else ():
        yield from ((folder / each.path, each) for each in inherited)
    for location in (each for each in host.locations if not each.is_inherited):
        yield from ((path, location) for path in files_at(host, location, project))
        if project and location.at_checkout and (root := main_checkout(project, host.folder)):
            yield root / location.path, location


def settings_paths(host: Host, project: Path | None, flags: Iterable[Path] = ()) -> list[Path]:
    """Lists the paths that `settings_files` depends on.

    It changes only with their stamps, or if the repository moves.
    """
    paths = [*flags, *(path for path, _ in _places(host, project))]
    for location in host.locations:
        if "*" in location.path and (pattern := location_path(host, location, project)):
            folder = pattern.parent
            paths += [folder.parent, *glob(folder.parent, "**/")] if folder.name == "**" else [folder]
    return paths


def is_in_use(host: Host, project: Path | None, *, personal: bool = True) -> bool:
    """False for a host that reads another's files, and has none of its own. `personal` counts the user's."""
    if not any(each.is_borrowed for each in host.locations):
        return True
    return any(
        not location.is_borrowed and (personal or location.scope.in_project) and _is_sign(path, location)
        for path, location in _places(host, project)
    ) or (personal and any(each.plugin for each in settings_sources(host, None)))


def _is_sign(path: Path, location: KnownFile) -> bool:
    """Other tools keep files in a folder named `hooks` too, and most personal settings have no hooks."""
    is_plain = location.scope.in_project and "*" not in location.path
    with suppress(InputError):
        return os.path.exists(path) and (is_plain or '"hooks"' in read_text(path))
    return True


def hosts_in_use(project: Path | None, *, personal: bool = True) -> list[Host]:
    """The hosts that a command is about when it names none."""
    return [each for each in HOSTS.values() if is_in_use(each, project, personal=personal)]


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
        place = -1 if location.is_base else rank(location.ranks_as or location.scope)
        found.append((place, path, location.scope))
    sources: dict[tuple[Path, bool], Source] = {}
    for _, path, scope in sorted(found, key=lambda each: each[0]):
        # In the home folder the project's file is the user's, and a flag cannot lift it out of the project.
        # But a project that links to a file above it must not drag that file down to its own trust.
        real = Path(os.path.realpath(path))
        in_project = project is not None and real.is_relative_to(os.path.realpath(project))
        is_above = scope is Scope.MANAGED or (scope is Scope.FLAG and not in_project)
        sources.setdefault((real, is_above), Source(host, path, scope, project))
    return list(sources.values())
