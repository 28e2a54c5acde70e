"""Writes transcripts in Claude Code's format. tests/agents/test_history.py reads the real program's."""

import json
import re
import time
import uuid
from datetime import UTC, datetime

RAN = {"decision": "accept", "source": "config", "reasonType": "mode"}
APPROVED = {"decision": "accept", "source": "user_temporary"}
BY_HOOK = {"decision": "reject", "source": "hook", "reasonType": "hook", "reasonCode": "hook:PreToolUse"}


def failure(command, code=127, stderr="not found"):
    return {"type": "hook_non_blocking_error", "command": command, "exitCode": code, "stderr": stderr}


class Recording:
    def __init__(self, box, name="one", start=None, age=0, root=None):
        self.cwd, self.age = start or box.project, age
        folder = (root or box.home / ".claude") / "projects" / re.sub("[^a-zA-Z0-9]", "-", str(self.cwd))
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{name}.jsonl"

    def append(self, data):
        with self.path.open("ab") as file:
            file.write(data)

    def line(self, kind, **fields):
        now = datetime.fromtimestamp(time.time() - self.age, UTC).isoformat()
        common = {"type": kind, "uuid": str(uuid.uuid4()), "timestamp": now, "cwd": str(self.cwd)}
        self.append(json.dumps(common | fields).encode() + b"\n")

    def prompt(self, mode):
        self.line("user", message={"content": "Go"}, permissionMode=mode)

    def call(self, command, *runs, decision=RAN, error=None):
        key = str(uuid.uuid4())
        use = {"type": "tool_use", "id": key, "name": "Bash", "input": {"command": command}}
        self.line("assistant", message={"content": [use]})
        for run in runs:
            self.line("attachment", attachment={"hookEvent": "PreToolUse", "toolUseID": key, **run})
        result = {"type": "tool_result", "tool_use_id": key, "content": error or "", "is_error": bool(error)}
        self.line("user", message={"content": [result]}, permissionDecision=decision)
        return self
