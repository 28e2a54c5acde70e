"""Exit 0 is success, exit 2 blocks with stderr as the reason, and any other code is a failure."""

import re

from hook_lsp.base.frozen import frozen
from hook_lsp.base.json_values import TooDeep, parse
from hook_lsp.base.shapes import mismatches
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude_format import ClaudeFormat
from hook_lsp.hosts.claude_format.outputs import SPECIFIC, TAG
from hook_lsp.model.event import Event
from hook_lsp.model.output import Reading
from hook_lsp.model.verdict import Outcome


@frozen
class _Stdout:
    fields: Json | None = None
    text: str = ""
    """Plain text, where there is no JSON."""
    error: str | None = None
    """Why it is rejected."""
    misnamed: bool = False
    """It names another event, which also costs the hook its stderr."""
    too_deep: bool = False
    """The error is hook-lsp's limit on nesting, and not the host's."""


def read_outcome(host: ClaudeFormat, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
    if outcome.failure:
        return Reading(failure=outcome.failure, ours=outcome.ours)
    code, reading, stdout = outcome.exit_code, Reading(), _read(host, event, outcome.stdout, fails_closed)
    if not host.reads_json_on(code) and (stdout.fields is not None or stdout.error):
        reading.ignored.append(("JSON", f"{host.title} reads it only on exit 0."))
        stdout = _Stdout()
    if stdout.fields and stdout.fields.get("async") is True:
        reading.ignored.append(("JSON", 'Beside "async": true, only the exit code counts.'))
        stdout = _Stdout({})
    reading.fields = stdout.fields
    if code == 0 and event.plain_stdout:
        reading.context = stdout.text
    elif stdout.text:
        reading.ignored.append(("stdout", _why_unused(event, code, stdout.text)))
    if code == 2:
        reading.refusal = "" if stdout.misnamed else outcome.stderr.strip()
    if stdout.error and code == 2:
        reading.ignored.append(("JSON", f"{stdout.error}."))
    elif stdout.error:
        reader = "hook-lsp" if stdout.too_deep else host.title
        reading.failure, reading.ours = (
            f"printed output that {reader} rejects: {stdout.error}",
            stdout.too_deep,
        )
    elif code not in (0, 2) and (stdout.fields is None or fails_closed):
        reading.failure = f"exited with {code}"
    return reading


def _why_unused(event: Event, code: int | None, text: str) -> str:
    if code != 0:
        return "A reason belongs on stderr." if code == 2 else "It counts only on exit 0."
    why = "It is not one JSON object, and nothing else. " if "{" in text else ""
    return f"{why}{event.name} has no use for plain text."


def _read(host: ClaudeFormat, event: Event, stdout: str, fails_closed: bool) -> _Stdout:
    text = stdout.lstrip("\ufeff").strip()
    if not text.startswith("{"):
        return _Stdout(text=text)
    try:
        fields = parse(text)
    except TooDeep as error:
        return _Stdout(error=str(error), too_deep=True)
    except ValueError as error:
        looks_whole = text.endswith("}") and not _is_log(event, text)
        fails = host.fails_on_broken_json(looks_whole, fails_closed=fails_closed)
        return _Stdout(error=f"it is not valid JSON ({error})") if fails else _Stdout(text=text)
    if fields.get("async") is True:  # the rest is not even validated
        return _Stdout(fields)
    misnamed = _fits_another_event(host, event, fields)
    if misnamed and fields.get("decision") == "block":
        # The host has read the block by the time it trips over the name.
        fields = {key: value for key, value in fields.items() if key != SPECIFIC}
    fault = _fault(host, event, fields)
    return _Stdout(error=fault, misnamed=misnamed) if fault else _Stdout(fields)


def _fault(host: ClaudeFormat, event: Event, fields: Json) -> str | None:
    return host.output_fault(event, fields) or next(map(str, mismatches(event.output_shape, fields)), None)


def _fits_another_event(host: ClaudeFormat, event: Event, fields: Json) -> bool:
    """The host validates the output by the event that it names, and only then compares that name."""
    name = fields[SPECIFIC].get(TAG) if isinstance(fields.get(SPECIFIC), dict) else None
    other = host.events.get(name) if isinstance(name, str) and name != event.name else None
    return bool(other and not _fault(host, other, fields))


def _is_log(event: Event, text: str) -> bool:
    """Lines of JSON in which no output field occurs are plain text."""
    try:
        lines = [parse(line) for line in re.split(r"\s*\n", text)]
    except ValueError:
        return False
    return not any(isinstance(line, dict) and line.keys() & event.output_shape.by_name for line in lines)
