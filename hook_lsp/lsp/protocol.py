"""pygls, made to answer every request and to leave custom params alone.

Every private pygls name that we use is in this file.
"""

import asyncio
import logging
import time
import uuid
from collections.abc import Awaitable, Callable
from enum import Enum
from pathlib import Path
from typing import Any, TypeVar

from cattrs import Converter, transform_error
from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp._capabilities import get_capability
from pygls.lsp.server import LanguageServer
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    JsonRPCResponseMessage,
    LanguageServerProtocol,
    lsp_method,
)

from hook_lsp import __version__
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import path_of
from hook_lsp.base.wire import Json
from hook_lsp.rpc.framing import Refusal, error_of, frame, is_response
from hook_lsp.service.service import CAPABILITY

ACTION_LITERALS = "text_document.code_action.code_action_literal_support"
_Codes = types.ErrorCodes
_REFRESHES = {
    types.WORKSPACE_INLAY_HINT_REFRESH: "workspace.inlay_hint.refresh_support",
    types.WORKSPACE_CODE_LENS_REFRESH: "workspace.code_lens.refresh_support",
}
_FIRST_KINDS = 18
_Kind = TypeVar("_Kind", types.CompletionItemKind, types.SymbolKind)
logger = logging.getLogger("hook_lsp")


class Protocol(LanguageServerProtocol):
    on_exit: Callable[[int], None]
    _server: "Server"
    _unsent = b""
    _is_leaving = False
    """From the shutdown request on. pygls counts from its answer, which waits for SessionEnd hooks."""

    def exit(self) -> None:
        self.on_exit(0 if self._is_leaving else 1)

    def receive(self, message: Json | Refusal) -> None:
        self._server.last_heard = time.monotonic()
        if isinstance(message, Refusal):
            self._send_data(message.response())
        elif is_response(message):
            self._response(message)
        else:
            self._call(message)

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """In the request's own task: pygls starts another, which a cancellation would leave running."""
        if params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"command: there is no command {params.command}.")
        return await self.fm.commands[params.command](next(iter(params.arguments or ()), None))

    def _send_response(self, msg_id: int | str, result: Any = None, error: Any = None) -> None:
        if isinstance(result, types.InitializeResult):  # pygls offers no place for a capability of our own
            result.capabilities.experimental = CAPABILITY
            if not self._server.client_can(ACTION_LITERALS):  # then LSP allows no options
                result.capabilities.code_action_provider = True
        if error and error.code == _Codes.InternalError:
            error.data = None  # pygls puts the traceback there
        super()._send_response(msg_id, result, error)

    def notify_soon(self, method: str, params: object) -> None:
        """Sends plain JSON, in one write with the others of this turn of the event loop.

        An event starts and ends many hooks at once, and each write wakes the client.
        """
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent += frame({"method": method, "params": params})

    def _flush(self) -> None:
        unsent, self._unsent = self._unsent, b""
        if unsent and self.writer:
            self.writer.write(unsent)

    def _send_data(self, data: Any) -> None:
        self._flush()
        super()._send_data(data)

    def _serialize_message(self, data: Any) -> dict[str, Any]:
        """The results of hooks/* are plain JSON already, which cattrs would copy value by value."""
        if isinstance(data, JsonRPCResponseMessage):
            return {"jsonrpc": data.jsonrpc, "id": data.id, "result": data.result}
        return super()._serialize_message(data)

    def _execute_handler(self, msg_id: int | str, *arguments: Any, **options: Any) -> None:
        """pygls would keep the future of every notification for ever."""
        super()._execute_handler(msg_id, *arguments, **options)
        if future := self._request_futures.get(msg_id):
            future.add_done_callback(lambda _: self._request_futures.pop(msg_id, None))

    def _call(self, data: Json) -> None:
        method, message_id = data["method"], data.get("id")
        if method == types.EXIT:
            self.exit()
            return
        try:
            self._admit(method, is_request=message_id is not None)
            params = self._params(method, data.get("params"))
        except Refusal as refusal:
            if message_id is not None:  # a notification gets no answer
                self._send_data(refusal.response(message_id))
            return
        if message_id is None:
            self.handle_message(JsonRPCNotification(method, self.VERSION, params))
        else:
            self._is_leaving |= method == types.SHUTDOWN
            self.handle_message(JsonRPCRequestMessage(message_id, method, self.VERSION, params))

    def _admit(self, method: str, *, is_request: bool) -> None:
        if self._is_leaving and is_request:
            raise Refusal(_Codes.InvalidRequest, "The server is shutting down.")
        if self._workspace is None and method != types.INITIALIZE:
            raise Refusal(_Codes.ServerNotInitialized, "Send initialize first.")
        if self._workspace is not None and method == types.INITIALIZE:
            raise Refusal(_Codes.InvalidRequest, "The server is already initialized.")
        known: Any = types.METHOD_TO_TYPES.get(method)
        if known and is_request != bool(known[1]):
            raise Refusal(_Codes.MethodNotFound, f"{method} is not a request.")
        if method not in (*self.fm.features, *self.fm.builtin_features, types.CANCEL_REQUEST):
            raise Refusal(_Codes.MethodNotFound, f"There is no method {method}.")

    def _params(self, method: str, params: Any) -> Any:
        """Those of hooks/* stay plain JSON: pygls would rename `if`, `continue` and `async`."""
        known: Any = types.METHOD_TO_TYPES.get(method)
        try:
            return self._converter.structure(params, known[2]) if known and known[2] else params
        except Exception as error:  # lsprotocol's hooks raise whatever they run into
            cause = "; ".join(transform_error(error, path="params"))
            logger.warning("Invalid params for %s: %s", method, cause)
            raise Refusal(_Codes.InvalidParams, f"Invalid params: {cause}") from None

    def _response(self, data: Json) -> None:
        """Results stay plain JSON too, so that an odd one cannot leave its request waiting."""
        cause = error_of(data)
        error = None if cause is None else types.ResponseError(_Codes.UnknownErrorCode, cause)
        if data.get("id") in self._result_types:  # pygls keeps the client's requests and ours in one table
            self._handle_response(data["id"], data.get("result"), error)


def _converter() -> Converter:
    """LSP's enumerations grow, so a value that lsprotocol does not know stays as it came."""
    converter = converters.get_converter()
    for kind in vars(types).values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            converter.register_structure_hook(kind, _member)
    return converter


def _member(value: object, kind: type[Enum]) -> object:
    return next((each for each in kind if each.value == value), value)


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        # pygls splits lines at U+2028 and others, which corrupts incremental edits.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("hook-lsp", __version__, sync, protocol_cls=Protocol, converter_factory=_converter)
        self.once_initialized: list[Callable[[types.InitializeParams], None]] = []
        self.once_ready: list[Callable[[], Awaitable[None]]] = []
        """For the `initialized` notification, from which on the client may be asked."""
        self.last_heard = 0.0

        @self.feature(types.INITIALIZED)
        async def initialized(_params: types.InitializedParams) -> None:
            await asyncio.gather(*(callback() for callback in self.once_ready))

        @self.feature(types.INITIALIZE)
        def initialize(params: types.InitializeParams) -> None:
            if not params.workspace_folders and (root := self.workspace.root_uri):
                self.workspace.add_folder(types.WorkspaceFolder(root, ""))
            for callback in self.once_initialized:
                callback(params)

    @property
    def encoding(self) -> str:
        encoding = self.workspace.position_encoding or "utf-16"
        return str(getattr(encoding, "value", encoding))

    def capability(self, name: str) -> Any:
        return get_capability(self.client_capabilities, name)

    def client_can(self, capability: str) -> bool:
        return bool(self.capability(capability))

    def client_declares(self, name: str) -> bool:
        """A capability of our own."""
        match self.capability("experimental"):
            case {"hooks": dict(declared)}:
                return declared.get(name) is True
        return False

    def known_kind(self, capability: str, kind: _Kind, stand_in: _Kind) -> _Kind:
        """A client that lists no kinds knows only those of LSP's first version."""
        return kind if kind <= _FIRST_KINDS or self.capability(f"{capability}.value_set") else stand_in

    @property
    def folders(self) -> list[Path]:
        """Not from the keys, which pygls has decoded already."""
        return [path for each in self.workspace.folders.values() if (path := path_of(each.uri))]

    def notify(self, method: str, params: object) -> None:
        self.protocol.notify_soon(method, params)

    async def request(self, method: str, params: object) -> Any:
        """Asks the client, and withdraws the question if we stop waiting. A refusal is an `InputError`."""
        request_id = str(uuid.uuid4())
        try:
            return await self.protocol.send_request_async(method, params, request_id)
        except JsonRpcException as error:
            raise InputError(error.message) from None
        except asyncio.CancelledError:
            self.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(request_id))
            raise

    def refresh(self, method: str) -> None:
        """Has the client fetch something anew, if it can. Its answer is of no interest."""
        if self.client_can(_REFRESHES[method]):
            self.protocol.send_request(method)

    def report_server_error(self, error: Exception, source: object) -> None:
        """Only logs: the default writes to the client, and recurses once that is gone."""
        if not (isinstance(error, JsonRpcException) and error.code == _Codes.InvalidParams):
            logger.error("%s", error)
