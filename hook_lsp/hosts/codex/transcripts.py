"""Codex's transcripts, which it calls rollouts. Their format is not documented."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.text import cut
from hook_lsp.base.wire import Json
from hook_lsp.hosts.codex import CODEX
from hook_lsp.hosts.transcript_index import indexed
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

_BELOW_ROOT = re.compile(r".*[/\\]((?:archived_)?sessions[/\\].*)", re.DOTALL)
_BLOCK = re.compile(r"(?:Command|Tool call) blocked by PreToolUse hook: (.*?)(?:\. Tool: \S+)?", re.DOTALL)
_FAILED_CLOSED = re.compile(r"PreToolUse hook failed\. This hook is configured to block")
_REJECTED = r'exec_command failed: CreateProcess \{ message: "Rejected\(\\"'
_DECLINED = re.compile(
    rf"{_REJECTED}rejected by user|patch rejected by user|.*\nOutput:user rejected MCP tool call\Z"
)
_REFUSED = re.compile(rf"{_REJECTED}|patch rejected")
_STOPS = {"stop": "Stop", "subagent-stop": "SubagentStop"}


class CodexTranscripts(TranscriptFormat):
    gaps = (
        "Codex records only that a hook blocked a tool call or sent the agent back to work, and the reason. "
        "It records no other run, no failure that let a call through, and no time."
    )

    def find(self, root: Path, project: Path) -> Iterator[Transcript]:
        if not os.path.isdir(root / "sessions"):
            return
        indexes = root.glob("state_*.sqlite")
        newest = max(indexes, key=lambda each: (len(each.name), each.name), default=root / "state_*.sqlite")
        for start, name in indexed(newest, "threads", "rollout_path", project, CODEX.folder):
            # The index has whole paths, which go stale when the folder is moved or mounted elsewhere.
            path = root / found[1] if (found := _BELOW_ROOT.fullmatch(name)) else Path(name)
            if path.suffix == ".jsonl" and os.path.isfile(path):
                yield Transcript(path.stem, start, (path,))

    def reader(self) -> Reader:
        return _CodexReader()


class _CodexReader(Reader):
    def __init__(self) -> None:
        self._waiting = Waiting()
        self._cwd: str | None = None
        self._never_asks = False

    def read(self, line: Json) -> Iterator[Record]:
        payload = required(line, "payload", dict)
        match required(line, "type", str), payload.get("type"):
            case "turn_context", _:
                self._cwd = optional(payload, "cwd", str)
                self._never_asks = payload.get("approval_policy") == "never"
            case "response_item", "function_call" | "custom_tool_call":
                if call := self._call(payload, time_of(line)):
                    yield from self._waiting.start(call)
            case "response_item", "function_call_output" | "custom_tool_call_output":
                if call := self._waiting.call(required(payload, "call_id", str)):
                    yield from self._ended(call, _text(payload))
            case "event_msg", "item_completed" if optional(payload.get("item"), "type", str) == "HookPrompt":
                yield from _sent_back(payload["item"], time_of(line))

    def _call(self, payload: Json, time: float) -> RecordedCall | None:
        """As hooks see it. None for one that reaches no hook."""
        name, space, cwd = (
            required(payload, "name", str),
            optional(payload, "namespace", str) or "",
            self._cwd,
        )
        arguments = _arguments(payload)
        if name == "exec_command" and (command := optional(arguments, "cmd", str)) is not None:
            cwd = cwd and os.path.normpath(os.path.join(cwd, optional(arguments, "workdir", str) or ""))
            name, arguments = "Bash", {"command": command}
        elif space.startswith(CODEX.mcp.prefix):
            name = f"{space}{CODEX.mcp.separator}{name}"
        elif space + name in CODEX.tools:
            name = space + name
        elif name not in CODEX.tools:
            return None
        if arguments is None:
            return None
        mode = "bypassPermissions" if self._never_asks else "default"
        return RecordedCall(required(payload, "call_id", str), time, name, arguments, cwd, mode)

    def _ended(self, call: RecordedCall, output: str) -> Iterator[Record]:
        if block := _BLOCK.fullmatch(output):
            call = call._replace(was="block", cause="hook", ran=False)
            run = _block(call.id, call.time, "PreToolUse", block[1])
            self._waiting.add(call.id, run._replace(failed_closed=bool(_FAILED_CLOSED.match(block[1]))))
        elif _DECLINED.match(output):
            call = call._replace(was="ask", ran=False)
        elif _REFUSED.match(output):
            call = call._replace(was="block", cause="other", ran=False)
        else:
            call = call._replace(was="allow", ran=True, may_have_asked=not self._never_asks)
        return self._waiting.end(call)


def _arguments(payload: Json) -> Json | None:
    if payload["type"] == "custom_tool_call":
        return {"command": required(payload, "input", str)}
    try:
        arguments = json.loads(required(payload, "arguments", str))
    except (ValueError, RecursionError):  # the model's own mistake
        return None
    return arguments if isinstance(arguments, dict) else None


def _text(payload: Json) -> str:
    parts = optional(payload, "output", list) or []
    return optional(payload, "output", str) or "".join(optional(each, "text", str) or "" for each in parts)


def _sent_back(item: Json, time: float) -> Iterator[RecordedRun]:
    """A run's id is `EVENT:NUMBER:FILE`."""
    for fragment in required(item, "fragments", list):
        key = required(fragment, "hookRunId", str)
        kind, _, rest = key.partition(":")
        if kind in _STOPS:
            run = _block(key, time, _STOPS[kind], required(fragment, "text", str))
            yield run._replace(file=rest.partition(":")[2] or None)


def _block(key: str, time: float, event: str, reason: str) -> RecordedRun:
    return RecordedRun(key, time, event, "blocked", decision="block", reason=cut(reason, MAX_TEXT))
