"""The local socket. Its peers are agents: they get the hooks/* methods, and the editor gets their prompts."""

import logging
import socket
from typing import Any

import anyio
from anyio.abc import SocketStream

from hook_lsp import __version__, posix, sockets
from hook_lsp.service.connection import Connection
from hook_lsp.service.messages import CAPABILITY
from hook_lsp.service.methods import Methods, Service

_RETRY_SECONDS = 1
logger = logging.getLogger("hook_lsp")


def open_socket(service: Service) -> None:
    """The editor is served without one, too."""
    if service.socket or not posix.IS_POSIX:
        return
    try:
        listener, service.socket = sockets.listen()
    except OSError as error:
        logger.warning("Agents cannot reach this editor, as it has no socket: %s", error)
        return
    sockets.live_sockets()
    service.runtime.tasks.start_soon(_accept, service, listener)


async def _accept(service: Service, listener: socket.socket) -> None:
    with listener:
        listener.setblocking(False)
        while True:
            await anyio.wait_readable(listener)
            try:
                service.runtime.tasks.start_soon(_serve, service, listener.accept()[0])
            except OSError:  # out of descriptors, for now
                await anyio.sleep(_RETRY_SECONDS)


async def _serve(service: Service, peer: socket.socket) -> None:
    try:
        # anyio's UNIXSocketStream logs a traceback if it is cancelled just as the peer writes or leaves.
        connection = Connection(await SocketStream.from_socket(peer))
    except ValueError:  # it has left already
        peer.close()
        return
    methods = Methods(service, connection)

    async def handle(method: str, params: Any) -> object:
        """LSP's lifecycle is optional here, and it is the peer's own, never the server's."""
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
