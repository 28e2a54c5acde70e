"""Routes each message. One that needs no hook is passed on at once, so nothing waits for another's hooks."""

import logging
import os
from functools import partial
from typing import Any

import anyio

from hook_lsp.acp.calls import Terminal
from hook_lsp.acp.chat import Chat
from hook_lsp.acp.failures import answer_later, error_response
from hook_lsp.acp.message import Message, list_at, object_at, text_at
from hook_lsp.acp.peer import Peer
from hook_lsp.acp.person import AcpPerson
from hook_lsp.acp.relayed import answer_relay, with_relay
from hook_lsp.acp.requests import GUARDED, Request
from hook_lsp.acp.results import TERMINAL_NEWS, terminal_result
from hook_lsp.acp.translate import Translator, reported_mode
from hook_lsp.acp.turns import STEER, Turn
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.text import quoted
from hook_lsp.hosts.acp_profiles import PROFILES, Profile
from hook_lsp.model.host import Host
from hook_lsp.relay.entries import KEY_VARIABLE
from hook_lsp.relay.events import PROXIED
from hook_lsp.rpc.framing import INTERNAL_ERROR, NO_METHOD, Refusal
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.ports import Unattended
from hook_lsp.runtime.runtime import FAREWELL_SECONDS, Runtime
from hook_lsp.runtime.session import Session

_VERSION = 1
_SOURCES = {
    "session/new": "startup",
    "session/load": "resume",
    "session/resume": "resume",
    "session/fork": "fork",
}
_PROMPTS = ("session/prompt", STEER)
_CHILD_FIELDS = {"subagent_update": "sessionId", "subagent_spawned": "subagentSessionId"}
"""The updates that announce a subagent's session: the schema's draft, and an older form."""
logger = logging.getLogger("hook_lsp")


class Proxy:
    def __init__(self, host: Host, runtime: Runtime, editor: Peer, agent: Peer, socket: str) -> None:
        self._host, self._runtime, self._socket = host, runtime, socket
        self._editor, self._agent, self._profile = editor, agent, Profile()
        self._chats: dict[str, Chat] = {}
        """The chats by session id. A subagent's id maps to its parent's chat."""
        self._keys: dict[str, Chat] = {}
        """The chats by the key that their relay sends."""
        self._endings: set[anyio.Event] = set()

    async def pump(self, source: Peer) -> None:
        """Routes the messages from one side until its stream ends."""
        from_editor = source is self._editor
        target, route = (self._agent, self._to_agent) if from_editor else (self._editor, self._to_editor)
        async for line in source.lines():
            try:
                message = Message.read(line)
            except Refusal as refusal:
                logger.warning("Refused a line from the %s. %s", source.name, refusal)
                source.send(Message.of(**refusal.response()))
                continue
            try:
                if not source.claims(message):
                    (target.send if self._profile.runs_hooks_of is self._host else route)(message)
            except Exception as error:
                _recover(message, error, source, target)
            await target.keep_up()

    async def answer_relay(self, method: str, params: Any) -> object:
        if method != "hooks/relay" or not (caller := self._profile.runs_hooks_of):
            raise Refusal(NO_METHOD, "This socket is an ACP proxy's own, for the relay that it starts.")
        chat = self._keys.get(text_at(params, "env", KEY_VARIABLE))
        return {"output": await answer_relay(chat, caller, object_at(params, "input"))}

    async def end(self) -> None:
        """Stops every turn, and returns once each conversation has had its SessionEnd."""
        for chat in list(self._keys.values()):
            self._remove(chat)
        for ended in list(self._endings):
            await ended.wait()

    def _to_agent(self, message: Message) -> None:
        chat, then = self._chats.get(text_at(message.params, "sessionId")), None
        match message.method:
            case "initialize":
                version = message.params.get("protocolVersion")
                if isinstance(version, int) and version > _VERSION:
                    message = message.with_params(protocolVersion=_VERSION)
                then = self._introduce
            case method if method in _SOURCES:
                self._open(message)
                return
            case method if method in _PROMPTS:
                turn = Turn(self._chat(message), message, self._editor, self._agent)
                answer_later(self._runtime.tasks, message, self._editor, turn.run)
                return
            case "session/cancel" if chat:
                chat.cancel()
            case "session/close" | "session/delete" if chat:
                chat.cancel()
                then = partial(self._closed, chat)
            case "session/set_mode" | "session/set_config_option" if chat:
                then = partial(self._mode_set, chat, text_at(message.params, "modeId"))
        self._agent.send(message, then)

    def _to_editor(self, message: Message) -> None:
        session_id, then = text_at(message.params, "sessionId"), None
        chat = self._chats.get(session_id)
        if message.method in GUARDED:
            request = Request(self._chat(message), message, self._editor, self._agent)
            answer_later(self._runtime.tasks, message, self._agent, request.run)
            return
        if chat and message.method in TERMINAL_NEWS:
            if terminal := chat.calls.terminals.get(text_at(message.params, "terminalId")):
                then = partial(self._follow_terminal, chat, terminal, message)
        elif chat and message.method == "session/update":
            update = object_at(message.params, "update")
            if child := text_at(update, _CHILD_FIELDS.get(text_at(update, "sessionUpdate"), "")):
                self._chats.setdefault(child, chat)
            chat.observe(session_id, update)
        self._editor.send(message, then)

    def _chat(self, message: Message) -> Chat:
        """Finds the chat of a message that must not pass without its hooks."""
        session_id = text_at(message.params, "sessionId")
        if not message.is_request:
            raise InputError(f"{message.method} needs an id.")
        if not (session_id and session_id in self._chats):
            raise InputError(f"No session {quoted(session_id)} is open.")
        return self._chats[session_id]

    def _follow_terminal(self, chat: Chat, terminal: Terminal, request: Message, response: Message) -> None:
        work = partial(terminal_result, chat, terminal, request, response)
        answer_later(self._runtime.tasks, request, self._agent, work)

    def _introduce(self, response: Message) -> None:
        self._profile = PROFILES.get(text_at(response.result, "agentInfo", "name"), Profile())
        if not response.error and (version := response.result.get("protocolVersion")) != _VERSION:
            reason = f"hook-lsp supports ACP version {_VERSION}, and the agent answered {quoted(version)}."
            response = response.refuse(INTERNAL_ERROR, reason)
        self._editor.send(response)

    def _open(self, request: Message) -> None:
        folder, source = text_at(request.params, "cwd"), _SOURCES[request.method]
        if not (os.path.isabs(folder) and os.path.isdir(folder)):
            raise InputError(f"cwd: {quoted(folder)} is not the absolute path of a folder on this machine.")
        known_id = text_at(request.params, "sessionId") if source == "resume" else ""
        old = self._chats.get(known_id) if known_id else None
        kept = old if old and old.conversation.project == absolute(folder) else None
        # The same key for an open conversation, or the agent would restart it for its new settings.
        key = next((key for key, each in self._keys.items() if each is kept), new_id())
        if caller := self._profile.runs_hooks_of:
            request = with_relay(request, self._profile.settings_meta, caller, self._host, self._socket, key)
        # An agent may read files while it loads, so those requests need their guards already.
        early = kept or (self._add(known_id, folder, key) if known_id else None)
        if early:
            early.is_live = False

        def opened(response: Message) -> None:
            if response.error is None:
                chat = early or self._add(text_at(response.result, "sessionId"), folder, key)
                chat.set_mode(reported_mode(response.result))
                named = list_at(request.params, "additionalDirectories")
                chat.set_folders([each for each in named if isinstance(each, str) and os.path.isabs(each)])
                chat.begin(source)
            elif kept:
                kept.is_live = kept.prompts > 0
            elif early:
                self._remove(early)
            self._editor.send(response)

        self._agent.send(request, opened)

    def _add(self, session_id: str, folder: str, key: str) -> Chat:
        if session_id in self._chats:
            self._remove(self._chats[session_id])
        conversation = Conversation(
            self._host, absolute(folder), session_id, in_view=True, shows_notifications=False
        )
        if own := self._profile.runs_hooks_of:
            conversation.env = {**os.environ, PROXIED: own.name}
        person, runtime = AcpPerson(self._editor, session_id), self._runtime
        session = Session(conversation, person, Unattended(), runtime.history, runtime.tasks)
        translator = Translator(self._host, self._profile, conversation.project)
        chat = Chat(session, person, translator, self._editor, self._agent, runtime.tasks)
        self._chats[session_id] = self._keys[key] = chat
        return chat

    def _remove(self, chat: Chat) -> None:
        if chat in self._keys.values():
            self._chats = {key: each for key, each in self._chats.items() if each is not chat}
            self._keys = {key: each for key, each in self._keys.items() if each is not chat}
            self._endings.add(ended := anyio.Event())
            self._runtime.tasks.start_soon(self._end, chat, ended)

    async def _end(self, chat: Chat, ended: anyio.Event) -> None:
        try:
            await chat.end(FAREWELL_SECONDS)
        except Exception:  # the other conversations go on
            logger.exception("A conversation could not be ended")
        self._endings.remove(ended)
        ended.set()

    def _closed(self, chat: Chat, response: Message) -> None:
        if response.error is None:
            self._remove(chat)
        self._editor.send(response)

    def _mode_set(self, chat: Chat, mode_id: str, response: Message) -> None:
        if response.error is None:
            chat.set_mode(mode_id or reported_mode(response.result))
        self._editor.send(response)


def _recover(message: Message, error: Exception, source: Peer, target: Peer) -> None:
    """Leaves neither side waiting for a message that could not be handled."""
    response = error_response(message, error)
    if message.is_request:
        source.held.pop(message.id, None)
        source.send(response)
    elif message.is_response:
        if message.id in target.unanswered:
            target.send(response)
    elif message.method not in (*GUARDED, *_PROMPTS, *_SOURCES):  # news, such as a cancel, needs no guard
        target.send(message)
