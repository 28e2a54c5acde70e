"""How the runtime reaches the user and the agent of a conversation."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import Literal, Protocol

from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import listed, quoted
from hook_lsp.base.wire import Json
from hook_lsp.model.verdict import Location, Run

Level = Literal["error", "warning", "info"]


@frozen
class Asker:
    """A hook that asked."""

    command: str
    source: Location


@frozen
class Change:
    """A whole file, as it is and as the call would leave it."""

    uri: str
    before: str
    after: str


@frozen
class Replacement:
    """The texts of an edit whose result is not certain."""

    uri: str
    old: str
    new: str
    reason: str
    """Why there is no `Change`."""


@frozen
class Prompt:
    """A tool call that waits for the user."""

    session_id: str
    host: str
    tool_name: str
    tool_input: Json
    subject: str | None
    """The whole command, or the path."""
    reason: str
    """Why the user is asked, and what "Always allow" would save if it is among the choices."""
    hooks: list[Asker]
    change: Change | None
    message: str
    """All of it as plain text."""
    choices: list[str]
    replacement: Replacement | None = None


class Person(Protocol):
    """Whoever watches the conversation. Texts come from hooks and models: show them as plain text."""

    def progress(self, title: str, cancel: Callable[[], None]) -> AbstractAsyncContextManager[None]: ...

    def tell(self, level: Level, text: str) -> None: ...

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        """Asks a question. Returns the choice, or None where there is no answer."""

    async def permit(self, prompt: Prompt) -> str | None:
        """Asks whether a tool call may run, and returns as `ask` does."""

    async def show(self, path: Path) -> None: ...


def wrong_answer(answer: object, choices: Sequence[str]) -> str | None:
    """Returns the error for an answer that is none of the choices. None is valid: it dismisses the prompt."""
    if answer is None or answer in choices:
        return None
    return f"The answer to a prompt must be {listed(map(quoted, choices))}, not {quoted(answer)}."


def chosen(person: Person, answer: object, choices: Sequence[str]) -> str | None:
    """Returns the choice that a client sent. Any other answer is shown as an error, and grants nothing."""
    if error := wrong_answer(answer, choices):
        person.tell("error", error)
    return next((each for each in choices if each == answer), None)


class Nobody:
    """Stands in where there is no user. It never answers, which counts as a refusal."""

    def progress(self, title: str, cancel: Callable[[], None]) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    def tell(self, level: Level, text: str) -> None:
        pass

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        return None

    async def permit(self, prompt: Prompt) -> str | None:
        return None

    async def show(self, path: Path) -> None:
        pass


class OpenFiles(Protocol):
    """An editor's buffers. Saving one would undo a change that was made to its file meanwhile."""

    def unsaved_text(self, path: Path) -> str | None:
        """None unless the file has unsaved changes."""

    async def edit(self, path: Path, old: str, new: str) -> None:
        """Changes such a buffer, and tells the user to save it. Raises `InputError` if it cannot."""


class Agent(Protocol):
    """The program that holds the conversation."""

    def started(self, session_id: str, event: str, run: Run, payload: Json) -> None: ...

    def finished(self, session_id: str, event: str, run: Run, payload: Json) -> None: ...

    def rewake(self, session_id: str, reason: str) -> None: ...

    async def evaluate(self, session_id: str, event: str, handler: Json, payload: Json) -> object:
        """Answers a `prompt`, `agent` or `mcp_tool` handler. Raises `InputError` if it cannot."""


class Unattended:
    """Stands in for the agent, when the user fires an event by hand."""

    def started(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        pass

    def finished(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        pass

    def rewake(self, session_id: str, reason: str) -> None:
        pass

    async def evaluate(self, session_id: str, event: str, handler: Json, payload: Json) -> object:
        raise InputError("there is no agent")
