"""`hook-lsp relay --run` with no editor: a child stands in for the editor's server.

The agent waits for the relay's exit, and async hooks must not hold that up. They live on in the child.
"""

import os
import socket
from collections.abc import Awaitable, Callable

import anyio

from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts import host_named
from hook_lsp.relay.server import Relay
from hook_lsp.rpc import sockets
from hook_lsp.rpc.connection import Connection
from hook_lsp.runtime.ports import Nobody
from hook_lsp.runtime.runtime import open_runtime


def answer_alone(host: str | None, run: str, payload: Json, env: dict[str, str], untrusted: str) -> object:
    """Raises `OSError` if the child cannot start, or dies."""
    for name in filter(None, (host, run)):
        host_named(name)
    if not posix.IS_POSIX:
        raise InputError(f"Cannot run the hooks: {posix.ADVICE}.")
    ours, theirs = socket.socketpair()
    if posix.fork_detached():  # the child has to stop the hooks when the relay dies
        try:
            ours.close()
            anyio.run(_serve, theirs, lambda relay: relay.answer(host, run, payload, env, untrusted))
        finally:
            os._exit(0)
    theirs.close()
    with ours:
        return sockets.call(ours, "hooks/relay", None)


async def _serve(end: socket.socket, answer: Callable[[Relay], Awaitable[object]]) -> None:
    async with open_runtime() as runtime:
        relay, connection = Relay(runtime, Nobody()), await Connection.over(end)
        await connection.serve(lambda _method, _params: answer(relay))
        await relay.close()
