"""The session in which an event is fired by hand, from the command line or from an editor."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from hook_lsp.base.errors import InputError
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Agent, Person
from hook_lsp.runtime.runtime import Runtime

if TYPE_CHECKING:
    from hook_lsp.runtime.session import Session


@contextmanager
def manual_session(
    runtime: Runtime, conversation: Conversation, person: Person, agent: Agent
) -> Iterator[Session]:
    """Opens a session for one event. It announces nothing, since the caller reports the verdict."""
    session = runtime.add(conversation, person, agent)
    session.announcer.muted = True
    try:
        yield session
    finally:  # in a task of its own, so that a cancelled caller still stops its hooks
        runtime.tasks.start_soon(_close, runtime, conversation.id)


async def _close(runtime: Runtime, session_id: str) -> None:
    with suppress(InputError):  # a shutdown has closed it already
        await runtime.close(session_id)
