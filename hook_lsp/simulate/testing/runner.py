"""Runs tests, for the command line and for an editor. The hooks really run, and no call does."""

import os
from collections.abc import Callable
from functools import cached_property, partial

import anyio

from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import counted, listed
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Role
from hook_lsp.runtime.ports import Person
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.simulate.testing.cases import Case
from hook_lsp.simulate.testing.following import Follower
from hook_lsp.simulate.testing.one_case import run_case
from hook_lsp.simulate.testing.plan import Chosen, Options, Plan, make_plan
from hook_lsp.simulate.testing.results import Result
from hook_lsp.simulate.testing.variations import control_variations, variations

_AT_ONCE = max(8, os.cpu_count() or 0)
"""Many more would take so much of each other's time that a sound hook could run into its timeout."""


@frozen
class Report:
    plan: Plan
    results: list[Result]
    """By file, test, host and subject. Each variation follows its own case."""

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.results)

    @cached_property
    def unproven(self) -> list[Hook]:
        """The guards that none of these tests has made refuse."""
        from hook_lsp.simulate.testing.guards import unproven_guards  # it loads the readers of scripts

        views, encoding = self.plan.views.values(), self.plan.options.encoding
        guards = (hook for each in views for hook in unproven_guards(each.layers, self.results, encoding))
        return list({hook.place + hook.label: hook for hook in guards}.values())

    @property
    def summary(self) -> str:
        tests = counted(len({each.case.test for each in self.results}), "test")
        failed = len({each.case.test for each in self.results if not each.passed})
        hosts = listed(dict.fromkeys(each.case.host.title for each in self.results), "and")
        varied = sum(each.case.variation is not None for each in self.results)
        forms = f", with {counted(varied, 'variation')}" if self.plan.options.vary else ""
        rest = f" Left out, as for other hosts: {self.plan.left_out}." if self.plan.left_out else ""
        opening = f"{failed} of {tests} failed. They ran" if failed else f"{tests} passed"
        return f"{opening} on {hosts}{forms}.{rest}"

    @property
    def warnings(self) -> list[str]:
        """What is doubtful in the test files, what the hosts do not load, and what is missing here."""
        files = dict.fromkeys(each.case.file for each in self.results)
        texts = [f"{file.path}:{each.line}: {each.message}" for file in files for each in file.warnings]
        texts += [text for each in self.plan.views.values() for text in each.warnings()]
        texts += [text for each in self.plan.views.values() for text in each.layers.approval_notes()]
        texts += filter(None, (each.case.host.caveat for each in self.results))
        return list(dict.fromkeys(texts))


async def run_tests(
    runtime: Runtime,
    person: Person,
    chosen: Chosen,
    options: Options,
    on_result: Callable[[Result], None] = lambda _result: None,
    only: Callable[[Case], bool] = lambda _case: True,
) -> Report:
    """Raises `InputError` if the tests cannot run. The user is asked for the trust that is missing.

    `on_result` gets each result as it comes. Cancelling stops the hooks.
    """
    if not posix.IS_POSIX:
        raise InputError(f"Cannot run the hooks: {posix.ADVICE}.")
    plan = await make_plan(runtime, person, chosen, options)
    plan.cases = list(filter(only, plan.cases))
    return await _Run(runtime, person, plan, on_result).all()


class _Run:
    def __init__(
        self, runtime: Runtime, person: Person, plan: Plan, on_result: Callable[[Result], None]
    ) -> None:
        self._runtime, self._person, self._plan, self._on_result = runtime, person, plan, on_result
        self._slots = anyio.Semaphore(_AT_ONCE)
        self._results: dict[tuple[int, ...], Result] = {}

    async def all(self) -> Report:
        try:
            await self._each(self._plan.cases, ())
        except* InputError as group:
            error: BaseException = group
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            raise error from None
        return Report(self._plan, [self._results[key] for key in sorted(self._results)])

    async def _each(self, cases: list[Case], order: tuple[int, ...]) -> None:
        async with anyio.create_task_group() as tasks:
            for index, case in enumerate(cases):
                tasks.start_soon(self._one, case, (*order, index))

    async def _one(self, case: Case, order: tuple[int, ...]) -> None:
        async with self._slots:
            result = self._results[order] = await self._in_own_session(case)
        self._on_result(result)
        is_blocked = result.passed and result.found.outcome == "block" and case.expect != "pass"
        if self._plan.options.vary and is_blocked and not case.variation:
            forms = variations(case, lambda folder: not self._plan.untrusted_script(case, folder))
            await self._each(forms, order)
        elif self._plan.options.vary and result.passed and case.expect in ("pass", "allow"):
            await self._each(control_variations(case), order)

    async def _in_own_session(self, case: Case) -> Result:
        open_session = partial(
            self._plan.options.session, self._runtime, self._person, project=case.file.project
        )
        with open_session(case.host) as session:
            conversation, mode = session.conversation, case.payload.text(Role.MODE) or case.test.mode
            conversation.mode, conversation.takes_saved_mode = mode or conversation.mode, not mode
            conversation.cwd, conversation.env = case.cwd, {**conversation.env, **case.test.env}
            try:
                return await run_case(session, case, Follower(session, open_session))
            except InputError as error:
                raise InputError(f"{case.place}: {error}") from None
            finally:
                with anyio.CancelScope(shield=True):
                    await session.close()
