"""A conversation's files, kept in step with the disk."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Snapshot, Stamp, read_text, stamp
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.installed import InstalledPlugins
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_files, settings_paths
from hook_lsp.config.sources import Source, attached_source
from hook_lsp.model.event import Event
from hook_lsp.model.files import Scope
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.trust.assessment import Trust, assess, evidence, needs_trust
from hook_lsp.runtime.trust.pins import Pins
from hook_lsp.runtime.trust.plugins import plugin_choices
from hook_lsp.runtime.trust.store import store_path


@dataclass(frozen=True)
class LoadedFile:
    source: Source
    stamp: Stamp
    file: HookFile | None = None
    """The version in force, which may be older than the stamp."""
    problem: str | None = None


Files = dict[Source, HookFile | None]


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
        return own | self._plugin_files(own, self._conversation.plugins)

    def changes(self) -> list[LoadedFile]:
        """The files that differ from what was last read. They count once they are accepted."""
        if self._disk and self._disk.is_current and self._plugins.is_current:
            return []
        whose = self._conversation.host, self._conversation.project, self._conversation.settings
        disk = Snapshot([*settings_paths(*whose), *(each.path for each in self._attached)])
        self._settings, self._view = settings_files(*whose), None
        # A plugin's file that has not been read yet is read when it is first needed.
        plugins = [each for each in self._plugins.refresh() if each in self._readings]
        sources = dict.fromkeys([*self._settings, *plugins, *self._attached])
        known = self._readings = {each: self._readings[each] for each in sources if each in self._readings}
        stamps = ((source, stamp(source.path)) for source in sources)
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
        source = attached_source(self._conversation.host, path, self._conversation.project)
        read_text(source.path)
        if source not in self._attached:
            self._attached.append(source)
            self.accept(self._read(source, stamp(source.path)))

    def detach(self, path: Path) -> None:
        kept = [each for each in self._attached if path not in (each.path, each.root)]
        if kept == self._attached:
            raise InputError(f"{path} is not attached.")
        self._attached, self._view = kept, None
        self._disk = None

    def view(self, *pending: LoadedFile) -> "View":
        """What is in force at this moment, or would be with `pending` accepted."""
        if pending:
            return self._assess({each.source: each.file for each in pending})[0]
        if not (self._view and self._view[1].is_current):
            self._view = self._assess({})
        return self._view[0]

    @property
    def plugin_choices(self) -> Json:
        """The trust store's entry for what the project decides about plugins."""
        return self._plugin_trust(self._own_files(), {})[1]

    def _assess(self, pending: Files) -> tuple["View", Snapshot]:
        conversation, own = self._conversation, _updated(self._own_files(), pending)
        wanted = _updated(self._plugin_files(own, conversation.plugins), pending)
        trust, disk, pins, counted = None, Snapshot(()), dict[Source, Pins](), own | wanted
        deciding = own
        if not conversation.trusted:
            covered, choices = self._plugin_trust(own, pending)
            ours = [file for file in (own | covered).values() if file and needs_trust(file.source)]
            disk = Snapshot(evidence(ours))
            pins = {file.source: Pins(file, set(evidence([file])) - {store_path()}) for file in ours}
            trust, doubted, plugins_count = self._trust(own, covered, choices)
            counted = {s: file for s, file in own.items() if not (s in doubted and needs_trust(s))}
            deciding = counted if plugins_count else _personal(own)
            plugins = _updated(self._plugin_files(deciding, conversation.plugins), pending)
            agreed = covered if plugins_count else {}
            counted |= {s: file for s, file in plugins.items() if s in agreed or not needs_trust(s)}
        in_force = tuple(filter(None, counted.values()))
        if in_force != self._layers.files:
            self._layers = replace(self._layers, files=in_force)
        readings = map(self._readings.get, own | wanted | counted)
        problems = [each.problem for each in readings if each and each.problem]
        problems += self._plugins.find(deciding, conversation.plugins).warnings
        held = _beyond(own | wanted, counted)
        return View(self._layers, trust, held, problems, pins), disk

    def _plugin_trust(self, own: Files, pending: Files) -> tuple[Files, Json]:
        # What one run adds on its command line must not look like a change to the project.
        usual = {source: file for source, file in own.items() if source.scope is not Scope.FLAG}
        plugins = _updated(self._plugin_files(usual), pending)
        personal = _personal(self._plugin_files(_personal(usual)))
        choices = plugin_choices(list(filter(None, usual.values())), _beyond(plugins, personal))
        return plugins | _updated(self._plugin_files(own, self._conversation.plugins), pending), choices

    def _trust(self, own: Files, plugins: Files, choices: Json) -> tuple[Trust | None, Files, bool]:
        """What there is to agree to, the files that it holds back, and whether the project's plugins count.

        Neither its plugins nor the main checkout's file hold back the project's own files.
        """
        host, project = self._conversation.host, self._conversation.project
        judge = partial(assess, host, project, restricted=self._conversation.restricted)
        if (whole := judge(own | plugins, choices)).holds:
            return None, {}, True
        if judge(own).holds:
            trust = replace(judge(plugins, choices), holds=False, only_plugins=True)
            matters = trust.held_guards or self._change_hooks(own, plugins)
            return (trust, {}, False) if matters else (None, {}, True)
        outer = {s: file for s, file in own.items() if s.scope.in_project and s.path.parents[1] != project}
        inner = {s: file for s, file in own.items() if s not in outer}
        if outer and judge(inner | plugins, choices).holds:
            return judge(outer), outer, True
        if outer and judge(inner).holds:
            return judge(outer | plugins, choices), outer, False
        return whole, own, False

    def _change_hooks(self, own: Files, plugins: Files) -> bool:
        """Whether what the project decides about plugins adds a hook, or takes one away."""
        personal = _personal(self._plugin_files(_personal(own), self._conversation.plugins))
        wanted = self._plugin_files(own, self._conversation.plugins)
        wanted = {source: plugins.get(source) for source in wanted}
        return any(file.hooks for file in (*_beyond(wanted, personal), *_beyond(personal, wanted)))

    def _own_files(self) -> Files:
        sources = (*self._settings, *self._attached)
        return {each: self._readings[each].file for each in sources if each in self._readings}

    def _plugin_files(self, settings: Files, folders: tuple[Path, ...] = ()) -> Files:
        sources = self._plugins.find(settings, folders).sources
        for source in sources:
            if source not in self._readings:
                self._readings[source] = self._read(source, stamp(source.path))
        return {each: self._readings[each].file for each in sources}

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
        return LoadedFile(source, now, file, problem or None)


def _updated(files: Files, pending: Files) -> Files:
    """A settings file may be new. A plugin's file counts only where its plugin does."""
    has_settings = any(not each.scope.attached for each in files)
    return files | {s: f for s, f in pending.items() if s in files or (has_settings and not s.scope.attached)}


def _personal(files: Files) -> Files:
    return {source: file for source, file in files.items() if not needs_trust(source)}


def _beyond(files: Files, others: Files) -> list[HookFile]:
    """The files that `others` lacks. It makes no difference which settings have enabled a plugin."""
    places = {(each.path, each.root, each.scope) for each in others}
    return [file for s, file in files.items() if file and (s.path, s.root, s.scope) not in places]


@dataclass(frozen=True)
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

    def held_hooks(self, event: Event | None = None) -> dict[Hook, str]:
        hooks = (hook for file in self.held for hook in file.hooks if event in (None, hook.event))
        return dict.fromkeys(hooks, "The project is not trusted.")

    def _lost(self, event: Event | None) -> Iterator[str]:
        for file in self.layers.files:
            for lost in () if file.dropped else file.lost:
                if event is None or lost.may_be_for(event):
                    yield f"Skipped the hook at {file.document.place(lost.node.start)}. {lost.reason}"
