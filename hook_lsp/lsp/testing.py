"""Listing and running hook tests. The list follows what is typed, and what runs is saved."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import anyio
import anyio.to_thread

from hook_lsp.base.buffers import Buffers
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import path_of, read_text
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import shorten
from hook_lsp.checks.workspace import Workspace
from hook_lsp.config.plugin_folders import hosts_of, require_plugin
from hook_lsp.config.test_files import FILE_NAME, HookTest, TestFile, find_test_files, parse_test_file
from hook_lsp.lsp.documents import Documents
from hook_lsp.lsp.editor import Editor
from hook_lsp.lsp.protocol import Server
from hook_lsp.lsp.test_ids import case_id, ids_of, owner_of
from hook_lsp.model.verdict import Position, Range
from hook_lsp.runtime.runtime import Runtime
from hook_lsp.scripts.trusted import project_scripts
from hook_lsp.service.params import Params, Text
from hook_lsp.simulate.testing.cases import Case, cases_of
from hook_lsp.simulate.testing.plan import Chosen, Options, hosts_for
from hook_lsp.simulate.testing.results import Result
from hook_lsp.simulate.testing.runner import Report, run_tests

_SHOWN_FAILURES = 3
_UNSAVED = "This test is not saved yet, and only what is saved can run."


class ListParams(Params):
    uri: Text | None = None


class RunTestsParams(Params):
    uri: Text
    only: list[str] | None = None
    vary: bool | None = None


@frozen
class ListedCase:
    id: str
    host: str
    subject: str


@frozen
class ListedTest:
    id: str
    name: str
    range: Range
    cases: list[ListedCase]


@frozen
class ListedFile:
    uri: str
    error: str | None
    tests: list[ListedTest]


@frozen
class Listing:
    files: list[ListedFile]


@frozen
class ShownResult:
    uri: str
    range: Range
    test: str
    case: str
    passed: bool
    summary: str
    details: list[str]


@frozen
class ShownReport:
    results: list[ShownResult]
    notes: list[str]
    """Where what ran is not what the editor shows."""
    summary: str


class Testing:
    def __init__(
        self, server: Server, documents: Documents, workspace: Workspace, editor: Editor, runtime: Runtime
    ) -> None:
        self._server, self._documents, self._editor, self._runtime = server, documents, editor, runtime
        self._workspace = workspace

    async def tests(self, params: ListParams) -> Listing:
        opened = [each.path for each in self._documents.scripts.values() if each.is_test_file]
        places = [_path(params.uri)] if params.uri else [*self._server.folders, *opened]
        return await anyio.to_thread.run_sync(_listing, places, self._workspace.buffers)

    async def run(self, params: RunTestsParams) -> ShownReport:
        only = None if params.only is None else set(params.only)
        chosen = await anyio.to_thread.run_sync(_choose, _path(params.uri), only)
        ids = {test: name for file in chosen for test, name in ids_of(file).items()}
        options = replace(_options(*chosen), vary=bool(params.vary), encoding=self._server.encoding)

        def is_chosen(case: Case) -> bool:
            return only is None or not only.isdisjoint((ids[case.test], _id(case, ids)))

        report, so_far = None, list[Result]()
        with anyio.CancelScope() as scope:
            async with self._editor.progress("Running hook tests", scope.cancel):
                report = await run_tests(
                    self._runtime, self._editor, chosen, options, so_far.append, is_chosen
                )
        if report is None:
            return ShownReport([_shown(each, ids) for each in so_far], [], "The tests were stopped.")
        if not report.results:
            raise InputError(_UNSAVED)
        return await anyio.to_thread.run_sync(_report, report, ids, self._workspace.buffers, only is None)

    async def run_aloud(self, params: RunTestsParams) -> ShownReport:
        """For an editor that has no view for tests."""
        report = await self.run(params)
        failures = [[each.summary, *each.details] for each in report.results if not each.passed]
        lines = [*report.notes, report.summary, *(x for each in failures[:_SHOWN_FAILURES] for x in each)]
        if len(failures) > _SHOWN_FAILURES:
            lines.append(f"… and {len(failures) - _SHOWN_FAILURES} more: `hook-lsp test` shows them all.")
        self._editor.tell("warning" if failures else "info", " \n".join(lines))  # Helix drops the line breaks
        return report


def _path(uri: str) -> Path:
    if (path := path_of(uri)) is None:
        raise InputError(f"uri: it must be a file: URI, not {uri}.")
    return path


def _files_at(place: Path) -> list[Path]:
    if not os.path.isdir(place):
        return [place]
    if Path.home().is_relative_to(place):  # it is too large to walk
        return [place / FILE_NAME] if os.path.exists(place / FILE_NAME) else []
    return find_test_files(place)


def _options(*files: TestFile) -> Options:
    """An editor has no `--plugin`, so the tests in a plugin are taken to be about it."""
    projects = {each.project for each in files}
    return Options(plugins=tuple(filter(_is_plugin, projects)) if len(projects) == 1 else ())


def _is_plugin(folder: Path) -> bool:
    try:
        require_plugin(hosts_of(folder)[0], folder)
    except InputError:
        return False
    return True


def _id(case: Case, ids: dict[HookTest, str]) -> str:
    return case_id(ids[case.test], case.host.name, case.written)


def _heading(test: HookTest) -> Range:
    return Range(Position(test.line - 1, 0), Position(test.line - 1, 0))


def _listing(places: Sequence[Path], buffers: Buffers) -> Listing:
    paths = dict.fromkeys(path for each in places for path in _files_at(each))
    return Listing([_listed(each, buffers) for each in paths if buffers.stamp(each)])


def _listed(path: Path, buffers: Buffers) -> ListedFile:
    try:
        file = parse_test_file(path, read_text(path) if (typed := buffers.text(path)) is None else typed)
    except InputError as error:
        return ListedFile(path.as_uri(), str(error), [])
    problem = next((f"Line {each.line}: {each.message}" for each in file.mistakes), None)
    try:
        hosts = hosts_for(file, _options(file))
    except InputError as error:
        hosts, problem = [], problem or str(error)
    ids, tests = ids_of(file), []
    for test in file.tests:
        cases = {_id(each, ids): each for each in cases_of(file, test, hosts)}
        listed = [ListedCase(name, each.host.name, each.written) for name, each in cases.items()]
        tests.append(ListedTest(ids[test], test.name, _heading(test), listed))
    return ListedFile(path.as_uri(), problem, tests)


def _choose(place: Path, only: set[str] | None) -> Chosen:
    files = [parse_test_file(each, read_text(each)) for each in _files_at(place)]
    if not files:
        raise InputError(
            f"There is no {FILE_NAME} in {place}. Add a ready-made hook, or save a run as a test."
        )
    wanted = None if only is None else set(map(owner_of, only))
    chosen = {
        file: [test for test, name in ids_of(file).items() if wanted is None or name in wanted]
        for file in files
    }
    if not any(tests or file.mistakes for file, tests in chosen.items()):
        raise InputError(_UNSAVED if only else f"No test is saved in {files[0].path}.")
    return chosen


def _report(report: Report, ids: dict[HookTest, str], buffers: Buffers, is_whole: bool) -> ShownReport:
    unsaved = filter(buffers.is_unsaved, dict.fromkeys(_inputs(report)))
    notes = [f"{each.name} has unsaved changes, so this is about the saved version." for each in unsaved]
    unproven = report.unproven if is_whole else []  # a test that was left out may prove a guard
    guards = [f"No test makes this guard block: {shorten(x.label)}, at {x.place}." for x in unproven]
    summary = "\n".join([report.summary, *guards, *report.warnings])
    return ShownReport([_shown(each, ids) for each in report.results], notes, summary)


def _inputs(report: Report) -> Iterator[Path]:
    yield from (each.case.file.path for each in report.results)
    for view in report.plan.views.values():
        for file in view.layers.files:
            yield file.source.path
            yield from (each for hook in file.hooks for each in project_scripts(hook))


def _shown(result: Result, ids: dict[HookTest, str]) -> ShownResult:
    case = result.case
    summary, details = f"{result.label} ({case.host.name})", [] if result.passed else result.explanation()
    if details:
        summary += f": {details.pop(0)}"
    uri = case.file.path.as_uri()
    return ShownResult(
        uri, _heading(case.test), ids[case.test], _id(case, ids), result.passed, summary, details
    )
