"""Asking the user to trust a project."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, runtime_checkable
from weakref import WeakValueDictionary

import anyio
import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import path_of
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Person
from hook_lsp.runtime.trust.assessment import Trust

CHOICES = TRUST, REVIEW, NOT_NOW = "Trust", "Review", "Not now"
_ROUNDS = 5
_DECLINED_KEPT = 5
_WATCH_SECONDS = 0.25


@dataclass
class _Shared:
    """What the conversations of one person, project and host have in common."""

    asking: anyio.Lock = field(default_factory=lambda: anyio.Lock(fast_acquire=True))
    declined: list[tuple[float, Trust]] = field(default_factory=list)


_SHARED = WeakValueDictionary[tuple[Person, str, str], _Shared]()


class TrustQuestion:
    """Asks for one conversation. An answer also holds for the others that are open in the same project."""

    def __init__(
        self, person: Person, conversation: Conversation, distrust: Callable[[], Trust | None]
    ) -> None:
        """`distrust` gives what there is to agree to at this moment."""
        key = person, os.path.realpath(conversation.project), conversation.host.name
        self._person, self._distrust, self._opened = person, distrust, time.monotonic()
        self._shared = _SHARED.setdefault(key, _Shared())

    def is_open(self, trust: Trust) -> bool:
        """Whether the question still needs an answer.

        A "Not now" from before this conversation began does not count.
        """
        is_declined = any(when >= self._opened and each == trust for when, each in self._shared.declined)
        return trust.can_be_granted and not is_declined

    async def settle(self) -> None:
        """Returns once the question is answered: here, in another conversation, or at the command line."""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._withdraw_once_trusted, tasks.cancel_scope)
            async with self._shared.asking:
                if (trust := self._distrust()) and self.is_open(trust):
                    await self._ask(trust)
            tasks.cancel_scope.cancel()

    async def _ask(self, trust: Trust) -> None:
        try:
            if await ask_for_trust(self._person, trust):
                await anyio.to_thread.run_sync(trust.grant)
                return
        except InputError as error:
            self._person.tell("error", str(error))
        self._shared.declined = [*self._shared.declined[-_DECLINED_KEPT:], (time.monotonic(), trust)]

    async def _withdraw_once_trusted(self, question: anyio.CancelScope) -> None:
        while self._distrust():
            await anyio.sleep(_WATCH_SECONDS)
        question.cancel()


@runtime_checkable
class PageViewer(Protocol):
    """A `Person` that lays a trust question out by itself."""

    async def ask_trust(self, trust: Trust, choices: Sequence[str]) -> str | None: ...


async def ask_for_trust(person: Person, trust: Trust) -> bool:
    from hook_lsp.runtime.trust.page import page_text, trust_page  # most conversations never ask

    if not trust.can_be_granted:
        return False
    if trust.script_edits and trust.is_granted:  # the answer for another host has covered it
        return True
    page = partial(anyio.to_thread.run_sync, trust_page, trust)
    for _ in range(_ROUNDS):
        if isinstance(person, PageViewer):
            answer = await person.ask_trust(trust, CHOICES)
        else:
            answer = await person.ask(page_text(await page(), trust.project), CHOICES)
        if answer != REVIEW:
            return answer == TRUST
        for path in filter(None, map(path_of, (await page()).files)):
            await person.show(path)
    return False
