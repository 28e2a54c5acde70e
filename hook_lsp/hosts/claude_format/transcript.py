"""The messages of a transcript in Claude Code's line format."""

from hook_lsp.base.json_values import encode
from hook_lsp.base.wire import Json
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import Payload


def message_for(payload: Payload) -> Json | None:
    call, kind = payload.get(Role.CALL_ID), payload.event.kind
    if kind is EventKind.PROMPT:
        return {"role": "user", "content": payload.get(Role.PROMPT)}
    if kind is EventKind.BEFORE_TOOL:
        use = {"type": "tool_use", "id": call, "name": payload.tool, "input": payload.arguments}
        return {"role": "assistant", "content": [use]}
    if kind in (EventKind.AFTER_TOOL, EventKind.TOOL_FAILURE):
        failed = payload.get(Role.ERROR) is not None
        content = payload.get(Role.ERROR if failed else Role.RESULT)
        text = content if isinstance(content, str) else encode(content).decode()
        result = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": failed}
        return {"role": "user", "content": [result]}
    if kind is EventKind.STOP and (reply := payload.get(Role.LAST_MESSAGE)):
        return {"role": "assistant", "content": [{"type": "text", "text": reply}]}
    return None
