"""Finds the hook files of the workspace, and follows the disk: by the editor's events, and by polling."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

import anyio
from anyio.abc import TaskGroup
from lsprotocol import types

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import path_of
from hook_lsp.base.polling import INTERVAL, next_poll, poll_time
from hook_lsp.checks.exclusion import not_excluded
from hook_lsp.checks.folder_options import inherited
from hook_lsp.checks.options import DEFAULTS, FILE_NAME, Options
from hook_lsp.config.discovery import TEST_FILE, candidate_steps
from hook_lsp.config.nearby import nearby_hook_files
from hook_lsp.config.sources import SUFFIXES, may_hold_hooks
from hook_lsp.lsp.checker import Checker, contained
from hook_lsp.lsp.documents import Documents, OpenFile
from hook_lsp.lsp.pacing import Pace
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.settings import Settings

_CLOSED_POLL_SECONDS = 2
_CAN_WATCH = "workspace.did_change_watched_files.dynamic_registration"
_DECIDE_THE_WALK = (FILE_NAME, ".gitignore")


class Watcher:
    def __init__(
        self, server: Server, tasks: TaskGroup, settings: Settings, documents: Documents, checker: Checker
    ) -> None:
        self._server, self._tasks, self._settings = server, tasks, settings
        self._documents, self._checker = documents, checker
        self._is_watching = False
        self._folders: list[Path] = []
        self._changed: set[Path] = set()
        """The paths of the editor's events, until they are looked at."""
        self._wake = anyio.Event()
        self._next_walk = 0.0
        self.polls: list[Callable[[], None]] = []
        """Each is called with the poll of the open files, and may make a few `stat` calls."""
        server.once_ready.append(self._start)
        settings.watchers.append(self._on_settings)
        documents.watchers.append(self._on_document)

        @server.once_initialized.append
        def initialize(_params: types.InitializeParams) -> None:
            tasks.start_soon(self._poll_open_files)

        @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
        def did_change(params: types.DidChangeWatchedFilesParams) -> None:
            self._changed.update(filter(None, (path_of(each.uri) for each in params.changes)))
            self._wake.set()

    async def _start(self) -> None:
        self._tasks.start_soon(self._follow_workspace)
        if self._server.client_can(_CAN_WATCH):
            # A hook may name any file, and a folder that moves gives one event, under its own name.
            options = {"watchers": [{"globPattern": "**/*"}]}
            wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            with suppress(InputError):
                await self._server.request(types.CLIENT_REGISTER_CAPABILITY, types.RegistrationParams([wish]))
                self._is_watching = True

    def _on_settings(self) -> None:
        self._documents.reconsider()
        self._changed.update(self._server.folders)
        self._wake.set()

    def _on_document(self, before: OpenFile | None, _after: OpenFile | None) -> None:
        """An options file counts as it is typed."""
        if before and before.path.name == FILE_NAME:
            self._changed.add(before.path)
            self._wake.set()

    async def _poll_open_files(self) -> None:
        """A few `stat` calls. No editor watches every place that a hook file depends on."""
        while True:
            await next_poll()
            await (pace := Pace(self._server)).give_way()
            for poll in (self._documents.reconsider, *self.polls):
                with contained("the open files"):
                    poll()
            for path in self._checker.in_use:
                with contained(path):
                    if not self._checker.is_current(path):
                        self._checker.check_soon(path)
                await pace.step()

    async def _follow_workspace(self) -> None:
        while True:
            await (pace := Pace(self._server)).give_way()
            self._wake = anyio.Event()
            with contained("the workspace"):
                self._drop_removed_folders()
                self._documents.reconsider()
                await self._find_files()
                await self._check_stale_files(pace)
                await self._drop_excluded(pace)
                self._checker.settle([each for each in self._folders if _is_project(each)])
            with anyio.CancelScope(deadline=poll_time(max(pace.rest, _CLOSED_POLL_SECONDS - INTERVAL))):
                await self._wake.wait()

    async def _check_stale_files(self, pace: Pace) -> None:
        workspace = self._checker.workspace
        await pace.give_way()
        for path, result in list(workspace.results.items()):
            await pace.step()
            if not result.is_current(self._options(path), workspace.buffers):
                await self._checker.check(path)
                await pace.give_way()

    def _drop_removed_folders(self) -> None:
        before, self._folders = self._folders, self._server.folders
        if removed := set(before).difference(self._folders):
            for path in list(self._checker.workspace.results):
                if not removed.isdisjoint(path.parents) and set(self._folders).isdisjoint(path.parents):
                    self._checker.hide(path)
        self._changed.update(set(self._folders).difference(before))

    async def _drop_excluded(self, pace: Pace) -> None:
        """A file that has been open, or that was found before its `exclude` was written."""
        for path, result in list(self._checker.workspace.results.items()):
            if result.options.exclude and self._checker.is_shown(path) and self._is_excluded(path):
                self._checker.hide(path)
            await pace.step()

    def _is_excluded(self, path: Path) -> bool:
        roots = [each for each in self._folders if each in path.parents]
        return bool(roots) and not any(not_excluded(root, self._options)(path, False) for root in roots)

    def _options(self, path: Path) -> Options:
        return self._settings.read(path)[0]

    async def _find_files(self) -> None:
        changed, self._changed, started = self._changed, set(), time.monotonic()
        if is_due := not self._is_watching and started >= self._next_walk:
            changed.update(self._folders)
        # A project's own files come first, since the walk of a huge tree takes a while.
        tops = [each for each in self._folders if each in changed]
        nearby = (each for each in nearby_hook_files(tops) if not set(tops).isdisjoint(each.parents))
        pace = Pace(self._server)
        await self._show([each for each in nearby if not self._is_excluded(each)], pace)
        found = []
        for path in self._walk(changed):
            found += [path] if path else []
            await pace.step()
        if is_due or tops:
            self._next_walk = time.monotonic() + pace.rest
        await self._show(found, pace)

    async def _show(self, paths: list[Path], pace: Pace) -> None:
        for path in paths:
            if not self._checker.is_shown(path) and not set(self._server.folders).isdisjoint(path.parents):
                await self._checker.show(path)
                await pace.give_way()

    def _walk(self, changed: Collection[Path]) -> Iterator[Path | None]:
        """The hook files at and below the changed paths, as `check` would find them from the top.

        Each other step gives None, so that the caller can pause.
        """
        trees = {each.parent if each.name in _DECIDE_THE_WALK else each for each in changed}
        trees = {each for each in trees if each.suffix in SUFFIXES or os.path.isdir(each)}
        on_the_way = {str(folder) for each in trees for folder in each.parents}
        prefixes = tuple(os.path.join(each, "") for each in trees)

        def enters(name: str) -> bool:
            return name in on_the_way or os.path.join(name, "").startswith(prefixes)

        for root in self._folders:
            if enters(str(root)) and _is_project(root):
                yield from self._hook_files(root, enters)

    def _hook_files(self, root: Path, enters: Callable[[str], bool]) -> Iterator[Path | None]:
        options_of = inherited(self._options, self._folders)
        is_wanted = not_excluded(root, options_of)
        for siblings in candidate_steps(root, lambda name: enters(name) and is_wanted(Path(name), True)):
            yield None
            options = options_of(siblings[0]) if siblings else DEFAULTS
            for path in siblings:
                is_likely = options.host_of(path) or may_hold_hooks(path) or path.name == TEST_FILE
                yield path if is_likely and is_wanted(path, False) else None


def _is_project(folder: Path) -> bool:
    """An editor that is started in the home folder has no project, and everyone's files below it."""
    return not Path.home().is_relative_to(folder)
