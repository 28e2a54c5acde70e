"""Where Claude Code goes beyond the exit rule of its format."""

import re
from dataclasses import replace

from hook_lsp.base.json_values import members, parse
from hook_lsp.base.lazy import Regex
from hook_lsp.hosts.claude_format import ClaudeFormat, exit_rule
from hook_lsp.hosts.claude_format.outputs import PROMPT_ANSWER, SPECIFIC, TAG, UPDATED_INPUT
from hook_lsp.model.event import Event
from hook_lsp.model.output import Reading
from hook_lsp.model.verdict import Outcome

_MISSING_SCRIPT = Regex(r"no such file|can't open", re.IGNORECASE)
_ANSI = Regex(r"\x1b\[[0-9;?]*[A-Za-z]")


def read_outcome(host: ClaudeFormat, event: Event, outcome: Outcome, *, fails_closed: bool) -> Reading:
    if _starts_async(outcome.stdout):
        if not fails_closed:
            why = 'It printed {"async": true}, which sends a hook to the background.'
            return Reading(ignored=[("the result", why)], is_in_background=True)
        # It waits for a hook that fails closed, but reads no further than that line.
        outcome = replace(outcome, stdout=outcome.stdout.partition("\n")[0])
    return _refine(event, outcome, exit_rule.read_outcome(host, event, outcome, fails_closed=fails_closed))


def _refine(event: Event, outcome: Outcome, reading: Reading) -> Reading:
    answer = members(members(members(reading.fields).get(SPECIFIC)).get(PROMPT_ANSWER.name))
    if answer.get(UPDATED_INPUT.name) == {}:  # at a prompt, this keeps the input
        del answer[UPDATED_INPUT.name]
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
