"""The files that are open in the editor."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import anyio.to_thread
from lsprotocol import types

from hook_lsp.base.buffers import Buffers, real_path
from hook_lsp.base.files import Stamp, path_of, stamp
from hook_lsp.checks.options import Options
from hook_lsp.checks.workspace import Workspace
from hook_lsp.config.discovery import TEST_FILE
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.plugin_files import root_of
from hook_lsp.config.sources import Source, identify
from hook_lsp.hosts.manifests import FILES
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.settings import Settings
from hook_lsp.model.verdict import Run
from hook_lsp.syntax.lines import Lines
from hook_lsp.syntax.tree import Span

_SCRIPT_LANGUAGES = ("shellscript", "sh", "bash", "zsh", "python", "javascript", "typescript")
_DATA_SUFFIXES = (".json", ".jsonc", ".md")
"""Not TOML: test files and options files get their findings as scripts do."""


@dataclass(eq=False)
class OpenFile:
    """One version of any open file."""

    uri: str
    version: int
    text: str
    path: Path
    real_path: Path
    language_id: str
    encoding: str

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text, self.encoding)

    @property
    def may_be_script(self) -> bool:
        return self.path.suffix not in _DATA_SUFFIXES

    @property
    def is_test_file(self) -> bool:
        return self.path.name == TEST_FILE

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def span(self, where: types.Range) -> Span:
        return Span(self.offset(where.start), self.offset(where.end))


@dataclass(eq=False)
class OpenHookFile(OpenFile):
    source: Source
    has_new_run: bool = False
    """Since the client last fetched the hints."""
    _file: HookFile | None = None
    _saved: Stamp = None
    _loading: threading.Lock = field(default_factory=threading.Lock)

    @property
    def file(self) -> HookFile:
        with self._loading:  # in Python 3.11, cached_property would make every other file wait too
            if self._file is None:
                self._saved, self._file = stamp(self.path), load(self.source, self.text)
            return self._file

    def reloaded(self) -> HookFile:
        """`file`, loaded again after a save: a byte order mark on the disk can decide whether it loads."""
        with self._loading:
            # How a marketplace's entries load also depends on the plugins beside it.
            if self._saved != stamp(self.path) or self.source.manifest == "catalogue":
                self._file = None
        return self.file


class Documents:
    def __init__(self, server: Server, settings: Settings, workspace: Workspace) -> None:
        self._server, self._settings, self._workspace = server, settings, workspace
        self._open: dict[str, OpenFile] = {}
        self._options: dict[str, Options] = {}
        self.watchers: list[Callable[[OpenFile | None, OpenFile | None], None]] = []
        """Each is told of the version before and the version after. None is a file that is not open."""

        @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
        def did_open(params: types.DidOpenTextDocumentParams) -> None:
            given = params.text_document
            self._put(given.uri, given.version, given.text, given.language_id)

        @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
        def did_change(params: types.DidChangeTextDocumentParams) -> None:
            given, known = params.text_document, self.get(params.text_document.uri)
            for change in params.content_changes[-1:]:
                self._put(given.uri, given.version, change.text, known.language_id if known else "")

        @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
        def did_close(params: types.DidCloseTextDocumentParams) -> None:
            self._close(params.text_document.uri)

    def get(self, uri: str) -> OpenFile | None:
        return self._open.get(uri)

    def at(self, path: Path) -> OpenFile | None:
        """The open file, under whichever link the editor has opened it."""
        real = real_path(path)
        return next((each for each in self._open.values() if each.real_path == real), None)

    @property
    def buffers(self) -> Buffers:
        return self._workspace.buffers

    def hook_file(self, uri: str) -> OpenHookFile | None:
        return document if isinstance(document := self.get(uri), OpenHookFile) else None

    @property
    def hook_files(self) -> dict[Path, OpenHookFile]:
        return {each.path: each for each in self._open.values() if isinstance(each, OpenHookFile)}

    @property
    def scripts(self) -> dict[Path, OpenFile]:
        """By their real paths. A hook need not run them."""
        others = (each for each in self._open.values() if not isinstance(each, OpenHookFile))
        return {each.real_path: each for each in others if each.may_be_script}

    def feature(
        self, method: str, options: object = None
    ) -> Callable[[Callable[[OpenHookFile, Any], object]], None]:
        """Answers a request about a hook file in a thread, so that typing goes on meanwhile."""

        def register(answer: Callable[[OpenHookFile, Any], object]) -> None:
            @self._server.feature(method, options)
            async def handle(params: Any) -> object:
                document = self.hook_file(params.text_document.uri)
                return document and await anyio.to_thread.run_sync(answer, document, params)

        return register

    def ran(self, run: Run) -> None:
        for path, document in self.hook_files.items():
            if path.as_uri() == run.source.uri:
                document.has_new_run = True
                self._server.refresh(types.WORKSPACE_INLAY_HINT_REFRESH)

    def options(self, path: Path) -> Options:
        """Those of an open hook file are read only when they change, and not for each edit."""
        document = self.hook_files.get(path)
        return self._options[document.uri] if document else self._settings.options(path)

    def reconsider(self) -> None:
        """Takes up the options and the manifests as they are now, which can make a hook file of any file."""
        before = [each.source for each in self.hook_files.values()]
        for uri, known in list(self._options.items()):
            document = self._open[uri]
            options = self._settings.options(document.path)
            if options != known or _has_new_role(document, options):
                self._options[uri] = options
                self._put(uri, document.version, document.text, document.language_id)
        if before != [each.source for each in self.hook_files.values()]:
            self._server.refresh(types.WORKSPACE_INLAY_HINT_REFRESH)
            self._server.refresh(types.WORKSPACE_CODE_LENS_REFRESH)

    def _put(self, uri: str, version: int, text: str, language_id: str) -> None:
        if (path := path_of(uri)) is None:
            return
        before, source = self.get(uri), None
        if language_id not in _SCRIPT_LANGUAGES and path.name != TEST_FILE:
            if uri not in self._options:
                self._options[uri] = self._settings.options(path)
            source = identify(path, text, self._options[uri].host_of(path))
        values = uri, version, text, path, real_path(path), language_id, self._server.encoding
        after = self._open[uri] = OpenHookFile(*values, source) if source else OpenFile(*values)
        self._workspace.buffers = self._workspace.buffers.with_text(path, text)
        self._tell(before, after)

    def _close(self, uri: str) -> None:
        if before := self._open.pop(uri, None):
            self._options.pop(uri, None)
            self._settings.forget(before.path)
            self._workspace.buffers = self._workspace.buffers.without(before.real_path)
            for other in self._open.values():  # the same file may be open through a link too
                if other.real_path == before.real_path:
                    self._workspace.buffers = self._workspace.buffers.with_text(other.path, other.text)
            self._tell(before, None)

    def _tell(self, before: OpenFile | None, after: OpenFile | None) -> None:
        for watcher in self.watchers:
            watcher(before, after)


def _has_new_role(document: OpenFile, options: Options) -> bool:
    """Whether a plugin's file is no longer what it was taken for, as when a manifest has come to name it."""
    before = document.source if isinstance(document, OpenHookFile) else None
    if not ((before and before.plugin) or any(root_of(host, document.path) for host in FILES)):
        return False
    return identify(document.path, document.text, options.host_of(document.path)) != before
