"""Some agents run another's project files themselves, with payloads of their own.

The relay must not run those hooks a second time. A guard is the exception: the agent's own run of it may
never see the path, or may lose the reason.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.loader import load
from hook_lsp.config.relay_command import relay_command
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.relay.fired import Fired, borrows

_OF_A_CALL = (EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL, EventKind.TOOL_FAILURE)


def saved_layers(host: Host, project: Path) -> Layers:
    """The files as the agent itself reads them, which it does whether or not hook-lsp trusts them."""
    return Layers(host, tuple(_saved_files(host, project)))


def _saved_files(host: Host, project: Path) -> Iterator[HookFile]:
    for source in settings_files(host, project):
        with suppress(InputError):
            yield load(source, read_text(source.path))


def in_force(layers: Layers) -> list[Hook]:
    return [hook for entries in layers.hooks.values() for hook, why_not in entries if not why_not]


class Overlap:
    """What the caller runs by itself for one event."""

    def __init__(self, fired: Fired) -> None:
        self._fired = fired

    @property
    def has_other_relay(self) -> bool:
        """Whether an entry in the caller's own files does all that this borrowed one would."""
        run = self._fired.run
        return self._fired.is_borrowed and any(
            not hook.source.is_borrowed and (run is None or command.run == run.name)
            for hook in self._selected(self._fired.kind)
            if (command := relay_command(hook))
        )

    def runs_too(self, hook: Hook) -> bool:
        """For a hook of the run host. It goes by the command, as another file may repeat that."""
        return hook.label in self.labels

    def missed_keys(self, arguments: Json) -> Json:
        """Those of a call's translated arguments that the caller's own run of a hook would look for."""
        fired = self._fired
        unseen = {key: value for key, value in arguments.items() if key not in fired.payload.arguments}
        hooks = [hook for kind in _OF_A_CALL for hook in self._borrowed(kind)] if unseen else []
        return {key: value for key, value in unseen.items() if any(mentions(each, key) for each in hooks)}

    @cached_property
    def labels(self) -> set[str]:
        """The commands of the run host's hooks that the caller starts itself."""
        return {each.label for each in self._borrowed(self._fired.kind)}

    @cached_property
    def _hooks(self) -> list[Hook]:
        return in_force(saved_layers(self._fired.caller, self._fired.project))

    def _borrowed(self, kind: EventKind | None) -> list[Hook]:
        caller, run = self._fired.caller, self._fired.run
        hooks = self._selected(kind) if run and borrows(caller, run) else []
        return [each for each in hooks if each.source.is_borrowed]

    def _selected(self, kind: EventKind | None) -> list[Hook]:
        """Those for this event, or for another event of the same call."""
        caller, payload = self._fired.caller, self._fired.payload
        if kind is None or (event := caller.event_of(kind)) is None:
            return []
        if kind is not self._fired.kind:
            payload = Payload.of(event, {role: payload.get(role) for role in (Role.TOOL, Role.ARGUMENTS)})
        hooks = (each for each in self._hooks if each.event.kind is kind)
        return [each for each in hooks if selects(each, caller.payload_for(each.event, payload))]


def selects(hook: Hook, payload: Payload) -> bool:
    try:
        return read_matcher(hook.host, hook.event, hook.group.matcher).selects(payload.subject)
    except RunawayMatcher:
        return True


def mentions(hook: Hook, word: str) -> bool:
    """Whether the word stands in the hook's command, or in one of its scripts in the project."""
    from hook_lsp.scripts.trusted import project_scripts  # tree-sitter is slow to import

    for path in project_scripts(hook):
        with suppress(InputError):
            if word in read_text(path):
                return True
    return word in hook.label
