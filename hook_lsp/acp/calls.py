"""Tracks the tool calls of a turn, so that each runs its hooks once, however many messages announce it."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import anyio

from hook_lsp.acp.message import list_at, text_at
from hook_lsp.acp.translate import Operation, Translator, call_text
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.wire import Json
from hook_lsp.model.tool import Argument
from hook_lsp.runtime.conversation import new_id

_ENDINGS = ("completed", "failed")


@dataclass(eq=False)
class TrackedCall:
    id: str = field(default_factory=lambda: f"hook-lsp-{new_id()}")
    session_id: str | None = None
    """The session id under which the editor knows the call."""
    fields: Json = field(default_factory=dict)
    """The fields of ACP's ToolCall, with all updates so far applied."""
    actions: list[Operation] = field(default_factory=list)
    """The operations of the call that PreToolUse hooks have seen."""
    state: Literal["unseen", "allowed", "refused"] = "unseen"
    answered: bool = False
    """The call has had its permission prompt, or a PermissionRequest hook's answer."""
    spent: list[Operation] = field(default_factory=list)
    """The writes and commands that the editor has done for it."""
    relayed: bool = False
    """The agent runs the relay before and after it."""
    reported: bool = False
    """The end of the call has been handled."""
    reported_parts: list[Operation] = field(default_factory=list)
    """The reads and commands whose results went through hooks on their way from the editor to the agent."""
    is_past: bool = False
    """Its turn is over, and it does not go on in the background."""

    @property
    def has_ended(self) -> bool:
        return self.fields.get("status") in _ENDINGS

    @property
    def output(self) -> object:
        return self.fields.get("rawOutput", call_text(self.fields))

    def take_in(self, part: "TrackedCall") -> None:
        """Adds a guarded file or terminal request that belongs to the call, and has more detail
        than the call had.
        """
        others = [each for each in self.actions if each.path != part.actions[0].path]
        if part.state == "allowed" or not others:
            self.actions, self.state = others + part.actions, part.state
            self.spent += part.actions

    def use_id(self, index: int) -> str:
        return f"{self.id}#{index + 1}" if index else self.id


@dataclass
class Terminal:
    """One of the editor's terminals, with the command that runs in it."""

    call: TrackedCall
    action: Operation
    stands_alone: bool
    """The terminal belongs to no tool call, so the agent will not report its result."""
    status: str | None = None
    """The tool call status that the command's exit stands for. None until it has exited."""
    seen: tuple[str, bool] | None = None
    """The last output that hooks have seen, and whether as a failure."""
    replacement: str | None = None
    """The output that the agent got in place of `seen`."""
    reading: anyio.Lock = field(default_factory=anyio.Lock)
    """Held while hooks look at an output."""


class Calls:
    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        self._calls: dict[str, TrackedCall] = {}
        self.terminals: dict[str, Terminal] = {}
        self.redacted: set[str] = set()
        """The files of which the agent last read a hook's version."""
        self.last_read = "", ""
        """A path and its text in the editor, which may not be saved."""

    def get(self, call_id: str) -> TrackedCall:
        return self._calls.setdefault(call_id, TrackedCall(call_id))

    def update(self, session_id: str, change: Json) -> TrackedCall:
        """Applies an update.

        Null and empty fields are skipped: an agent may announce a call before it has the input.
        """
        call_id = text_at(change, "toolCallId")
        old, is_opening = self.get(call_id), change.get("sessionUpdate") != "tool_call_update"
        if is_opening and (old.is_past or (old.has_ended and change.get("status") not in _ENDINGS)):
            del self._calls[call_id]  # the agent uses its ids again
        call = self.get(call_id)
        call.session_id = session_id
        call.fields |= {key: value for key, value in change.items() if value not in (None, {})}
        call.fields.pop("sessionUpdate", None)
        shown = (self.terminals.get(text_at(each, "terminalId")) for each in list_at(change, "content"))
        if call.state == "unseen" and any(each and each.stands_alone for each in shown):
            call.reported = True  # the terminal has had the hooks
        return call

    def actions(self, call: TrackedCall) -> list[Operation]:
        is_clear = call.actions and not any(each.vague for each in call.actions)
        return call.actions if is_clear else self._translator.call(call.fields)

    def ruled_on(self, wanted: Operation) -> TrackedCall | None:
        """Finds the running call that was allowed or refused this very operation.

        A write or command is allowed once.
        """
        for call in self._running():
            for each in call.actions:
                # An agent reads the file that it edits.
                covers_reading = call.state == "allowed" or each.only_reads
                if wanted.only_reads and covers_reading and each.path == wanted.path:
                    return call
                if not any(each is done for done in call.spent) and self._amounts_to(each, wanted):
                    call.spent += [each] if call.state == "allowed" else []
                    return call
        return None

    def owner(self, wanted: Operation) -> TrackedCall | None:
        """Finds the running call that the operation is part of, and whose end reports the
        operation's result.
        """
        for call in self._running():
            for each in self._translator.call(call.fields) if call.state != "refused" else ():
                if each.is_same_step(wanted):
                    return call
        return None

    def end_turn(self, *, interrupted: bool) -> None:
        """Ends the turn. A call may go on in the background, but its permissions expire."""
        for call in self._calls.values():
            call.spent = list(call.actions)
            call.is_past |= interrupted or call.has_ended or call.state == "refused"
        for call in [each for each in self._calls.values() if each.has_ended]:
            self._calls[call.id] = TrackedCall(
                call.id, reported=True, is_past=True
            )  # without its files' text

    def _running(self) -> list[TrackedCall]:
        return [call for call in reversed(self._calls.values()) if not (call.has_ended or call.is_past)]

    def _amounts_to(self, seen: Operation, wanted: Operation) -> bool:
        if wanted.command:
            return (seen.command, seen.folder) == (wanted.command, wanted.folder)
        if seen.path != wanted.path or not isinstance(content := wanted.get(Argument.CONTENT), str):
            return False
        return _unix(content) in map(_unix, self._outcomes(seen))

    def _outcomes(self, edit: Operation) -> list[str]:
        """Lists the texts that the file could hold after the edit.

        A diff shows the whole file or just a part.
        """
        if isinstance(content := edit.get(Argument.CONTENT), str):
            return [content]
        if not (old := _unix(edit.text(Argument.OLD_TEXT))):
            return []
        texts = [self.last_read[1]] if self.last_read[0] == edit.path else []
        with suppress(InputError):
            texts.append(read_text(Path(edit.path)))
        new, count = edit.text(Argument.NEW_TEXT), -1 if edit.get(Argument.EVERY_MATCH) else 1
        holders = [text for text in map(_unix, texts) if old in text]
        return [text.replace(old, new, count) for text in holders or [old]]


def _unix(text: str) -> str:
    """Normalises line endings, as agents keep a file's own, whatever the diff showed."""
    return text.replace("\r\n", "\n")
