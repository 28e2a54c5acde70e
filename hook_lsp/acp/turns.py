"""Runs one prompt's turn, from UserPromptSubmit to Stop."""

import re

from hook_lsp.acp.chat import Chat
from hook_lsp.acp.message import Message, list_at, text_at
from hook_lsp.acp.peer import Peer
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.verdict import Verdict
from hook_lsp.rpc.framing import INTERNAL_ERROR
from hook_lsp.runtime.runner import Stoppable

STEER = "_session/steering"
"""An extension that puts a prompt into the turn that is running."""
_SLASH_COMMAND = re.compile(r"\s*/[\w:-]+(\s|$)")


class Turn:
    def __init__(self, chat: Chat, request: Message, editor: Peer, agent: Peer) -> None:
        """Starts the turn at once, since the next message may cancel it."""
        self._chat, self._request, self._editor, self._agent = chat, request, editor, agent
        if chat.turn.stopped:
            chat.turn = Stoppable()
        self._shared, self._own = chat.turn, Stoppable()
        chat.prompts += 1
        chat.person.arrive()
        editor.held[request.id] = self._own.stop

    async def run(self) -> Message:
        """The response for the editor."""
        try:
            return await (self._steer() if self._request.method == STEER else self._play())
        finally:
            chat = self._chat
            chat.prompts -= 1
            self._editor.held.pop(self._request.id, None)
            if not chat.prompts:
                chat.calls.end_turn(interrupted=chat.turn.stopped or chat.is_halted)
                chat.turn, chat.is_halted = Stoppable(), False

    @property
    def _is_cancelled(self) -> bool:
        return self._shared.stopped or self._own.stopped

    async def _steer(self) -> Message:
        request = await self._submit()
        if request is None:
            return self._request.refuse(INTERNAL_ERROR, "A hook blocked this prompt, or it was cancelled.")
        return await self._send(request)

    async def _play(self) -> Message:
        request = await self._submit()
        # Not "refusal" for a block: editors then drop the prompt, and the reason with it.
        response = self._request.answer(stopReason="end_turn")
        while request and not self._is_cancelled:
            self._chat.reply.clear()
            response = await self._send(request)
            request = await self._stop(response)
        if self._is_cancelled and response.result.get("stopReason") != "cancelled":
            return self._request.answer(**response.result | {"stopReason": "cancelled"})
        if self._chat.is_halted and not self._is_cancelled:  # the cancel was ours
            return self._request.answer(**response.result | {"stopReason": "end_turn"})
        return response

    async def _submit(self) -> Message | None:
        chat, blocks = self._chat, list_at(self._request.params, "prompt")
        text = "\n".join(filter(None, map(_typed, blocks)))
        with self._shared.scope(), self._own.scope():
            async with chat.order:
                await chat.start()
                verdict = await chat.fire(EventKind.PROMPT, {Role.PROMPT: text})
                if not verdict.goes_ahead:
                    return None
                chat.notes += verdict.context
                # More text would become the command's arguments.
                notes = [] if _SLASH_COMMAND.match(text) else chat.take_notes()
                return self._with_text(blocks, notes) if notes else self._request
        return None

    async def _send(self, request: Message) -> Message:
        """Sends a prompt under the editor's own request id, which is free again once the agent
        has answered.
        """
        self._chat.is_live = True
        self._editor.held.pop(request.id, None)
        response = await self._agent.exchange(request)
        self._editor.held[request.id] = self._own.stop
        return response

    async def _stop(self, response: Message) -> Message | None:
        """The prompt that keeps the agent working, if a hook wants that."""
        chat, reason = self._chat, text_at(response.result, "stopReason")
        with self._shared.scope(), self._own.scope():
            async with chat.order:
                # With another prompt in the agent's queue, the agent has not stopped.
                if reason == "cancelled" or chat.is_halted or chat.prompts > 1:
                    return None
                verdict = await self._fire_ending(reason, response.error)
                if reason == "end_turn" and verdict.decision == "block" and verdict.continue_:
                    order = [
                        f"A {verdict.event} hook wants you to keep working. {verdict.reason or ''}".strip()
                    ]
                    return self._with_text([], [*chat.take_notes(), *order, *verdict.context])
                chat.notes += verdict.context
        return None

    async def _fire_ending(self, reason: str, error: str | None) -> Verdict:
        chat, said = self._chat, {Role.LAST_MESSAGE: "".join(self._chat.reply)}
        if reason == "end_turn":
            return await chat.fire(EventKind.STOP, said)
        kind = "max_output_tokens" if reason == "max_tokens" else "unknown"
        return await chat.fire(
            EventKind.STOP_FAILURE, {**said, Role.ERROR_KIND: kind, Role.ERROR: error or reason}
        )

    def _with_text(self, blocks: list[object], notes: list[str]) -> Message:
        text = "\n\n".join(["From hooks, not from the user:", *notes])
        return self._request.with_params(prompt=[*blocks, {"type": "text", "text": f"\n\n{text}"}])


def _typed(block: object) -> str:
    """Gives a content block as prompt text. A resource becomes its URI, whether it is linked or embedded."""
    return text_at(block, "text") or text_at(block, "uri") or text_at(block, "resource", "uri")
