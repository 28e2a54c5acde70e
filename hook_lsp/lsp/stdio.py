"""Serving on stdin and stdout."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress

import anyio
from anyio.abc import TaskGroup

from hook_lsp.base import posix
from hook_lsp.base.polling import next_poll
from hook_lsp.lsp.app import create_server
from hook_lsp.lsp.protocol import Server
from hook_lsp.rpc import stdio
from hook_lsp.rpc.framing import Frames
from hook_lsp.runtime.runtime import FAREWELL_SECONDS, HURRIED_SECONDS, open_runtime

_POLL_SECONDS = 2


class _Output:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def write(self, data: bytes) -> None:
        stdio.write(self._descriptor, data)

    def close(self) -> None:
        pass


def serve(*, restricted: bool) -> int:
    incoming, outgoing = stdio.take_over()
    logging.basicConfig(format="hook-lsp: %(message)s")
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs a traceback for each refused request
    return anyio.run(_serve, incoming, outgoing, restricted)


async def _serve(incoming: int, outgoing: int, restricted: bool) -> int:
    loop, over, frames = asyncio.get_running_loop(), anyio.Event(), Frames()
    codes: list[int] = []
    farewell = anyio.CancelScope()

    def finish(code: int) -> None:
        codes.append(code)
        over.set()

    def hurry(number: int) -> None:
        farewell.deadline = min(farewell.deadline, anyio.current_time() + HURRIED_SECONDS)
        finish(128 + number)

    def receive(data: bytes) -> None:
        for message in frames.feed(data):
            server.protocol.receive(message)
        if not data:
            loop.call_soon(finish, 0)  # after the first step of the requests that have just come

    async with open_runtime(restricted=restricted) as runtime:
        server = create_server(runtime)
        server.protocol.set_writer(_Output(outgoing))
        server.protocol.on_exit = finish
        server.once_initialized.append(lambda params: _follow(params.process_id, server, runtime.tasks))
        posix.on_ending_signal(hurry)
        threading.Thread(target=_read, args=(incoming, loop, receive), daemon=True).start()
        await over.wait()
        with farewell:
            await runtime.shut_down(FAREWELL_SECONDS)
    return codes[0]


def _follow(editor: int | None, server: Server, tasks: TaskGroup) -> None:
    """A child of an editor that has died may hold our stdin open. One in another container cannot be seen."""

    async def outlive(pid: int) -> None:
        while posix.is_running(pid):
            await next_poll(_POLL_SECONDS)
        server.protocol.exit()

    if editor and posix.is_running(editor):
        tasks.start_soon(outlive, editor)


def _read(descriptor: int, loop: asyncio.AbstractEventLoop, receive: Callable[[bytes], None]) -> None:
    """In a thread, which works whether stdin is a pipe, a file or a Windows handle."""
    with suppress(RuntimeError):  # the loop has closed
        while data := stdio.read(descriptor, 1 << 16):
            loop.call_soon_threadsafe(receive, data)
        loop.call_soon_threadsafe(receive, b"")
