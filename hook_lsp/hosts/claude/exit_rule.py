"""Where Claude Code goes beyond the exit rule of its format."""

import re

from hook_lsp.base.json_values import members, parse
from hook_lsp.base.lazy import Regex
from hook_lsp.hosts.claude_format.exit_rule import in_background
from hook_lsp.hosts.claude_format.outputs import SPECIFIC, TAG
from hook_lsp.model.event import Event
from hook_lsp.model.output import Reading
from hook_lsp.model.verdict import Outcome

_MISSING_SCRIPT = Regex(r"no such file|can't open", re.IGNORECASE)
_ANSI = Regex(r"\x1b\[[0-9;?]*[A-Za-z]")


def refine(event: Event, outcome: Outcome, reading: Reading) -> Reading:
    if _starts_async(outcome.stdout):
        return in_background()
    keeps_working = event.block and event.block.keeps_working
    if keeps_working and _MISSING_SCRIPT.search(reading.refusal or "") and not outcome.stdout.strip():
        return Reading(failure="exited with 2 because its script is missing")
    if event.plain_stdout == "answer" and outcome.exit_code == 0 and not reading.failure:
        if path := _ANSI.sub("", reading.context or "").strip().rpartition("\n")[2].strip():
            return Reading({SPECIFIC: {TAG: event.name, "worktreePath": path}})
        if SPECIFIC not in (reading.fields or {}):
            reading.failure = "printed no path"
    return reading


def _starts_async(stdout: str) -> bool:
    """It stops waiting at such a first line, whatever follows."""
    first = stdout.partition("\n")[0]
    try:
        return '"async"' in first and members(parse(first)).get("async") is True
    except ValueError:
        return False
