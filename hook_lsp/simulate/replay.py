"""Runs the current guards and rules on recorded tool calls."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import anyio

from hook_lsp.base.wire import Json
from hook_lsp.config.ids import digest
from hook_lsp.model.host import Host
from hook_lsp.model.permissions import Result
from hook_lsp.model.tool import Argument
from hook_lsp.model.transcript import RecordedCall
from hook_lsp.model.verdict import Location, Run
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.handlers.agent import needs_agent
from hook_lsp.runtime.ports import Nobody, Unattended
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.runtime.session import Session
from hook_lsp.simulate.firing import manual_session
from hook_lsp.simulate.outcome import CallOutcome, Decider, call_outcome
from hook_lsp.simulate.testing.following import Follower
from hook_lsp.transcripts.handlers import may_select

_MOST_AT_ONCE = 8


class Today(NamedTuple):
    subject: str
    outcome: Result
    decided_by: Decider
    reason: str | None
    is_partial: bool
    """A guard was left out, as it needs the agent."""


class Change(NamedTuple):
    call: RecordedCall
    """Without its arguments."""
    today: Today


@dataclass
class GuardTimes:
    command: str = ""
    runs: int = 0
    blocks: int = 0
    failures: int = 0
    total_ms: int = 0
    slowest_ms: int = 0

    def add(self, run: Run) -> None:
        self.command = run.command
        self.runs += 1
        self.blocks += run.status == "blocked"
        self.failures += bool(_errors(run))
        self.total_ms += run.duration_ms
        self.slowest_ms = max(self.slowest_ms, run.duration_ms)


@dataclass
class Replay:
    calls: int = 0
    distinct: int = 0
    changes: list[Change] = field(default_factory=list)
    unsure: list[Change] = field(default_factory=list)
    """They may be changes, but the transcript or the replay does not tell."""
    guards: dict[Location, GuardTimes] = field(default_factory=lambda: defaultdict(GuardTimes))
    left_out: set[str] = field(default_factory=set)
    """The places of the guards that need the agent."""


async def replay(runtime: Runtime, conversation: Conversation, calls: Iterator[RecordedCall]) -> Replay:
    """`calls` come oldest first, and each has an outcome. Equal ones are tried once."""
    result, asked, answers = Replay(), list[tuple[RecordedCall, str]](), dict[str, Today | None]()

    def open_session(host: Host) -> AbstractContextManager[Session]:
        own = Conversation(host, conversation.project, trusted=conversation.trusted)
        return manual_session(runtime, own, Nobody(), Unattended())

    async def work() -> None:
        with open_session(conversation.host) as session:
            for call in calls:
                key = digest(call.tool, call.arguments, call.cwd, call.mode)
                asked.append((call._replace(arguments={}), key))
                if key not in answers:
                    answers[key] = None
                    answers[key] = await _try(session, Follower(session, open_session), call, result)

    async with anyio.create_task_group() as tasks:
        for _ in range(min(_MOST_AT_ONCE, max(2, os.cpu_count() or 0))):
            tasks.start_soon(work)
    result.calls, result.distinct = len(asked), len(answers)
    for call, key in asked:
        if (today := answers[key]) and _differs(call, today):
            (result.unsure if _is_unsure(call, today) else result.changes).append(Change(call, today))
    return result


async def _try(session: Session, follower: Follower, call: RecordedCall, result: Replay) -> Today:
    conversation = session.conversation
    conversation.cwd = Path(call.cwd or conversation.project)
    conversation.mode, conversation.takes_saved_mode = call.mode or "default", call.mode is None
    conversation.stand_in = follower
    found = follower.traced(await call_outcome(session, call.tool, call.arguments, before_tool_only=True))
    found = replace(found, verdicts=[*(each.verdict for each in follower.relayed), *found.verdicts])
    for run in (run for verdict in found.verdicts for run in verdict.runs):
        if run.source not in follower.entries:
            result.guards[run.source].add(run)
    left_out = {hook.place for hook in found.not_run if needs_agent(hook) and may_select(hook, call.tool)}
    result.left_out |= left_out
    about = _subject(conversation.host, call.tool, call.arguments)
    return Today(about, found.outcome, found.decided_by, _reason(found), bool(left_out))


def _subject(host: Host, name: str, arguments: Json) -> str:
    tool, roles = host.tool(name), (Argument.COMMAND, Argument.PATH, Argument.URL)
    values = (tool.get(arguments, role) for role in roles) if tool else ()
    named = next((each for each in values if each and isinstance(each, str)), None)
    return named or (tool and tool.patched_files(arguments)) or name


def _differs(call: RecordedCall, today: Today) -> bool:
    """Only what a hook or a rule decides, or used to, counts.

    The rest hangs on what no transcript has: flags, a classifier, and what the user allowed on the way.
    """
    if today.outcome == call.was or (call.cause == "other" and call.was != "allow"):
        return False
    return today.decided_by.kind != "mode" or call.cause in ("hook", "rule")


def _is_unsure(call: RecordedCall, today: Today) -> bool:
    if today.outcome == "block":
        return False
    return call.may_have_asked or (today.is_partial and call.cause == "hook")


def _reason(found: CallOutcome) -> str | None:
    """A guard that fails is the likeliest cause of a call that is no longer stopped."""
    errors = (each for verdict in found.verdicts for run in verdict.runs for each in _errors(run))
    return found.reason if found.objected else next(errors, found.reason)


def _errors(run: Run) -> list[str]:
    """A guard that fails closed has one too, though its status is `blocked`."""
    return [entry.text for entry in run.entries if entry.kind == "error"]
