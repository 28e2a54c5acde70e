"""One side of the proxy: the editor or the agent."""

import asyncio
import itertools
import math
import os
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import TypeVar

import anyio

from hook_lsp.acp.message import Id, Message
from hook_lsp.base.errors import InputError
from hook_lsp.rpc import stdio
from hook_lsp.rpc.framing import MAX_BODY
from hook_lsp.runtime.conversation import new_id

WITHDRAW = "$/cancel_request"
_CHUNK = 256 * 1024
_T = TypeVar("_T")


class Peer:
    """The editor or the agent.

    Its descriptors are used in threads, which works for pipes, sockets and files.
    """

    def __init__(self, name: str, incoming: int, outgoing: int) -> None:
        self.name, self._incoming, self._outgoing = name, incoming, outgoing
        self.unanswered: dict[Id, Message] = {}
        """The requests from this peer that have no response yet."""
        self.held: dict[Id, Callable[[], None]] = {}
        """For each of its requests that has not been passed on, a function that drops it."""
        self._expected: dict[Id, Callable[[Message], None]] = {}
        self._outbox, self._unsent = anyio.create_memory_object_stream[bytes](math.inf)
        self._unsent_bytes, self._progress = 0, anyio.Event()
        # Neither side can come upon such an id, so theirs pass through as they are.
        self._prefix, self._numbers = f"hook-lsp-{new_id()}-", itertools.count(1)

    async def lines(self) -> AsyncIterator[bytes]:
        parts: list[bytes] = []
        size = 0
        while chunk := await _in_thread(partial(stdio.read, self._incoming, _CHUNK)):
            *ends, rest = chunk.split(b"\n")
            if size + len(ends[0] if ends else rest) > MAX_BODY:
                raise InputError(f"The {self.name} sent a message past the limit of {MAX_BODY >> 20} MiB.")
            for end in ends:
                yield b"".join([*parts, end, b"\n"])
                parts, size = [], 0
            parts.append(rest)
            size += len(rest)
        if size:
            yield b"".join([*parts, b"\n"])

    def send(self, message: Message, then: Callable[[Message], None] | None = None) -> None:
        """Queues a message without waiting.

        With `then`, the response goes there and not to the other side.
        """
        if then:
            self._expected[message.id] = then
        if message.is_response:
            self.unanswered.pop(message.id, None)
        with suppress(anyio.ClosedResourceError):
            self._outbox.send_nowait(message.line)
            self._unsent_bytes += len(message.line)

    def notify(self, method: str, **params: object) -> None:
        self.send(Message.of(method=method, params=params))

    async def exchange(self, request: Message) -> Message:
        responses: list[Message] = []
        answered = anyio.Event()

        def settle(response: Message) -> None:
            responses.append(response)
            answered.set()

        self.send(request, settle)
        await answered.wait()
        return responses[0]

    async def request(self, method: str, **params: object) -> Message:
        """Sends a request of the proxy's own.

        It is withdrawn if we stop waiting, and a late response is dropped.
        """
        request = Message.of(id=f"{self._prefix}{next(self._numbers)}", method=method, params=params)
        try:
            return await self.exchange(request)
        finally:
            if self._expected.pop(request.id, None):
                self.notify(WITHDRAW, requestId=request.id)

    def claims(self, message: Message) -> bool:
        """Takes in a message from this peer. Returns True if it needs no further handling."""
        if message.is_request:
            self.unanswered[message.id] = message
        elif message.is_response:
            if then := self._expected.pop(message.id, None):
                then(message)
            return bool(then) or str(message.id).startswith(self._prefix)
        elif message.method == WITHDRAW:
            target = message.params.get("requestId")
            if isinstance(target, Id) and (drop := self.held.get(target)):
                drop()
                return True
        return False

    async def keep_up(self) -> None:
        """Applies backpressure: a side that does not read slows the other, as it would with no
        proxy between them.
        """
        while self._unsent_bytes > _CHUNK:
            await self._progress.wait()

    async def write_all(self) -> None:
        """Writes queued messages until `hang_up` is called, and then those that are left."""
        with self._unsent:
            async for line in self._unsent:
                waiting = self._unsent.statistics().current_buffer_used
                data = b"".join([line, *(self._unsent.receive_nowait() for _ in range(waiting))])
                await _in_thread(partial(stdio.write, self._outgoing, data))
                self._unsent_bytes -= len(data)
                self._progress.set()
                self._progress = anyio.Event()
        os.close(self._outgoing)

    def hang_up(self) -> None:
        self._outbox.close()


async def _in_thread(work: Callable[[], _T]) -> _T:
    """Runs `work` in a daemon thread.

    One of anyio's, waiting on a silent peer, would keep the process alive.
    """
    done = Future[_T]()
    done.set_running_or_notify_cancel()
    threading.Thread(target=lambda: done.set_result(work()), daemon=True).start()
    return await asyncio.wrap_future(done)
