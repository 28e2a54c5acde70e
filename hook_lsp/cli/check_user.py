"""`hook-lsp check --user`: the files that a host reads in every project."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.buffers import real_path
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.text import printable
from hook_lsp.checks.exclusion import not_excluded
from hook_lsp.checks.options import options_for
from hook_lsp.cli.check_files import Target
from hook_lsp.cli.check_results import NotChecked, Results
from hook_lsp.config.discovery import candidates
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.installed import find_installed
from hook_lsp.config.loader import load
from hook_lsp.config.plugin_files import part_at
from hook_lsp.config.roots import config_root
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.config.sources import Source, identify, may_hold_hooks
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Plugin

_ATTACHED = ("agents", "commands", "skills")
"""The rest of a config folder is the host's own: transcripts, and plugins that are not installed."""


def user_targets(host: Host, results: Results) -> list[Target]:
    """It also tells `results` where it has looked, and which plugins it could not find."""
    root = config_root(host)
    settings = [each for each in settings_files(host, None) if not each.is_borrowed]
    results.searched.append(root)
    installed = find_installed(host, None, _loaded(settings))
    plugins = dict.fromkeys(each.plugin for each in installed.sources if each.plugin and each.has_root)
    results.installed += (real_path(each.root) for each in plugins)
    own = [each for each in settings if each.scope is Scope.USER and os.path.lexists(each.path)]
    results.unread += (NotChecked(own[0].path if own else root, 0, printable(x)) for x in installed.warnings)
    own += (each for each in _attached(host, root) if not results.is_installed(each.path))
    theirs = [each for each in installed.sources if os.path.lexists(each.path)]
    theirs += (each for plugin in plugins for each in _parts(host, plugin))
    found = [Target(each.path, source=each) for each in own]
    found += (Target(each.path, source=each, installed_for=root) for each in theirs)
    is_wanted = not_excluded(root, options_for)
    return [each for each in found if is_wanted(each.path, False)]


def _loaded(sources: list[Source]) -> Iterator[HookFile]:
    for source in sources:
        with suppress(InputError):  # the check of that file tells why
            yield load(source, read_text(source.path))


def _attached(host: Host, root: Path) -> Iterator[Source]:
    for path in (path for name in _ATTACHED for path in candidates(root / name)):
        source = identify(path, "", host) if path.suffix == ".md" and may_hold_hooks(path) else None
        if source and source.scope in host.attachments:
            yield source


def _parts(host: Host, plugin: Plugin) -> Iterator[Source]:
    """A plugin's skills, commands and subagents."""
    for path in candidates(plugin.root) if host in FILES else ():
        if path.suffix == ".md" and (part := part_at(host, plugin.root, path)):
            yield Source(host, path, part.scope, plugin=plugin, is_ignored=not part.has_hooks)
