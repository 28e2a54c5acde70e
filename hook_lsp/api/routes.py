"""Reaches the hooks/* methods in this process or through a socket.

Each route ends the conversation on exit.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup

from hook_lsp.api.callbacks import Callbacks, Person, PersonPort
from hook_lsp.api.errors import ConversationError
from hook_lsp.base.errors import InputError
from hook_lsp.rpc import sockets
from hook_lsp.rpc.connection import Connection
from hook_lsp.runtime.runtime import FAREWELL_SECONDS, HURRIED_SECONDS, Runtime
from hook_lsp.service.service import Service

Route = Callable[[str, object], Awaitable[Any]]


class _NoWindow:
    encoding = "utf-16"

    @property
    def folders(self) -> list[Path]:
        return []


@asynccontextmanager
async def in_process(tasks: TaskGroup, callbacks: Callbacks, person: Person) -> AsyncIterator[Route]:
    runtime, patience = Runtime(tasks), FAREWELL_SECONDS
    try:
        yield Service(runtime, PersonPort(person), _NoWindow()).methods_for(callbacks).call
    except (anyio.get_cancelled_exc_class(), KeyboardInterrupt):
        patience = HURRIED_SECONDS
        raise
    finally:
        with anyio.CancelScope(shield=patience == HURRIED_SECONDS):
            await runtime.shut_down(patience)


@asynccontextmanager
async def over_socket(tasks: TaskGroup, callbacks: Callbacks, path: str) -> AsyncIterator[Route]:
    try:
        connection = await Connection.over(await anyio.to_thread.run_sync(sockets.connect, path))
    except OSError as error:
        raise ConversationError(f"Cannot reach the editor at {path}: {error.strerror or error}.") from None
    tasks.start_soon(connection.serve, callbacks.request)
    try:
        yield connection.request
    except (anyio.get_cancelled_exc_class(), KeyboardInterrupt):
        connection.close()  # the editor ends the conversation by itself
        raise
    finally:
        with suppress(InputError):
            await connection.request("shutdown", None)
