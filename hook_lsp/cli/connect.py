"""`hook-lsp connect`"""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.storage import rewrite
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.diffs import show_diff
from hook_lsp.cli.terminal import say, shown
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.config.sources import Source
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.relay.entries import entries, relays, with_entries
from hook_lsp.runtime.trust.assessment import carry_over
from hook_lsp.runtime.trust.store import is_recorded

_MOST_PERSONAL_FIRST = (Scope.LOCAL, Scope.PROJECT, Scope.USER)
"""In the home folder, the project's file is the user's."""


def main(options: Namespace) -> int:
    host, run = HOSTS[options.host], HOSTS.get(options.run)
    if run is host:
        raise InputError(f"{host.title} runs its own hooks: --run names another host.")
    wanted = {} if options.remove else entries(host, run)
    if not (wanted or options.remove):
        raise InputError(
            f"{host.title} has no event for a notification or a permission prompt, so there is nothing to "
            "show in an editor. With --run HOST, it can run another host's hooks."
        )
    sources = settings_files(host, project_folder(options.project))
    scopes = (Scope.USER,) if options.user else _MOST_PERSONAL_FIRST
    target = next(each for scope in scopes for each in sources if each.scope is scope)
    before = _read(target)
    after = with_entries(before, wanted)
    old, new = before.document.tree.text, after.document.tree.text

    notes = list(_notes(after, sources))
    if new != old:
        if not options.dry_run:
            notes += _save(before, after)
        show_diff(target.path, old, new)
        say()
    for note in notes:
        say((note, "yellow"))
    say(_outcome(options, host, shown(target.path), changed=new != old))
    if wanted and not options.dry_run:
        trust = f" A project's {run.title} hooks run once you trust them: `hook-lsp trust`." if run else ""
        say(f"Next, start {host.title} anew in your editor's terminal.{trust}")
    return 0


def _read(source: Source) -> HookFile:
    return load(source, read_text(source.path) if os.path.exists(source.path) else "")


def _save(before: HookFile, after: HookFile) -> Iterator[str]:
    path, new = after.source.path, after.document.tree.text
    rewrite(path, before.document.tree.text, new)
    if _is_as_created(path):
        path.unlink()
    try:
        if after.source.project and is_recorded(after.source.project):
            carry_over(before, after)
    except InputError as error:
        yield f"{error} See `hook-lsp trust`."


def _is_as_created(path: Path) -> bool:
    """What is left of a file that `connect` made, once the relay is out of it."""
    return not path.is_symlink() and path.read_bytes() == b"{}\n"


def _notes(target: HookFile, sources: list[Source]) -> Iterator[str]:
    files = []
    for source in sources:
        with suppress(InputError):  # it was not asked for
            files.append(target if source == target.source else _read(source))
    for file in files:
        if file is not target and not file.dropped and relays(file):
            twice = ", so the agent may start it twice" if relays(target) else ""
            yield f"{shown(file.source.path)} has the relay{' too' if twice else ''}{twice}."
    if not relays(target):
        return
    if reason := Layers(target.source.host, tuple(files), False).switched_off(target):
        yield f"The relay will not run. {reason}"
    if target.source.scope is Scope.PROJECT:
        yield (
            f"{shown(target.source.path)} is the project's shared file, and the path to hook-lsp is this "
            "machine's. Do not commit the change, or connect with --user instead."
        )


def _outcome(options: Namespace, host: Host, file: str, *, changed: bool) -> str:
    if not changed:
        return f"There is no relay in {file}." if options.remove else f"{file} has the relay already."
    if options.remove:
        return f"{'Would remove' if options.dry_run else 'Removed'} the relay from {file}."
    return f"{'Would connect' if options.dry_run else 'Connected'} {host.title} in {file}."
