"""`hook-lsp replay`"""

import sys
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import anyio

from hook_lsp.base import posix
from hook_lsp.base.buffers import real_path
from hook_lsp.base.errors import InputError
from hook_lsp.base.text import counted, printable, shorten
from hook_lsp.base.wire import Json, dump
from hook_lsp.cli import recorded
from hook_lsp.cli.terminal import say, section, short_paths
from hook_lsp.model.event import EventKind
from hook_lsp.model.host import Host
from hook_lsp.model.transcript import RecordedCall
from hook_lsp.runtime.configuration import Configuration
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.runtime import open_runtime
from hook_lsp.simulate.replay import Change, Replay, replay
from hook_lsp.simulate.testing.following import hosts_behind
from hook_lsp.transcripts.ordering import in_order
from hook_lsp.transcripts.reading import Tally, find, read
from hook_lsp.transcripts.words import duration, iso, parse_since, when

_STYLES = {"block": "red", "ask": "yellow", "allow": "green"}
_MOST_UNSURE = 10


def main(options: Namespace) -> int:
    if not posix.IS_POSIX:
        raise InputError(f"Cannot run the hooks: {posix.ADVICE}.")
    since, project = parse_since(options.since), recorded.chosen_project(options)
    tallies = {host: Tally() for host in recorded.recording_hosts(options)}
    work, warnings = dict[Conversation, Iterator[RecordedCall]](), list[str]()
    for host, tally in tallies.items():
        calls = _calls(host, project, since, tally)
        if first := next(calls, None):
            conversation = Conversation(host, project, trusted=options.trust)
            warnings += _warnings(conversation)
            work[conversation] = chain([first], calls)
    replays = anyio.run(_replay_all, work)
    if replays is None:
        return 130
    left_out = (place for each in replays.values() for place in sorted(each.left_out))
    warnings += (f"The guard at {place} needs the agent, and was left out." for place in left_out)
    if options.format == "json":
        _print_json(replays, tallies, warnings)
        return 0
    for host, each in replays.items():
        _report(host, each)
    if not any(each.conversations for each in tallies.values()):
        say(recorded.nothing_found(tallies, project, options.since))
    elif not replays:
        say("The recorded conversations have no tool call.")
    section("Warnings", [*warnings, *recorded.skipped(tallies)], "yellow")
    return 0


def _calls(host: Host, project: Path, since: float, tally: Tally) -> Iterator[RecordedCall]:
    """An agent that is started in a subfolder has other settings, so its calls are left out."""
    return in_order(
        (record.time, record.id, record)
        for transcript in find(host, project, since, tally)
        if transcript.start == real_path(project)
        for record in read(host, transcript, since, tally)
        if isinstance(record, RecordedCall) and record.was
    )


def _warnings(conversation: Conversation) -> list[str]:
    """Without the project's guards, every call that they blocked would seem to get through."""
    view = Configuration(conversation).view()
    others = hosts_behind([hook for file in view.layers.files for hook in file.hooks])
    behind = (Conversation(each, conversation.project, trusted=conversation.trusted) for each in others)
    for each in (view, *(Configuration(other).view() for other in behind)):
        if each.distrust:
            raise InputError(f"{each.distrust.warning} Or pass --trust, for this run only.")
    return view.warnings(conversation.host.event_of(EventKind.BEFORE_TOOL))


async def _replay_all(work: dict[Conversation, Iterator[RecordedCall]]) -> dict[Host, Replay] | None:
    """None if a signal has stopped it."""
    replays = {}
    async with open_runtime() as runtime:
        with anyio.CancelScope() as scope:
            posix.on_ending_signal(lambda _number: scope.cancel())
            for conversation, calls in work.items():
                if sys.stderr.isatty():
                    print(f"… replaying the calls of {conversation.host.title}", file=sys.stderr)
                replays[conversation.host] = await replay(runtime, conversation, calls)
        await anyio.sleep(0)  # the sessions close in tasks of their own
    return None if scope.cancel_called else replays


def _print_json(replays: dict[Host, Replay], tallies: dict[Host, Tally], warnings: list[str]) -> None:
    changes = [(host, change) for host, each in replays.items() for change in each.changes]
    changes.sort(key=lambda each: each[1].call.time)
    recorded.print_list("results", (_as_json(*each) for each in changes))
    rest = {
        "unsure": [_as_json(host, change) for host, each in replays.items() for change in each.unsure],
        "calls": sum(each.calls for each in replays.values()),
        "guards": [
            {"host": host.name, "source": dump(source), **dump(times)}
            for host, each in replays.items()
            for source, times in each.guards.items()
        ],
    }
    recorded.print_rest(rest, tallies)
    for warning in warnings:
        print(f"hook-lsp: {printable(warning)}", file=sys.stderr)


def _as_json(host: Host, change: Change) -> Json:
    call, today = change
    return {
        "time": iso(call.time),
        "host": host.name,
        "subject": today.subject,
        "was": call.was,
        "outcome": today.outcome,
        "reason": today.reason,
        "tool": call.tool,
    }


def _report(host: Host, result: Replay) -> None:
    calls = f"{len(result.changes) or 'none'} of {counted(result.calls, 'recorded call')}"
    say((host.title, "bold"), f": {calls} would end differently.")
    for same in _grouped(result.changes):
        _show(same)
    if unsure := _grouped(result.unsure):
        say()
        say((f"Cannot tell for {counted(len(result.unsure), 'more call')}", "bold"))
        say("The user may have been asked then too, or a guard that needs the agent has decided.", indent=2)
        for same in unsure[-_MOST_UNSURE:]:
            _show(same)
    guards = sorted(result.guards.values(), key=lambda each: -each.total_ms)
    rows = [
        (
            *map(str, (each.runs, each.blocks, each.failures)),
            *map(duration, (each.total_ms / each.runs, each.slowest_ms)),
            shorten(short_paths(each.command), 70),
        )
        for each in guards
    ]
    say()
    if rows:
        say(("Guards", "bold"), f", on {counted(result.distinct, 'different call')}")
        recorded.table(("Runs", "Blocks", "Failures", "Mean", "Slowest", "Guard"), rows)
    else:
        say("No guard ran for any of them.")


def _grouped(changes: list[Change]) -> list[list[Change]]:
    groups = defaultdict(list)
    for change in changes:
        groups[change.call.tool, change.call.was, change.today].append(change)
    return list(groups.values())


def _show(same: list[Change]) -> None:
    call, today = same[-1]
    about = call.tool if today.subject == call.tool else f"{call.tool}: {short_paths(today.subject)}"
    times = when(call.time) if len(same) == 1 else f"{len(same)} times, last {when(call.time)}"
    outcome = today.outcome, _STYLES[today.outcome]
    say(f"{call.was} → ", outcome, f"  {shorten(about, 100)}", (f"  ({times})", "dim"), indent=2)
    decider = today.decided_by
    if decider.kind == "mode":
        cause = "No hook or rule decides it now."
    else:
        cause = f"By the {decider.kind} {shorten(decider.name, 60)} ({decider.place})"
    say((short_paths(cause), "dim"), indent=4)
    if today.reason:
        say(shorten(short_paths(today.reason), 200), indent=4)
