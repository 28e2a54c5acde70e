"""A conversation's files, kept in step with the disk."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Snapshot, Stamp, read_text, stamp
from hook_lsp.base.frozen import frozen
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.installed import InstalledPlugins, IsHeld
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.plugin_sources import attached_sources
from hook_lsp.config.settings_sources import settings_files, settings_paths
from hook_lsp.config.sources import Source
from hook_lsp.model.event import Event
from hook_lsp.model.files import Scope
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.trust.assessment import NOT_TRUSTED, Trust, evidence, needs_trust
from hook_lsp.runtime.trust.counting import Counted, Counting, Files, beyond
from hook_lsp.runtime.trust.pins import Pins
from hook_lsp.runtime.trust.store import store_path


@frozen
class LoadedFile:
    source: Source
    stamp: Stamp
    file: HookFile | None = None
    """The version in force, which may be older than the stamp."""
    problem: str | None = None


class Configuration:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._attached: list[Source] = []
        self._readings: dict[Source, LoadedFile] = {}
        self._layers = Layers(conversation.host, (), conversation.safe_mode)
        self._settings: list[Source] = []
        self._plugins = InstalledPlugins(conversation.host, conversation.project)
        self._disk: Snapshot | None = None
        """The files as `changes` last found them."""
        self._view: tuple[View, Snapshot] | None = None
        for path in conversation.settings:
            read_text(path)  # unlike the usual files, one that was asked for must exist
        for reading in self.changes():
            self.accept(reading)

    @property
    def files(self) -> Files:
        """Every file that the host reads, whether or not the project is trusted."""
        own = self._own_files()
        return own | self._plugin_files({}, own, self._conversation.plugins)

    @property
    def plugin_choices(self) -> Json:
        """The trust store's entry for what the project decides about plugins."""
        return Counting(self._conversation, self._own_files(), partial(self._plugin_files, {})).choices

    @property
    def disk(self) -> Snapshot:
        """The files that the current view was made from, whether or not they exist."""
        disk = Snapshot.of({each.source.path: each.stamp for each in self._readings.values()})
        for other in (self._plugins.disk, self._view and self._view[1]):
            disk.include(other or Snapshot(()))
        return disk

    def changes(self) -> list[LoadedFile]:
        """The files that differ from what was last read. They count once they are accepted."""
        if self._disk and self._disk.is_current and self._plugins.disk.is_current:
            return []
        whose = self._conversation.host, self._conversation.project, self._conversation.settings
        disk = Snapshot([*settings_paths(*whose), *(each.path for each in self._attached)])
        self._settings, self._view = settings_files(*whose), None
        self._plugins.forget()
        wanted = self._plugin_files({}, self._own_files(), self._conversation.plugins)
        sources = dict.fromkeys([*self._settings, *self._attached, *wanted, *self._plugins_in_force()])
        known = self._readings = {each: self._readings[each] for each in sources if each in self._readings}
        stamps = ((source, disk.add(source.path)) for source in sources)
        changed = [(each, now) for each, now in stamps if each not in known or known[each].stamp != now]
        self._disk = None if changed else disk  # the caller may be cancelled before it accepts them
        return [self._read(each, now) for each, now in changed]

    def accept(self, reading: LoadedFile) -> None:
        self._readings[reading.source] = reading
        self._disk = self._view = None

    def reject(self, reading: LoadedFile) -> None:
        old = self._readings.get(reading.source)
        self.accept(replace(old, stamp=reading.stamp) if old else LoadedFile(reading.source, reading.stamp))

    def attach(self, path: Path) -> None:
        for source in attached_sources(self._conversation.host, path, self._conversation.project):
            if source not in self._attached:
                self._attached.append(source)
                self.accept(self._read(source, stamp(source.path)))

    def detach(self, path: Path) -> None:
        kept = [each for each in self._attached if path not in (each.path, _folder(each))]
        if kept == self._attached:
            raise InputError(f"{path} is not attached.")
        self._attached, self._disk, self._view = kept, None, None

    def view(self, *pending: LoadedFile) -> "View":
        """What is in force at this moment, or would be with `pending` accepted."""
        if pending:
            return self._assess({each.source: each.file for each in pending})[0]
        if not (self._view and self._view[1].is_current):
            self._view = self._assess({})
        return self._view[0]

    def _assess(self, pending: Files) -> tuple["View", Snapshot]:
        conversation, sources = self._conversation, (*self._settings, *self._attached)
        own = self._own_files() | {source: file for source, file in pending.items() if source in sources}
        counting = Counting(conversation, own, partial(self._plugin_files, pending))
        assessed = () if conversation.trusted else (own | counting.covered).values()
        ours = [file for file in assessed if file and needs_trust(file.source)]
        disk = Snapshot(() if conversation.trusted else evidence(ours))
        pins = {file.source: Pins(file, set(evidence([file])) - {store_path()}) for file in ours}
        files, counted = own | counting.wanted, counting.count()
        if not conversation.personal:  # only now, as trust was granted for all the files together
            files, counted = counting.shared(Counted(files, own)).files, counting.shared(counted)
        in_force = tuple(filter(None, counted.files.values()))
        if in_force != self._layers.files:
            self._layers = replace(self._layers, files=in_force)
        readings = map(self._readings.get, files | counted.files)
        problems = [each.problem for each in readings if each and each.problem]
        is_held = needs_trust if counted.distrust else None
        problems += self._plugins.find(counted.deciding.values(), conversation.plugins, is_held).warnings
        return View(self._layers, counted.distrust, beyond(files, counted.files), problems, pins), disk

    def _own_files(self) -> Files:
        sources = (*self._settings, *self._attached)
        return {each: self._readings[each].file for each in sources if each in self._readings}

    def _plugin_files(
        self, pending: Files, settings: Files, folders: tuple[Path, ...], is_held: IsHeld | None = None
    ) -> Files:
        """A plugin's file counts from when it is first read. Only a later change has to be accepted."""
        sources = self._plugins.find(settings.values(), folders, is_held).sources
        for source in sources:
            if source not in self._readings:
                self._readings[source] = self._read(source, stamp(source.path))
        # A half-edited manifest names no files, and must not cost the guards that are in force.
        broken = {each.plugin for each in sources if self._readings[each].problem}
        sources = [*sources, *(each for each in self._plugins_in_force() if each.plugin in broken)]
        return {each: pending.get(each, self._readings[each].file) for each in sources}

    def _plugins_in_force(self) -> list[Source]:
        sources = (each.source for each in self._layers.files)
        return [each for each in sources if each.plugin and each.plugin.enabled_by and each in self._readings]

    def _read(self, source: Source, now: Stamp) -> LoadedFile:
        if not os.path.lexists(source.path):
            return LoadedFile(source, now)
        good = old.file if (old := self._readings.get(source)) and old.file and not old.file.dropped else None
        try:
            text = read_text(source.path)
        except InputError as error:
            file, problem = None, str(error)
        else:
            file = load(source, text)
            # A program that saves in place empties the file first.
            had_content = good and (good.hooks or good.settings)
            blank = f"{source.path} is empty." if had_content and not text.strip() else None
            problem = file.dropped or blank or ""
        if problem and good:
            return LoadedFile(
                source, now, good, f"{problem} Its last good version stays in force in this conversation."
            )
        if problem and source.manifest and any(x.plugin == source.plugin for x in self._plugins_in_force()):
            problem += " The hooks that it had stay in force in this conversation."
        return LoadedFile(source, now, file, problem or None)


def _folder(source: Source) -> Path:
    return source.root if source.scope is Scope.PLUGIN else source.path.parent


@frozen
class View:
    layers: Layers
    distrust: Trust | None
    """The assessment that holds the project's files back, if one does."""
    held: list[HookFile]
    problems: list[str]
    pins: dict[Source, Pins]
    """The script stamps of each file that is in force through trust."""

    def warnings(self, event: Event | None = None) -> list[str]:
        """Lists the warnings about whole files, and about the entries lost under `event` or
        else under any event.
        """
        return list(dict.fromkeys([*self.file_warnings, *self._lost(event)]))

    @property
    def file_warnings(self) -> list[str]:
        return [*self.problems, *([self.distrust.warning] if self.distrust else [])]

    @property
    def held_reason(self) -> str:
        return self.distrust.reason if self.distrust else NOT_TRUSTED

    def held_hooks(self, event: Event | None = None) -> dict[Hook, str]:
        hooks = (
            hook
            for file in self.held
            for hook in file.hooks
            if event in (None, *hook.host.spellings(hook.event))
        )
        return dict.fromkeys(hooks, self.held_reason)

    def _lost(self, event: Event | None) -> Iterator[str]:
        for file in self.layers.files:
            for lost in () if file.dropped else file.lost:
                if event is None or lost.may_be_for(event):
                    yield f"Skipped the hook at {file.document.place(lost.node.start)}. {lost.reason}"
