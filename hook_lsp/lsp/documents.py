"""The open hook files, and their diagnostics, kept in step with the disk and the settings."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup
from lsprotocol import types

from hook_lsp.base.cache import Memo
from hook_lsp.base.files import path_of
from hook_lsp.checks import Report, check
from hook_lsp.checks.options import Options
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, identify
from hook_lsp.lsp.convert import to_diagnostic
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.settings import Settings
from hook_lsp.model.verdict import Run
from hook_lsp.syntax.lines import Lines
from hook_lsp.syntax.tree import Span

_PAUSE = 0.01
"""Seconds in which a burst of edits gathers."""
_POLL_SECONDS = 0.5


@dataclass(frozen=True)
class _Buffer:
    """Any open file, as new settings may make a hook file of it."""

    path: Path
    version: int
    text: str
    options: Options


@dataclass(frozen=True)
class _Checks:
    """What the versions of one file share."""

    memo: Memo = field(default_factory=Memo)
    turn: anyio.Lock = field(default_factory=anyio.Lock)
    """Versions wait here for the check under way, and only the newest goes on. Other files do not wait."""


@dataclass(eq=False)
class Open:
    """One version of an open hook file."""

    uri: str
    version: int
    text: str
    source: Source
    lines: Lines
    options: Options
    checks: _Checks
    published: Report | None = None
    has_new_run: bool = False
    """Since the client last fetched the hints."""
    _file: HookFile | None = None
    _loading: threading.Lock = field(default_factory=threading.Lock)

    @property
    def file(self) -> HookFile:
        with self._loading:  # in Python 3.11, cached_property would make every other file wait too
            self._file = self._file or load(self.source, self.text)
            return self._file

    def is_stale(self) -> bool:
        return self.published is not None and self.published.is_stale

    def report(self) -> Report:
        """By the disk as it is now. It may take a while, so call it in a thread."""
        known = self.published
        if known and not known.is_stale:
            return known
        if known and self.source.path in known.seen:
            self._file = None  # how it was saved can decide whether it loads
        try:
            return check(self.file, self.options, self.checks.memo)
        except Exception as error:
            return Report([failure("check this file", error)], {})

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def span(self, where: types.Range) -> Span:
        return Span(self.offset(where.start), self.offset(where.end))


class Documents:
    def __init__(self, server: Server, tasks: TaskGroup) -> None:
        self._server, self._tasks = server, tasks
        self._settings = Settings(server, self._reconsider)
        self._buffers: dict[str, _Buffer] = {}
        self._open: dict[str, Open] = {}
        self._is_polling = False

    def get(self, uri: str) -> Open | None:
        return self._open.get(uri)

    def feature(self, method: str, options: object = None) -> Callable[[Callable[[Open, Any], object]], None]:
        """Answers a request about a hook file in a thread, so that typing goes on meanwhile."""

        def register(answer: Callable[[Open, Any], object]) -> None:
            @self._server.feature(method, options)
            async def handle(params: Any) -> object:
                document = self.get(params.text_document.uri)
                return document and await anyio.to_thread.run_sync(answer, document, params)

        return register

    def put(self, uri: str, version: int, text: str) -> None:
        if (path := path_of(uri)) is None:
            return
        known = self._buffers.get(uri)
        self._take(
            uri, _Buffer(path, version, text, known.options if known else self._settings.options(path))
        )
        if not self._is_polling:
            self._is_polling = True
            self._tasks.start_soon(self._poll)

    def close(self, uri: str) -> None:
        if buffer := self._buffers.pop(uri, None):
            self._settings.forget(buffer.path)
        self._withdraw(uri)

    def ran(self, run: Run) -> None:
        for document in self._open.values():
            if document.source.path.as_uri() == run.source.uri:
                document.has_new_run = True
                self._server.refresh(types.WORKSPACE_INLAY_HINT_REFRESH)

    def _take(self, uri: str, buffer: _Buffer) -> None:
        self._buffers[uri] = buffer
        path, text, options = buffer.path, buffer.text, buffer.options
        if source := identify(path, text, options.host_of(path)):
            lines = Lines(text, self._server.encoding)
            checks = self._open[uri].checks if uri in self._open else _Checks()
            self._open[uri] = Open(uri, buffer.version, text, source, lines, options, checks)
            self._tasks.start_soon(self._publish, self._open[uri])
        else:
            self._withdraw(uri)

    def _withdraw(self, uri: str) -> None:
        if self._open.pop(uri, None):
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    def _reconsider(self) -> None:
        """Takes up the options as they are now."""
        before = [each.source for each in self._open.values()]
        for uri, buffer in list(self._buffers.items()):
            with _contained(uri):
                if (options := self._settings.options(buffer.path)) != buffer.options:
                    self._take(uri, replace(buffer, options=options))
        if before != [each.source for each in self._open.values()]:
            self._server.refresh(types.WORKSPACE_INLAY_HINT_REFRESH)
            self._server.refresh(types.WORKSPACE_CODE_LENS_REFRESH)

    async def _poll(self) -> None:
        """A few `stat` calls. Not every client can watch files, and few do outside the workspace."""
        while self._buffers:
            self._reconsider()
            for document in list(self._open.values()):
                if await anyio.to_thread.run_sync(document.is_stale):
                    await self._publish(document)
            await anyio.sleep(_POLL_SECONDS)
        self._is_polling = False

    async def _publish(self, document: Open) -> None:
        await anyio.sleep(_PAUSE)
        async with document.checks.turn:
            if self._open.get(document.uri) is not document:
                return
            before = document.published
            report = document.published = await anyio.to_thread.run_sync(document.report)
        if self._open.get(document.uri) is not document or (before and before.findings == report.findings):
            return
        with _contained(document.uri):
            diagnostics = [
                to_diagnostic(self._server, document.lines, finding) for finding in report.findings
            ]
            params = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            self._server.text_document_publish_diagnostics(params)


@contextmanager
def _contained(uri: str) -> Iterator[None]:
    """A fault with one file must not end the conversations that this process holds."""
    try:
        yield
    except Exception:
        logging.getLogger("hook_lsp").exception("Could not check %s", uri)
