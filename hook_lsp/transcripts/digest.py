"""What an editor shows of the transcripts: the latest runs, and the handlers that keep failing."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from hook_lsp.base.text import shorten
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.config.ids import fingerprint
from hook_lsp.model.event import Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.transcript import RecordedRun
from hook_lsp.model.verdict import Entry
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.history import AgentRun, PastAgentRun, locate_hook
from hook_lsp.scripts.invocations import Resolver
from hook_lsp.scripts.trusted import project_scripts
from hook_lsp.transcripts.following import Follower
from hook_lsp.transcripts.handlers import Handlers, agents_configuration
from hook_lsp.transcripts.summary import Failures
from hook_lsp.transcripts.words import iso

_KEEPS_FAILING = 3
_CANNOT_START = (126, 127)


class Digest:
    def __init__(self, follower: Follower, encoding: str) -> None:
        self._follower, self._encoding = follower, encoding
        self._handlers: Handlers | None = None
        self._count = 0
        self._written: dict[tuple[Path, str], float] = {}
        """When each version of a handler was first seen. 0 for those that were there from the start."""
        self.runs: list[PastAgentRun] = []
        self.failing: dict[Hook, str] = {}

    def refresh(self) -> None:
        before = self._handlers
        handlers = self._handlers = self._todays_handlers()
        if handlers is not before or self._count != self._follower.count:
            self._count = self._follower.count
            self.runs = [self._past(run, handlers.behind(run)) for run in self._follower.runs]
        self.failing = dict(self._failing(handlers))

    @cached_property
    def _configuration(self) -> Configuration:
        return agents_configuration(self._follower.host, self._follower.project)

    def _todays_handlers(self) -> Handlers:
        for change in self._configuration.changes():
            self._configuration.accept(change)
        handlers = Handlers.of(self._configuration, self._follower.project, self._handlers)
        if handlers is not self._handlers:
            now = time.time() if self._handlers else 0
            for hook in handlers.hooks:
                self._written.setdefault((hook.source.path, fingerprint(hook)), now)
        return handlers

    def _failing(self, handlers: Handlers) -> Iterator[tuple[Hook, str]]:
        by_hook: dict[Hook, list[RecordedRun]] = defaultdict(list)
        for runs in self._follower.failures():
            if hook := handlers.behind(runs[-1]):
                by_hook[hook] += runs if runs[-1].command else filter(handlers.behind, runs)
        for hook, runs in by_hook.items():
            if len(runs) >= _KEEPS_FAILING and len(runs := self._still_apply(hook, runs)) >= _KEEPS_FAILING:
                failures = Failures(runs[0], runs[-1])
                for run in runs:
                    failures.add(hook.host, run)
                said = shorten((runs[-1].stderr or "").replace(f"{self._follower.project}{os.sep}", ""), 160)
                yield hook, f"{failures.sentence}." + (f" It said: {said}" if said else "")

    def _still_apply(self, hook: Hook, runs: list[RecordedRun]) -> list[RecordedRun]:
        """Those of the handler and its scripts as they are now, oldest first."""
        runs = sorted(runs, key=lambda each: each.time)
        written = self._written[hook.source.path, fingerprint(hook)]
        since = max([written, *_script_changes(hook, runs[-1])])
        limits = (None, round(hook.timeout * 1000))
        return [each for each in runs if each.time > since and each.timeout_ms in limits]

    def _past(self, run: RecordedRun, hook: Hook | None) -> PastAgentRun:
        shown = AgentRun(
            f"{run.id}@{run.time}",
            hook.label if hook else run.command,
            locate_hook(hook, self._encoding) if hook else None,
            run.status,
            run.exit_code,
            run.stdout or "",
            run.stderr or "",
            run.duration_ms,
            (Entry("feedback", run.reason),) if run.reason else (),
            bool(run.timed_out),
            run.decision,
        )
        host, workspace = self._follower.host.name, self._follower.project.as_uri()
        return PastAgentRun(
            iso(run.time), run.conversation, host, workspace, run.event, shown, self._input(run)
        )

    def _input(self, run: RecordedRun) -> Json | None:
        values: dict[Role, object] = {Role.PROMPT: run.prompt}
        if call := run.call:
            values = {
                Role.TOOL: call.tool,
                Role.ARGUMENTS: call.arguments,
                Role.CWD: call.cwd,
                Role.MODE: call.mode,
            }
        event = self._follower.host.events.get(run.event)
        return (Payload.of(event, values).data or None) if event else None


def _script_changes(hook: Hook, latest: RecordedRun) -> Iterator[float]:
    for path in project_scripts(hook) | {each.path for each in Resolver(hook).calls() if each.path}:
        with suppress(OSError):
            status = path.stat()
            # Neither `chmod` nor a move changes the time of the last write.
            is_about_it = latest.exit_code in _CANNOT_START and path.name in (latest.stderr or "")
            yield status.st_ctime if is_about_it else status.st_mtime
