"""Runs one hook from the saved file, with a sample event."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.ids import fingerprint
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.plugin_sources import loaded_files, stops_plugin
from hook_lsp.config.roots import config_root
from hook_lsp.config.settings_sources import settings_sources
from hook_lsp.config.sources import Source, why_unread
from hook_lsp.model.files import Scope
from hook_lsp.model.plugin import Plugin
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.configuration import Configuration, LoadedFile, View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Person, Unattended
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.runtime.trust.assessment import assess, needs_trust
from hook_lsp.runtime.trust.prompt import ask_for_trust
from hook_lsp.simulate.firing import manual_session
from hook_lsp.simulate.samples import sample_for
from hook_lsp.simulate.saved_samples import edited_sample
from hook_lsp.simulate.tested_samples import first_case
from hook_lsp.simulate.testing.cases import Case
from hook_lsp.simulate.testing.consent import Consent


@frozen
class Sample:
    input: Json
    case: Case | None = None
    """The test that it comes from."""


class SavedFile:
    """A hook file as it is on disk, whose hooks can be run one at a time."""

    def __init__(
        self, source: Source, folders: Sequence[Path], encoding: str, *, restricted: bool = False
    ) -> None:
        project = project_of(source, folders)
        self._conversation = Conversation(source.host, project, encoding=encoding, restricted=restricted)
        self._files = Configuration(self._conversation).files
        real = os.path.realpath(source.path)
        # A file that the host does not read from there is tried as one more of the project's, trust and all.
        scope = source.scope if source.scope.attached else Scope.LOCAL
        extra = replace(source, scope=scope, project=self._conversation.project)
        # A conversation has one entry of a marketplace's file, and the hook may be in another.
        known = (each for each in self._files if not each.entry and os.path.realpath(each.path) == real)
        source = next(known, extra)
        self.file = self._files[source] = load(source, read_text(source.path))

    def sample(self, hook: Hook, given: Json | None) -> Sample:
        """The input that was passed, or the edited sample, or the first test, with the gaps filled in."""
        project = self._conversation.project
        chosen = edited_sample(hook) if given is None else given
        case = first_case(hook, project) if given is None and not chosen else None
        return Sample(sample_for(hook, project, case.payload.data if case else chosen), case)

    async def fire(self, hook: Hook, sample: Sample, person: Person, runtime: Runtime) -> Verdict:
        """Runs one hook of `file`. If the host would skip the hook, the verdict has a warning and no run."""
        conversation, event, given = self._conversation, hook.event, sample.input
        if not hook.source.is_read:
            return Verdict(event.name, warnings=[why_unread(hook.host)])
        if refusal := _plugin_refusal(hook):
            return Verdict(event.name, warnings=[refusal])
        if case := sample.case:  # before the hook's own trust, which must be the last thing that is read
            await Consent(case.file).require([case.test], person, restricted=conversation.restricted)
            conversation.env = {**conversation.env, **case.test.env}
            conversation.mode = case.test.mode or conversation.mode
        files = await self._trusted_files(person)
        alone = tuple(replace(file, hooks=(hook,) if file is self.file else (), lost=()) for file in files)
        with manual_session(runtime, conversation, person, Unattended()) as session:
            session.configuration = _FixedConfiguration(conversation, Layers(hook.host, alone))
            selection, _ = await session.plan(event.name, given)
            if not selection.chosen:
                return Verdict(event.name, warnings=[selection.skipped[hook]])
            verdict = await session.dispatch_and_wait(event.name, given)
            verdict.warnings += Layers(hook.host, alone).approval_notes(event.name)
            return verdict

    async def _trusted_files(self, person: Person) -> list[HookFile]:
        host, project, restricted = (
            self._conversation.host,
            self._conversation.project,
            self._conversation.restricted,
        )
        # Checked again after approval, as a script may have changed while the question was open.
        while not (trust := assess(host, project, self._files, restricted=restricted)).holds and needs_trust(
            self.file.source
        ):
            if not await ask_for_trust(person, trust):
                raise InputError(trust.warning)
            await anyio.to_thread.run_sync(trust.grant)
        return [
            each for each in self._files.values() if each and (trust.holds or not needs_trust(each.source))
        ]


class _FixedConfiguration(Configuration):
    """Holds files whose trust is settled, and does not follow the disk."""

    def __init__(self, conversation: Conversation, layers: Layers) -> None:
        super().__init__(conversation)
        self._fixed = View(layers, None, [], [], {})

    def changes(self) -> list[LoadedFile]:
        return []

    def view(self, *pending: LoadedFile) -> View:
        return self._fixed


def _plugin_refusal(hook: Hook) -> str | None:
    """Why another file, or another part of a marketplace's, keeps the hook from running."""
    source = hook.source
    if not source.has_root:
        return f"The files of the plugin {quoted(source.entry)} are not here, so its hooks cannot run."
    if source.scope is not Scope.PLUGIN:
        return None
    for file in loaded_files(source.host, source.plugin or Plugin(source.root), None):
        if stops_plugin(file):
            return f"Its plugin does not load: {file.dropped}"
    return None


def project_of(source: Source, folders: Sequence[Path]) -> Path:
    """Gives the project to run the file's hooks in. Any file but the user's own lies inside that project."""
    if source.project:
        return source.project
    is_installed = source.scope.attached and source.path.is_relative_to(config_root(source.host))
    if is_installed or source in settings_sources(source.host, None):
        return folders[0] if folders else Path.home()
    return next((each for each in folders if source.path.is_relative_to(each)), source.root)


def saved_version(hook: Hook, edited: HookFile, saved: HookFile) -> Hook:
    """The same handler in the saved file, or else the one that was edited into it."""
    by_name = {fingerprint(each): each for each in reversed(saved.hooks)}
    if same := by_name.get(fingerprint(hook)):
        return same
    for name in by_name.keys() - set(map(fingerprint, edited.hooks)):
        if by_name[name].node.path() == hook.node.path():
            return by_name[name]
    raise InputError("This hook is not saved yet, and only what is saved can run.")
