"""`hook-lsp import`"""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import and_
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.storage import rewrite
from hook_lsp.base.text import counted, shorten
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.diffs import show_diff
from hook_lsp.cli.terminal import say, section, shown
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.config.sources import Source, files_at, location_path
from hook_lsp.convert.merge import merge
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.relay.command import relay_command
from hook_lsp.relay.overlap import in_force, saved_layers


def main(options: Namespace) -> int:
    old_host, new_host = HOSTS[options.source], HOSTS[options.target]
    if old_host is new_host:
        raise InputError("--from and --to name the same host.")
    scope = Scope.USER if options.user else Scope.LOCAL if options.local else Scope.PROJECT
    project = None if options.user else project_folder(options.project)
    usual = _usual(old_host, scope, project)
    goal = _usual(new_host, scope, project) or _usual(new_host, Scope.PROJECT, project)
    if usual is None or goal is None:
        raise InputError(f"{(new_host if usual else old_host).title} has no {scope} settings file.")
    sources, path = _own_files(old_host, scope, project), goal.path
    others = [] if scope is not Scope.PROJECT else _other_files(old_host, project)
    if not sources:
        raise InputError(" ".join([f"There is no {usual.path} to import from.", *others]))
    for each in sources:
        if os.path.realpath(each.source.path) == os.path.realpath(path):
            raise InputError(f"{each.source.path} and {path} are the same file.")

    target = load(goal, read_text(path) if os.path.exists(path) else "")
    result = merge(sources, target, _why_not_relay)
    old, new = target.document.tree.text, result.file.document.tree.text
    if new != old and not options.dry_run:
        mode = reduce(and_, (each.source.path.stat().st_mode for each in sources), 0o644)
        rewrite(path, old, new, new_mode=mode)  # a private file's copy is private
    show_diff(path, old, new)
    shared = [f"{each.place}: {shorten(each.label)}" for each in result.shared]
    sections = {
        f"Not copied, as {new_host.title} already runs them from that file": shared,
        "Not carried over": result.left + others,
        "Carried over with a warning": result.notes,
        "Would run twice": list(_twice(old_host, target, result.file)),
        f"Would not work in {new_host.title}": result.dead,
        "Not checked": result.unread,
    }
    for title, lines in sections.items():
        section(title, lines, "red" if lines is result.dead else "yellow")
    if new != old or any(sections.values()):
        say()
    say(
        f"{'Would add' if options.dry_run else 'Added'} {counted(result.added, 'hook')} to {shown(path)}; "
        f"{result.present} already there, {len(result.left)} left behind."
    )
    if result.dead or result.unread or result.left or result.shared:
        connect = f"hook-lsp connect {new_host.name} --run {old_host.name}{' --user' * options.user}"
        say(f"To run the hooks unchanged, with each event and answer translated, use `{connect}` instead.")
    if caveat := old_host.caveat or new_host.caveat:
        say(caveat)
    if result.added and project and not options.dry_run:
        say("Importing grants no trust: review them with `hook-lsp trust`.")
    return 0


def _usual(host: Host, scope: Scope, project: Path | None) -> Source | None:
    """The file to which a hook of that scope is added. None where the host has no such file."""
    for each in host.locations:
        if each.scope is scope and not each.is_borrowed:
            path = location_path(host, replace(each, path=each.new_path), project)
            return Source(host, path, scope, project) if path else None
    return None


def _own_files(host: Host, scope: Scope, project: Path | None) -> list[HookFile]:
    own = (each for each in host.locations if each.scope is scope and not each.is_borrowed)
    paths = (path for each in own for path in files_at(host, each, project) if os.path.exists(path))
    return [load(Source(host, path, scope, project), read_text(path)) for path in paths]


def _other_files(host: Host, project: Path | None) -> list[str]:
    """Personal hooks must not end up in a shared file unasked."""
    notes = []
    for scope, flag in ((Scope.LOCAL, "--local"), (Scope.USER, "--user")):
        with suppress(InputError):  # it was not asked for
            notes += [
                f"{file.source.path} has {counted(len(file.hooks), 'hook')}, which {flag} imports."
                for file in _own_files(host, scope, project)
                if file.hooks
            ]
    return notes


def _why_not_relay(hook: Hook) -> str | None:
    return (
        "It is an entry of `hook-lsp connect`, which each host needs anew." if relay_command(hook) else None
    )


def _twice(old_host: Host, before: HookFile, after: HookFile) -> Iterator[str]:
    """Each agent that will reach an imported hook in two ways."""
    source, project = after.source, after.source.project or Path.home()
    if len(after.hooks) == len(before.hooks):
        return
    added = {each.label for each in after.hooks} - {each.label for each in before.hooks}
    runs = {source.host: old_host, old_host: source.host}
    for host in HOSTS.values():
        is_borrower = any(
            each.path == source.path and each.is_borrowed for each in settings_files(host, project)
        )
        hooks = in_force(saved_layers(host, project)) if is_borrower or host in runs else []
        own = [each for each in hooks if not each.source.is_borrowed]
        if is_borrower and (host is old_host or any(each.label in added for each in own)):
            yield f"{host.title} runs {source.path} too. Remove these hooks from its own files."
        relays = (
            x
            for x in own
            if (command := relay_command(x)) and host in runs and command.run == runs[host].name
        )
        if entry := next(relays, None):
            yield (
                f"{host.title} also runs {runs[host].title}'s hooks through the relay at {entry.place}. "
                f"`hook-lsp connect {host.name} --remove` takes that out."
            )
