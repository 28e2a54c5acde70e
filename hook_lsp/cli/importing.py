"""`hook-lsp import`"""

import os
from argparse import Namespace
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.storage import rewrite
from hook_lsp.base.text import counted
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.diffs import show_diff
from hook_lsp.cli.terminal import say, section, shown
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, location_path
from hook_lsp.convert.merge import merge
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host


def main(options: Namespace) -> int:
    old_host, new_host = HOSTS[options.source], HOSTS[options.target]
    if old_host is new_host:
        raise InputError("--from and --to name the same host.")
    scope = Scope.USER if options.user else Scope.LOCAL if options.local else Scope.PROJECT
    project = None if options.user else project_folder(options.project)
    source = _open(old_host, scope, project)
    target = _open(new_host, scope, project) or _open(new_host, Scope.PROJECT, project)
    if source is None or target is None:
        raise InputError(f"{(new_host if source else old_host).title} has no {scope} settings file.")
    origin, path = source.source.path, target.source.path
    others = [] if scope is not Scope.PROJECT else _other_files(old_host, project)
    if not os.path.exists(origin):
        raise InputError(" ".join([f"There is no {origin} to import from.", *others]))
    if os.path.realpath(origin) == os.path.realpath(path):
        raise InputError(f"{origin} and {path} are the same file.")

    result = merge(source, target)
    old, new = target.document.tree.text, result.file.document.tree.text
    if new != old and not options.dry_run:
        rewrite(path, old, new, new_mode=origin.stat().st_mode & 0o644)  # a private file's copy is private
    show_diff(path, old, new)
    section("Not carried over", result.left + others, "yellow")
    section("Carried over with a warning", result.notes, "yellow")
    if new != old or result.left or others or result.notes:
        say()
    say(
        f"{'Would add' if options.dry_run else 'Added'} {counted(result.added, 'hook')} to {shown(path)}; "
        f"{result.present} already there, {len(result.left)} left behind."
    )
    if result.added and project and not options.dry_run:
        say("Importing grants no trust: review them with `hook-lsp trust`.")
    return 0


def _open(host: Host, scope: Scope, project: Path | None) -> HookFile | None:
    """None where the host has no such file. One that is not there yet is empty."""
    paths = (location_path(host, each, project) for each in host.locations if each.scope is scope)
    if (path := next(paths, None)) is None:
        return None
    return load(Source(host, path, scope, project), read_text(path) if os.path.exists(path) else "")


def _other_files(host: Host, project: Path | None) -> list[str]:
    """Personal hooks must not end up in a shared file unasked."""
    notes = []
    for scope, flag in ((Scope.LOCAL, "--local"), (Scope.USER, "--user")):
        try:
            file = _open(host, scope, project)
        except InputError:
            continue  # it was not asked for
        if file and file.hooks:
            notes.append(f"{file.source.path} has {counted(len(file.hooks), 'hook')}, which {flag} imports.")
    return notes
