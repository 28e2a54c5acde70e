"""Codex's transcripts, which it calls rollouts. Their format is not documented."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.files import path_of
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
_MCP_DECLINED = "user rejected MCP tool call|MCP tool call cancelled: interactive approval is unavailable.*"
_DECLINED = re.compile(
    rf"{_REJECTED}(?:rejected by user|approval request failed)|patch rejected by user"
    rf"|.*\nOutput:(?:{_MCP_DECLINED})\Z"
)
_NO_RESULT = re.compile(
    r"unsupported call: |failed to parse function arguments|apply_patch verification failed"
    r"|(?:Wall time: .*\n)?aborted by user"
)
_REFUSED = re.compile(rf"{_REJECTED}|patch rejected")
_SCRIPT_ERROR = "Script error:\n"
_STOPS = {"stop": "Stop", "subagent-stop": "SubagentStop"}


class CodexTranscripts(TranscriptFormat):
    gaps = (
        "Codex records only that a hook blocked a tool call or sent the agent back to work, and the reason. "
        "It records no other run, no failure that let a call through, and no time. "
        "Where the model calls its tools from a script, it does not record which call was blocked."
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
        self._mode = "default"

    def read(self, line: Json) -> Iterator[Record]:
        payload = required(line, "payload", dict)
        match required(line, "type", str), payload.get("type"):
            case "turn_context", _:
                self._cwd = optional(payload, "cwd", str)
                self._mode = "bypassPermissions" if payload.get("approval_policy") == "never" else "default"
            case "response_item", "function_call" | "custom_tool_call":
                if call := self._call(payload, time_of(line)):
                    yield from self._waiting.start(call)
            case "response_item", "function_call_output" | "custom_tool_call_output":
                key, texts = required(payload, "call_id", str), _texts(payload)
                if call := self._waiting.call(key):
                    yield from self._ended(call, "".join(texts))
                elif block := _BLOCK.fullmatch(_script_error(texts)):
                    yield _guard_block(key, time_of(line), block[1])
            case "event_msg", "item_completed":
                item = required(payload, "item", dict)
                if item.get("type") == "HookPrompt":
                    yield from _sent_back(item, time_of(line))
                elif (optional(item, "id", str) or "").startswith("exec-"):
                    yield from self._scripted(item, time_of(line))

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
        return RecordedCall(required(payload, "call_id", str), time, name, arguments, cwd, self._mode)

    def _scripted(self, item: Json, time: float) -> Iterator[RecordedCall]:
        """Newer models call their tools from a script. Only a call that the guards let by leaves an item."""
        cwd, is_declined = self._cwd, item.get("status") == "declined"
        match item:
            case {"type": "CommandExecution", "command": [*_, str(command)], "cwd": str(uri)}:
                name, arguments = "Bash", {"command": command}
                cwd, ran = str(folder) if (folder := path_of(uri)) else cwd, "exit_code" in item
            case {"type": "FileChange", "changes": dict(changes)}:
                name, arguments = "apply_patch", {"command": _patch(changes, cwd)}
                ran = item.get("status") == "completed"
            case {"type": "McpToolCall", "server": str(server), "tool": str(tool)}:
                name, arguments = CODEX.mcp.name(server, tool), optional(item, "arguments", dict) or {}
                error = optional(item.get("error"), "message", str) or ""
                ran, is_declined = not error, bool(re.fullmatch(_MCP_DECLINED, error))
            case _:
                return
        call = RecordedCall(item["id"], time, name, arguments, cwd, self._mode, ran=False)
        yield self._allowed(call) if ran else call._replace(was="ask" if is_declined else None)

    def _ended(self, call: RecordedCall, output: str) -> Iterator[Record]:
        if block := _BLOCK.fullmatch(output):
            call = call._replace(was="block", cause="hook", ran=False)
            self._waiting.add(call.id, _guard_block(call.id, call.time, block[1]))
        elif _DECLINED.match(output):
            call = call._replace(was="ask", ran=False)
        elif _REFUSED.match(output):
            call = call._replace(was="block", cause="other", ran=False)
        elif not _NO_RESULT.match(output):
            call = self._allowed(call)
        return self._waiting.end(call)

    def _allowed(self, call: RecordedCall) -> RecordedCall:
        return call._replace(was="allow", ran=True, may_have_asked=self._mode == "default")


def _arguments(payload: Json) -> Json | None:
    if payload["type"] == "custom_tool_call":
        return {"command": required(payload, "input", str)}
    try:
        arguments = json.loads(required(payload, "arguments", str))
    except (ValueError, RecursionError):  # the model's own mistake
        return None
    return arguments if isinstance(arguments, dict) else None


def _texts(payload: Json) -> list[str]:
    parts = optional(payload, "output", list) or [{"text": payload.get("output")}]
    return [optional(each, "text", str) or "" for each in parts]


def _script_error(texts: list[str]) -> str:
    has_failed = texts[0].startswith("Script failed") and texts[-1].startswith(_SCRIPT_ERROR)
    return texts[-1].removeprefix(_SCRIPT_ERROR) if has_failed else ""


def _patch(changes: Json, cwd: str | None) -> str:
    """A patch with the same effect. The record has whole paths, where a model mostly gives relative ones."""
    here, lines = os.path.join(cwd or "", ""), ["*** Begin Patch"]
    for path, change in sorted(changes.items()):  # their order in the record is random
        lines.append(f"*** {required(change, 'type', str).capitalize()} File: {path.removeprefix(here)}")
        if target := optional(change, "move_path", str):
            lines.append(f"*** Move to: {target.removeprefix(here)}")
        if change["type"] == "add":
            lines += (f"+{each}" for each in required(change, "content", str).removesuffix("\n").split("\n"))
        elif diff := optional(change, "unified_diff", str):
            lines.append(re.sub(r"(?m)^@@.*", "@@", diff).removesuffix("\n"))
    return "\n".join([*lines, "*** End Patch\n"])


def _sent_back(item: Json, time: float) -> Iterator[RecordedRun]:
    """A run's id is `EVENT:NUMBER:FILE`."""
    for fragment in required(item, "fragments", list):
        key = required(fragment, "hookRunId", str)
        kind, _, rest = key.partition(":")
        if kind in _STOPS:
            run = _block(key, time, _STOPS[kind], required(fragment, "text", str))
            yield run._replace(file=rest.partition(":")[2] or None)


def _guard_block(key: str, time: float, reason: str) -> RecordedRun:
    return _block(key, time, "PreToolUse", reason)._replace(failed_closed=bool(_FAILED_CLOSED.match(reason)))


def _block(key: str, time: float, event: str, reason: str) -> RecordedRun:
    return RecordedRun(key, time, event, "blocked", decision="block", reason=cut(reason, MAX_TEXT))
