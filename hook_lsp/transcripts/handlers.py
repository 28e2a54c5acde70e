"""Finds the current handler that a recorded run belongs to."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.buffers import real_path
from hook_lsp.base.text import fill_placeholders
from hook_lsp.config.hooks import Hook
from hook_lsp.model.host import Host
from hook_lsp.model.transcript import RecordedRun
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.scripts.invocations import path_variables


class Handlers:
    def __init__(self, hooks: list[Hook], project: Path) -> None:
        self.hooks, self._project = hooks, project
        self._named: dict[tuple[str, str | None], list[Hook]] = defaultdict(list)
        self._in_file: dict[tuple[str, Path], list[Hook]] = defaultdict(list)
        for hook in self.hooks:
            event = hook.event.spelling_of or hook.event.name
            self._in_file[event, real_path(hook.source.path)].append(hook)
            filled = fill_placeholders(hook.label, path_variables(hook))
            for name in {hook.label, filled, hook.handler.status} - {""}:
                self._named[event, name].append(hook)

    @staticmethod
    def of(configuration: Configuration, project: Path, known: "Handlers | None" = None) -> "Handlers":
        """`known` itself, if nothing has changed."""
        hooks = [hook for file in configuration.files.values() if file for hook in file.hooks]
        return known if known and known.hooks == hooks else Handlers(hooks, project)

    def behind(self, run: RecordedRun) -> Hook | None:
        """None if it is gone, or if different commands go by that name."""
        hooks = self._named.get((run.event, run.command), []) if run.command else self._of_file(run)
        if len(hooks) > 1 and run.call:
            hooks = [each for each in hooks if may_select(each, run.call.tool)] or hooks
        return hooks[0] if len({each.label for each in hooks}) == 1 else None

    def _of_file(self, run: RecordedRun) -> list[Hook]:
        """Those that the file had for the event, unless it has been written since."""
        with suppress(OSError, ValueError):
            if run.file and (path := real_path(self._project / run.file)).stat().st_mtime <= run.time:
                return self._in_file.get((run.event, path), [])
        return []


def agents_configuration(host: Host, project: Path) -> Configuration:
    """The files as the agent reads them, regardless of hook-lsp's trust."""
    return Configuration(Conversation(host, project, trusted=True))


def may_select(hook: Hook, tool: str) -> bool:
    pattern = hook.host.read_matcher(hook.event, hook.group.matcher)
    return pattern.kind != "names" or not set(pattern.names).isdisjoint(hook.host.names_of(tool))
