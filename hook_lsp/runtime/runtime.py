"""All the conversations of one process."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

import anyio
from anyio.abc import TaskGroup

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Snapshot
from hook_lsp.base.text import quoted
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.history import History
from hook_lsp.runtime.ports import Agent, OpenFiles, Person

if TYPE_CHECKING:
    from hook_lsp.runtime.session import Session

FAREWELL_SECONDS = 60
"""The longest that SessionEnd hooks can hold up a shutdown."""
HURRIED_SECONDS = 1
"""The same limit, after a signal or a cancellation."""


class Runtime:
    def __init__(self, tasks: TaskGroup, *, restricted: bool = False) -> None:
        self.restricted = restricted
        """When set, no project's files are in force."""
        self.history = History()
        self.listed = Snapshot(())
        """The files that the listings so far were made from."""
        self.open_files: OpenFiles | None = None
        self.tasks = tasks
        """The task group that owns all background work."""
        self._sessions: dict[str, Session] = {}
        self._shutting_down = anyio.Lock()

    def add(self, conversation: Conversation, person: Person, agent: Agent) -> Session:
        from hook_lsp.runtime.session import Session  # an editor may never open a conversation

        if conversation.id in self._sessions:
            raise InputError(f"sessionId: {quoted(conversation.id)} is already open.")
        if not os.path.isdir(conversation.project):
            raise InputError(f"workspace: {conversation.project} is not a folder.")
        conversation.restricted, conversation.open_files = self.restricted, self.open_files
        session = self._sessions[conversation.id] = Session(
            conversation, person, agent, self.history, self.tasks
        )
        return session

    async def open(self, conversation: Conversation, person: Person, agent: Agent) -> list[str]:
        """Adds a conversation that follows its files from now on, and gives the warnings about them."""
        session = self.add(conversation, person, agent)
        try:
            return await session.open()
        except BaseException:  # cancelled during the trust prompt, so the agent never learns the id
            self._sessions.pop(conversation.id, None)
            raise

    def session(self, session_id: str) -> Session:
        if session_id not in self._sessions:
            raise InputError(f"sessionId: no session {quoted(session_id)} is open.")
        return self._sessions[session_id]

    async def close(self, session_id: str) -> None:
        session = self.session(session_id)
        del self._sessions[session_id]
        await session.close(FAREWELL_SECONDS)

    async def end(self, session_ids: Collection[str], patience: float = FAREWELL_SECONDS) -> None:
        """Ends conversations that their agent has left open, SessionEnd hooks included."""
        async with anyio.create_task_group() as tasks:
            for session_id in self._sessions.keys() & session_ids:
                tasks.start_soon(self._sessions.pop(session_id).end, patience)

    async def shut_down(self, patience: float = FAREWELL_SECONDS) -> None:
        async with self._shutting_down:  # a client may ask for it, and leave while its hooks still run
            await self.end(self._sessions, patience)


@asynccontextmanager
async def open_runtime(*, restricted: bool = False) -> AsyncIterator[Runtime]:
    async with anyio.create_task_group() as tasks:
        yield Runtime(tasks, restricted=restricted)
        tasks.cancel_scope.cancel()
