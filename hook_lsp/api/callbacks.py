"""Adapts the caller's callbacks to the runtime's ports for the user and the agent."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hook_lsp.api.errors import ConversationError
from hook_lsp.api.values import as_json
from hook_lsp.base.errors import InputError
from hook_lsp.base.text import printable
from hook_lsp.base.wire import Json
from hook_lsp.runtime.ports import Level, Nobody, Prompt, wrong_answer

Evaluator = Callable[[Json, Json], Awaitable[Mapping[str, Any]]]
logger = logging.getLogger("hook_lsp")


class Person:
    """The user of a conversation in this process. Override what you need: the default refuses everything.

    Texts come from hooks and models. They have no control characters: show them as plain text.
    """

    def tell(self, level: Level, text: str) -> None:
        """Shows a notification, a hook's message, a block or a failure."""

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        """Shows a permission or trust prompt. Return one of `choices`, or None to dismiss it, which refuses.

        Any other answer makes the call that asked raise `ConversationError`.
        """
        return None


class PersonPort(Nobody):
    """Adapts a `Person` to the runtime.

    An exception counts as no answer, and is logged, as the call may come from a background task.
    """

    def __init__(self, person: Person) -> None:
        self._person = person

    def tell(self, level: Level, text: str) -> None:
        try:
            self._person.tell(level, printable(text))
        except Exception:
            logger.exception("Person.tell failed")

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        try:
            answer = await self._person.ask(printable(question), choices)
        except Exception:
            logger.exception("Person.ask failed")
            return None
        if error := wrong_answer(answer, choices):
            # The runtime takes an InputError for "Not now", and would go on without the project's guards.
            raise ConversationError(error)
        return answer

    async def permit(self, prompt: Prompt) -> str | None:
        return await self.ask(prompt.message, prompt.choices)

    async def show(self, path: Path) -> None:
        self.tell("info", f"Review {path}")


@dataclass(frozen=True)
class Callbacks:
    """Receives the requests and notifications that the runtime sends to an agent."""

    evaluators: Mapping[str, Evaluator]
    on_rewake: Callable[[str], object] | None

    def notify(self, method: str, params: Any) -> None:
        if method == "hooks/rewake" and self.on_rewake:
            try:
                self.on_rewake(params["reason"])
            except Exception:
                logger.exception("on_rewake failed")

    async def request(self, method: str, params: Any) -> object:
        """Handles a request, or a notification."""
        if method != "hooks/evaluate":
            self.notify(method, params)
            return None
        handler, given = as_json((params["handler"], params["input"]))  # other hooks share the input
        try:
            return as_json(await self.evaluators[handler["type"]](handler, given))
        except Exception as error:
            raise InputError(f"{type(error).__name__}: {error}") from error
