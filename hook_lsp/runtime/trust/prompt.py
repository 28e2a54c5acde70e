"""Asking the person to trust a project."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import anyio
import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import counted
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Person
from hook_lsp.runtime.trust.assessment import Trust

TRUST, REVIEW, NOT_NOW = "Trust", "Review", "Not now"
_SHOWN = 12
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
        return not any(when >= self._opened and each == trust for when, each in self._shared.declined)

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


async def ask_for_trust(person: Person, trust: Trust) -> bool:
    for _ in range(0 if trust.restricted else _ROUNDS):
        answer = await person.ask(_question(trust), (TRUST, REVIEW, NOT_NOW))
        if answer != REVIEW:
            return answer == TRUST
        for path in trust.changed_paths:
            await person.show(path)
    return False


def describe_changes(trust: Trust) -> list[str]:
    return [re.sub(r"( sha256:\w{8})\w{56}$", r"\1", line) for line in trust.changes]


def _question(trust: Trust) -> str:
    lines = describe_changes(trust)
    if len(lines) > _SHOWN:
        lines[_SHOWN:] = [
            f"… and {counted(len(lines) - _SHOWN, 'more line')}: `hook-lsp trust` lists them all."
        ]
    subject = f"{trust.host.title} {trust.subject} of {trust.project}"
    opening = (
        f"The {subject} have changed. Trust them again?" if trust.has_changed else f"Trust the {subject}?"
    )
    return "\n".join([f"{opening} Hooks run commands as you.", *lines])
