"""Fires one handler by hand, with a sample event that the person may edit."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import anyio
import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.json_values import parse
from hook_lsp.base.storage import locked, state_folder, write_whole
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.ids import digest, fingerprint
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import Source, settings_sources, why_unread
from hook_lsp.model.files import Scope
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.history import History
from hook_lsp.runtime.payload import build_payload
from hook_lsp.runtime.ports import Person, Unattended
from hook_lsp.runtime.runner import Runner, Stoppable
from hook_lsp.runtime.selection import select
from hook_lsp.runtime.trust.assessment import assess, needs_trust
from hook_lsp.runtime.trust.prompt import ask_for_trust
from hook_lsp.simulate.examples import fitting_arguments, fitting_subject
from hook_lsp.simulate.samples import sample_input
from hook_lsp.verdicts.merge import merge


class Trial:
    """Of a hook file as it is saved."""

    def __init__(
        self, source: Source, folders: Sequence[Path], encoding: str, *, restricted: bool = False
    ) -> None:
        project = project_of(source, folders)
        self._conversation = Conversation(source.host, project, encoding=encoding, restricted=restricted)
        self._files = Configuration(self._conversation).files
        real = os.path.realpath(source.path)
        # A file that the host does not read from there is tried as one more of the project's, trust and all.
        scope = source.scope if source.scope.attached else Scope.LOCAL
        stranger = replace(source, scope=scope, project=self._conversation.project)
        source = next((each for each in self._files if os.path.realpath(each.path) == real), stranger)
        self.file = self._files[source] = load(source, read_text(source.path))

    def event_input(self, hook: Hook, given: Json | None) -> Json:
        """What is given, or else the person's own sample, with what it leaves out filled in."""
        return fitting_sample(
            hook, self._conversation.project, _edited_sample(hook) if given is None else given
        )

    async def fire(self, hook: Hook, given: Json, person: Person, history: History) -> Verdict:
        """`hook` is one of `file`. Where the host would pass it over, there is no run but a warning."""
        conversation, event = self._conversation, hook.event
        if not hook.source.is_read:
            return Verdict(event.name, warnings=[why_unread(hook.host)])
        files = await self._trusted_files(person)
        alone = tuple(replace(file, hooks=(hook,) if file is self.file else ()) for file in files)
        layers, runner = Layers(hook.host, alone), Runner(conversation, person, Unattended(), history)
        answers: list[Verdict] = []

        async def run() -> None:
            job = runner.job(hook, payload, layers, selection.undecided.get(hook))
            answers.append((await runner.run(job, Stoppable())).verdict)

        try:
            payload = build_payload(conversation, Payload(event, given))
            selection = await select(conversation, layers, payload)
            if not selection.chosen:
                return Verdict(event.name, warnings=[selection.skipped[hook]])
            async with anyio.create_task_group() as tasks:  # only a child can clean up after a cancellation
                tasks.start_soon(run)
            return merge(hook.host, event, answers)
        finally:
            conversation.forget()

    async def _trusted_files(self, person: Person) -> list[HookFile]:
        host, project, restricted = (
            self._conversation.host,
            self._conversation.project,
            self._conversation.restricted,
        )
        # Again after a yes, as a script may have changed while the question was open.
        while not (trust := assess(host, project, self._files, restricted=restricted)).holds and needs_trust(
            self.file.source
        ):
            if not await ask_for_trust(person, trust):
                raise InputError(trust.warning)
            await anyio.to_thread.run_sync(trust.grant)
        return [
            each for each in self._files.values() if each and (trust.holds or not needs_trust(each.source))
        ]


def project_of(source: Source, folders: Sequence[Path]) -> Path:
    """Where the file's hooks are tried. Unless the file is the person's own, it lies in there."""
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


def editable_sample(hook: Hook, project: Path) -> Path:
    """The file whose event later trials use. It starts as the built-in sample."""
    path = _sample_path(hook)
    with locked(path):
        if not _sample_text(hook):
            text = json.dumps(fitting_sample(hook, project, {}), indent=2, ensure_ascii=False) + "\n"
            write_whole(path, text.encode(errors="backslashreplace"), 0o600)
    return path


def fitting_sample(hook: Hook, project: Path, given: Json) -> Json:
    fitting = fitting_subject(hook, project)
    sample = sample_input(hook.host, hook.event, project, fitting | given)
    if hook.event.on_tool and "tool_input" not in given and sample["tool_name"] == fitting.get("tool_name"):
        sample["tool_input"] |= fitting_arguments(hook, project)
    return sample


def _edited_sample(hook: Hook) -> Json:
    try:
        given = parse(_sample_text(hook) or "{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"The sample event in {_sample_path(hook)} is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise InputError(f"The sample event in {_sample_path(hook)} must be an object of the event's fields.")
    return given


def _sample_text(hook: Hook) -> str:
    path = _sample_path(hook)
    return read_text(path).strip() if os.path.exists(path) else ""


def _sample_path(hook: Hook) -> Path:
    """By what selects the handler, so that a sample outlasts work on the command."""
    name = digest(os.path.realpath(hook.source.path), hook.group.matcher, hook.condition)
    return state_folder() / "samples-v1" / f"{hook.event.name}-{name}.json"
