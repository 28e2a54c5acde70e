"""`hook-lsp check`"""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hook_lsp.base.buffers import real_path
from hook_lsp.base.cache import Memo
from hook_lsp.base.files import absolute
from hook_lsp.checks import Report, check
from hook_lsp.cli.check_files import Target, targets
from hook_lsp.cli.check_progress import Progress
from hook_lsp.cli.check_report import report
from hook_lsp.cli.check_results import Checked, NotChecked, Results, note
from hook_lsp.cli.terminal import shown
from hook_lsp.config.discovery import projects_above
from hook_lsp.config.roots import config_root
from hook_lsp.config.sources import may_hold_hooks
from hook_lsp.config.unsupported import unsupported
from hook_lsp.hosts import HOSTS

if TYPE_CHECKING:
    from hook_lsp.cli.check_tracked import Tracked


def main(options: Namespace) -> int:
    progress = Progress()
    with progress.shown() if options.format == "text" and sys.stderr.isatty() else nullcontext():
        results = _Check(options, progress).results()
    if results.errors and not (results.checked or results.test_files) and options.format != "json":
        return 2  # "no findings" would read as a pass
    if options.format == "text":
        report(results)
    else:
        from hook_lsp.cli.check_formats import FORMATS  # its fingerprints load OpenSSL

        sys.stdout.write(FORMATS[options.format](results))
    failing = ("error", "warning") if options.strict else ("error",)
    return 2 if results.errors else int(any(x.finding.severity in failing for x in results.in_hook_files()))


class _Check:
    def __init__(self, options: Namespace, progress: Progress) -> None:
        self._options, self._progress = options, progress
        self._host, self._memo = HOSTS.get(options.host), Memo()
        self._tracked: Tracked | None = None
        if options.tracked:
            from hook_lsp.cli import check_tracked  # it starts a process

            self._tracked = check_tracked.Tracked(absolute("."))

    def results(self) -> Results:
        if self._options.paths or self._options.user:
            return self._of([absolute(each) for each in self._options.paths])
        here = absolute(".")
        for folder in (here, *projects_above(here)):  # if this folder has no hooks, its project may
            results = self._of([folder], None if folder == here else folder)
            if results.checked or results.unread:
                break
        return results

    def _of(self, paths: list[Path], project: Path | None = None) -> Results:
        results = Results(list(paths), project)
        found = targets(paths, results, self._progress)
        if self._options.user:
            personal = self._user_targets(results)
            known = {each.path for each in personal}
            found = [*(each for each in found if each.path not in known), *personal]
        files = [each for each in found if not self._tracked or self._tracked.has(each.path)]
        if self._host is None and len(files) == len(found):
            results.whole = [each for each in results.searched if os.path.isdir(each)]
        if self._options.fix:  # all first, since one file's findings can depend on another
            self._fix(files, results)
        self._check(files, results)
        if self._options.add_ignores:
            self._add_ignores(files, results)
        self._name_files_not_added(results)
        return results

    def _user_targets(self, results: Results) -> list[Target]:
        from hook_lsp.cli.check_user import user_targets

        found: list[Target] = []
        for host in [self._host] if self._host else HOSTS.values():
            with results.noting(config_root(host)):
                found += user_targets(host, results)
        return found

    def _fix(self, files: list[Target], results: Results) -> None:
        from hook_lsp.cli import check_tests
        from hook_lsp.cli.check_fix import fix  # only writers need locks

        for number, target in enumerate(files, 1):
            self._progress.text = f"Fixing file {number:,} of {len(files):,}"
            with results.noting(target.path, is_unread=False):
                is_own = not (target.installed_for or results.is_installed(target.path))
                if is_own and target.is_test_file:
                    _note_all(check_tests.fix(target))
                elif is_own and (file := target.read(self._host)):
                    _note_all(fix(file, target.options, results.is_installed))

    def _check(self, files: list[Target], results: Results) -> None:
        for number, target in enumerate(files, 1):
            self._progress.text = f"Checking file {number:,} of {len(files):,}"
            with results.noting(path := target.path):
                if target.is_test_file:
                    from hook_lsp.cli import check_tests  # few projects need its parser

                    results.test_files.append(check_tests.checked(target))
                    continue
                if file := target.read(self._host):
                    options, disk = target.options, self._tracked.disk(file.source) if self._tracked else None
                    found = check(file, options, self._memo, disk)
                    found = _without_safe_fixes(found) if target.installed_for else found
                    results.checked.append(Checked(file, options, found, target.installed_for))
                elif self._host is None and (other := unsupported(path)):
                    results.unread.append(NotChecked(path, *other))
                if target.is_named and not file and self._options.format == "text":
                    note(f"{path} is not a hook file, by its path. --host reads it as one.")

    def _add_ignores(self, files: list[Target], results: Results) -> None:
        from hook_lsp.cli.check_ignores import add_ignores

        reports = [*(x.report for x in results.checked), *(x.report for x in results.test_files)]
        if any(each.findings for each in reports):
            _note_all(add_ignores(results))
            paths = {each.file.source.path for each in results.checked}
            paths |= {each.path for each in results.test_files}
            results.checked.clear()
            results.test_files.clear()
            self._check([each for each in files if each.path in paths], results)

    def _name_files_not_added(self, results: Results) -> None:
        """A finding that such a file is missing would puzzle someone who can see it."""
        if self._tracked:
            failed = [x.report for x in results.checked if any(f.disables for f in x.report.findings)]
            asked = {real_path(path) for each in failed for path in each.seen if not may_hold_hooks(path)}
            for path in sorted(asked & self._tracked.not_added):
                note(f"{shown(path)} has not been added to git, so it counts as missing.")


def _without_safe_fixes(found: Report) -> Report:
    findings = [replace(x, fixes=tuple(replace(fix, safe=False) for fix in x.fixes)) for x in found.findings]
    return replace(found, findings=findings)


def _note_all(changes: Iterable[str]) -> None:
    for change in changes:
        note(change)
