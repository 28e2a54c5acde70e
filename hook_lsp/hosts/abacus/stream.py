"""The lines that Abacus.AI prints about hooks with `stream-json`."""

from hook_lsp.base.wire import Json, dump
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Run, Verdict


def started_line(session_id: str, run: Run, payload: Payload) -> Json:
    return _line("hook_started", session_id, run, payload, {"run": {"status": "running"}})


def finished_line(session_id: str, run: Run, payload: Payload) -> Json:
    fields = {
        "outcome": _outcome(run),
        "exit_code": run.exit_code,
        "output": run.stdout + run.stderr,
        "stdout": run.stdout,
        "stderr": run.stderr,
        "run": {"status": run.status, "duration_ms": run.duration_ms, "entries": dump(run.entries)},
    }
    return _line("hook_response", session_id, run, payload, fields)


def verdict_fields(event: Event, verdict: Verdict) -> Json:
    """Gives what the last line holds beside the verdict."""
    return {"subtype": "prompt_blocked"} if event.kind is EventKind.PROMPT and not verdict.goes_ahead else {}


def _line(subtype: str, session_id: str, run: Run, payload: Payload, fields: Json) -> Json:
    event, call_id = payload.event.name, payload.get(Role.CALL_ID)
    return {
        "type": "system",
        "subtype": subtype,
        "hook_id": run.id,
        "hook_name": f"{event}:{payload.subject}" if payload.subject else event,
        "hook_event": event,
        **({} if call_id is None else {"tool_call_id": call_id}),
        **fields,
        "session_id": payload.get(Role.SESSION) or session_id,
    }


def _outcome(run: Run) -> str:
    if run.timed_out or run.status == "stopped":
        return "cancelled"
    is_clean = run.exit_code == 0 and not any(entry.kind == "error" for entry in run.entries)
    return "success" if is_clean else "error"
