"""Which cases there are to run. Whatever keeps one from running is raised before any does."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import listed, quoted
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.plugin_folders import hosts_of, require_plugin
from hook_lsp.config.settings_sources import hosts_in_use
from hook_lsp.config.test_files import HookTest, TestFile
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import BEFORE_CALL, Event, EventKind
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.permissions import ANSWERS
from hook_lsp.runtime.configuration import Configuration, View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Person, Unattended
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.runtime.session import Session
from hook_lsp.simulate.firing import manual_session
from hook_lsp.simulate.testing.cases import Case, cases_of
from hook_lsp.simulate.testing.consent import Consent, other_script
from hook_lsp.simulate.testing.following import hosts_behind

Chosen = Mapping[TestFile, Sequence[HookTest]]


@frozen
class Options:
    hosts: tuple[Host, ...] = ()
    """Empty for those that each file names, or else those that its project has files for."""
    trusted: bool = False
    personal: bool = False
    plugins: tuple[Path, ...] = ()
    vary: bool = False
    encoding: str = "utf-16"

    def plugins_for(self, host: Host) -> tuple[Path, ...]:
        return tuple(each for each in self.plugins if self.hosts == (host,) or host in hosts_of(each))

    @contextmanager
    def session(self, runtime: Runtime, person: Person, host: Host, project: Path) -> Iterator[Session]:
        conversation = Conversation(
            host,
            project,
            plugins=self.plugins_for(host),
            personal=self.personal,
            trusted=self.trusted,
            encoding=self.encoding,
            shows_notifications=False,
        )
        with manual_session(runtime, conversation, person, Unattended()) as session:
            if _is_plugin(host, project) and project not in conversation.plugins:
                session.configuration.attach(project)  # unlike one that the user names, it needs trust
            yield session


def _is_plugin(host: Host, project: Path) -> bool:
    """Whether the project is a plugin for that host, so that its tests are about the plugin's hooks."""
    has_manifest = bool(host.plugin_manifest and os.path.exists(project / host.plugin_manifest))
    return has_manifest and host in hosts_of(project)


@dataclass
class Plan:
    options: Options
    cases: list[Case] = field(default_factory=list)
    views: dict[tuple[Path, Host], View] = field(default_factory=dict)
    """What is in force, by project and host."""
    left_out: int = 0
    """How many tests are only for hosts that were not chosen."""

    def hooks(self, case: Case) -> list[Hook]:
        """The host's own, and those behind its relays."""
        own = _hooks(self.views[case.file.project, case.host])
        return own + [
            each for host in hosts_behind(own) for each in _hooks(self.views[case.file.project, host])
        ]

    def untrusted_script(self, case: Case, folder: Path) -> Path | None:
        return None if self.options.trusted else other_script(self.hooks(case), case.file.project, folder)


def _hooks(view: View) -> list[Hook]:
    return [hook for file in view.layers.files for hook in file.hooks]


async def make_plan(runtime: Runtime, person: Person, chosen: Chosen, options: Options) -> Plan:
    if mistakes := [f"{file.path}:{each.line}: {each.message}" for file in chosen for each in file.mistakes]:
        raise InputError("\n".join(mistakes))
    plan = Plan(options)

    async def view(project: Path, host: Host) -> View:
        if (project, host) not in plan.views:
            with options.session(runtime, person, host, project) as session:
                plan.views[project, host] = await _trusted_view(session)
        return plan.views[project, host]

    for file, tests in chosen.items():
        hosts = hosts_for(file, options) if tests else []
        for host in hosts:
            own = await view(file.project, host)
            for other in hosts_behind(_hooks(own)):
                await view(file.project, other)
        if hosts and not options.trusted:
            await Consent(file).require(list(tests), person, restricted=runtime.restricted)
        for test in tests if hosts else ():
            plan.cases += _cases(plan, file, test, hosts)
    plan.left_out = sum(map(len, chosen.values())) - len({each.test for each in plan.cases})
    if not plan.cases:
        raise InputError(f"No test is for {listed(each.title for each in options.hosts or HOSTS.values())}.")
    return plan


def hosts_for(file: TestFile, options: Options) -> list[Host]:
    if options.hosts:
        return [each for each in options.hosts if each in file.hosts or not file.hosts]
    if hosts := list(file.hosts) or [
        each
        for each in hosts_in_use(file.project, personal=options.personal)
        if _has_files(each, file.project, options)
    ]:
        return hosts
    raise InputError(
        f"{file.path}: No host has files in {file.project}. For a plugin's hooks, name it with --plugin."
    )


def _has_files(host: Host, project: Path, options: Options) -> bool:
    """Whether the host is in use. A file that serves every project counts only if it has hooks."""
    files = filter(None, Configuration(Conversation(host, project)).files.values())
    return (
        bool(options.plugins_for(host))
        or _is_plugin(host, project)
        or any(
            each.source.scope is Scope.PROJECT
            or (options.personal and (each.source.scope is Scope.LOCAL or bool(each.hooks)))
            for each in files
        )
    )


async def _trusted_view(session: Session) -> View:
    for folder in session.conversation.plugins:
        require_plugin(session.conversation.host, folder)
    view = await session.view(session.turn)
    if view.distrust:
        is_elsewhere = session.conversation.project != Path.cwd() and not view.distrust.restricted
        raise InputError(view.distrust.warning + (" Run it in that folder." if is_elsewhere else ""))
    return view


def _cases(plan: Plan, file: TestFile, test: HookTest, hosts: list[Host]) -> list[Case]:
    cases = cases_of(file, test, hosts)
    problem = next(_problems(plan, cases), None)
    if not cases:
        titles = listed(each.title for each in hosts)
        problem = f"The test checks nothing: it asks for a tool, an event or an answer that {titles} lacks."
        if test.kind == "read":
            problem = (
                f"The test checks nothing: {titles} has no read tool, and reads files in the shell. "
                f"Test command = {quoted(f'cat {test.values[0]}')} in its place."
            )
        if plan.options.hosts and cases_of(file, test, file.hosts or HOSTS.values()):
            problem = None  # it is for a host that was not chosen
    if problem:
        raise InputError(f"{file.path}:{test.line}: {problem}")
    return cases


def _problems(plan: Plan, cases: list[Case]) -> Iterator[str]:
    for case in {each.host: each for each in cases}.values():
        if not os.path.isdir(case.cwd):
            yield f"The test's cwd, {case.cwd}, is not a folder."
        if script := plan.untrusted_script(case, case.cwd):
            yield f"From the test's cwd a hook may run {script}, which is not trusted. It takes --trust."
    if cases and not any(_may_fail(plan, each) for each in cases):
        yield f"The test checks nothing: there is no {cases[0].payload.event.name} hook or rule to object."


def _may_fail(plan: Plan, case: Case) -> bool:
    """`allow` is stricter than `pass` only where the mode can decide."""
    expect, kind = case.test.expect, case.payload.event.kind
    has_mode = kind in BEFORE_CALL
    return not (expect == "pass" or (expect == "allow" and not has_mode)) or _may_object(plan, case)


def _may_object(plan: Plan, case: Case) -> bool:
    files = plan.views[case.file.project, case.host].layers.files
    return may_object(files, list(plan.hooks(case)), case.payload.event)


def may_object(files: Sequence[HookFile], hooks: Sequence[Hook], event: Event) -> bool:
    """Whether a test of this event that expects `pass` could ever fail."""
    if any(each.dropped for each in files) or any(each.event is event for each in hooks):
        return True
    return event.kind is EventKind.BEFORE_TOOL and (
        any(each.permissions(name) for each in files for name in ANSWERS)
        or any({each.event.kind, each.event.accompanies} & {*BEFORE_CALL} for each in hooks)
    )
