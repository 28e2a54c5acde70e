"""`run --format stream-json`: a line when each hook starts and ends, in the form that Abacus.AI prints."""

import json

from hook_lsp.base.wire import Json, dump
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Run
from hook_lsp.runtime.conversation import new_id
from hook_lsp.runtime.ports import Unattended


class Lines(Unattended):
    def __init__(self, host: Host) -> None:
        self._host = host

    def started(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        self._print("hook_started", session_id, event, run, payload, {"run": {"status": "running"}})

    def finished(self, session_id: str, event: str, run: Run, payload: Json) -> None:
        fields = {
            "outcome": _outcome(run),
            "exit_code": run.exit_code,
            "output": run.stdout + run.stderr,
            "stdout": run.stdout,
            "stderr": run.stderr,
            "run": {"status": run.status, "duration_ms": run.duration_ms, "entries": dump(run.entries)},
        }
        self._print("hook_response", session_id, event, run, payload, fields)

    def _print(
        self, subtype: str, session_id: str, event: str, run: Run, payload: Json, fields: Json
    ) -> None:
        subject = Payload(self._host.events[event], payload).subject
        line = {
            "type": "system",
            "subtype": subtype,
            "hook_id": run.id,
            "hook_name": f"{event}:{subject}" if subject else event,
            "hook_event": event,
            **({"tool_call_id": payload["tool_use_id"]} if "tool_use_id" in payload else {}),
            **fields,
            "session_id": payload.get("session_id", session_id),
            "uuid": new_id(),
        }
        print(json.dumps(line), flush=True)


def _outcome(run: Run) -> str:
    if run.timed_out or run.status == "stopped":
        return "cancelled"
    is_clean = run.exit_code == 0 and not any(entry.kind == "error" for entry in run.entries)
    return "success" if is_clean else "error"
