"""Adding a ready-made hook, with its script and its tests."""

from collections.abc import Sequence
from pathlib import Path

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.changes import Change
from hook_lsp.base.text import listed
from hook_lsp.model.host import Host
from hook_lsp.plans.advice import Advice
from hook_lsp.plans.plan import Plan
from hook_lsp.recipes import adding


class NewHook(Plan):
    def __init__(
        self, recipe: str, project: Path, hosts: Sequence[Host], advice: Advice, buffers: Buffers
    ) -> None:
        """With no `hosts`, it is for those that the project has files for."""
        self._addition, self._advice = adding.plan(recipe, project, hosts, buffers), advice
        self.changes, self.warnings, self.sections = self._addition.changes, self._addition.notes, []
        self._settings = [adding.settings_path(host, project) for host in self._addition.hosts]

    @property
    def hook_changes(self) -> list[Change]:
        return [each for each in self.changes if each.path in self._settings]

    def summary(self, *, done: bool) -> str:
        what = f"{self._addition.recipe.name} for {listed((x.title for x in self._addition.hosts), 'and')}"
        if not self.changes:
            return f"The project has {what} already."
        return f"{'Added' if done else 'Would add'} {what}."

    def remarks(self, *, done: bool) -> list[str]:
        if done:
            return [f"Adding grants no trust: review it with {self._advice.trust}. Then run its tests."]
        return [self._addition.recipe.doc] if self.changes else []
