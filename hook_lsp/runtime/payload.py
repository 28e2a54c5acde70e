"""The JSON that a hook gets on stdin."""

import copy
import json

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.model.host import Event
from hook_lsp.runtime.conversation import Conversation, new_id


def build_payload(conversation: Conversation, event: Event, given: Json) -> Json:
    """What is given passes through untouched, and what every such event carries is filled in."""
    if event.on_tool and not (given.get("tool_name") and isinstance(given["tool_name"], str)):
        raise InputError(f"input.tool_name: {event.name} needs the name of the tool.")
    if event.on_tool and not isinstance(given.get("tool_input", {}), dict):
        raise InputError("input.tool_input: it must be an object.")
    host = conversation.host
    known = {
        "session_id": conversation.id,
        "transcript_path": str(conversation.transcript_path),
        "cwd": str(conversation.cwd if host.runs_in_cwd else conversation.project),
        "permission_mode": conversation.mode,
        "session_title": conversation.title,
        "stop_hook_active": conversation.continuations[stopper(event, given)] > 0,
        "tool_use_id": new_id(),
    }
    payload = {}
    for field in host.input_shape(event).fields:
        if known.get(field.name) is not None:
            payload[field.name] = known[field.name]
        elif field.required:
            payload[field.name] = copy.copy(field.default)
    return {**payload, **given, "hook_event_name": event.name}


def stopper(event: Event, given: Json) -> str:
    """Who wants to stop: the agent, or one of its subagents."""
    return f"{event.name} {given.get('agent_id') or ''}"


def encode(payload: object) -> bytes:
    # Compact and unescaped, as JavaScript writes it: hooks grep this text.
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
