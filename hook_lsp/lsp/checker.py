"""Decides when each hook file is checked, and has the findings published."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup
from lsprotocol import types

from hook_lsp.base.buffers import Buffers, real_path
from hook_lsp.base.cache import Memo
from hook_lsp.checks.options import Options
from hook_lsp.checks.workspace import Result, Workspace, check_file
from hook_lsp.config.ids import fingerprint
from hook_lsp.config.nearby import nearby_hook_files
from hook_lsp.lsp.diagnostics import Diagnostics
from hook_lsp.lsp.documents import Documents, OpenFile, OpenHookFile
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.finding import Finding

if TYPE_CHECKING:
    from hook_lsp.checks.open_scripts import ScriptUse

_PAUSE = 0.002
"""Seconds in which a burst of edits gathers, and a completion that follows one is answered."""


class Checker:
    def __init__(self, server: Server, tasks: TaskGroup, documents: Documents, workspace: Workspace) -> None:
        self._server, self._tasks, self._documents, self.workspace = server, tasks, documents, workspace
        self.diagnostics = Diagnostics(server, documents, workspace)
        self._due: set[Path] = set()
        self._turns: dict[Path, anyio.Lock] = defaultdict(anyio.Lock)
        """Versions wait here for the check under way, and only the newest goes on."""
        self._one_at_a_time = anyio.CapacityLimiter(1)
        """For closed files. An open one waits for no other file."""
        self._memos: dict[Path, Memo] = {}
        self._nearby: dict[Path, list[Path]] = {}
        """The hook files that may run each open script."""
        documents.watchers.append(self._on_document)

    @property
    def in_use(self) -> list[Path]:
        """The hook files that are open or that run an open script, and the open test files."""
        tests = (each.path for each in self._documents.scripts.values() if each.is_test_file)
        running = (path for path, result in self.workspace.results.items() if result.report.uses)
        return list(dict.fromkeys((*self._documents.hook_files, *running, *tests)))

    def is_shown(self, path: Path) -> bool:
        return path in self.diagnostics.shown

    def is_current(self, path: Path) -> bool:
        """Whether a check would find what the last one found."""
        known, document = self.workspace.results.get(path), self._documents.hook_files.get(path)
        return _holds(known, document, self._documents.options(path), self.workspace.buffers)

    async def show(self, path: Path) -> None:
        self.diagnostics.shown.add(path)
        await self.check(path)

    def hide(self, path: Path) -> None:
        """Withdraws the diagnostics of a closed hook file that is excluded or has left the workspace."""
        if path not in self._documents.hook_files and real_path(path) not in self._documents.scripts:
            self.diagnostics.shown.discard(path)
            result = self.workspace.results[path]
            if not result.report.uses:
                del self.workspace.results[path]
            self._publish(path, result, result)

    def settle(self, whole: list[Path]) -> None:
        """Every hook file in those folders has been checked, which shows the ignores that are unused."""
        if whole != self.workspace.whole:
            self.workspace.whole = whole
            reports = (each.report for each in self.workspace.results.values())
            for script in {comment.path for each in reports for comment in each.comments}:
                self.diagnostics.publish_script(script)
        self.diagnostics.publish_unused_ignores()

    async def findings(self, document: OpenFile) -> list[Finding]:
        """Those of this version, by the disk as it is now."""
        if isinstance(document, OpenHookFile) or document.is_test_file:
            await self.check(document.path)
        elif document.may_be_script:
            await self.check_readers(document.path)
        return self.diagnostics.findings(document)

    async def uses(self, document: OpenFile) -> "list[ScriptUse]":
        """The hooks that run a script. Once they are known, this waits for no check of a later edit."""
        if document.may_be_script and not self.workspace.uses(document.real_path):
            await self.check_readers(document.path)
        return self.workspace.uses(document.real_path)

    async def check_readers(self, script: Path) -> list[Path]:
        """Brings the hook files that read a script up to date, also before the walk has found them."""
        real = real_path(script)
        if real in self._nearby:  # it is open, so this is asked at each key, mostly of a script of no hook
            nearby = [each for each in self._nearby[real] if each not in self.workspace.results]
        else:
            nearby = [*self._find_nearby(script), *self._documents.hook_files]
        for path in dict.fromkeys((*nearby, *self.workspace.readers(real))):
            await self.check(path)
        return self.workspace.readers(real)

    def check_soon(self, path: Path) -> None:
        async def after_pause() -> None:
            await anyio.sleep(_PAUSE)
            await self._check(path)

        if path not in self._due:
            self._due.add(path)
            self._tasks.start_soon(after_pause)

    async def check(self, path: Path) -> None:
        """Checks the file if anything that it depends on has changed."""
        done = anyio.Event()

        async def to_the_end() -> None:  # in a task of its own, as editors cancel requests all the time
            await self._check(path)
            done.set()

        self._tasks.start_soon(to_the_end)
        await done.wait()

    async def _check(self, path: Path) -> None:
        async with self._turns[path]:
            self._due.discard(path)
            with contained(path):
                before = self.workspace.results.get(path)
                after = self.workspace.results[path] = await self._result(path, before)
                self._publish(path, before, after)

    async def _result(self, path: Path, known: Result | None) -> Result:
        document, options = self._documents.hook_files.get(path), self._documents.options(path)
        buffers, memo = self.workspace.buffers, self._memos.setdefault(path, Memo())

        def work() -> Result:
            if known and _holds(known, document, options, buffers):
                return known
            return check_file(path, document.reloaded() if document else None, options, buffers, memo)

        limiter = None if document else self._one_at_a_time
        result = await anyio.to_thread.run_sync(work, limiter=limiter)
        if not (document or result.report.uses):  # what a closed file has parsed is not worth its memory
            del self._memos[path]
        return result

    def _publish(self, path: Path, before: Result | None, after: Result) -> None:
        self.diagnostics.publish_hook_file(path)
        results = [after] if before is None or before is after else [before, after]
        for script in {name for each in results for name, text in each.scripts.items() if text is not None}:
            self.diagnostics.publish_script(script)
        if before is after:
            return
        if _lenses(before) != _lenses(after):
            self._server.refresh(types.WORKSPACE_CODE_LENS_REFRESH)
        # A script that was typed in during the first check of its hook file had no reader to call on.
        newly_read = set(after.scripts).difference(before.scripts if before else ())
        if not newly_read.isdisjoint(self._documents.scripts):
            self.check_soon(path)

    def _on_document(self, before: OpenFile | None, after: OpenFile | None) -> None:
        document = after or before
        assert document
        if before is None:
            self.diagnostics.opened(document)
        if isinstance(before, OpenHookFile) or isinstance(after, OpenHookFile) or document.is_test_file:
            self.diagnostics.shown.add(document.path)
            self.check_soon(document.path)
        elif after is None:
            self._nearby.pop(document.real_path, None)
        elif before is None and document.may_be_script:
            self._nearby[document.real_path] = self._find_nearby(document.path)
            for path in set(self._nearby[document.real_path]).difference(self.workspace.results):
                self.check_soon(path)
        for path in self.workspace.readers(document.real_path):
            self.check_soon(path)

    def _find_nearby(self, script: Path) -> list[Path]:
        return nearby_hook_files((*script.parents, *self._server.folders))


def _holds(known: Result | None, document: OpenHookFile | None, options: Options, buffers: Buffers) -> bool:
    return known is not None and known.is_current(options, buffers) and _has_same_role(known, document)


def _has_same_role(known: Result, document: OpenHookFile | None) -> bool:
    """A manifest can make a hook file of an open file, whose text and options stay as they are."""
    return not known.was_open or (known.file and known.file.source) == (document and document.source)


def _lenses(result: Result | None) -> list[tuple[Path, str]]:
    return [(use.path, fingerprint(use.hook)) for use in (result.report.uses if result else ())]


@contextmanager
def contained(path: Path | str) -> Iterator[None]:
    """A fault with one file must not end the conversations that this process holds."""
    try:
        yield
    except Exception:
        logging.getLogger("hook_lsp").exception("Could not check %s", path)
