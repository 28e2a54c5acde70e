"""`hook-lsp history`"""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.text import complaint, counted, shorten
from hook_lsp.base.wire import Json, dump
from hook_lsp.cli import recorded
from hook_lsp.cli.terminal import say, short_paths
from hook_lsp.config.hooks import Hook
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.transcript import RecordedRun
from hook_lsp.runtime.history import locate_hook
from hook_lsp.transcripts.handlers import Handlers, agents_configuration
from hook_lsp.transcripts.ordering import in_order
from hook_lsp.transcripts.reading import Tally, find, read
from hook_lsp.transcripts.summary import Failures, Totals, let_through
from hook_lsp.transcripts.words import duration, iso, parse_since, when
from hook_lsp.verdicts.summary import subject


class _Entry(NamedTuple):
    host: Host
    run: RecordedRun
    subject: str | None
    hook: Hook | None

    @property
    def command(self) -> str | None:
        return self.hook.label if self.hook else self.run.command

    @property
    def label(self) -> str:
        if self.command:
            return shorten(short_paths(self.command), 70)
        if self.run.file:
            return f"(a hook in {shorten(short_paths(self.run.file), 70)})"
        return "(all its hooks)" if self.run.is_of_all else "(the transcript does not name the hook)"


class _Name(NamedTuple):
    host: Host
    event: str
    command: str | None
    label: str


def main(options: Namespace) -> int:
    since, project = parse_since(options.since), recorded.chosen_project(options)
    tallies = {host: Tally() for host in recorded.recording_hosts(options)}
    entries = _entries(project, since, tallies)
    if options.format == "json":
        recorded.print_list("runs", map(_as_json, entries))
        recorded.print_rest({"notRecorded": _gaps(tallies)}, tallies)
        return 0
    _report(entries, tallies)
    if not any(each.conversations for each in tallies.values()):
        say(recorded.nothing_found(tallies, project, options.since))
    for note in (*recorded.skipped(tallies), *_gaps(tallies).values()):
        say((note, "dim"))
    return 0


def _entries(project: Path, since: float, tallies: dict[Host, Tally]) -> Iterator[_Entry]:
    handlers = cache(lambda host: Handlers.of(agents_configuration(host, project), project))
    runs = (
        (record.time, record.id, (host.name, _slim(record), _subject(host, record)))
        for host, tally in tallies.items()
        for transcript in find(host, project, since, tally)
        for record in read(host, transcript, since, tally)
        if isinstance(record, RecordedRun)
    )
    for name, run, about in in_order(runs):
        yield _Entry(HOSTS[name], run, about, handlers(HOSTS[name]).behind(run))


def _slim(run: RecordedRun) -> RecordedRun:
    return run._replace(stdout=None, prompt=None, call=run.call and run.call._replace(arguments={}))


def _subject(host: Host, run: RecordedRun) -> str | None:
    if run.call is None or (event := host.events.get(run.event)) is None:
        return None
    given = Payload.of(event, {Role.TOOL: run.call.tool, Role.ARGUMENTS: run.call.arguments})
    return subject(host, event, given.data)


def _gaps(tallies: dict[Host, Tally]) -> dict[str, str]:
    hosts = (host for host, tally in tallies.items() if tally.conversations)
    return {host.name: host.transcripts.gaps for host in hosts if host.transcripts}


def _as_json(entry: _Entry) -> Json:
    run = entry.run
    return {
        "time": iso(run.time),
        "host": entry.host.name,
        "event": run.event,
        "command": entry.command,
        "status": run.status,
        "exitCode": run.exit_code,
        "stderr": run.stderr,
        "durationMs": run.duration_ms,
        "timedOut": run.timed_out,
        "source": entry.hook and _source(entry.hook),
        "reason": run.reason,
        "subject": entry.subject,
    }


@cache
def _source(hook: Hook) -> object:
    return dump(locate_hook(hook, "utf-16"))


def _report(entries: Iterable[_Entry], tallies: dict[Host, Tally]) -> None:
    totals: dict[_Name, Totals] = defaultdict(Totals)
    latest_failures: dict[_Name, _Entry] = {}
    latest_let_through: dict[_Name, _Entry] = {}
    for entry in entries:
        name = _Name(entry.host, entry.run.event, entry.command, entry.label)
        totals[name].add(entry.host, entry.run)
        if entry.run.has_failed:
            (latest_let_through if let_through(entry.host, entry.run) else latest_failures)[name] = entry
    others = {name: each for name, each in latest_failures.items() if name not in latest_let_through}
    for title, latest in (
        ("Failures that let a call through", latest_let_through),
        ("Other failures", others),
    ):
        if latest:
            say((title, "bold"))
            for name in sorted(latest, key=lambda each: -totals[each].failed):
                _show_failure(latest[name], totals[name].failures)
            say()
    for host, tally in tallies.items():
        if tally.conversations:
            _show_totals(host, tally, {name: each for name, each in totals.items() if name.host is host})


def _show_failure(entry: _Entry, failures: Failures | None) -> None:
    assert failures
    say((entry.run.event, "cyan"), f" {entry.label}", indent=2)
    say((f"{failures.sentence}.", "red" if failures.let_through else "yellow"), indent=4)
    if said := complaint(short_paths(entry.run.stderr or ""), 160):
        say(f"It said: {said}", indent=4)
    if entry.subject:
        lead = f"The latest ({when(entry.run.time)})" if failures.endings.total() > 1 else "The call"
        say(f"{lead}: {short_paths(entry.subject)}", indent=4)
    if entry.command:
        say(
            (short_paths(entry.hook.place) if entry.hook else "It is not in the current settings.", "dim"),
            indent=4,
        )


def _show_totals(host: Host, tally: Tally, totals: dict[_Name, Totals]) -> None:
    runs = counted(sum(each.runs for each in totals.values()), "recorded run")
    say((host.title, "bold"), f": {runs} in {counted(tally.conversations, 'conversation')}")
    rows = [
        (
            *map(str, (each.runs, each.blocks, each.failed, each.timeouts)),
            duration(each.milliseconds) if each.timed else "-",
            duration(each.slowest) if each.timed else "-",
            f"{shorten(name.event, 30)} {name.label}",
        )
        for name, each in sorted(totals.items(), key=lambda item: (-item[1].milliseconds, -item[1].runs))
    ]
    if rows:
        recorded.table(("Runs", "Blocks", "Failures", "Timeouts", "Time", "Slowest", "Hook"), rows)
    say()
