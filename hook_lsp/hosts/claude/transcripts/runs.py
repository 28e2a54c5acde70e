"""The runs of hooks, from the several places in which Claude Code notes them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from hook_lsp.base.text import cut
from hook_lsp.base.wire import Json
from hook_lsp.model.transcript import MAX_TEXT, RecordedRun, UnknownShape, optional, required, time_of

ATTACHMENTS = (
    "hook_success",
    "hook_non_blocking_error",
    "hook_error_during_execution",
    "hook_cancelled",
    "hook_blocking_error",
    "hook_permission_decision",
    "async_hook_response",
)
_BY_COMMAND = re.compile(r"\[(.+?)\]: (.*)", re.DOTALL)
_TAG = re.compile(r"[\w -]+")
_SYMBOLS = {0x2400 + code: code for code in range(32)} | {0x2421: 0x7F, 0x2424: 0x0A}
_ESCAPE = re.compile(r"\\u\{([0-9A-F]{2,5})\}")
_DECISION = re.compile(r'"permissionDecision"\s*:\s*"(ask|allow)"')
_FAILED_CLOSED = re.compile(r"(failed|timed out); blocking because onFailure is \S+\n?")
_HTTP_ERROR = re.compile(r"HTTP \d+ from (\S+)")
_EXIT_ERROR = "Failed with non-blocking status code: "
_NOT_THE_HOOKS_WORDS = re.compile(
    rf"\A{_EXIT_ERROR}|No stderr output\Z|\n\nThis hook comes from the \S+ plugin\.\Z"
)


def new_run(line: Json, event: str, part: object = "") -> RecordedRun:
    """`part` tells apart the runs of one line."""
    key = optional(line, "uuid", str) or hash(repr(line))
    return RecordedRun(f"{key}{part}", time_of(line), event, "completed")


def attached_run(line: Json, attachment: Json) -> RecordedRun:
    """For one of `ATTACHMENTS`."""
    run = new_run(line, required(attachment, "hookEvent", str))._replace(
        command=command_in(attachment),
        exit_code=optional(attachment, "exitCode", int) if _is_of_a_process(attachment) else None,
        stdout=_cut(optional(attachment, "stdout", str)),
        stderr=_stderr(optional(attachment, "stderr", str)),
        duration_ms=_milliseconds(attachment, "durationMs"),
    )
    match attachment["type"]:
        case "hook_success" if found := _DECISION.search(run.stdout or ""):
            return run._replace(decision="ask" if found[1] == "ask" else "allow")
        case "hook_non_blocking_error":
            said = run.stderr and run.stderr.removeprefix(f"[{run.command}]: ")
            http = _HTTP_ERROR.fullmatch(said or "")
            return run._replace(status="failed", stderr=said, command=run.command or (http and http[1]))
        case "hook_error_during_execution":
            return run._replace(status="failed", stderr=_stderr(optional(attachment, "content", str)))
        case "hook_cancelled" if attachment.get("timedOut") is True:
            limit = _milliseconds(attachment, "timeoutMs")
            return run._replace(status="failed", timed_out=True, timeout_ms=limit)
        case "hook_cancelled":
            return run._replace(status="stopped", timed_out=optional(attachment, "timedOut", bool))
        case "hook_blocking_error":
            block = required(attachment, "blockingError", dict)
            return blocked(run, required(block, "blockingError", str), command_in(block))
        case "hook_permission_decision" if attachment.get("decision") == "deny":
            return run._replace(status="blocked", decision="block")
        case "async_hook_response" if run.exit_code:
            return run._replace(status="failed")
    return run


def _is_of_a_process(attachment: Json) -> bool:
    """For a request, `exitCode` holds the HTTP status, or 0 or 1 if there was no answer."""
    if command := command_in(attachment):
        return not command.startswith(("http://", "https://"))
    stderr = optional(attachment, "stderr", str) or ""
    return attachment["type"] != "hook_non_blocking_error" or stderr.startswith(_EXIT_ERROR)


def blocked(run: RecordedRun, text: str, command: str | None = None) -> RecordedRun:
    """The text of a block by exit code is `[command]: stderr`. That of a block by JSON is its reason."""
    run = run._replace(status="blocked", decision="block", command=_cut(command), reason=_cut(text))
    if command and text.startswith(lead := f"[{command}]: "):
        said = text.removeprefix(lead)
    elif found := _command_and_stderr(text):
        command, said = found
    else:
        return run
    run = run._replace(command=_cut(command), reason=_cut(said))
    if failure := _FAILED_CLOSED.match(said):
        stderr, timed_out = _stderr(said[failure.end() :]), failure[1] == "timed out"
        return run._replace(stderr=stderr, timed_out=timed_out, failed_closed=True)
    return run._replace(exit_code=2, stderr=_stderr(said))


def _command_and_stderr(text: str) -> tuple[str, str] | None:
    """None for a reason that only begins with a tag, as in `[policy]: No`. Stderr mostly ends its line."""
    if not (found := _BY_COMMAND.match(text)):
        return None
    command, said = found.groups()
    is_stderr = said.endswith("\n") or _NOT_THE_HOOKS_WORDS.search(said) or _FAILED_CLOSED.match(said)
    return (command, said) if is_stderr or not _TAG.fullmatch(command) else None


def summarized_runs(line: Json, known: Counter[str | None]) -> Iterator[RecordedRun]:
    """The Stop hooks of a summary, but for the commands in `known`, which had a line of their own."""
    infos, errors = required(line, "hookInfos", list), optional(line, "hookErrors", list) or []
    if not all(type(each) is dict for each in infos):
        raise UnknownShape
    commands = list(map(command_in, infos))
    blocks = [each for each in errors if type(each) is str]
    # A block is not timed, and its text has the command where the summary has the status message.
    leads = tuple(f"[{each}]: " for each in commands)
    unclaimed = [each for each in blocks if _command_and_stderr(each) and not each.startswith(leads)]
    for number, (info, command) in enumerate(zip(infos, commands, strict=True)):
        if known[command]:
            known[command] -= 1
            continue
        duration = _milliseconds(info, "durationMs")
        run = new_run(line, "Stop", f"/{number}")._replace(command=command, duration_ms=duration)
        texts = [each for each in blocks if each.startswith(f"[{command}]: ")]
        texts = texts or (unclaimed if duration is None else [])
        if texts:
            yield blocked(run, texts.pop(0), command)
        elif duration is not None or "failedHookErrorIndexes" not in line:  # else it is in the background
            yield run


def command_in(data: object) -> str | None:
    """As it is in the settings. The transcript has a symbol or an escape for each invisible character."""
    command = _cut(optional(data, "command", str))
    return command and _ESCAPE.sub(_unescaped, command).translate(_SYMBOLS)


def _unescaped(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16))
    return character if unicodedata.category(character) in ("Cc", "Cf", "Mn", "Zl", "Zp") else found[0]


def _cut(text: str | None) -> str | None:
    return text and cut(text, MAX_TEXT)


def _stderr(text: str | None) -> str | None:
    return text and _NOT_THE_HOOKS_WORDS.sub("", cut(text, MAX_TEXT))


def _milliseconds(data: Json, key: str) -> int | None:
    value = data.get(key)
    return round(value) if isinstance(value, int | float) and 0 <= value < 2**53 else None
