"""`hook-lsp relay --run` with no editor: a child stands in for the editor's server.

The agent waits for the relay's exit, and async hooks must not hold that up. They live on in the child.
"""

import os
import socket

from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts import host_named
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.fired import read_event
from hook_lsp.relay.quiet import is_quiet
from hook_lsp.rpc import sockets
from hook_lsp.verdicts.reply import reply


def answer_alone(host: str | None, run: str, payload: Json, env: dict[str, str], untrusted: str) -> object:
    """Raises `OSError` if the child cannot start, or dies."""
    caller, runner = host_named(host) if host else None, host_named(run)
    if not posix.IS_POSIX:
        raise InputError(f"Cannot run the hooks: {posix.ADVICE}.")
    if (fired := read_event(caller, runner, payload, env)) is None:
        return None
    if is_quiet(fired):
        return reply(fired.caller, fired.payload, Verdict(fired.payload.event.name))
    return _ask_child(host, run, payload, env, untrusted)


def _ask_child(host: str | None, run: str, payload: Json, env: dict[str, str], untrusted: str) -> object:
    # The event loop takes as long to import as everything above.
    import anyio

    from hook_lsp.relay.server import Relay
    from hook_lsp.rpc.connection import Connection
    from hook_lsp.runtime.ports import Nobody
    from hook_lsp.runtime.runtime import open_runtime

    async def serve(end: socket.socket) -> None:
        async with open_runtime() as runtime:
            relay, connection = Relay(runtime, Nobody()), await Connection.over(end)
            await connection.serve(lambda _method, _params: relay.answer(host, run, payload, env, untrusted))
            await relay.close()

    ours, theirs = socket.socketpair()
    if posix.fork_detached():  # the child has to stop the hooks when the relay dies
        try:
            ours.close()
            anyio.run(serve, theirs)
        finally:
            os._exit(0)
    theirs.close()
    with ours:
        return sockets.call(ours, "hooks/relay", None)
