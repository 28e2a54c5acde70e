"""Copilot CLI's transcripts. It records one run for all the hooks of an event, with their last error."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.text import cut
from hook_lsp.base.wire import Json
from hook_lsp.hosts.copilot import COPILOT
from hook_lsp.hosts.transcript_index import indexed
from hook_lsp.model.payload import BARE_INPUT
from hook_lsp.model.transcript import (
    MAX_TEXT,
    Reader,
    Record,
    RecordedCall,
    RecordedRun,
    Transcript,
    TranscriptFormat,
    Waiting,
    optional,
    required,
    time_of,
)

_EXIT = re.compile(r"Error: Hook command failed with code (\d{1,9})(?:\nStderr: (.*))?", re.DOTALL)
_TIMEOUT = re.compile(
    r"HookTimeoutError: Hook command timed out after (\d{1,9}(?:\.\d+)?) \w+: (.*)", re.DOTALL
)
_DENIED = "Denied by preToolUse hook"
_ERRORED, _EXIT_TWO = "(hook errored)", "hook exited with code 2"
_RESULT_BLOCK = "Tool result blocked: "
_NO_SUCH_TOOL = re.compile(r"Tool '.*' does not exist")
_OPEN_AT_ONCE = 50


class CopilotTranscripts(TranscriptFormat):
    gaps = (
        "Copilot CLI records one run and one time for all the hooks of an event, and only their last error. "
        "It names a hook that timed out, and the file of one that failed."
    )

    def find(self, root: Path, project: Path) -> Iterator[Transcript]:
        if not os.path.isdir(folder := root / "session-state"):
            return
        for start, name in indexed(root / "session-store.db", "sessions", "id", project, COPILOT.folder):
            if Path(name).name == name and os.path.isfile(path := folder / name / "events.jsonl"):
                yield Transcript(name, start, (path,))

    def reader(self) -> Reader:
        return _CopilotReader()


class _CopilotReader(Reader):
    def __init__(self) -> None:
        self._waiting = Waiting()
        self._started: dict[str, tuple[float, Json]] = {}
        """The time and the input of each event whose hooks are running."""
        self._cwd: str | None = None
        self._mode = "default"

    def read(self, line: Json) -> Iterator[Record]:
        data = optional(line, "data", dict) or {}
        match required(line, "type", str):
            case "session.start" | "session.resume":
                self._cwd, self._mode = optional(data.get("context"), "cwd", str), "default"
            case "session.context_changed":
                self._cwd = optional(data, "cwd", str)
            case "session.permissions_changed":
                self._mode = "bypassPermissions" if data.get("allowAllPermissions") else "default"
            case "tool.execution_start":
                key, name = required(data, "toolCallId", str), required(data, "toolName", str)
                yield from self._waiting.start(self._call(key, time_of(line), name, data.get("arguments")))
            case "permission.requested":
                self._note_request(required(data, "permissionRequest", dict))
            case "permission.completed":
                self._note_answer(data)
            case "tool.execution_complete":
                if call := self._waiting.call(required(data, "toolCallId", str)):
                    yield from self._waiting.end(_with_result(call, optional(data, "error", dict) or {}))
            case "hook.start":
                if len(self._started) >= _OPEN_AT_ONCE:
                    del self._started[next(iter(self._started))]
                given = optional(data, "input", dict) or {}
                self._started[required(data, "hookInvocationId", str)] = time_of(line), given
            case "hook.end":
                yield from self._runs(data, time_of(line))

    def flush(self) -> Iterator[Record]:
        return self._waiting.flush()

    def _call(self, key: str, time: float, name: str, given: object) -> RecordedCall:
        arguments = (
            given if isinstance(given, dict) else {BARE_INPUT: given} if isinstance(given, str) else {}
        )
        return RecordedCall(key, time, name, arguments, self._cwd, self._mode)

    def _note_request(self, request: Json) -> None:
        call = self._waiting.call(optional(request, "toolCallId", str) or "")
        if call and request.get("kind") == "hook":
            self._waiting.update(call._replace(was="ask", cause="hook"))

    def _note_answer(self, data: Json) -> None:
        """An answer by a permissionRequest hook names no call, and it was nobody who was asked."""
        call = self._waiting.call(optional(data, "toolCallId", str) or "")
        if call and data.get("decisionSource") in ("human_response", "unattended_fallback"):
            self._waiting.update(call._replace(was="ask"))

    def _runs(self, data: Json, end: float) -> Iterator[RecordedRun]:
        key, event = required(data, "hookInvocationId", str), required(data, "hookType", str)
        start, given = self._started.pop(key, (None, {}))
        run = RecordedRun(key, start or end, event, "completed", is_of_all=True)
        run = run._replace(duration_ms=max(0, round((end - start) * 1000)) if start else None)
        output, error = optional(data, "output", dict) or {}, optional(data, "error", dict)
        if calls := optional(given, "toolCalls", list):
            keys = [required(each, "id", str) for each in calls]
            for call_id, each in _guard_runs(run, keys, output, error):
                if not self._waiting.add(call_id, each):
                    yield each
            return
        if name := optional(given, "toolName", str):
            arguments = given.get("toolArgs", given.get("toolInput"))
            run = run._replace(call=self._call(key, run.time, name, arguments))
        yield _decided(_failed(run, error), output)._replace(prompt=optional(given, "prompt", str))


def _guard_runs(
    run: RecordedRun, keys: list[str], denials: Json, error: Json | None
) -> Iterator[tuple[str, RecordedRun]]:
    """The calls that the model makes at once share one record. Gives a run for each, with the call's id."""
    run = run if len(keys) == 1 else run._replace(duration_ms=None)
    said = {key: text for key in keys if (text := optional(denials, key, str))}
    crashed = [key for key, text in said.items() if text.endswith(_ERRORED)]
    failure = _failed(run, error)
    suspects = keys if failure.timed_out or not crashed else crashed[-1:]
    culprit = suspects[0] if len(suspects) == 1 else ""
    if error and not culprit:
        yield "", failure
    for key in keys:
        own = (failure if key == culprit else run)._replace(id=f"{run.id}/{key}")
        if key in said:
            yield key, _denied(own, said[key])
        elif key == culprit or not error:  # otherwise the error may have been its own
            yield key, own


def _denied(run: RecordedRun, text: str) -> RecordedRun:
    if run.timed_out:  # a later hook denied the call, which the call itself tells
        return run
    if text.endswith(_ERRORED):
        return run._replace(status="blocked", decision="block", failed_closed=True)
    if not text.startswith(lead := f"{_DENIED}: "):  # a question that got no yes
        return run._replace(decision="ask")
    reason = cut(text.removeprefix(lead), MAX_TEXT)
    exit_code = 2 if reason == _EXIT_TWO else None
    return run._replace(status="blocked", decision="block", reason=reason, exit_code=exit_code)


def _failed(run: RecordedRun, error: Json | None) -> RecordedRun:
    if error is None:
        return run
    message = cut(required(error, "message", str), MAX_TEXT)
    run = run._replace(status="failed", file=optional(error, "source", str))
    if found := _TIMEOUT.fullmatch(message):
        return run._replace(timed_out=True, timeout_ms=round(float(found[1]) * 1000), command=found[2])
    if found := _EXIT.fullmatch(message):
        return run._replace(exit_code=int(found[1]), stderr=found[2] or "")
    return run._replace(stderr=message)


def _decided(run: RecordedRun, output: Json) -> RecordedRun:
    is_denial = output.get("behavior") == "deny"
    if not (is_denial or output.get("decision") == "block" or output.get("blocked")):
        return run
    if run.status == "failed" and (run.timed_out or not is_denial):  # another hook blocked
        return run
    reason = optional(output, "reason", str) or optional(output, "message", str)
    return run._replace(
        status="blocked",
        decision="block",
        reason=reason and cut(reason, MAX_TEXT),
        failed_closed=run.status == "failed",
    )


def _with_result(call: RecordedCall, error: Json) -> RecordedCall:
    """`call.was` is `ask` already where the user was asked."""
    message = optional(error, "message", str) or ""
    if _NO_SUCH_TOOL.match(message):
        return call._replace(was=None, ran=False)
    if error.get("code") not in ("denied", "rejected") or message.startswith(_RESULT_BLOCK):
        return call._replace(was=call.was or "allow", ran=True)
    if call.was and not message.startswith((f"{_DENIED}: ", f"{_DENIED} from ")):
        return call._replace(ran=False)
    return call._replace(was="block", cause="hook" if message.startswith(_DENIED) else "other", ran=False)
