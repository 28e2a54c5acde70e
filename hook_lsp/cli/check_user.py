"""`hook-lsp check --user`: the files that a host reads in every project."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from hook_lsp.checks.exclusion import not_excluded
from hook_lsp.checks.options import options_for
from hook_lsp.cli.check_files import Target
from hook_lsp.config.discovery import candidates
from hook_lsp.config.roots import config_root
from hook_lsp.config.settings_sources import settings_sources
from hook_lsp.config.sources import identify, may_hold_hooks
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host

_ATTACHED = ("agents", "commands", "skills")
"""The rest of a config folder is the host's own: transcripts, and plugins that are not installed."""


def user_targets(host: Host) -> Iterator[Target]:
    root = config_root(host)
    is_wanted = not_excluded(root, options_for)
    return (each for each in _targets(host, root) if is_wanted(each.path, False))


def plugin_folders(host: Host) -> list[Path]:
    sources = settings_sources(host, None)
    return list(dict.fromkeys(each.root for each in sources if each.scope is Scope.PLUGIN))


def _targets(host: Host, root: Path) -> Iterator[Target]:
    for source in settings_sources(host, None):
        if source.scope is Scope.USER and os.path.lexists(source.path):
            yield Target(source.path, source=source)
        elif source.scope is Scope.PLUGIN and os.path.lexists(source.path):
            yield Target(source.path, source=source, installed_for=root)
    yield from _attached(host, root)
    for plugin in plugin_folders(host):
        yield from (replace(each, installed_for=root) for each in _attached(host, plugin))


def _attached(host: Host, folder: Path) -> Iterator[Target]:
    for path in (path for name in _ATTACHED for path in candidates(folder / name)):
        if path.suffix == ".md" and may_hold_hooks(path):
            source = identify(path, "", host)
            if source and source.scope in host.attachments:
                yield Target(path, source=source)
