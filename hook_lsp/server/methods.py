"""Serves the hooks/* methods to the LSP client, and on the socket."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from hook_lsp.errors import InputError
from hook_lsp.runtime.ports import Person
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.server.protocol import Server
from hook_lsp.service.methods import REQUESTS, Methods, Service
from hook_lsp.service.peers import open_socket

Handler = Callable[[Any], Awaitable[object]]


def register(server: Server, runtime: Runtime, person: Person) -> None:
    service = Service(runtime, person, server)
    methods = Methods(service, server)
    for name in REQUESTS:
        server.feature(name)(refusing(partial(methods.call, name)))
    server.once_initialized.append(lambda _params: open_socket(service))

    @server.feature(types.SHUTDOWN)
    async def shutdown(_params: None) -> None:
        await runtime.shut_down()


def refusing(handler: Handler) -> Handler:
    """A pygls handler that refuses bad params with -32602."""

    async def handle(params: Any) -> object:
        try:
            return await handler(params)
        except InputError as error:
            raise JsonRpcInvalidParams(str(error)) from None

    return handle
