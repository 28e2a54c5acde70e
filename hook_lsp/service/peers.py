"""The local socket. Its peers are agents: they get the hooks/* methods, and the editor gets their prompts."""

import logging
from functools import partial
from typing import Any

from hook_lsp import __version__
from hook_lsp.base import posix
from hook_lsp.rpc import sockets
from hook_lsp.rpc.connection import Connection, accept
from hook_lsp.runtime.scratch import remove_abandoned
from hook_lsp.service.service import CAPABILITY, Service

logger = logging.getLogger("hook_lsp")


def open_socket(service: Service) -> None:
    """Opens the local socket. If that fails, the editor is still served."""
    if service.socket or not posix.IS_POSIX:
        return
    try:
        listener, service.socket = sockets.listen()
    except OSError as error:
        logger.warning("Agents cannot reach this editor, as it has no socket: %s", error)
        return
    sockets.live_sockets()
    remove_abandoned()
    service.runtime.tasks.start_soon(accept, listener, partial(_serve, service), service.runtime.tasks)


async def _serve(service: Service, connection: Connection) -> None:
    methods = service.methods_for(connection)

    async def handle(method: str, params: Any) -> object:
        """Handles a peer's call.

        LSP's lifecycle is optional here, and affects only that peer, never the server.
        """
        match method:
            case "initialize":
                about = {"name": "hook-lsp", "version": __version__}
                return {"capabilities": {"experimental": CAPABILITY}, "serverInfo": about}
            case "shutdown":
                await methods.leave()
            case "exit":
                connection.close()
            case _:
                return await methods.call(method, params)
        return None

    await connection.serve(handle)
    await methods.leave()
