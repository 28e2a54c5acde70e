"""`run`, for the user."""

import sys

from hook_lsp.base.text import printable, shorten
from hook_lsp.base.wire import Json
from hook_lsp.cli.terminal import place, say, section, short_paths
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime.announcer import notable
from hook_lsp.syntax.json.edits import inline
from hook_lsp.verdicts.judge import IGNORED
from hook_lsp.verdicts.summary import changes, headline, heard_by_model, heard_by_person, subject

_STYLES = {"completed": "green", "blocked": "red", "failed": "yellow"}


def verdict(
    host: Host,
    event: Event,
    given: Json,
    verdict: Verdict,
    late_context: list[str],
    skipped: dict[Hook, str],
    rule_note: str | None,
) -> None:
    say((event.name, "bold"), f" {subject(host, event, given)}".rstrip())
    for run in verdict.runs:
        ending = "" if run.exit_code is None else f"exit {run.exit_code}, "
        say((f"{run.status:<9}", _STYLES.get(run.status, "")), f" {shorten(run.command)}", indent=2)
        say((f"{ending}{run.duration_ms} ms, {place(run.source)}", "dim"), indent=12)
    if not verdict.runs:
        _hooks(event, [], skipped)
    say()
    is_doubtful = rule_note or any(run.status == "failed" for run in verdict.runs)
    colour = "red" if not verdict.goes_ahead else "yellow" if is_doubtful else "green"
    say(("Verdict: ", "bold"), (headline(event, verdict), colour))
    if rule_note:
        say((short_paths(rule_note), "yellow"))
    section("The model is told", heard_by_model(event, verdict))
    section("The model is told later", late_context)
    section("The user is shown", heard_by_person(event, verdict))
    section("Changes", changes(verdict))
    discarded = [each for each in verdict.warnings if each.startswith(IGNORED)]
    discarded += [
        f"{IGNORED} stderr from {inline(shorten(run.command, 60))}. "
        f"On exit 0 nobody sees it: {shorten(run.stderr)}"
        for run in verdict.runs
        if run.exit_code == 0 and run.status == "completed" and run.stderr.strip()
    ]
    section("Discarded", discarded, "yellow")
    section("Warnings", [each for each in verdict.warnings if each not in discarded], "yellow")


def notes(verdict: Verdict) -> None:
    """Writes blocks, failures and the hooks' notes to stderr, as an agent's print mode does."""
    lines = [*verdict.messages, *(text for _, text in notable(verdict))]
    if verdict.decision == "block":
        lines.append(
            f"{verdict.event} blocked: {verdict.reason or ' '.join(verdict.context) or 'no reason given'}"
        )
    if not verdict.continue_:
        lines.append(f"{verdict.event} ended the turn: {verdict.stop_reason or 'no reason given'}")
    for line in lines:
        print(printable(line), file=sys.stderr)


def plan(
    host: Host, event: Event, given: Json, chosen: list[Hook], skipped: dict[Hook, str], warnings: list[str]
) -> None:
    say((event.name, "bold"), f" {subject(host, event, given)}".rstrip())
    _hooks(event, chosen, skipped)
    section("Warnings", warnings, "yellow")


def _hooks(event: Event, chosen: list[Hook], skipped: dict[Hook, str]) -> None:
    for hook in (*chosen, *skipped):
        say(
            ("skipped  ", "yellow") if hook in skipped else ("would run", "green"),
            f" {shorten(hook.label)}",
            indent=2,
        )
        say((short_paths(hook.place), "dim"), short_paths(f" {skipped.get(hook, '')}".rstrip()), indent=12)
    if not chosen and not skipped:
        say(f"There are no {event.name} hooks.", indent=2)
