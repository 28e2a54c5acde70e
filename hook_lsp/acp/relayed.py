"""For an agent with hooks of its own: the relay goes in as one of them, and so sees every tool call."""

import json
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from hook_lsp.acp.chat import Chat
from hook_lsp.acp.message import Message, list_at, object_at, text_at, value_at
from hook_lsp.acp.rulings import guard_call
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute, read_text
from hook_lsp.base.wire import Json
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.verdicts.reply import reply

KEY_VARIABLE = "HOOK_LSP_CONVERSATION"
"""Says whose relay it is. The agent's own id for a conversation changes when that is cleared."""
_EVENTS = {
    "PreToolUse": "",
    "PostToolUse": "",
    "PostToolUseFailure": "",
    "PermissionDenied": "",
    "SubagentStart": "",
    "SubagentStop": "",
    "PreCompact": "",
    "PostCompact": "",
    "PostModelSwitch": "",
    "SessionStart": "clear|compact",
}
"""With their matchers. Every other event is fired from ACP's own messages, and so none is fired twice."""
_PATIENCE = 7 * 24 * 3600
"""Seconds. The hooks have timeouts of their own, and a prompt waits for the person."""


def with_relay(
    request: Message, place: tuple[str, ...], caller: Host, host: Host, socket: str, key: str
) -> Message:
    """Adds the relay to the settings at `place`, after whatever hooks the editor has put there."""
    # -P: a project's own `json.py` must not be imported.
    program = [sys.executable, "-P", "-m", "hook_lsp", "relay", "--host", caller.name, "--socket", socket]
    relay = {
        "type": "command",
        "command": f"{KEY_VARIABLE}={key} {shlex.join(program)}",
        "timeout": _PATIENCE,
    }
    settings = _settings(value_at(request.params, *place), absolute(text_at(request.params, "cwd")))
    hooks = dict(object_at(settings, "hooks"))
    for event, matcher in _EVENTS.items():
        if event in host.events:
            handler = relay | ({"onFailure": "block"} if event == "PreToolUse" else {})
            hooks[event] = [*list_at(hooks, event), {"matcher": matcher, "hooks": [handler]}]
    return request.with_params(**_put(request.params, place, settings | {"hooks": hooks}))


async def answer_relay(chat: Chat | None, caller: Host, payload: Json) -> Json | None:
    event = text_at(payload, "hook_event_name")
    verdict = Verdict(event)
    if event == "PreToolUse":
        verdict = Verdict(event, "block", "The turn was interrupted, or the conversation has ended.")
    if chat:
        with chat.turn.scope():
            verdict = await _judge(chat, event, payload)
            if event in ("PreToolUse", "PostToolUse"):
                verdict.context[:0] = chat.take_notes()
    # The person has seen the messages and the title, and has been told of the extra fields.
    output = (
        reply(
            caller,
            Payload(caller.event(event), payload),
            replace(verdict, messages=[], session_title=None, extra={}),
        )
        or {}
    )
    if chat and (warning := output.pop("systemMessage", None)):
        chat.person.tell("warning", warning)
    if chat and chat.prompts and output.get("continue") is False and not chat.turn.stopped:
        chat.is_halted = True  # the agent ends the turn itself
    return output or None


async def _judge(chat: Chat, event: str, payload: Json) -> Verdict:
    conversation = chat.conversation
    if transcript := text_at(payload, "transcript_path"):
        conversation.transcript = Path(transcript)
    if (cwd := text_at(payload, "cwd")) and Path(cwd) not in (conversation.cwd, conversation.cwd.resolve()):
        await chat.session.update(None, Path(cwd), (), ())
    given = {name: value for name, value in payload.items() if name not in ("session_id", "cwd")}
    if name := text_at(payload, "tool_name"):
        action = chat.translator.named(name, object_at(payload, "tool_input"))
        given["tool_name"] = action.name
        call = chat.calls.get(text_at(payload, "tool_use_id"))
        call.relayed = True
        if event == "PreToolUse":
            [result] = await guard_call(chat, call, [action], rewritable=True)
            verdict = Verdict(event, "block", result.reason, result.continue_, context=result.context)
            if result.allowed:
                verdict.decision = "none" if result.decided_by == "mode" else "allow"
                verdict.updated_input = None if result.tool_input == action.input else result.tool_input
            return verdict
    return await chat.fire(event, **given)


def _settings(given: Any, cwd: Path) -> Json:
    """The editor may have named a file."""
    if isinstance(given, str):
        try:
            given = json.loads(read_text(path := absolute(given, cwd)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON: {error}") from None
    return object_at(given)


def _put(data: Json, keys: tuple[str, ...], value: Json) -> Json:
    return data | {keys[0]: _put(object_at(data, keys[0]), keys[1:], value) if keys[1:] else value}
