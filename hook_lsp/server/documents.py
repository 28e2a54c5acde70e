"""The open hook files, and their diagnostics."""

import logging
from dataclasses import dataclass
from functools import cached_property

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup
from lsprotocol import types

from hook_lsp.checks import check
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, identify
from hook_lsp.findings import Finding
from hook_lsp.server.convert import path_of, to_diagnostic
from hook_lsp.server.protocol import Server
from hook_lsp.syntax.lines import Lines

_PAUSE = 0.01
"""Seconds in which a burst of edits gathers."""


@dataclass(eq=False)
class Open:
    """One version of an open hook file."""

    uri: str
    version: int
    text: str
    source: Source
    lines: Lines

    @cached_property
    def file(self) -> HookFile:
        return load(self.source, self.text)

    @cached_property
    def findings(self) -> list[Finding]:
        return check(self.file).findings

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)


class Documents:
    def __init__(self, server: Server, tasks: TaskGroup) -> None:
        self._server, self._tasks = server, tasks
        self._open: dict[str, Open] = {}
        self._checking = anyio.Lock()

    def get(self, uri: str) -> Open | None:
        return self._open.get(uri)

    def put(self, uri: str, version: int, text: str) -> None:
        path = path_of(uri)
        source = identify(path, text) if path else None
        if source is None:
            self.remove(uri)
            return
        self._open[uri] = Open(uri, version, text, source, Lines(text, self._server.encoding))
        self._tasks.start_soon(self._publish, self._open[uri])

    def remove(self, uri: str) -> None:
        if self._open.pop(uri, None):
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))

    async def _publish(self, document: Open) -> None:
        await anyio.sleep(_PAUSE)
        async with self._checking:
            if self._open.get(document.uri) is not document:
                return
            try:
                findings = await anyio.to_thread.run_sync(lambda: document.findings)
            except Exception:  # a fault in one check must not end the conversations that this process holds
                logging.getLogger("hook_lsp").exception("Could not check %s", document.uri)
                return
        if self._open.get(document.uri) is document:
            diagnostics = [to_diagnostic(document.lines, finding) for finding in findings]
            params = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            self._server.text_document_publish_diagnostics(params)
