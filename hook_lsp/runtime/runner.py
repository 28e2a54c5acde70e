"""Runs one hook of any type, from its start to its share of the verdict."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace

import anyio

from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import shorten
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.model.handler import Command, Post
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome, Run
from hook_lsp.runtime.conversation import Conversation, new_id
from hook_lsp.runtime.handlers.agent import evaluate, needs_agent
from hook_lsp.runtime.handlers.command import run_command
from hook_lsp.runtime.handlers.process import NotStarted, Printed
from hook_lsp.runtime.handlers.slots import slots
from hook_lsp.runtime.handlers.timeout import time_limit
from hook_lsp.runtime.history import History, locate_hook
from hook_lsp.runtime.ports import Agent, Person
from hook_lsp.runtime.trust.pins import Pins
from hook_lsp.verdicts.judge import Answer, judge
from hook_lsp.verdicts.merge import cap

_SLOW = 0.3
"""Seconds after which a hook without a status message shows as progress too."""
_MAX_RECORDED = 100_000
_SWAPPED = "a script of the project changed while it was starting"

logger = logging.getLogger("hook_lsp")


@dataclass
class Stoppable:
    """Work that can be stopped from outside, also before it has begun."""

    _scopes: set[anyio.CancelScope] = field(default_factory=set)
    stopped: bool = False

    @contextmanager
    def scope(self) -> Iterator[anyio.CancelScope]:
        with anyio.CancelScope() as scope:
            self._scopes.add(scope)
            if self.stopped:
                scope.cancel()
            try:
                yield scope
            finally:
                self._scopes.remove(scope)

    def stop(self) -> None:
        self.stopped = True
        for scope in self._scopes:
            scope.cancel()


@frozen
class Job:
    hook: Hook
    payload: Payload
    layers: Layers
    run: Run
    failure: str | None = None
    """Why we cannot start it, if that is known beforehand."""
    pins: Pins | None = None
    printed: Printed = field(default_factory=Printed)


@frozen
class Runner:
    conversation: Conversation
    person: Person
    agent: Agent
    history: History

    def job(
        self, hook: Hook, payload: Payload, layers: Layers, failure: str | None, pins: Pins | None = None
    ) -> Job:
        run = Run(new_id(), hook.label, locate_hook(hook, self.conversation.encoding))
        return Job(hook, payload, layers, run, failure, pins)

    async def run(self, job: Job, work: Stoppable) -> Answer:
        self.agent.started(self.conversation.id, job.hook.event.name, job.run, job.payload.data)
        started, answer, outcome = time.monotonic(), None, Outcome(stopped=True)
        try:
            with work.scope() as scope:
                self.history.started(self.conversation, job.hook.event.name, job.run, scope.cancel)
                async with nullcontext() if needs_agent(job.hook) else slots(background=job.hook.is_async):
                    started = time.monotonic()
                    outcome = await self._with_progress(job, scope)
            answer = self._judge(job, outcome)
        except Exception as error:  # one hook must not cost the others their verdict
            answer = judge(job.hook, Outcome(failure=_describe(error), ours=True), job.payload)
        finally:  # a cancelled request still reports the end of its runs
            answer = answer or self._judge(job, outcome)
            self._report(job, outcome, answer, time.monotonic() - started)
        return answer

    def _judge(self, job: Job, outcome: Outcome) -> Answer:
        conversation = self.conversation
        answer = judge(job.hook, outcome, job.payload, hosted=conversation.hosted)
        if job.hook.is_guard and answer.verdict.goes_ahead and job.pins and not job.pins.hold:
            return judge(job.hook, Outcome(failure=f"is held back: {_SWAPPED}", ours=True), job.payload)
        cap(conversation.host, answer.verdict, conversation.keep)
        return answer

    async def _with_progress(self, job: Job, scope: anyio.CancelScope) -> Outcome:
        if title := job.hook.handler.status:
            async with self.person.progress(title, scope.cancel):
                return await self._within_timeout(job)

        # A task group for each hook would cost half as much as its spawn, and few hooks are slow.
        loop, showing, tasks = asyncio.get_running_loop(), Stoppable(), list[asyncio.Task[None]]()

        def show() -> None:
            tasks.append(loop.create_task(self._show(job, scope, showing)))

        timer = loop.call_later(_SLOW, show)
        try:
            return await self._within_timeout(job)
        finally:
            timer.cancel()
            showing.stop()
            if tasks:
                with anyio.CancelScope(shield=True):
                    await asyncio.wait(tasks)

    async def _show(self, job: Job, scope: anyio.CancelScope, showing: Stoppable) -> None:
        title = f"{job.hook.event.name}: {shorten(job.hook.label, 60)}"
        try:
            with showing.scope():
                async with self.person.progress(title, scope.cancel):
                    await anyio.sleep_forever()
        except Exception:  # the hook's verdict does not depend on it
            logger.exception("The progress of a hook could not be shown")

    async def _within_timeout(self, job: Job) -> Outcome:
        hook = job.hook
        # Nothing starts once the turn is stopped, and the agent hears of all hooks before the first spawn.
        await anyio.lowlevel.checkpoint()
        if job.failure:
            return Outcome(failure=job.failure, ours=True)
        if job.pins:
            await job.pins.settle()
            if not job.pins.hold:
                raise NotStarted(_SWAPPED)
        with time_limit(hook.timeout):
            if (stand_in := self.conversation.stand_in) and (outcome := await stand_in(hook, job.payload)):
                return outcome
            if isinstance(action := hook.handler.action, Command):
                return await run_command(
                    hook, action, job.payload, self.conversation, job.layers, job.printed
                )
            if isinstance(action, Post):
                from hook_lsp.runtime.handlers.http import send  # httpx is slow to import

                return await send(action, job.payload, self.conversation, job.layers)
            return await evaluate(hook, action, job.payload, self.conversation.id, self.agent)
        cause = ", as a background child kept its stdout or stderr open" if job.printed.had_exited else ""
        return Outcome(failure=f"timed out after {hook.timeout:g} s{cause}", timed_out=True)

    def _report(self, job: Job, outcome: Outcome, answer: Answer, seconds: float) -> None:
        conversation, event = self.conversation, job.hook.event.name
        stdout, stderr = outcome.stdout or job.printed.stdout, outcome.stderr or job.printed.stderr
        run = replace(
            job.run,
            status=answer.status,
            exit_code=outcome.exit_code,
            stdout=stdout,
            stderr=stderr,
            duration_ms=round(seconds * 1000),
            entries=tuple(answer.entries),
            timed_out=outcome.timed_out,
            decision=answer.verdict.decision,
        )
        self.history.ran(conversation, event, run, job.payload)  # it marks what it cuts
        if run.entries or len(stdout) + len(stderr) > _MAX_RECORDED:
            limit = conversation.host.text_limit
            entries = tuple(replace(each, text=each.text[:limit]) for each in run.entries)
            run = replace(run, stdout=stdout[:_MAX_RECORDED], stderr=stderr[:_MAX_RECORDED], entries=entries)
        answer.verdict.runs = [run]
        self.agent.finished(conversation.id, event, run, job.payload.data)


def _describe(error: BaseException) -> str:
    """The error as the rest of "The hook …"."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, NotStarted):
        return f"could not start: {error}"
    logger.error("A hook could not be run", exc_info=error)
    return f"met an error in hook-lsp: {type(error).__name__}: {error}"
