"""Which of an agent's files takes the relay's entries."""

from dataclasses import replace
from os.path import realpath
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.config.sources import Source, location_path
from hook_lsp.model.files import KnownFile, Scope
from hook_lsp.model.host import Host


def relay_file(host: Host, project: Path, scope: Scope | None) -> Source:
    """Without a scope, the project's most personal file that will do."""
    own = [each for each in host.locations if not each.is_borrowed]
    # A deny in another host's file may lose its reason, and keep the relay from running, so that goes first.
    ahead = [each for each in own if each.scope.in_project and not _follows_borrowed(host, each)]
    candidates = [each for each in own if each.scope is scope] if scope else ahead or own
    location = min(candidates, key=lambda each: each.scope is not Scope.LOCAL)
    path = _new_path(host, location, project)
    user = next(each for each in own if each.scope is Scope.USER)
    if location.scope is not Scope.USER and realpath(path) == realpath(_new_path(host, user, project)):
        if scope is Scope.PROJECT:
            raise InputError(f"{path} is your own file for every project. Run this in the project to share.")
        location = user  # in the home folder, the project's file is the user's
    return Source(host, path, location.scope, project)


def _new_path(host: Host, location: KnownFile, project: Path) -> Path:
    path = location_path(host, replace(location, path=location.new_path), project)
    assert path
    return path


def _follows_borrowed(host: Host, location: KnownFile) -> bool:
    return any(each.is_borrowed for each in host.locations[: host.locations.index(location)])
