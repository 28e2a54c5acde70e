"""What the agent asks of the editor: permission, files and terminals."""

from functools import partial

from hook_lsp.acp.calls import Terminal, TrackedCall
from hook_lsp.acp.chat import Chat
from hook_lsp.acp.failures import answer_later
from hook_lsp.acp.message import Message, list_at, object_at, text_at, value_at
from hook_lsp.acp.peer import WITHDRAW, Peer
from hook_lsp.acp.person import PERMISSION
from hook_lsp.acp.results import read_result
from hook_lsp.acp.rulings import grant_call, guard_call
from hook_lsp.acp.translate import READ, TERMINAL, WRITE, Operation, rewritten
from hook_lsp.base.text import shorten
from hook_lsp.rpc.framing import CANCELLED, INTERNAL_ERROR
from hook_lsp.runtime.permissions.authorize import Authorization
from hook_lsp.runtime.runner import Stoppable

GUARDED = (PERMISSION, READ, WRITE, TERMINAL)


class Request:
    def __init__(self, chat: Chat, message: Message, editor: Peer, agent: Peer) -> None:
        """Records the request's state at once, since the next message could change it."""
        self._chat, self._message, self._editor, self._agent = chat, message, editor, agent
        self._turn, self._own, self._call = chat.turn, Stoppable(), TrackedCall()
        agent.held[message.id] = self._own.stop
        if message.method == PERMISSION:
            session_id = text_at(message.params, "sessionId")
            self._call = chat.calls.update(session_id, object_at(message.params, "toolCall"))

    async def run(self) -> Message | None:
        """The response for the agent, or None where the editor has been left to give it."""
        message = self._message
        try:
            with self._turn.scope(), self._own.scope():
                async with self._chat.order:
                    if not self._chat.is_halted:
                        return await (self._permission() if message.method == PERMISSION else self._access())
        finally:
            self._agent.held.pop(message.id, None)
        self._call.state = "refused"
        if message.method == PERMISSION and not self._own.stopped:
            return message.answer(outcome={"outcome": "cancelled"})
        return message.refuse(CANCELLED, "The request was cancelled.")

    async def _permission(self) -> Message | None:
        chat, call, settled = self._chat, self._call, set[int]()
        if not (call.relayed and call.state == "allowed"):
            call.answered = False
            results = await guard_call(chat, call, chat.translator.call(call.fields), rewritable=False)
            self._note(*results)
            if call.state == "refused":
                return self._reject(results[-1])
            settled = {index for index, each in enumerate(results) if each.decided_by == "hook"}
        allow = self._options("allow_once")
        # Never "allow_always" in the user's place: the agent would stop asking, and no guard would run.
        if len(allow) != 1 or self._is_dialog():
            chat.dialogs[self._message.id] = self._close_dialog
            self._editor.send(self._message, self._follow_choice)
            return None
        if (result := await grant_call(chat, call, settled)) is not None:
            self._note(result)
            if not result.allowed:
                return self._reject(result)
        return self._select(allow[0])

    def _is_dialog(self) -> bool:
        """Whether the options are different ways to go on, which a plain yes does not choose between."""
        tools = (self._chat.conversation.host.tool(each.name) for each in self._call.actions)
        return self._call.fields.get("kind") == "switch_mode" or any(
            each and each.interactive for each in tools
        )

    def _close_dialog(self) -> None:
        self._editor.notify(WITHDRAW, requestId=self._message.id)
        self._follow_choice(self._message.answer(outcome={"outcome": "cancelled"}))

    def _follow_choice(self, response: Message) -> None:
        if not self._chat.dialogs.pop(self._message.id, None):
            return
        chosen = text_at(response.result, "outcome", "optionId")
        if chosen not in self._options("allow_once", "allow_always"):
            self._call.state = "refused"
        self._agent.send(response)

    def _options(self, *kinds: str) -> list[str]:
        options = list_at(self._message.params, "options")
        return [text_at(each, "optionId") for each in options if value_at(each, "kind") in kinds]

    def _select(self, option: str) -> Message:
        return self._message.answer(outcome={"outcome": "selected", "optionId": option})

    def _reject(self, result: Authorization) -> Message:
        """Builds the rejection. ACP's response has no field for a reason, so the model gets that later."""
        if result.decided_by != "user":
            what = shorten(text_at(self._call.fields, "title"))
            self._chat.notes.append(f'Your call "{what}" was refused, and not by the user: {result.reason}')
        if options := self._options("reject_once"):
            return self._select(options[0])
        return self._message.answer(outcome={"outcome": "cancelled"})

    async def _access(self) -> Message | None:
        chat, message = self._chat, self._message
        wanted = chat.translator.request(message.method, message.params)
        if message.method == WRITE and wanted.path in chat.calls.redacted:
            reason = "The agent read a hook's version of this file, so a write would lose what the hook hid."
            chat.person.tell("warning", f"A write to {wanted.path} was refused. {reason}")
            return message.refuse(INTERNAL_ERROR, f"This call was refused: {reason}")
        if earlier := chat.calls.ruled_on(wanted):
            if earlier.state == "refused":
                return message.refuse(INTERNAL_ERROR, "This call has been refused.")
            self._editor.send(message, partial(self._follow_access, earlier, wanted, False))
            return None
        owner = chat.calls.owner(wanted)
        call = TrackedCall(owner.id, owner.session_id, owner.fields) if owner else TrackedCall()
        [result] = await guard_call(chat, call, [wanted], rewritable=True)
        self._note(result)
        if owner:
            owner.take_in(call)
        if not result.allowed:
            return message.refuse(INTERNAL_ERROR, f"This call was refused: {result.reason}")
        if result.tool_input != wanted.input:
            message = self._message = rewritten(message, call.actions[0], chat.conversation.cwd)
        self._editor.send(message, partial(self._follow_access, owner or call, call.actions[0], not owner))
        return None

    def _follow_access(
        self, call: TrackedCall, action: Operation, stands_alone: bool, response: Message
    ) -> None:
        """With `stands_alone`, no call of the agent's will report the request."""
        chat, method = self._chat, self._message.method
        if method == READ:
            chat.calls.last_read = text_at(self._message.params, "path"), text_at(response.result, "content")
        if method == READ and not response.error:
            chat.calls.redacted.discard(action.path)
            # The read that is part of an edit is no Read, and the relay reports its own calls.
            if any(map(action.is_same_step, call.actions)) and not call.relayed:
                work = partial(read_result, chat, call, action, response)
                answer_later(chat.tasks, self._message, self._agent, work)
                return
        elif method == TERMINAL and not (response.error or call.relayed):
            terminal_id = text_at(response.result, "terminalId")
            chat.calls.terminals[terminal_id] = Terminal(call, action, stands_alone)
        elif stands_alone:
            status = "failed" if response.error else "completed"
            call.fields = {"status": status, "rawOutput": response.error or response.result}
            chat.report(call)
        self._agent.send(response)

    def _note(self, *results: Authorization) -> None:
        for result in results:
            self._chat.notes += result.context
            if not result.continue_:
                self._chat.halt()
