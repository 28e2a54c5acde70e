"""Fills in the payload that a hook gets."""

import copy
from datetime import UTC, datetime
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.model.event import Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import ToolKind
from hook_lsp.runtime.conversation import Conversation, new_id


def build_payload(conversation: Conversation, given: Payload) -> Payload:
    """Keeps the given fields untouched, and fills in those that every such event carries."""
    event = given.event
    if event.on_tool:
        name, arguments = (event.roles[role].field.name for role in (Role.TOOL, Role.ARGUMENTS))
        if not given.tool:
            raise InputError(f"input.{name}: {event.name} needs the name of the tool.")
        if not isinstance(given.data.get(arguments, {}), dict) and not given.arguments:
            raise InputError(f"input.{arguments}: it must be an object.")
    known: dict[str | None, object] = {
        Role.SESSION: conversation.id,
        Role.TRANSCRIPT: str(conversation.transcript_path),
        Role.CWD: str(_folder(conversation, given)),
        Role.ROOTS: [str(conversation.project)],
        Role.MODE: conversation.mode,
        Role.SESSION_TITLE: conversation.title,
        Role.CONTINUED: _continued(conversation, given),
        Role.CALL_ID: new_id(),
        Role.TIME: _now(given),
    }
    data = {}
    for field in event.input_shape.fields:
        if known.get(field.role) is not None:
            data[field.name] = known[field.role]
        elif field.required:
            data[field.name] = copy.copy(field.default)
    return Payload(event, data | given.data).but({Role.EVENT: event.name})


def _folder(conversation: Conversation, given: Payload) -> Path:
    host = conversation.host
    tool = host.tool(given.tool) if host.tells_command_folder and given.event.on_tool else None
    is_told = host.runs_in_cwd or (tool and tool.kind is ToolKind.SHELL)
    return conversation.cwd if is_told else conversation.project


def _continued(conversation: Conversation, given: Payload) -> int:
    """A count or a flag, whichever the host sends."""
    count = conversation.continuations[stopper(given)]
    return count if given.event.counts_continuations else count > 0


def _now(given: Payload) -> int | str:
    """In milliseconds or in ISO 8601, whichever the host sends."""
    now, member = datetime.now(UTC), given.event.roles.get(Role.TIME)
    if member and "number" in member.field.shape.kinds:
        return round(now.timestamp() * 1000)
    return now.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def stopper(payload: Payload) -> str:
    """Who wants to stop: the agent, or one of its subagents."""
    return f"{payload.event.spelling_of or payload.event.name} {payload.get(Role.AGENT_ID) or ''}"
