"""What fails a test whatever its outcome: a hook that crashed, was ignored, or could not run."""

import re
from collections.abc import Iterator

from hook_lsp.base.text import backticked, complaint
from hook_lsp.model.event import Event
from hook_lsp.model.verdict import Entry, Run, Verdict
from hook_lsp.runtime.handlers.agent import needs_agent
from hook_lsp.simulate.outcome import CallOutcome
from hook_lsp.simulate.testing.cases import Case
from hook_lsp.simulate.testing.following import Relayed
from hook_lsp.verdicts.judge import IGNORED

# These end with a code that a host may take for a refusal, or let the rest of a script carry on.
_NOT_STARTED = re.compile(
    r"\S*python[\d.]*: can't open file |\S*sh: \d+: (cannot|Can't) open |error: Failed to spawn: "
    r"|\S*sh: (-c: )?(line )?\d+: ([Ss]yntax error|unexpected EOF)"
)
_BROKEN = re.compile(
    r"^(Traceback \(most recent call last\)|\s*File \".*\", line \d+$|jq: (parse )?error"
    r"|.+?: (line )?\d+: ([Ss]yntax error|unexpected EOF"
    r"|\S+: ((command )?not found|Argument list too long)))",
    re.MULTILINE,
)
_NODE_CRASH = re.compile(r"^Node\.js v\d[\d.]*\s*\Z", re.MULTILINE)
_KEY = re.compile(r"""[{,]\s*["']?(\w+)["']?\s*:""")
_CANNOT_RUN = (126, 127)
_READ = 2000


def faults(case: Case, found: CallOutcome, relayed: list[Relayed]) -> list[str]:
    runs = [(each.event, each.verdict, run) for each in relayed for run in each.verdict.runs]
    # Where the relay has run a hook, the host's own run of it matters only if it refuses.
    repeated = {run.source for _, _, run in runs}
    runs += [
        (case.host.events[verdict.event], verdict, run)
        for verdict in found.verdicts
        for run in verdict.runs
        if run.source not in repeated or run.decision == "block"
    ]
    texts = [text for each in runs for text in _of_run(*each)]
    return list(dict.fromkeys([*texts, *_unasked(case, found)]))


def has_crashed(event: Event, run: Run) -> bool:
    """Only a guard is judged by more than its start, as other hooks pass on what a linter has said."""
    if run.status in ("failed", "stopped") or any(each.kind == "error" for each in run.entries):
        return True
    start = run.stderr.lstrip()[:_READ]
    if run.exit_code in _CANNOT_RUN or _NOT_STARTED.match(start):
        return True
    # A reason may quote anything, so only its first line is the guard's own.
    broken = _BROKEN.match(start) if run.status == "blocked" else _BROKEN.search(start)
    return bool(event.block and event.block.is_gate and (broken or _NODE_CRASH.search(run.stderr)))


def _of_run(event: Event, verdict: Verdict, run: Run) -> Iterator[str]:
    name = backticked(run.command)
    if error := next((each.text for each in run.entries if each.kind == "error"), None):
        yield error.replace("The hook", f"The hook {name}", 1)
    elif run.status == "stopped":
        yield f"The hook {name} was stopped before it answered."
    elif has_crashed(event, run):
        said = complaint(run.stderr, 300)
        yield f"The hook {name} broke, and exited with {run.exit_code}. It said: {said}"
    elif _holds_answer(event, run.stdout) and Entry("warning", run.stdout.strip()) in run.entries:
        yield f"The hook {name} printed an answer that is not JSON alone, so it is only shown to the user."
    elif run.stdout or run.exit_code:
        for warning in verdict.warnings:
            what, mark, _ = warning.removeprefix(f"{IGNORED} ").partition(f" from {name}. ")
            if warning.startswith(IGNORED) and mark and _is_lost(event, what, warning, run):
                yield warning


def _holds_answer(event: Event, stdout: str) -> bool:
    """Whether it has an output field as a key, however it is quoted. A log may show the input."""
    names = {each.field.name for each in event.output_shape.members} - event.input_shape.by_name.keys()
    return not names.isdisjoint(_KEY.findall(stdout))


def _is_lost(event: Event, what: str, warning: str, run: Run) -> bool:
    """Whether what was discarded was meant for the host, and did not reach it in another way."""
    if "hook-lsp never" in warning:
        return False
    has_reason = any(each.kind == "feedback" for each in run.entries)
    if what == "stdout" and not _holds_answer(event, run.stdout):  # a line of a log
        return run.exit_code != 0 and not has_reason
    # A script for several hosts refuses in the words of each.
    return what == "stderr" or not (has_reason or run.decision == "ask")


def _unasked(case: Case, found: CallOutcome) -> Iterator[str]:
    if case.expect is None or case.expect == found.outcome == "block":
        return  # no other hook can take a block or a text back
    for hook, why in found.not_run.items():
        if needs_agent(hook) and why.startswith("It needs an agent") and hook.event.block:
            yield f"The {hook.type.name} hook at {hook.place} may decide, and only an agent can run it."
