"""Finds the current handler that a recorded run belongs to."""

from collections import defaultdict
from pathlib import Path

from hook_lsp.base.text import fill_placeholders
from hook_lsp.config.hooks import Hook
from hook_lsp.model.host import Host
from hook_lsp.model.transcript import RecordedRun
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.scripts.invocations import path_variables


class Handlers:
    def __init__(self, hooks: list[Hook]) -> None:
        self.hooks = hooks
        self._named: dict[tuple[str, str | None], list[Hook]] = defaultdict(list)
        for hook in self.hooks:
            filled = fill_placeholders(hook.label, path_variables(hook))
            for name in {hook.label, filled, hook.handler.status} - {""}:
                self._named[hook.event.name, name].append(hook)

    @staticmethod
    def of(configuration: Configuration, known: "Handlers | None" = None) -> "Handlers":
        """`known` itself, if nothing has changed."""
        hooks = [hook for file in configuration.files.values() if file for hook in file.hooks]
        return known if known and known.hooks == hooks else Handlers(hooks)

    def behind(self, run: RecordedRun) -> Hook | None:
        """None if it is gone, or if different commands go by that name."""
        hooks = self._named.get((run.event, run.command), [])
        if len(hooks) > 1 and run.call:
            hooks = [each for each in hooks if may_select(each, run.call.tool)] or hooks
        return hooks[0] if len({each.label for each in hooks}) == 1 else None


def agents_configuration(host: Host, project: Path) -> Configuration:
    """The files as the agent reads them, regardless of hook-lsp's trust."""
    return Configuration(Conversation(host, project, trusted=True))


def may_select(hook: Hook, tool: str) -> bool:
    pattern = hook.host.read_matcher(hook.event, hook.group.matcher)
    return pattern.kind != "names" or not set(pattern.names).isdisjoint(hook.host.names_of(tool))
