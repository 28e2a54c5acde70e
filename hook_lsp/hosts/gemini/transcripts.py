"""Gemini CLI's transcripts. Their format is not documented."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.text import cut
from hook_lsp.base.wire import Json
from hook_lsp.model.transcript import (
    MAX_TEXT,
    Reader,
    Record,
    RecordedCall,
    RecordedRun,
    Transcript,
    TranscriptFormat,
    optional,
    required,
    time_of,
)

_CALL_BLOCK, _RESULT_BLOCK = "Tool execution blocked: ", "Tool result blocked: "
_NO_OUTCOME = re.compile(r'Agent execution stopped by hook|Tool "[^"]*" not found')
"""A stop reads the same before and after the call, and no hook sees a tool that does not exist."""
_ENDED = ("success", "error", "cancelled")


class GeminiTranscripts(TranscriptFormat):
    gaps = (
        "Gemini CLI records only that a hook blocked a tool call or its result, and the reason. "
        "It records no other run, no failure, no time, and not which hook it was."
    )

    def find(self, root: Path, project: Path) -> Iterator[Transcript]:
        try:
            names = optional(json.loads(read_text(root / "projects.json")), "projects", dict)
        except (InputError, ValueError, RecursionError):
            return
        name = optional(names, os.path.normcase(project), str)
        if name and Path(name).name == name:
            for path in sorted((root / "tmp" / name / "chats").rglob("*.jsonl")):
                yield Transcript(path.stem, project, (path,))

    def reader(self) -> Reader:
        return _GeminiReader()


class _GeminiReader(Reader):
    """A message is written again, whole, at each step of each of its calls."""

    def __init__(self) -> None:
        self._message: object = None
        self._asked_for: dict[str, Json] = {}
        """The first input of each call of that message. A later one may be a hook's."""

    def read(self, line: Json) -> Iterator[Record]:
        if "toolCalls" in line and line.get("id") != self._message:
            self._message, self._asked_for = line.get("id"), {}
        for entry in required(line, "toolCalls", list) if "toolCalls" in line else ():
            key = required(entry, "id", str)
            arguments = self._asked_for.setdefault(key, required(entry, "args", dict))
            if entry.get("status") in _ENDED:
                call = RecordedCall(key, time_of(line), required(entry, "name", str), arguments)
                yield from _ended(call, entry)


def _ended(call: RecordedCall, entry: Json) -> Iterator[Record]:
    error = _error(entry)
    if error.startswith(_CALL_BLOCK):
        call = call._replace(was="block", cause="hook", ran=False)
        yield _block(call, "BeforeTool", error.removeprefix(_CALL_BLOCK))
    elif error.startswith("Tool execution") and "denied by policy" in error:
        call = call._replace(was="block", cause="other", ran=False)
    elif entry["status"] != "cancelled" and not _NO_OUTCOME.match(error):
        call = call._replace(was="allow", ran=True, may_have_asked=True)
        if error and entry.get("resultDisplay") == _RESULT_BLOCK + error:
            yield _block(call, "AfterTool", error)
    yield call


def _error(entry: Json) -> str:
    result = next(iter(optional(entry, "result", list) or ()), None)
    response = optional(optional(result, "functionResponse", dict), "response", dict)
    return optional(response, "error", str) or ""


def _block(call: RecordedCall, event: str, reason: str) -> RecordedRun:
    run = RecordedRun(call.id, call.time, event, "blocked")
    return run._replace(decision="block", reason=cut(reason, MAX_TEXT), call=call)
