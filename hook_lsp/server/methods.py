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
from hook_lsp.service.methods import REQUESTS, Methods, P, Service, validated
from hook_lsp.service.peers import open_socket
from hook_lsp.wire import dump

Handler = Callable[[Any], Awaitable[object]]


def register(server: Server, runtime: Runtime, person: Person) -> None:
    service = Service(runtime, person, server)
    methods = Methods(service, server)
    for name in REQUESTS:
        server.feature(name)(_refusing(partial(methods.call, name)))
    server.once_initialized.append(lambda _params: open_socket(service))

    @server.feature(types.SHUTDOWN)
    async def shutdown(_params: None) -> None:
        await runtime.shut_down()


def checked(model: type[P], method: Callable[[P], Awaitable[object]]) -> Handler:
    """A pygls handler that refuses bad params with -32602, naming the field."""

    async def handle(params: Any) -> object:
        return dump(await method(validated(model, params)))

    return _refusing(handle)


def _refusing(handler: Handler) -> Handler:
    async def handle(params: Any) -> object:
        try:
            return await handler(params)
        except InputError as error:
            raise JsonRpcInvalidParams(str(error)) from None

    return handle
