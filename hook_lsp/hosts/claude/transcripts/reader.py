"""Joins the lines of a conversation: a call, the hooks that ran for it, and its result."""

from bisect import bisect_right, insort
from collections import Counter
from collections.abc import Iterator

from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude.transcripts import results, runs
from hook_lsp.model.permissions import MODES
from hook_lsp.model.transcript import Reader, Record, RecordedCall, Waiting, optional, required, time_of

_PROMPT_BLOCK = "UserPromptSubmit operation blocked by hook:\n"
_STOP_BLOCK = "Stop hook feedback:\n"


class ClaudeReader(Reader):
    def __init__(self) -> None:
        self._waiting = Waiting()
        self._modes: list[tuple[float, str]] = []
        """Each change, with its time. A subagent's file has none, and is read after the conversation's."""
        self._latest = 0.0
        self._stop_hooks: Counter[str | None] = Counter()
        """The commands that the next summary repeats."""

    def folder(self, line: Json) -> str | None:
        return optional(line, "cwd", str)

    def read(self, line: Json) -> Iterator[Record]:
        match required(line, "type", str):
            case "assistant":
                yield from self._assistant(line)
            case "user":
                yield from self._user(line)
            case "attachment":
                yield from self._attachment(line, required(line, "attachment", dict))
            case "system":
                yield from self._system(line)
            case "permission-mode":
                self._note_mode(self._latest, line.get("permissionMode"))

    def flush(self) -> Iterator[Record]:
        return self._waiting.flush()

    def _assistant(self, line: Json) -> Iterator[Record]:
        for block in _blocks(line, "tool_use"):
            key, time = required(block, "id", str), time_of(line)
            name, arguments = required(block, "name", str), required(block, "input", dict)
            call = RecordedCall(key, time, name, arguments, self.folder(line), self._mode_at(time))
            yield from self._waiting.start(call)
            self._latest = time + 1e-6

    def _user(self, line: Json) -> Iterator[Record]:
        if "permissionMode" in line:
            self._note_mode(time_of(line), line["permissionMode"])
        for block in _blocks(line, "tool_result"):
            yield from self._result(line, block)
        if line.get("isSidechain") and line.get("isMeta"):  # a subagent's end has no summary
            text = optional(line.get("message"), "content", str) or ""
            if text.startswith(_STOP_BLOCK):
                run = runs.blocked(runs.new_run(line, "SubagentStop"), text.removeprefix(_STOP_BLOCK))
                if run.command:  # a block by JSON has a line of its own
                    yield run

    def _result(self, line: Json, block: Json) -> Iterator[Record]:
        key, error = required(block, "tool_use_id", str), _text(block) if block.get("is_error") else None
        is_noted = any(each.status == "blocked" for each in self._waiting.runs(key))
        if call := self._waiting.call(key):
            call = results.with_result(call, line, error)
            yield from self._waiting.end(call)
        if error and not is_noted and (lead := results.HOOK_BLOCK.match(error)):
            run = runs.blocked(runs.new_run(line, "PreToolUse", f"/{key}"), error[lead.end() :])
            yield run._replace(call=call)

    def _attachment(self, line: Json, attachment: Json) -> Iterator[Record]:
        kind = required(attachment, "type", str)
        if kind == "plan_mode_exit" and self._mode_at(time := time_of(line)) == "plan":
            self._note_mode(time, "default")
        if kind not in runs.ATTACHMENTS:
            return
        run = runs.attached_run(line, attachment)
        if run.event == "Stop" and kind != "async_hook_response":
            shown = runs.command_in(attachment.get("blockingError"))
            self._stop_hooks[shown or run.command] += 1
        call = self._waiting.call(optional(attachment, "toolUseID", str) or "")
        if not (call and self._waiting.add(call.id, run)):
            yield run._replace(call=call)
        elif kind == "hook_permission_decision":
            self._waiting.update(call._replace(was="ask"))
        elif run.decision == "ask":
            self._waiting.update(call._replace(was="ask", cause="hook"))

    def _system(self, line: Json) -> Iterator[Record]:
        if line.get("subtype") == "stop_hook_summary":
            known, self._stop_hooks = self._stop_hooks, Counter()
            yield from runs.summarized_runs(line, known)
        elif (text := optional(line, "content", str) or "").startswith(_PROMPT_BLOCK):
            reason, _, prompt = text.removeprefix(_PROMPT_BLOCK).partition("\n\nOriginal prompt: ")
            yield runs.blocked(runs.new_run(line, "UserPromptSubmit"), reason)._replace(prompt=prompt or None)

    def _note_mode(self, time: float, mode: object) -> None:
        if isinstance(mode, str) and mode in MODES.choices and mode != self._mode_at(time):
            insort(self._modes, (time, mode), key=lambda each: each[0])

    def _mode_at(self, time: float) -> str | None:
        index = bisect_right(self._modes, time, key=lambda each: each[0])
        return self._modes[index - 1][1] if index else None


def _blocks(line: Json, kind: str) -> Iterator[Json]:
    content = optional(required(line, "message", dict), "content", list) or []
    return (each for each in content if optional(each, "type", str) == kind)


def _text(result: Json) -> str:
    parts = optional(result, "content", list) or []
    return optional(result, "content", str) or "".join(optional(each, "text", str) or "" for each in parts)
