"""The start and the end of a conversation."""

import os
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Literal

import anyio
import anyio.to_thread
from anyio.abc import TaskGroup

from hook_lsp.api.callbacks import Callbacks, Evaluator, Person
from hook_lsp.api.conversation import Conversation, call
from hook_lsp.api.routes import in_process, over_socket
from hook_lsp.api.values import AnyPath, path_list
from hook_lsp.base.files import absolute
from hook_lsp.rpc import sockets
from hook_lsp.service.messages import Opened


async def find_editor(workspace: AnyPath) -> str | None:
    """The socket that HOOK_LSP_SOCKET names, or else that of the editor that has `workspace` open."""
    return await anyio.to_thread.run_sync(sockets.find_editor, os.fspath(workspace))


@asynccontextmanager
async def open_conversation(
    host: str,
    workspace: AnyPath,
    *,
    socket: AnyPath | None = None,
    person: Person | None = None,
    evaluators: Mapping[str, Evaluator] | None = None,
    on_rewake: Callable[[str], object] | None = None,
    env: Mapping[str, str] | None = None,
    session_id: str | None = None,
    settings: Iterable[AnyPath] = (),
    permission_mode: str | None = None,
    transcript_path: AnyPath | None = None,
    provider: Literal["local", "hosted"] = "local",
    safe_mode: bool = False,
    idle_seconds: float = 60,
) -> AsyncIterator[Conversation]:
    """A conversation under the hooks of `host`. Leaving it fires SessionEnd, unless you have done so.

    With `socket`, that editor runs the hooks and shows the prompts. Without, this process runs them,
    and `person` is asked.
    """
    callbacks = Callbacks(dict(evaluators or {}), on_rewake)
    async with (
        _background() as tasks,
        in_process(tasks, callbacks, person or Person())
        if socket is None
        else over_socket(tasks, callbacks, os.fspath(socket)) as route,
    ):
        opened = await call(
            route,
            Opened,
            "hooks/session/open",
            host=host,
            workspace=absolute(os.fspath(workspace)).as_uri(),
            session_id=session_id,
            settings=path_list(settings),
            permission_mode=permission_mode,
            transcript_path=transcript_path,
            provider=provider,
            safe_mode=safe_mode,
            idle_seconds=idle_seconds,
            evaluates=list(callbacks.evaluators),
            env=os.environ if env is None else env,
        )
        yield Conversation(route, opened)


@asynccontextmanager
async def _background() -> AsyncIterator[TaskGroup]:
    """Tasks that end with the block. What the block raises comes out as it is, not in a group."""
    raised = None
    async with anyio.create_task_group() as tasks:
        try:
            yield tasks
        except anyio.get_cancelled_exc_class():
            raise
        except BaseException as error:
            raised = error
        tasks.cancel_scope.cancel()
    if raised is not None:
        raise raised
