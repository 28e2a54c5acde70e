"""The files of one conversation, taken together: which hooks are in force, and why the rest are not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.model.host import Host, Scope


@dataclass(frozen=True, eq=False)
class Layers:
    host: Host
    files: tuple[HookFile, ...]
    """From the lowest precedence to the highest."""
    safe_mode: bool = False

    def values(self, name: str) -> Iterator[tuple[HookFile, Any]]:
        """Each file's value of a setting."""
        return ((file, file.settings[name]) for file in self.files if name in file.settings)

    def merged_list(self, name: str) -> list[str] | None:
        lists = [value for _, value in self.values(name)] if self.host.has_setting(name) else []
        return [item for value in lists for item in value] if lists else None

    def switched_off(self, file: HookFile) -> str | None:
        """Why none of a file's hooks run, though it loads."""
        managed = file.source.scope is Scope.MANAGED
        if self.safe_mode and not (managed and self.host.safe_mode_spares_managed):
            return "Safe mode is on."
        if switch := self._disabling(managed):
            return f"disableAllHooks is set in {switch.source.path}."
        if not managed and self.host.has_setting("allowManagedHooksOnly"):
            policy = [
                pair for pair in self.values("allowManagedHooksOnly") if pair[0].source.scope is Scope.MANAGED
            ]
            if policy and policy[-1][1] is True:
                return f"allowManagedHooksOnly is set in {policy[-1][0].source.path}."
        return None

    def _disabling(self, managed: bool) -> HookFile | None:
        switch = None
        for file, value in self.values("disableAllHooks"):
            scope = file.source.scope
            if self.host.disable_by_layer and managed and scope is not Scope.MANAGED:
                continue
            if value is True:
                switch = file
            elif self.host.disable_by_layer and scope is not Scope.PROJECT:  # a repository cannot undo it
                switch = None
        return switch

    @cached_property
    def hooks(self) -> dict[str, list[tuple[Hook, str | None]]]:
        """By event, every hook in file order, with the reason if it is not in force."""
        by_event: dict[str, list[tuple[Hook, str | None]]] = {}
        for file in self.files:
            reason = f"Its file is dropped: {file.dropped}" if file.dropped else self.switched_off(file)
            for hook in file.hooks:
                by_event.setdefault(hook.event.name, []).append((hook, reason))
        return by_event
