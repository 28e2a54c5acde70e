"""One conversation in progress: events in, verdicts out."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

import anyio
from anyio.abc import TaskGroup

from hook_lsp.base.errors import InputError
from hook_lsp.base.polling import next_poll
from hook_lsp.base.wire import Json
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.runtime import transcript
from hook_lsp.runtime.announcer import Announcer, notice
from hook_lsp.runtime.configuration import Configuration, View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.history import History
from hook_lsp.runtime.payload import build_payload, stopper
from hook_lsp.runtime.permissions.grants import Grants
from hook_lsp.runtime.permissions.modes import saved_mode, why_disabled
from hook_lsp.runtime.ports import Agent, Person
from hook_lsp.runtime.runner import Job, Runner, Stoppable
from hook_lsp.runtime.scratch import remove_abandoned
from hook_lsp.runtime.selection import Excuse, Selection, held_guard, select
from hook_lsp.runtime.trust.assessment import needs_trust
from hook_lsp.runtime.trust.prompt import TrustQuestion
from hook_lsp.verdicts.merge import merge, with_late

_SAVE_SECONDS = 0.25
"""How long a file may be gone before it counts as deleted. Vim saves by renaming it away first."""

logger = logging.getLogger("hook_lsp")


class Session:
    def __init__(
        self, conversation: Conversation, person: Person, agent: Agent, history: History, tasks: TaskGroup
    ) -> None:
        """`tasks` owns whatever outlasts a request: async hooks, timers and the watcher."""
        self.conversation, self.person, self.agent = conversation, person, agent
        self.configuration = Configuration(conversation)
        self.grants = Grants(may_bypass=conversation.mode == "bypassPermissions")
        self.announcer = Announcer(person, in_view=conversation.in_view)
        self.turn = Stoppable()
        """The work that an interrupt stops."""
        self._late: list[Verdict] | None = None
        self._life, self._idle, self._farewell = Stoppable(), Stoppable(), Stoppable()
        self._runner = Runner(conversation, person, agent, history)
        self._tasks, self._history = tasks, history
        self._reloading = anyio.Lock(fast_acquire=True)
        self._question = TrustQuestion(person, conversation, lambda: self.configuration.view().distrust)
        self._running: set[anyio.Event] = set()
        remove_abandoned()

    async def open(self) -> list[str]:
        warnings = (await self.view(self.turn)).warnings()
        if self.conversation.takes_saved_mode:
            self.conversation.mode = saved_mode(self.configuration.view())
            self.grants.may_bypass |= self.conversation.mode == "bypassPermissions"
            await self.current()
        for warning in warnings:
            self.announcer.say("warning", warning)
        self._tasks.start_soon(self._watch)
        return warnings

    async def dispatch(self, name: str, given: Json, excuse: Excuse | None = None) -> Verdict:
        """Fires an event that is given in the host's own words."""
        return await self._dispatch(Payload(self.conversation.host.event(name), given), excuse)

    async def fire(self, kind: EventKind, values: Mapping[Role, object]) -> Verdict:
        """Fires the host's event of that kind. Where it has none, the verdict is empty."""
        given = self._payload(kind, values)
        return await self.dispatch_with_companions(given) if given else Verdict(kind)

    async def dispatch_with_companions(self, given: Payload) -> Verdict:
        """Fires an event, and then those that the host fires for the same call. The verdict is of all."""
        verdicts = [await self._dispatch(given)]
        verdicts += [await self._dispatch(each) for each in self.companions(given, verdicts[0])]
        for later in verdicts[1:]:  # each event repeats what is wrong with the files
            later.warnings = [each for each in later.warnings if each not in verdicts[0].warnings]
        return merge(self.conversation.host, given.event, verdicts) if verdicts[1:] else verdicts[0]

    def companions(self, given: Payload, verdict: Verdict) -> Sequence[Payload]:
        """What fires after an event that has ended in this verdict."""
        if not (given.event.on_tool and verdict.goes_ahead):
            return ()
        payload = build_payload(self.conversation, given).but({Role.ARGUMENTS: verdict.updated_input})
        return self.conversation.host.companions(payload)

    async def _dispatch(self, given: Payload, excuse: Excuse | None = None) -> Verdict:
        conversation, turn, event = self.conversation, self.turn, given.event
        payload, is_end = build_payload(conversation, given), event.kind is EventKind.SESSION_END
        if event.kind is not EventKind.NOTIFICATION:
            self._idle.stop()
            conversation.ended = is_end
        if event.kind is EventKind.PROMPT:
            conversation.turn += 1
            conversation.continuations.clear()
        else:
            transcript.note(conversation, payload)
        # Nobody is left to answer a question at the end, and what runs then is not the turn's.
        work = self._farewell if is_end else turn
        view = self.configuration.view() if is_end else await self.view(turn)
        verdict = await self._run_hooks(payload, view, work, excuse)
        self._remember(payload, verdict)
        self.announcer.verdict(event, verdict)
        if work.stopped:
            verdict.continue_, verdict.stop_reason = False, "The turn was interrupted."
            verdict.decision = "block" if verdict.decision == "block" else "none"
        verdict.context[:0], conversation.late_context = conversation.late_context, []
        return verdict

    async def dispatch_and_wait(self, name: str, given: Json, excuse: Excuse | None = None) -> Verdict:
        """Dispatches an event that is fired by hand, and waits, so that the verdict tells how
        the async hooks ended.
        """
        self._late = []
        verdict = await self.dispatch(name, given, excuse)
        await self.settled()
        return with_late(verdict, self._late)

    async def plan(self, name: str, given: Json, excuse: Excuse | None = None) -> tuple[Selection, View]:
        """What `dispatch` would run."""
        event, view = self.conversation.host.event(name), self.configuration.view()
        payload = build_payload(self.conversation, Payload(event, given))
        return await select(self.conversation, view.layers, payload, excuse), view

    async def update(
        self, mode: str | None, cwd: Path | None, attach: Sequence[Path], detach: Sequence[Path]
    ) -> list[str]:
        conversation, before, warnings = self.conversation, self.configuration.view().warnings(), []
        conversation.mode = mode or conversation.mode
        self.grants.may_bypass |= mode == "bypassPermissions"
        for change, paths in ((self.configuration.detach, detach), (self.configuration.attach, attach)):
            for path in paths:
                try:
                    change(path)
                except InputError as error:
                    warnings.append(str(error))
        warnings += [each for each in (await self.view(self.turn)).warnings() if each not in before]
        if cwd and cwd != conversation.cwd:
            moved = {Role.OLD_CWD: str(conversation.cwd), Role.NEW_CWD: str(cwd)}
            conversation.cwd = cwd
            warnings += (await self._own_event(EventKind.CWD_CHANGE, moved)).warnings
        return warnings

    def interrupt(self) -> None:
        self.turn.stop()
        self._idle.stop()
        self.turn = Stoppable()
        self.conversation.continuations.clear()

    async def end(self, patience: float) -> None:
        """Fires SessionEnd on behalf of an agent that is gone, and closes the session."""
        self.interrupt()
        scope = anyio.move_on_after(patience)
        try:
            with scope:
                if not self.conversation.ended:
                    await self.fire(EventKind.SESSION_END, {})
        finally:
            await self.close(scope.deadline - anyio.current_time())

    async def close(self, patience: float = 0) -> None:
        """Stops what still runs. SessionEnd hooks get `patience` seconds to finish."""
        for work in (self.turn, self._idle, self._life):
            work.stop()
        try:
            with anyio.move_on_after(patience):
                await self.settled()
            self._farewell.stop()
            await self.settled()
        finally:  # the agent may leave without waiting for its close
            self._farewell.stop()
            self.conversation.forget()

    async def settled(self) -> None:
        """Returns once no hook is running."""
        while self._running:
            await next(iter(self._running)).wait()

    def notify(self, cause: Literal["permission", "idle"], message: str) -> None:
        """Fires a notification of the runtime's own, and does not wait for its hooks."""
        values = {Role.CAUSE: cause, Role.MESSAGE: message, Role.HEADING: self.conversation.host.title}
        self._start(partial(self._own_event, EventKind.NOTIFICATION, values))

    async def current(self) -> View:
        await self._reload()
        view, mode = self.configuration.view(), self.conversation.mode
        if reason := why_disabled(mode, view):
            self.conversation.mode = "default"
            self.announcer.say("warning", f"The mode is default, and not {mode}: {reason}")
        return view

    async def view(self, turn: Stoppable) -> View:
        """The files as they are now. The user is asked about a project that is new or has changed."""
        view = await self.current()
        if view.distrust is None or not self._question.is_open(view.distrust):
            return view
        with turn.scope():
            await self._question.settle()
        return await self.current()

    def _start(self, work: Callable[[], Awaitable[object]]) -> None:
        self._tasks.start_soon(self._contained, work)

    async def _contained(self, work: Callable[[], Awaitable[object]]) -> None:
        """Runs background work and catches its errors.

        It has no caller, so an exception would end the whole process.
        """
        try:
            await work()
        except Exception as error:
            logger.exception("Background work failed")
            self.announcer.say("error", f"hook-lsp met an error: {type(error).__name__}: {error}")

    async def _watch(self) -> None:
        with self._life.scope():
            while True:
                await next_poll()
                await self._contained(self._reload)

    async def _reload(self) -> None:
        async with self._reloading:
            readings = self.configuration.changes()
            if any(each.file is None and self.configuration.files.get(each.source) for each in readings):
                await anyio.sleep(_SAVE_SECONDS)
                readings = self.configuration.changes()
            for reading in readings:
                view = self.configuration.view()
                if view.distrust:  # trust may already be for the new version, as after "Always allow"
                    view = self.configuration.view(*(each for each in readings if needs_trust(each.source)))
                change = {Role.CAUSE: reading.source.scope, Role.FILE: str(reading.source.path)}
                if (await self._own_event(EventKind.CONFIG_CHANGE, change, view)).decision == "block":
                    self.configuration.reject(reading)
                    continue
                self.configuration.accept(reading)
                if reading.problem:
                    self.announcer.say("warning", reading.problem)

    def _payload(self, kind: EventKind, values: Mapping[Role, object]) -> Payload | None:
        """Builds the payload.

        Returns None where the host has no such event, or never fires it for that cause.
        """
        event, cause = self.conversation.host.event_of(kind), values.get(Role.CAUSE)
        word = event.word_for(str(cause)) if event and cause else None
        return Payload.of(event, {**values, Role.CAUSE: word}) if event and (word or not cause) else None

    async def _own_event(
        self, kind: EventKind, values: Mapping[Role, object], view: View | None = None
    ) -> Verdict:
        if (given := self._payload(kind, values)) is None or self._life.stopped:
            return Verdict(kind)
        payload = build_payload(self.conversation, given)
        verdict = await self._run_hooks(payload, view or self.configuration.view(), self._life)
        self.announcer.verdict(given.event, verdict)
        return verdict

    async def _run_hooks(
        self, payload: Payload, view: View, work: Stoppable, excuse: Excuse | None = None
    ) -> Verdict:
        conversation, event = self.conversation, payload.event
        selection = await select(conversation, view.layers, payload, excuse)
        selection.claim(conversation.spent)
        self._history.skipped(conversation, selection.skipped | view.held_hooks(event))
        jobs = [
            self._runner.job(
                hook, payload, view.layers, selection.undecided.get(hook), view.pins.get(hook.source)
            )
            for hook in selection.chosen
        ]
        in_sequence = conversation.host.runs_in_sequence or any(job.hook.group.is_sequential for job in jobs)
        answers = await (self._one_by_one if in_sequence else self._all_at_once)(jobs, work) if jobs else []
        if await held_guard(conversation, view, payload):
            reason = f"A guard that would have seen this call is held back. {view.held_reason}"
            answers.append(Verdict(event.name, "ask", reason))
        if (
            view.layers.refusal and event.block and event.block.is_gate
        ):  # or a broken file would lift every guard
            answers.append(Verdict(event.name, "block", view.layers.refusal))
        verdict = merge(conversation.host, event, answers)
        verdict.warnings[:0] = [*view.warnings(event), *selection.warnings]
        return verdict

    async def _all_at_once(self, jobs: list[Job], work: Stoppable) -> list[Verdict]:
        answers = [Verdict(job.hook.event.name, runs=[job.run]) for job in jobs]

        async def run(index: int) -> None:
            answers[index] = await self._run(jobs[index], work)

        async with anyio.create_task_group() as tasks:
            for index, job in enumerate(jobs):
                if job.hook.is_async:
                    self._start(partial(self._run_in_background, job, self._track()))
                else:
                    tasks.start_soon(run, index)
        return answers

    async def _one_by_one(self, jobs: list[Job], work: Stoppable) -> list[Verdict]:
        answers, host, payload = list[Verdict](), self.conversation.host, jobs[0].payload
        for done, job in enumerate(jobs, 1):
            own = host.payload_for(job.hook.event, payload)
            answers += await self._all_at_once([replace(job, payload=own)], work)
            if (following := host.next_payload(payload, answers[-1])) is None:
                left = dict.fromkeys((each.hook for each in jobs[done:]), "An earlier hook has decided.")
                self._history.skipped(self.conversation, left)
                break
            payload = following
        return answers

    def _track(self) -> anyio.Event:
        self._running.add(done := anyio.Event())
        return done

    async def _run(self, job: Job, work: Stoppable, done: anyio.Event | None = None) -> Verdict:
        done = done or self._track()
        try:
            answer = await self._runner.run(job, work)
        finally:
            self._running.remove(done)
            done.set()
        if job.hook.is_async:
            self.conversation.late_context += answer.verdict.context
        if answer.rewake is not None:
            self.agent.rewake(self.conversation.id, answer.rewake)
        return answer.verdict

    async def _run_in_background(self, job: Job, done: anyio.Event) -> None:
        verdict = await self._run(
            job, self._farewell if job.hook.event.kind is EventKind.SESSION_END else self.turn, done
        )
        self.announcer.verdict(job.hook.event, verdict)
        if self._late is not None:
            self._late.append(verdict)

    def _remember(self, payload: Payload, verdict: Verdict) -> None:
        conversation, event = self.conversation, payload.event
        conversation.title = verdict.session_title or conversation.title
        if event.block and event.block.keeps_working:
            self._count_continuation(stopper(payload), verdict)
        match event.kind:
            case EventKind.PROMPT if verdict.goes_ahead:
                transcript.note(conversation, payload)
            case EventKind.CWD_CHANGE if folder := payload.get(Role.NEW_CWD):
                conversation.cwd = conversation.project / str(folder)
            case EventKind.NOTIFICATION if conversation.shows_notifications:
                self.person.tell("info", notice(payload))
            case EventKind.STOP | EventKind.STOP_FAILURE if verdict.decision != "block":
                self._idle = Stoppable()
                self._start(partial(self._wait_for_reply, self._idle))

    def _count_continuation(self, who: str, verdict: Verdict) -> None:
        counts, limit = self.conversation.continuations, self.conversation.host.continuations
        if verdict.decision == "block" and counts[who] >= limit:
            verdict.decision, verdict.reason, verdict.context = "none", None, []
            verdict.warnings.append(
                f"{verdict.event} hooks kept the agent working {limit} times in a row. It stops now."
            )
        if verdict.decision == "block":
            counts[who] += 1
        else:
            del counts[who]

    async def _wait_for_reply(self, idle: Stoppable) -> None:
        with self._life.scope(), idle.scope():
            await anyio.sleep(self.conversation.idle_seconds)
            message = "The agent is waiting for your reply."
            if self.conversation.shows_notifications:
                self.person.tell("info", message)
            self.notify("idle", message)
