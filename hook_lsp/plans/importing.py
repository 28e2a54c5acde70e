"""Copies one host's hooks into another's settings file."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import and_
from pathlib import Path

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.changes import changes_to, current_text
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.text import counted, shorten
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.relay_command import relay_command
from hook_lsp.config.settings_sources import settings_files, settings_sources
from hook_lsp.config.sources import Source, files_at, location_path
from hook_lsp.convert.merge import merge
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.plans.advice import Advice
from hook_lsp.plans.plan import Plan, Section
from hook_lsp.relay.overlap import in_force, saved_layers


class Import(Plan):
    def __init__(
        self,
        old_host: Host,
        new_host: Host,
        scope: Scope,
        project: Path | None,
        advice: Advice,
        buffers: Buffers,
    ) -> None:
        """`project` is None for the user's scope."""
        self._old_host, self._scope, self._project, self._advice = old_host, scope, project, advice
        usual = _usual(old_host, scope, project)
        goal = _usual(new_host, scope, project) or _usual(new_host, Scope.PROJECT, project)
        if usual is None or goal is None:
            raise InputError(f"{(new_host if usual else old_host).title} has no {scope} settings file.")
        sources, path = _own_files(old_host, scope, project, buffers), goal.path
        others = self._other_files(buffers) if scope is Scope.PROJECT else []
        others += _plugin_notes(old_host) if scope is Scope.USER else ()
        if not sources:
            raise InputError(" ".join([f"There is no {usual.path} to import from.", *others]))
        for each in sources:
            if os.path.realpath(each.source.path) == os.path.realpath(path):
                raise InputError(f"{each.source.path} and {path} are the same file.")

        target = load(goal, current_text(path, buffers))
        result = self._result = merge(sources, target, self._why_not_relay)
        # A private file's copy is private.
        mode = reduce(and_, (each.source.path.stat().st_mode for each in sources), 0o644)
        self.changes = changes_to(path, target.document.tree.text, result.file.document.tree.text, mode)
        self.warnings = []
        if self.changes and goal.scope is not scope:
            self.warnings.append(
                f"{new_host.title} has no personal settings file in a project. Your personal hooks go in "
                f"{path}, which is shared: commit it, and your whole team gets them."
            )
        shared = [f"{each.place}: {shorten(each.label)}" for each in result.shared]
        self.sections = [
            Section(f"Not copied, as {new_host.title} already runs them from that file", shared),
            Section("Not carried over", result.left + others),
            Section("Carried over with a warning", result.notes),
            Section("Would run twice", list(_twice(old_host, target, result.file, advice))),
            Section(f"Would not work in {new_host.title}", result.dead, "error"),
            Section("Not checked", result.unread),
        ]

    def summary(self, *, done: bool) -> str:
        result, path = self._result, self._result.file.source.path
        return (
            f"{'Added' if done else 'Would add'} {counted(result.added, 'hook')} to {path}; "
            f"{result.present} already there, {len(result.left)} left behind."
        )

    def remarks(self, *, done: bool) -> list[str]:
        result, new_host, lines = self._result, self._result.file.source.host, []
        if result.dead or result.unread or result.left or result.shared:
            relay = self._advice.run_unchanged(new_host, self._old_host, self._scope)
            lines.append(
                f"To run the hooks unchanged, with each event and answer translated, use {relay} instead."
            )
        if caveat := self._old_host.caveat or new_host.caveat:
            lines.append(caveat)
        if done and result.added and self._project:
            lines.append(f"Importing grants no trust: review them with {self._advice.trust}.")
        return lines

    def _other_files(self, buffers: Buffers) -> list[str]:
        """Personal hooks must not end up in a shared file unasked."""
        notes = []
        for scope in (Scope.LOCAL, Scope.USER):
            how = self._advice.import_of(scope)
            with suppress(InputError):  # it was not asked for
                notes += [
                    f"{file.source.path} has {counted(len(file.hooks), 'hook')}, {how}."
                    for file in _own_files(self._old_host, scope, self._project, buffers)
                    if file.hooks
                ]
        return notes

    def _why_not_relay(self, hook: Hook) -> str | None:
        reason = f"It is an entry of {self._advice.connect}, and each host needs its own."
        return reason if relay_command(hook) else None


def _usual(host: Host, scope: Scope, project: Path | None) -> Source | None:
    """The file to which a hook of that scope is added. None where the host has no such file."""
    for each in host.locations:
        if each.scope is scope and not each.is_borrowed:
            path = location_path(host, replace(each, path=each.new_path), project)
            return Source(host, path, scope, project) if path else None
    return None


def _own_files(host: Host, scope: Scope, project: Path | None, buffers: Buffers) -> list[HookFile]:
    own = (each for each in host.locations if each.scope is scope and not each.is_borrowed)
    paths = (path for each in own for path in files_at(host, each, project) if os.path.exists(path))
    return [load(Source(host, path, scope, project), current_text(path, buffers)) for path in paths]


def _plugin_notes(host: Host) -> list[str]:
    counts = Counter[str]()
    for source in settings_sources(host, None):
        if source.plugin:
            with suppress(InputError):
                counts[source.plugin.name or source.plugin.root.name] += len(
                    load(source, read_text(source.path)).hooks
                )
    return [
        f"The plugin {name} has {counted(count, 'hook')}. A plugin's hooks are not imported."
        for name, count in counts.items()
        if count
    ]


def _twice(old_host: Host, before: HookFile, after: HookFile, advice: Advice) -> Iterator[str]:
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
                f"{advice.disconnect(host)} takes that out."
            )
