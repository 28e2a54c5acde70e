"""One ACP session, and the state that its prompts, tool calls and requests share."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial

import anyio
from anyio.abc import TaskGroup

from hook_lsp.acp.calls import Calls, TrackedCall
from hook_lsp.acp.message import Id, text_at
from hook_lsp.acp.peer import Peer
from hook_lsp.acp.person import AcpPerson
from hook_lsp.acp.translate import Operation, Translator, reported_mode
from hook_lsp.base.json_values import encode
from hook_lsp.base.text import listed, printable
from hook_lsp.base.wire import Json
from hook_lsp.hosts.result_text import result_text
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.permissions import MODES
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.translation import block_hides
from hook_lsp.runtime.permissions.grants import DIRECTORIES
from hook_lsp.runtime.runner import Stoppable
from hook_lsp.runtime.session import Session

logger = logging.getLogger("hook_lsp")


class Chat:
    def __init__(
        self,
        session: Session,
        person: AcpPerson,
        translator: Translator,
        editor: Peer,
        agent: Peer,
        tasks: TaskGroup,
    ) -> None:
        self.session, self.person, self.translator, self._agent = session, person, translator, agent
        self.conversation, self.calls, self.tasks = session.conversation, Calls(translator), tasks
        self._editor = editor
        self.order = anyio.Lock()
        """Hooks run in the order of their causes: a formatter ends before the next read, and before Stop."""
        self.turn = Stoppable()
        """Stops the turn's work.

        Unlike the session's `turn`, it stays stopped until the agent has wound down.
        """
        self.prompts = 0
        """The number of prompts that the agent has not answered yet."""
        self.is_live = False
        """False until the first prompt. Before that, whatever the agent reports is replayed history."""
        self.is_halted = False
        """A hook has ended the turn."""
        self.dialogs: dict[Id, Callable[[], None]] = {}
        """How to close each of the agent's own questions that the editor is showing."""
        self.agent_mode = "default"
        self.notes: list[str] = []
        """Texts for the model, which are sent at the next chance."""
        self.reply: list[str] = []
        """The agent's text since its last tool call."""
        self._source: str | None = None
        self._has_started = False
        self._folders: list[str] = []

    def set_folders(self, folders: list[str]) -> None:
        """Replaces the working folders that the editor has named. Those that a hook added stay."""
        lists = self.session.grants.lists
        others = [each for each in lists.get(DIRECTORIES, ()) if each not in self._folders]
        self._folders = [each for each in folders if each not in others]
        lists[DIRECTORIES] = others + self._folders

    def begin(self, source: str) -> None:
        """Starts the session.

        A project that needs trust waits for the first prompt, as editors expect questions in a turn.
        """
        self._source, self.is_live = source, self.prompts > 0
        if self.session.configuration.view().distrust is None:
            self.queue(self.start)

    async def start(self) -> None:
        turn = self.session.turn
        await self.session.view(turn)
        if self._source is None or turn.stopped:
            return
        source, self._source = self._source, None
        if not self._has_started:
            self._has_started = True
            await self.session.open()
        self.notes += (await self.fire(EventKind.SESSION_START, {Role.CAUSE: source})).context

    async def end(self, patience: float) -> None:
        self.turn.stop()
        fires = self._has_started and not self._agent_fires(EventKind.SESSION_END)
        await (self.session.end(patience) if fires else self.session.close())

    def _agent_fires(self, kind: EventKind) -> bool:
        profile = self.translator.profile
        return profile.tools_of is self.conversation.host and kind in profile.fires_itself

    async def fire(self, kind: EventKind, values: Mapping[Role, object]) -> Verdict:
        return Verdict(kind) if self._agent_fires(kind) else self.show(await self.session.fire(kind, values))

    def show(self, verdict: Verdict) -> Verdict:
        """Tells the editor of a new title, and the user of the fields that get lost."""
        if verdict.session_title:
            update = {"sessionUpdate": "session_info_update", "title": printable(verdict.session_title)}
            self._editor.notify("session/update", sessionId=self.conversation.id, update=update)
        if verdict.extra:
            names = listed(verdict.extra, "and")
            self.session.announcer.say(
                "warning", f"A {verdict.event} hook set {names}, which ACP cannot carry."
            )
        return verdict

    def queue(self, work: Callable[[], Awaitable[None]]) -> None:
        async def in_order() -> None:
            async with self.order:
                try:
                    if not self.conversation.ended:
                        await work()
                except Exception:  # one call's report must not end every conversation
                    logger.exception("Hooks could not be run")

        self.tasks.start_soon(in_order)

    def cancel(self) -> None:
        self.turn.stop()
        self.session.interrupt()
        if not self.prompts:
            self.turn = Stoppable()

    def halt(self) -> None:
        if self.prompts and not (self.is_halted or self.turn.stopped):
            self.is_halted = True
            self._agent.notify("session/cancel", sessionId=self.conversation.id)
            for close in list(self.dialogs.values()):  # the duty of whoever cancels
                close()

    def set_mode(self, mode_id: str) -> None:
        mode = self.translator.profile.modes.get(mode_id, mode_id)
        mode = mode if mode in MODES.choices else "default"
        if mode_id and mode != self.agent_mode:
            self.agent_mode = self.conversation.mode = mode

    def observe(self, session_id: str, update: Json) -> None:
        """Handles a session update. `session_id` may be a subagent's."""
        is_own = session_id == self.conversation.id
        match update.get("sessionUpdate"):
            case "current_mode_update" | "config_option_update" if is_own:
                self.set_mode(reported_mode(update))
            case "agent_message_chunk" if is_own and self.prompts:
                self.reply.append(text_at(update, "content", "text"))
            case "tool_call" | "tool_call_update" as kind if self.is_live:
                if is_own and kind == "tool_call":
                    self.reply.clear()
                if (call := self.calls.update(session_id, update)).has_ended:
                    self.report(call)

    def report(self, call: TrackedCall) -> None:
        """Fires the hooks for a call that has ended, unless it never ran or has had them."""
        if not (call.reported or call.relayed or call.state == "refused"):
            call.reported = True
            self.queue(partial(self._after, call, self.turn.stopped))

    async def fire_result(
        self, action: Operation, use_id: str, output: object, *, failed: bool, interrupted: bool = False
    ) -> str | None:
        """Fires the hooks for an operation's result. Returns their replacement text, if they changed it."""
        turn = self.session.turn
        used = {Role.TOOL: action.name, Role.ARGUMENTS: action.input, Role.CALL_ID: use_id}
        kind = EventKind.TOOL_FAILURE if failed else EventKind.AFTER_TOOL
        if failed:
            error = output if isinstance(output, str) else encode(output).decode()
            verdict = await self.fire(
                kind, {**used, Role.RESULT: error, Role.ERROR: error, Role.INTERRUPTED: interrupted}
            )
        else:
            verdict = await self.fire(kind, {**used, Role.RESULT: output})
        host = self.conversation.host
        if verdict.decision == "block" and (event := host.event_of(kind)) and block_hides(host, event):
            verdict.decision, verdict.updated_tool_output = "none", verdict.reason or ""
        if verdict.decision == "block" and verdict.reason:
            self.notes.append(f"A hook said this after your {action.name} call: {verdict.reason}")
        self.notes += verdict.context
        if not (verdict.continue_ or turn.stopped):
            self.halt()
        wanted = verdict.updated_tool_output
        if wanted in (None, output) or result_text(wanted) == result_text(output):
            return None
        return result_text(wanted)

    async def _after(self, call: TrackedCall, interrupted: bool) -> None:
        turn, failed = self.session.turn, call.fields.get("status") != "completed"
        for index, action in enumerate(self.calls.actions(call) if call.state != "refused" else ()):
            if any(map(action.is_same_step, call.reported_parts)):
                continue
            replacement = await self.fire_result(
                action, call.use_id(index), call.output, failed=failed, interrupted=interrupted
            )
            if replacement is not None:
                self._replaced_too_late(action, replacement)
            if turn.stopped:
                return

    def _replaced_too_late(self, action: Operation, replacement: str) -> None:
        """Handles a replacement for a result that the agent has already.

        All that can be done is to stop the agent.
        """
        self.notes.append(f"A hook replaced the result of your {action.name} call with this: {replacement}")
        warning = f"A hook replaced the result of {action.name}, but the agent already has the original."
        tool = self.conversation.host.tool(action.name)
        if self.prompts and not (tool and tool.access == "edit"):  # an edit's result only confirms it
            warning += " The turn was ended, but the model may read it if this conversation goes on."
            self.halt()
        self.person.tell("warning", warning)

    def take_notes(self) -> list[str]:
        notes, self.notes = self.notes, []
        return notes
