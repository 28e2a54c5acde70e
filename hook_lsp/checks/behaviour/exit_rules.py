"""Questions about a host's exit rule, each answered by running that rule on a sample outcome."""

import json
from functools import lru_cache

from hook_lsp.base.shapes import Member
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect, Reading
from hook_lsp.model.verdict import Outcome
from hook_lsp.scripts.facts import Print
from hook_lsp.scripts.templates import write_json

SOME_TEXT = "…"


def read(hook: Hook, code: int, stdout: str = "", stderr: str = "") -> Reading:
    return _read(hook.host, hook.event, code, stdout, stderr)


@lru_cache(maxsize=1024)
def _read(host: Host, event: Event, code: int, stdout: str, stderr: str) -> Reading:
    return host.read_outcome(event, Outcome(code, stdout, stderr), fails_closed=False)


def is_refusal(hook: Hook, code: int | None) -> bool:
    """Whether the exit code blocks, given a reason on stderr. The event may still be unblockable."""
    return code is not None and read(hook, code, stderr=SOME_TEXT).refusal is not None


def blocking_code(hook: Hook) -> int:
    """The lowest exit code that blocks. 0 for a host that accepts a deny only as JSON."""
    codes = (code for code in range(1, 256) if is_refusal(hook, code))
    return next((code for code in codes if not read(hook, code, stderr=SOME_TEXT).failure), 0)


def takes_reason_from_stderr(hook: Hook) -> bool:
    return SOME_TEXT in (read(hook, blocking_code(hook), stderr=SOME_TEXT).refusal or "")


def takes_reason_from_stdout(hook: Hook) -> bool:
    return read(hook, blocking_code(hook), stdout=SOME_TEXT).refusal == SOME_TEXT


def blocks_without_reason(hook: Hook) -> bool:
    return read(hook, blocking_code(hook)).refusal is not None


def reads_json_beside(hook: Hook, code: int) -> bool:
    return read(hook, code, stdout="{}").fields is not None


def reads_json_on_stderr(hook: Hook) -> bool:
    return read(hook, 0, stderr="{}").fields is not None


def how_to_refuse(hook: Hook) -> str:
    event = hook.event
    if event.block and event.block.by_exit and takes_reason_from_stderr(hook):
        return f"To block, print the reason on stderr and exit {blocking_code(hook)}."
    if event.block and (ways := event.ways_to("block")):
        output = output_with(event, *ways[-1])
        reasons = [
            each for each in event.outputs_for(Effect.REASON) if each.path[:-1] == ways[-1][0].path[:-1]
        ]
        if reasons and read(hook, 0, json.dumps(output)).ignored:  # it does not count without one
            return f"To refuse, print {json.dumps(reasons[0].put(output, '...'))} and exit 0."
        return f"To refuse, print {json.dumps(output)} and exit 0."
    return f"Nothing blocks {event.name} on {hook.host.title}: a guard belongs on an earlier event."


def output_with(event: Event, member: Member, value: object) -> Json:
    """The least output that gives one field a value."""
    return member.put(event_tag(event) if member.path[1:] else {}, value)


def event_tag(event: Event) -> Json:
    """The event's name in its place, where the host requires it beside the event's own fields."""
    tags = [each for each in event.outputs_for(Effect.EVENT) if each.field.required]
    return tags[0].put({}, event.name) if tags else {}


def sends_to_background(hook: Hook, output: Print) -> bool:
    """Whether the host stops waiting for a hook whose stdout starts with this."""
    if not output.fields or "\n" in output.text.strip():
        return False
    outcome = Outcome(0, f"{write_json(output.fields)}\n{SOME_TEXT}")
    return hook.host.read_outcome(hook.event, outcome, fails_closed=hook.fails_closed).is_in_background
