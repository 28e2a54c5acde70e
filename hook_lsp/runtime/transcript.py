"""The private transcript of a conversation whose agent names none, in Claude Code's line format."""

import os
from contextlib import suppress
from datetime import UTC, datetime

from hook_lsp.base.wire import Json
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.payload import encode


def note(conversation: Conversation, event: str, payload: Json) -> None:
    if conversation.transcript or not (message := _message(event, payload)):
        return
    line = {
        "type": message["role"],
        "uuid": new_id(),
        "sessionId": conversation.id,
        "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "cwd": payload["cwd"],
        "message": message,
    }
    path = conversation.transcript_path
    if os.path.isfile(path):  # a hook may have put a FIFO there, and opening that would wait for ever
        with suppress(OSError), path.open("ab") as file:  # a full disk must not cost a verdict
            file.write(encode(line) + b"\n")


def _message(event: str, payload: Json) -> Json | None:
    call = payload.get("tool_use_id")
    match event:
        case "UserPromptSubmit":
            return {"role": "user", "content": payload["prompt"]}
        case "PreToolUse":
            use = {
                "type": "tool_use",
                "id": call,
                "name": payload["tool_name"],
                "input": payload["tool_input"],
            }
            return {"role": "assistant", "content": [use]}
        case "PostToolUse" | "PostToolUseFailure":
            failed = event == "PostToolUseFailure"
            content = payload["error" if failed else "tool_response"]
            text = content if isinstance(content, str) else encode(content).decode()
            result = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": failed}
            return {"role": "user", "content": [result]}
        case "Stop" if payload.get("last_assistant_message"):
            return {
                "role": "assistant",
                "content": [{"type": "text", "text": payload["last_assistant_message"]}],
            }
    return None
