"""The private transcript of a conversation whose agent names none, in Claude Code's line format."""

import os
from contextlib import suppress
from datetime import UTC, datetime

from hook_lsp.base.json_values import encode
from hook_lsp.hosts.claude_format.transcript import message_for
from hook_lsp.model.event import Role
from hook_lsp.model.payload import Payload
from hook_lsp.runtime.conversation import Conversation, new_id


def note(conversation: Conversation, payload: Payload) -> None:
    if conversation.transcript or not (message := message_for(payload)):
        return
    line = {
        "type": message["role"],
        "uuid": new_id(),
        "sessionId": conversation.id,
        "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
        "cwd": payload.get(Role.CWD),
        "message": message,
    }
    path = conversation.transcript_path
    if os.path.isfile(path):  # a hook may have put a FIFO there, and opening that would wait for ever
        with suppress(OSError), path.open("ab") as file:  # a full disk must not cost a verdict
            file.write(encode(line) + b"\n")
