"""A failure refuses the one request that met it. It never ends the proxy, or lets the request through."""

import logging
from collections.abc import Awaitable, Callable

from anyio.abc import TaskGroup

from hook_lsp.acp.message import Message
from hook_lsp.acp.peer import Peer
from hook_lsp.base.errors import InputError
from hook_lsp.rpc.framing import INTERNAL_ERROR, INVALID_PARAMS

logger = logging.getLogger("hook_lsp")


def answer_later(
    tasks: TaskGroup, request: Message, sender: Peer, work: Callable[[], Awaitable[Message | None]]
) -> None:
    """`work` returns the response, or None where the other side has been left to give it."""

    async def answer() -> None:
        try:
            response = await work()
        except Exception as error:
            response = error_response(request, error)
        if response and request.id in sender.unanswered:
            sender.send(response)

    tasks.start_soon(answer)


def error_response(message: Message, error: Exception) -> Message:
    """Logs the error, and returns it as a response with the message's id."""
    if isinstance(error, InputError):
        logger.warning("%s", error)
        return message.refuse(INVALID_PARAMS, f"hook-lsp: {error}")
    logger.error("%s failed", message.method or "A message", exc_info=error)
    return message.refuse(INTERNAL_ERROR, f"hook-lsp: {type(error).__name__}: {error}")
