"""`hook-lsp test`"""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

import anyio

from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import absolute
from hook_lsp.base.text import printable, quoted
from hook_lsp.checks.exclusion import not_excluded
from hook_lsp.checks.options import options_for
from hook_lsp.cli import testing_formats, testing_report
from hook_lsp.cli.conversations import project_folder
from hook_lsp.cli.terminal import short_paths
from hook_lsp.config.discovery import projects_above
from hook_lsp.config.test_files import FILE_NAME, HookTest, TestFile, find_test_files, read_test_file
from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.ports import Nobody
from hook_lsp.runtime.runtime import open_runtime
from hook_lsp.simulate.testing.plan import Chosen, Options
from hook_lsp.simulate.testing.runner import Report, run_tests


def main(options: Namespace) -> int:
    files = [read_test_file(each) for each in _paths(options.paths)]
    if options.project:
        files = [replace(each, project=project_folder(options.project)) for each in files]
    if any(each.mistakes for each in files):
        return _refuse(files, options.format)
    chosen = {file: [each for each in file.tests if _is_chosen(each, options.keyword)] for file in files}
    if not any(chosen.values()):
        where = f"holds {quoted(options.keyword)}" if options.keyword else f"is in {files[0].path}"
        raise InputError(f"No test {where}.")
    settings = Options(
        hosts=tuple(HOSTS[name] for name in dict.fromkeys(options.host)),
        trusted=options.trust,
        personal=options.personal,
        plugins=tuple(map(project_folder, options.plugin)),
        vary=options.vary,
    )
    report = anyio.run(_run, chosen, settings)
    if isinstance(report, InputError):
        raise InputError(short_paths(str(report)))
    if report is None:
        return 130
    unproven = [] if options.keyword else report.unproven  # the tests that were left out may prove them
    if options.format == "text":
        testing_report.show(report, unproven)
    else:
        sys.stdout.write(testing_formats.FORMATS[options.format](report, unproven))
    return 0 if report.passed else 1


def _paths(names: list[str]) -> list[Path]:
    found: list[Path] = []
    for path in map(absolute, names or ["."]):
        below = _below(path) if os.path.isdir(path) else [path]
        if not (below or names):
            below = next(filter(None, map(_below, projects_above(path))), [])
        if not below:
            raise InputError(
                f"There is no {FILE_NAME} below {path}. `hook-lsp add` lists hooks that have one."
            )
        found += below
    return list(dict.fromkeys(found))


def _below(root: Path) -> list[Path]:
    is_wanted = not_excluded(root, options_for)
    return [each for each in find_test_files(root) if is_wanted(each, False)]


def _refuse(files: list[TestFile], style: str) -> int:
    for file in files:
        for each in file.mistakes:
            print(printable(short_paths(f"{file.path}:{each.line}: {each.message}")), file=sys.stderr)
            if style == "github":
                sys.stdout.write(
                    testing_formats.annotation("error", file.path, each.line, "test", each.message)
                )
    return 2


def _is_chosen(test: HookTest, keyword: str | None) -> bool:
    texts = (test.name, *test.values, *(each for each in test.input.values() if isinstance(each, str)))
    return any((keyword or "").casefold() in each.casefold() for each in texts)


async def _run(chosen: Chosen, options: Options) -> Report | InputError | None:
    """An error is returned, as a task group would wrap a raised one. None after a signal."""
    async with open_runtime() as runtime:
        with anyio.CancelScope() as scope:
            if posix.IS_POSIX:
                posix.on_ending_signal(lambda _number: scope.cancel())
            try:
                return await run_tests(runtime, Nobody(), chosen, options)
            except InputError as error:
                return error
    return None
