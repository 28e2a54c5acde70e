"""The LSP client as the runtime's way to a person."""

from __future__ import annotations

import uuid
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
import anyio.to_thread
from lsprotocol import types

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import dump
from hook_lsp.lsp.convert import inert, line_location
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.ports import Level, Prompt, chosen

if TYPE_CHECKING:
    from hook_lsp.runtime.trust.assessment import Trust

_PATIENCE = 1
"""Seconds that a hook waits for the editor to set its progress up."""
_LEVELS = {
    "error": types.MessageType.Error,
    "warning": types.MessageType.Warning,
    "info": types.MessageType.Info,
}


class Editor:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._cancels: dict[types.ProgressToken, Callable[[], None]] = {}

        @server.feature(types.WINDOW_WORK_DONE_PROGRESS_CANCEL)
        def cancel(params: types.WorkDoneProgressCancelParams) -> None:
            self._cancels.get(params.token, lambda: None)()

    @asynccontextmanager
    async def progress(self, title: str, cancel: Callable[[], None]) -> AsyncIterator[None]:
        token, progress = str(uuid.uuid4()), self._server.work_done_progress
        self.changed()  # a hook that is slow enough for progress gets a row
        if not await self._create_progress(token):
            self._server.window_log_message(types.LogMessageParams(types.MessageType.Info, inert(title)))
            yield
            return
        self._cancels[token] = cancel
        progress.begin(token, types.WorkDoneProgressBegin(title=inert(title), cancellable=True))
        try:
            yield
        finally:
            del self._cancels[token]
            progress.end(token, types.WorkDoneProgressEnd())

    def tell(self, level: Level, text: str) -> None:
        self._server.window_show_message(types.ShowMessageParams(_LEVELS[level], inert(text)))

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        actions = [types.MessageActionItem(choice) for choice in choices]
        params = types.ShowMessageRequestParams(types.MessageType.Warning, inert(question), actions)
        answer = await self._request(types.WINDOW_SHOW_MESSAGE_REQUEST, params)
        title = answer.get("title") if isinstance(answer, dict) else None
        return chosen(self, title, choices)

    async def permit(self, prompt: Prompt) -> str | None:
        if not self._has_ui:
            return await self.ask(prompt.message, prompt.choices)
        answer = await self._request("hooks/permission", dump(prompt))
        return chosen(self, answer, prompt.choices)

    async def ask_trust(self, trust: Trust, choices: Sequence[str]) -> str | None:
        from hook_lsp.relay.summary import describe_relay  # neither is needed at the start
        from hook_lsp.runtime.trust.page import page_text, trust_page

        page = await anyio.to_thread.run_sync(trust_page, trust, describe_relay, self._server.encoding)
        if not self._server.client_declares("trustPage"):
            return await self.ask(page_text(page, trust.project), choices)
        answer = await self._request("hookLsp/trust", {**dump(page), "choices": list(choices)})
        return chosen(self, answer, choices)

    def report(self, verdict: Verdict, lines: list[str]) -> None:
        """Shows the verdict of an event that the user fired by hand."""
        if verdict.runs and self._server.client_declares("verdictPage"):
            self._server.protocol.notify("hookLsp/verdict", {"verdict": dump(verdict), "lines": lines})
            return
        went_well = verdict.runs and all(run.status != "failed" for run in verdict.runs)
        self.tell("info" if went_well else "warning", " \n".join(lines))  # Helix drops the line breaks

    def changed(self) -> None:
        if self._has_ui:
            self._server.protocol.notify("hooks/didChange", {})

    @property
    def _has_ui(self) -> bool:
        """The client has declared that it shows hooks in ways of its own."""
        return self._server.client_declares("ui")

    async def show(self, path: Path, line: int | None = None) -> None:
        selection = None if line is None else line_location(path, line).range
        answer, params = None, types.ShowDocumentParams(path.as_uri(), take_focus=True, selection=selection)
        if self._server.client_can("window.show_document.support"):
            answer = await self._request(types.WINDOW_SHOW_DOCUMENT, params)
        if not (isinstance(answer, dict) and answer.get("success")):
            self.tell("info", f"To review: {path}")

    async def _create_progress(self, token: str) -> bool:
        if self._server.client_can("window.work_done_progress"):
            with anyio.move_on_after(_PATIENCE), suppress(InputError):
                await self._server.request(
                    types.WINDOW_WORK_DONE_PROGRESS_CREATE, types.WorkDoneProgressCreateParams(token)
                )
                return True
        return False

    async def _request(self, method: str, params: object) -> Any:
        try:
            return await self._server.request(method, params)
        except InputError:
            return None
