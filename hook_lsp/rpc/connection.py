"""JSON-RPC with one peer on a byte stream."""

import itertools
import logging
import math
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import anyio
from anyio.abc import ByteStream, SocketStream, TaskGroup

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.rpc import framing
from hook_lsp.rpc.framing import Frames, Refusal

Handler = Callable[[str, Any], Awaitable[object]]
_CANCEL = "$/cancelRequest"
_MAX_UNSENT = 2 * framing.MAX_BODY
"""A peer that leaves this many bytes unread is dropped."""
_RETRY_SECONDS = 1
_LOST = (anyio.BrokenResourceError, anyio.ClosedResourceError)
logger = logging.getLogger("hook_lsp")


class Connection:
    def __init__(self, stream: ByteStream) -> None:
        self._stream = stream
        self._outbox, self._unsent = anyio.create_memory_object_stream[bytes](math.inf)
        self._unsent_bytes = 0
        self._life = anyio.CancelScope()
        self._ids = itertools.count(1)
        self._waiting: dict[object, Callable[[Json], None]] = {}
        self._serving: dict[object, anyio.CancelScope] = {}

    @staticmethod
    async def over(peer: socket.socket) -> "Connection":
        # anyio's UNIXSocketStream logs a traceback if it is cancelled just as the peer writes or leaves.
        try:
            return Connection(await SocketStream.from_socket(peer))
        except ValueError:
            peer.close()
            raise ConnectionResetError("the other end has gone") from None

    async def serve(self, handle: Handler) -> None:
        """Passes requests and notifications to `handle` until the peer is gone, which cancels
        its open requests.
        """
        try:
            with self._life, self._outbox, self._unsent:
                async with self._stream, anyio.create_task_group() as tasks:
                    tasks.start_soon(self._write)
                    await self._read(handle, tasks)
                    self.close()
        finally:
            self.close()

    def close(self) -> None:
        self._life.cancel()
        for settle in self._waiting.values():
            settle({"error": "The connection has closed."})

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    async def request(self, method: str, params: object) -> Any:
        """Sends a request, and withdraws it if we stop waiting.

        An error response or a lost connection raises `InputError`.
        """
        if self._life.cancel_called:
            raise InputError("The connection has closed.")
        request_id, answered, responses = next(self._ids), anyio.Event(), list[Json]()

        def settle(response: Json) -> None:
            responses.append(response)
            answered.set()

        data = framing.frame({"id": request_id, "method": method, "params": params})
        if len(data) > framing.MAX_BODY:  # the peer's refusal could not name the request
            raise InputError(framing.TOO_LARGE)
        self._queue(data)
        self._waiting[request_id] = settle
        try:
            await answered.wait()
        finally:
            del self._waiting[request_id]
            if not responses:
                self.notify(_CANCEL, {"id": request_id})
        if (cause := framing.error_of(responses[0])) is not None:
            raise InputError(cause)
        return responses[0].get("result")

    async def _read(self, handle: Handler, tasks: TaskGroup) -> None:
        reader = Frames()
        with suppress(*_LOST):
            async for data in self._stream:
                for message in reader.feed(data):
                    self._receive(message, handle, tasks)

    def _receive(self, message: Json | Refusal, handle: Handler, tasks: TaskGroup) -> None:
        match message:
            case Refusal():
                self._send(message.response())
            case {"method": "$/cancelRequest", "params": {"id": int() | str() as request_id}}:
                if scope := self._serving.get(request_id):
                    scope.cancel()
            case {"method": _}:
                scope = self._serving[message.get("id")] = anyio.CancelScope()
                tasks.start_soon(self._answer, message, handle, scope)
            case _ if settle := self._waiting.get(message.get("id")):
                settle(message)

    async def _answer(self, message: Json, handle: Handler, scope: anyio.CancelScope) -> None:
        response = Refusal(framing.CANCELLED, "The request was cancelled.").response()
        try:
            with scope:
                response = {"result": await handle(message["method"], message.get("params"))}
        except Refusal as refusal:
            response = refusal.response()
        except InputError as error:
            response = Refusal(framing.INVALID_PARAMS, str(error)).response()
        except Exception as error:  # one peer's request must not end the server
            logger.exception("%s failed", message["method"])
            response = Refusal(framing.INTERNAL_ERROR, f"{type(error).__name__}: {error}").response()
        self._serving.pop(message.get("id"), None)
        if message.get("id") is not None:
            self._send({**response, "id": message["id"]})

    def _send(self, message: Json) -> None:
        self._queue(framing.frame(message))

    def _queue(self, data: bytes) -> None:
        self._unsent_bytes += len(data)
        if self._unsent_bytes > _MAX_UNSENT:
            self.close()
        elif not self._life.cancel_called:
            self._outbox.send_nowait(data)

    async def _write(self) -> None:
        with suppress(*_LOST):
            async for data in self._unsent:
                await self._stream.send(data)
                self._unsent_bytes -= len(data)
        self.close()


async def accept(
    listener: socket.socket, serve: Callable[[Connection], Awaitable[None]], tasks: TaskGroup
) -> None:
    """Serves each peer that comes, in a task of its own."""

    async def welcome(peer: socket.socket) -> None:
        try:
            connection = await Connection.over(peer)
        except ConnectionResetError:
            return
        await serve(connection)

    with listener:
        listener.setblocking(False)
        while True:
            await anyio.wait_readable(listener)
            try:
                tasks.start_soon(welcome, listener.accept()[0])
            except OSError:  # out of descriptors, for now
                await anyio.sleep(_RETRY_SECONDS)
