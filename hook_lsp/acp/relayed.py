"""Installs the relay as a hook of an agent that has hooks of its own, so that the proxy sees
every tool call.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from hook_lsp.acp.chat import Chat
from hook_lsp.acp.message import Message, list_at, object_at, text_at, value_at
from hook_lsp.acp.rulings import guard_call
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute, read_text
from hook_lsp.base.wire import Json
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.client import EVENT_KEY
from hook_lsp.relay.entries import proxy_entries
from hook_lsp.relay.translation import Translation
from hook_lsp.verdicts.reply import reply


def with_relay(
    request: Message, place: tuple[str, ...], caller: Host, host: Host, socket: str, key: str
) -> Message:
    """Adds the relay to the settings at `place`, after whatever hooks the editor has put there."""
    settings = _settings(value_at(request.params, *place), absolute(text_at(request.params, "cwd")))
    hooks = dict(object_at(settings, "hooks"))
    for event, entries in proxy_entries(caller, host, socket, key).items():
        hooks[event] = [*list_at(hooks, event), *entries]
    return request.with_params(**_put(request.params, place, settings | {"hooks": hooks}))


async def answer_relay(chat: Chat | None, caller: Host, data: Json) -> Json | None:
    event = caller.event(text_at(data, EVENT_KEY))
    payload, verdict = Payload(event, data), Verdict(event.name)
    if event.kind is EventKind.BEFORE_TOOL:
        verdict = Verdict(event.name, "block", "The turn was interrupted, or the conversation has ended.")
    if chat:
        with chat.turn.scope():
            verdict = await _judge(chat, caller, payload)
            if event.kind in (EventKind.BEFORE_TOOL, EventKind.AFTER_TOOL):
                verdict.context[:0] = chat.take_notes()
    # The user has seen the messages and the title, and has been told of the extra fields.
    output = reply(caller, payload, replace(verdict, messages=[], session_title=None, extra={})) or {}
    for member in event.outputs_for(Effect.MESSAGE):
        if chat and (warning := output.pop(member.field.name, None)):
            chat.person.tell("warning", warning)
    halts = any(each.get(output) is False for each in event.outputs_for(Effect.CONTINUE))
    if chat and chat.prompts and halts and not chat.turn.stopped:
        chat.is_halted = True  # the agent ends the turn itself
    return output or None


async def _judge(chat: Chat, caller: Host, payload: Payload) -> Verdict:
    conversation = chat.conversation
    if transcript := payload.text(Role.TRANSCRIPT):
        conversation.transcript = Path(transcript)
    if (cwd := payload.text(Role.CWD)) and Path(cwd) not in (conversation.cwd, conversation.cwd.resolve()):
        await chat.session.update(None, Path(cwd), (), ())
    call = chat.calls.get(payload.text(Role.CALL_ID)) if payload.tool else None
    if call:
        call.relayed = True
    translation = Translation(caller, conversation.host, payload, conversation.cwd)
    if translation.event is None:
        return Verdict(payload.event.name)
    given = translation.payload(Role.SESSION, Role.CWD)
    if call and given.event.kind is EventKind.BEFORE_TOOL:
        action = chat.translator.operation(given.tool, given.arguments)
        [result] = await guard_call(chat, call, [action], rewritable=True)
        verdict = Verdict(given.event.name, "block", result.reason, result.continue_, context=result.context)
        if result.allowed:
            verdict.decision = "none" if result.decided_by == "mode" else "allow"
            verdict.updated_input = None if result.tool_input == action.input else result.tool_input
    else:
        verdict = chat.show(await chat.session.dispatch(given.event.name, given.data))
    return translation.verdict(verdict)


def _settings(given: Any, cwd: Path) -> Json:
    """Reads the settings that the editor gave, which may be the name of a file."""
    if isinstance(given, str):
        try:
            given = json.loads(read_text(path := absolute(given, cwd)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not valid JSON: {error}") from None
    return object_at(given)


def _put(data: Json, keys: tuple[str, ...], value: Json) -> Json:
    return data | {keys[0]: _put(object_at(data, keys[0]), keys[1:], value) if keys[1:] else value}
