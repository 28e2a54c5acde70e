"""The files of one conversation, taken together: which hooks are in force, and why the rest are not."""

from functools import cached_property
from pathlib import Path
from typing import Any

from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.model.event import Event
from hook_lsp.model.files import Review, Scope, Setting, Settings
from hook_lsp.model.host import Host


@frozen_by_identity
class Layers:
    host: Host
    files: tuple[HookFile, ...]
    """The files, from the lowest precedence to the highest."""
    safe_mode: bool = False

    def values(self, role: Setting) -> list[Any]:
        """Each file's value of a setting, if the host has one for that."""
        field = self.host.setting(role)
        return [file.settings[field.name] for file in self.files if field and field.name in file.settings]

    def merged_list(self, role: Setting) -> list[str] | None:
        lists = self.values(role)
        return [item for value in lists for item in value] if lists else None

    def switched_off(self, file: HookFile) -> str | None:
        """Why none of a file's hooks run, though it loads."""
        scope, plugin = file.source.scope, file.source.plugin
        if plugin:  # its skills count as the plugin does
            scope = Scope.MANAGED if plugin.enabled_by is Scope.MANAGED else Scope.PLUGIN
        return (
            self.refusal
            or self.host.switched_off(self.settings, scope, safe_mode=self.safe_mode)
            or self.host.switches_itself_off(Settings(file.source.path, scope, file.settings))
        )

    def disabled(self, hook: Hook) -> str | None:
        """Why the settings leave out this one hook."""
        review = self._review(hook)
        return (
            self._lost_events.get(hook.event.name)
            or self.host.disabled(self.settings, hook.handler)
            or (review.reason if review and review.is_off else None)
        )

    def unapproved(self, hook: Hook) -> str | None:
        """Why the agent on this machine skips a hook until the user approves it there."""
        review = self._review(hook)
        return review.reason if review and not review.is_off else None

    def approval_notes(self, event: str | None = None) -> list[str]:
        """For whoever runs hooks by hand: those in force here that the agent itself would skip."""
        hooks = (each for name, own in self.hooks.items() if event in (None, name) for each in own)
        alike: dict[tuple[Path, str], list[Hook]] = {}
        for hook, reason in hooks:
            if reason is None and (why := self.unapproved(hook)):
                alike.setdefault((hook.source.path, why), []).append(hook)
        return [
            f"{first.place}: {why} hook-lsp runs it anyway."
            + (f" The same goes for {len(rest)} more in that file." if rest else "")
            for (_, why), (first, *rest) in alike.items()
        ]

    def _review(self, hook: Hook) -> Review | None:
        file = Settings(hook.source.path, hook.source.scope, {})
        return self.host.review(self.settings, file, hook.event, hook.handler)

    def fired_by(self, event: Event) -> list[tuple[Hook, str | None]]:
        """The hooks of every spelling of the event: file by file, and in a file the usual spelling first."""
        found = [
            each for spelling in self.host.spellings(event) for each in self.hooks.get(spelling.name, ())
        ]
        places = {file.source.path: place for place, file in enumerate(self.files)}
        is_mixed = len({hook.event for hook, _ in found}) > 1
        return sorted(found, key=lambda each: places[each[0].source.path]) if is_mixed else found

    @cached_property
    def refusal(self) -> str | None:
        """Why the host would not start at all."""
        for file in self.files:
            is_ours = any(each.code == "not-checked" for each in file.findings)
            if file.dropped and not is_ours and file.source.is_vital:
                return f"{self.host.title} does not start until {file.source.path} is fixed."
        return None

    @cached_property
    def _lost_events(self) -> dict[str, str]:
        entries = (lost for file in self.files if not file.dropped for lost in file.lost if lost.takes_event)
        return {
            each.event: f"The matcher of the hook at {each.document.place(each.node.start)} is not a string."
            for each in entries
        }

    @cached_property
    def settings(self) -> list[Settings]:
        return [Settings(file.source.path, file.source.scope, file.settings) for file in self.files]

    @cached_property
    def hooks(self) -> dict[str, list[tuple[Hook, str | None]]]:
        """By event, every hook in file order, with the reason if it is not in force."""
        by_event: dict[str, list[tuple[Hook, str | None]]] = {}
        for file in self.files:
            reason = f"Its file is dropped: {file.dropped}" if file.dropped else self.switched_off(file)
            for hook in file.hooks:
                by_event.setdefault(hook.event.name, []).append((hook, reason or self.disabled(hook)))
        return by_event
