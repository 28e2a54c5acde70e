"""The user, reached through the editor's view of one conversation."""

from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from pathlib import Path

from hook_lsp.acp.calls import TrackedCall
from hook_lsp.acp.message import text_at
from hook_lsp.acp.peer import Peer
from hook_lsp.base.text import printable, shorten
from hook_lsp.base.wire import Json
from hook_lsp.runtime.conversation import new_id
from hook_lsp.runtime.permissions.prompt import ALLOW_ONCE, ALWAYS_ALLOW, NO_RULE, without_offer
from hook_lsp.runtime.ports import Level, Prompt, chosen
from hook_lsp.runtime.trust.prompt import REVIEW, TRUST

PERMISSION = "session/request_permission"
_KINDS = {ALLOW_ONCE: "allow_once", ALWAYS_ALLOW: "allow_always", TRUST: "allow_always"}
_HEADINGS = {"error": "hook-lsp error", "warning": "hook-lsp warning", "info": "hook-lsp"}
_KEPT = 50
_call: ContextVar[TrackedCall] = ContextVar("call")


@contextmanager
def asking_about(call: TrackedCall) -> Iterator[None]:
    token = _call.set(call)
    try:
        yield
    finally:
        _call.reset(token)


class AcpPerson:
    def __init__(self, editor: Peer, session_id: str) -> None:
        self._editor, self._session_id = editor, session_id
        self._early: deque[Json] | None = deque(maxlen=_KEPT)

    def arrive(self) -> None:
        """Called at the first prompt. Before that, an editor may not be ready to show anything."""
        early, self._early = self._early or (), None
        for update in early:
            self._update(update)

    @asynccontextmanager
    async def progress(self, title: str, cancel: Callable[[], None]) -> AsyncIterator[None]:
        with self._row(f"Hook {_inline(title)}", "in_progress"):
            yield

    def tell(self, level: Level, text: str) -> None:
        content = _text(f"\n\n{_block(_HEADINGS[level], text)}\n\n")
        self._update({"sessionUpdate": "agent_message_chunk", "content": content, "messageId": new_id()})

    async def ask(self, question: str, choices: Sequence[str]) -> str | None:
        self.tell("warning", question)
        choices = [each for each in choices if each != REVIEW]  # editors take one option of each kind
        with self._row("Trust this project's hooks?", "pending") as row:
            return await self._choose(self._session_id, row, choices)

    async def permit(self, prompt: Prompt) -> str | None:
        call, what = _call.get(), f"{prompt.tool_name} {prompt.subject or ''}".strip()
        others = [each.path for each in call.actions if each.path and each.path != prompt.subject]
        also = [f"The same call also touches {path}" for path in others]
        if prompt.tool_name == (call.fields.get("kind") or "other"):
            prompt = without_offer(prompt)  # a rule for a tool without a name would hold for every such tool
        # Some editors show only a call's title, or its first diff.
        if also or prompt.reason != NO_RULE or not call.session_id:
            is_routine = not also and prompt.reason.startswith(NO_RULE)
            self.tell(
                "info" if is_routine else "warning", "\n".join([f"Allow {what}?", prompt.reason, *also])
            )
        choices = prompt.choices
        if call.session_id:
            return await self._choose(call.session_id, call.fields, choices)
        with self._row(_inline(what), "pending") as row:
            answer = await self._choose(self._session_id, row | {"content": [_details(prompt)]}, choices)
            row["status"] = "completed" if answer in (ALLOW_ONCE, ALWAYS_ALLOW) else "failed"
            return answer

    async def show(self, path: Path) -> None:
        """ACP cannot open a file, so the most that can be done is to name it."""
        self.tell("info", f"See {path}")

    async def _choose(self, session_id: str, call: Json, choices: Sequence[str]) -> str | None:
        options = [
            {"optionId": name, "name": name, "kind": _KINDS.get(name, "reject_once")} for name in choices
        ]
        response = await self._editor.request(
            PERMISSION, sessionId=session_id, toolCall=call, options=options
        )
        choice = text_at(response.result, "outcome", "optionId")
        is_chosen = text_at(response.result, "outcome", "outcome") == "selected"
        return chosen(self, choice, choices) if is_chosen else None

    @contextmanager
    def _row(self, title: str, status: str) -> Iterator[Json]:
        """Shows a row as a tool call of our own, which is the one thing that every editor shows
        with a status.
        """
        row = {"toolCallId": TrackedCall().id, "title": title, "kind": "other", "status": status}
        self._update({"sessionUpdate": "tool_call", **row})
        try:
            yield row
        finally:
            ending = "failed" if row["status"] == "failed" else "completed"
            self._update(
                {"sessionUpdate": "tool_call_update", "toolCallId": row["toolCallId"], "status": ending}
            )

    def _update(self, update: Json) -> None:
        if self._early is None:
            self._editor.notify("session/update", sessionId=self._session_id, update=update)
        else:
            self._early.append(update)


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _details(prompt: Prompt) -> Json:
    if change := prompt.change:
        return {"type": "diff", "path": prompt.subject, "oldText": change.before, "newText": change.after}
    return {"type": "content", "content": _text(_block("hook-lsp", prompt.message))}


def _block(heading: str, text: str) -> str:
    """Formats an indented code block. A fence of ours would close one that the agent has left open."""
    lines = printable(text.replace("\r\n", "\n")).splitlines()
    return "\n".join([f"**{heading}**", "", *(f"    {line}" for line in lines)])


def _inline(text: str) -> str:
    """Makes a code span of text for a title, which some editors read as Markdown."""
    return f"`{printable(shorten(text, 120)).replace('`', chr(39))}`"
