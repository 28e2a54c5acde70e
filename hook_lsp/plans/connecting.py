"""Puts the relay into an agent's settings file, or takes it out."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.changes import Change, changes_to, current_text
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import marked_encoding
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.relay_command import relay_command
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.config.sources import Source
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.plans.advice import Advice
from hook_lsp.plans.plan import Plan, Section
from hook_lsp.relay.coverage import Coverage
from hook_lsp.relay.entries import blank_file, entries, relays, with_entries
from hook_lsp.relay.overlap import in_force, saved_layers
from hook_lsp.relay.places import relay_file
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.trust.assessment import carry_over
from hook_lsp.runtime.trust.store import is_recorded


class Connection(Plan):
    def __init__(
        self,
        host: Host,
        run: Host | None,
        scope: Scope | None,
        project: Path,
        advice: Advice,
        buffers: Buffers,
        *,
        remove: bool,
    ) -> None:
        """The project's scope shares the relay with the team. No scope keeps it as personal as can be."""
        self._run, self._project, self._advice, self._removes = run, project, advice, remove
        self._is_shared = scope is Scope.PROJECT
        if run is host:
            raise InputError(f"{host.title} runs its own hooks already. Name another host's hooks to run.")
        wanted = {} if remove else entries(host, run, shared=self._is_shared)
        if not (wanted or remove):
            raise InputError(
                f"{host.title} has no event for a notification or a permission prompt, so there is nothing "
                f"to show in an editor. {advice.run_others}"
            )
        self._before = before = _read(relay_file(host, project, scope), buffers)
        if wanted and not self._is_shared and any(map(_is_shared, relays(before))):
            raise InputError(f"{before.source.path} has the team's relay. {advice.team_relay}")
        self._after = with_entries(before, wanted)
        self._layers = _layers(self._after, project, buffers)
        self.changes = _changes(before, self._after, buffers)
        self.warnings = list(self._warnings())
        self.sections = _coverage(host, run, project) if wanted and run else []

    def summary(self, *, done: bool) -> str:
        host, path = self._layers.host, self._after.source.path
        if not self.changes:
            return f"There is no relay in {path}." if self._removes else f"{path} has the relay already."
        if not self._removes:
            new = ", a new file" if self.changes[0].action == "create" and not done else ""
            return f"{'Connected' if done else 'Would connect'} {host.title} in {path}{new}."
        removal = f"{'Removed' if done else 'Would remove'} the relay from {path}"
        if self.changes[0].action == "delete":
            return f"{removal}, and {'deleted' if done else 'delete'} the file, which has nothing else in it."
        return f"{removal}."

    def remarks(self, *, done: bool) -> list[str]:
        if self._removes or not done:
            return []
        first, *others = steps = list(self._steps())
        if not others:
            return [f"Next, {first[0].lower()}{first[1:]}"]
        return ["Next:", *(f"  {number}. {step}" for number, step in enumerate(steps, 1))]

    def after_saving(self) -> list[str]:
        project = self._after.source.project
        try:
            if self.changes and project and is_recorded(project):
                carry_over(self._before, self._after)
        except InputError as error:
            return [f"{error} See {self._advice.trust}."]
        return []

    def _warnings(self) -> Iterator[str]:
        target = self._after
        for file in self._layers.files:
            if file is not target and not (file.dropped or file.source.is_borrowed) and relays(file):
                twice = ", so the agent may start it twice" if relays(target) else ""
                yield f"{file.source.path} has the relay{' too' if twice else ''}{twice}."
        if not relays(target):
            return
        if reason := self._layers.switched_off(target):
            yield f"The relay will not run. {reason}"
        if self._is_shared and not shutil.which("hook-lsp"):
            yield "hook-lsp is not on your own PATH, where the shared entries look for it."
        if target.source.scope is Scope.PROJECT and not self._is_shared:
            yield (
                f"{target.source.path} is the project's shared file, and the path to hook-lsp is this "
                f"machine's. Do not commit the change, or {self._advice.portable_relay} instead."
            )

    def _steps(self) -> Iterator[str]:
        host, run, source, trust = self._layers.host, self._run, self._after.source, self._advice.trust
        if run and source.scope is Scope.USER:
            yield f"In each project with {run.title} hooks of its own, run {trust}."
        elif run and Configuration(Conversation(run, self._project)).view().distrust:
            yield f"Run {trust}: until then the project's {run.title} hooks do not run there."
        where = "" if run else " in your editor's terminal"
        asks = ", and trust this folder if it asks" if source.scope.in_project else ""
        yield f"Restart {host.title}{where}{asks}."
        if any(map(self._layers.unapproved, relays(self._after))):
            yield f"Approve the relay's hooks there, with /hooks. Until then {host.title} skips them."
        if self._is_shared:
            yield f"Commit {source.path}. Each colleague needs hook-lsp, and the same steps."


def _read(source: Source, buffers: Buffers) -> HookFile:
    return load(source, current_text(source.path, buffers))


def _is_shared(hook: Hook) -> bool:
    return bool((command := relay_command(hook)) and command.is_shared)


def _layers(target: HookFile, project: Path, buffers: Buffers) -> Layers:
    """The agent's files, as they are after the change."""
    sources, files = settings_files(target.source.host, project), []
    for source in sources if target.source in sources else [*sources, target.source]:
        with suppress(InputError):  # it was not asked for
            files.append(target if source == target.source else _read(source, buffers))
    return Layers(target.source.host, tuple(files))


def _changes(before: HookFile, after: HookFile, buffers: Buffers) -> list[Change]:
    """A file that connecting made goes with the relay, unless it is open: the editor would bring it back."""
    path, old, new = after.source.path, before.document.tree.text, after.document.tree.text
    is_blank = new != old and new == f"{json.dumps(blank_file(after.source.host), indent=2)}\n"
    if is_blank and not (path.is_symlink() or marked_encoding(path) or path in buffers):
        return [Change(path, old, "", "delete")]
    return changes_to(path, old, new)


def _coverage(host: Host, run: Host, project: Path) -> list[Section]:
    coverage = Coverage(host, run)
    dead = ((hook, coverage.never_runs(hook)) for hook in in_force(saved_layers(run, project)))
    return [
        Section(f"What works of {run.title}'s hooks on {host.title}", list(coverage.holds()), "info"),
        Section("What does not", list(coverage.gaps())),
        Section("Your hooks that will not run", [f"{hook.place}: {why}" for hook, why in dead if why]),
    ]
