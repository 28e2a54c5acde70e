"""The hook files that an editor knows of, open or not, and the scripts that they run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from hook_lsp.base.buffers import Buffers, real_path
from hook_lsp.base.cache import Memo
from hook_lsp.base.errors import InputError
from hook_lsp.base.files import read_text
from hook_lsp.base.frozen import frozen
from hook_lsp.checks import Report, check
from hook_lsp.checks.disk import Disk
from hook_lsp.checks.ignoring.unused import Findings, Judged, unused_in_options, unused_in_scripts
from hook_lsp.checks.options import Options
from hook_lsp.checks.script_findings import script_findings
from hook_lsp.config.discovery import TEST_FILE
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.ids import fingerprint
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.model.finding import Finding
from hook_lsp.scripts.surroundings import Surroundings

if TYPE_CHECKING:
    from hook_lsp.checks.open_scripts import ScriptUse


@frozen
class Result:
    """The latest check of one path."""

    path: Path
    was_open: bool
    options: Options
    report: Report
    file: HookFile | None = None
    """None if it is no hook file, or is closed and has neither hooks nor findings."""
    scripts: Mapping[Path, str | None] = field(default_factory=dict)
    """Each script that was read, by its real path, with its text if it is open or may show a finding."""
    is_hook_file: bool = False
    is_test_file: bool = False
    """Its findings are shown as a script's are, and it is that script's only reader."""

    def is_current(self, options: Options, buffers: Buffers) -> bool:
        is_same = options == self.options and self.was_open == (self.path in buffers)
        return is_same and not self.report.is_stale(buffers)


def check_file(path: Path, file: HookFile | None, options: Options, buffers: Buffers, memo: Memo) -> Result:
    """Without `file`, it is read from `path`. This may take a while, so call it in a thread."""
    own, is_open = {path: buffers.stamp(path)}, path in buffers
    if path.name == TEST_FILE:
        return _check_test_file(Result(path, is_open, options, Report([], own)), buffers)
    if file is None and (file := _read(path, options, buffers)) is None:
        return Result(path, is_open, options, Report([], own))
    try:
        report = check(file, options, memo, buffers)
    except Exception as error:
        report = Report([failure("check this file", error)], {})
    shown = {each.path for finding in report.findings for each in finding.in_script}
    shown |= {use.path for use in report.uses}
    scripts = {real_path(each): None for each in report.texts}
    commented = {each.path: each.text for each in report.comments}
    texts = {real_path(each): text for each, text in report.texts.items() if each in shown}
    report = replace(report, seen={**own, **report.seen}, texts={})
    is_needed = file.hooks or report.findings or is_open
    kept = {**scripts, **commented, **texts}
    return Result(path, is_open, options, report, file if is_needed else None, kept, is_hook_file=True)


def _check_test_file(unread: Result, buffers: Buffers) -> Result:
    from hook_lsp.checks.test_file.findings import check_tests  # few projects need its parser

    if (text := _text(path := unread.path, buffers)) is None:
        return unread
    report = replace(check_tests(path, text, unread.options), seen=unread.report.seen)
    return replace(unread, report=report, scripts={real_path(path): text}, is_test_file=True)


def _text(path: Path, buffers: Buffers) -> str | None:
    try:
        return read_text(path) if (typed := buffers.text(path)) is None else typed
    except InputError:
        return None


def _read(path: Path, options: Options, buffers: Buffers) -> HookFile | None:
    if (text := _text(path, buffers)) is None:
        return None
    source = identify(path, text, options.host_of(path))
    return load(source, text) if source else None


class Workspace:
    """Scripts are named by their real paths, and hook files by the paths at which a host finds them."""

    def __init__(self) -> None:
        self.buffers = Buffers()
        self.results: dict[Path, Result] = {}
        self.whole: list[Path] = []
        """The folders whose hook files are all in `results`."""

    def readers(self, script: Path) -> list[Path]:
        """The hook files whose findings depend on the text of a script."""
        return sorted(path for path, result in self.results.items() if script in result.scripts)

    def uses(self, script: Path) -> list[ScriptUse]:
        """The hooks that run an open script."""
        reports = (self.results[path].report for path in self.readers(script))
        return [use for report in reports for use in report.uses if real_path(use.path) == script]

    def surroundings(self, use: ScriptUse) -> Surroundings:
        """What a reader of the script sees around it, open buffers included."""
        disk = Disk(self.buffers)
        return Surroundings(use.start, disk.text, disk.exists)

    def unsaved_scripts(self, path: Path, hook_id: str) -> list[Path]:
        """The open scripts of one hook that differ from their files."""
        uses = self.results[path].report.uses if path in self.results else ()
        scripts = dict.fromkeys(use.path for use in uses if fingerprint(use.hook) == hook_id)
        return [each for each in scripts if self.buffers.is_unsaved(each)]

    def script_findings(self, script: Path, readers: list[Path]) -> Findings | None:
        """What those hook files find in a script. None while they have read different versions of it."""
        results = [self.results[path] for path in readers]
        texts = {text for each in results if (text := each.scripts[script]) is not None}
        if len(texts) > 1:
            return None
        found = script_findings(script, _with_files(results))
        found += next((each.report.findings for each in results if each.is_test_file), [])
        if unused := unused_in_scripts(_judged(results), self.whole).get(script):
            found += unused.found
        return Findings(next(iter(texts), ""), found)

    def unused_ignores(self) -> dict[Path, Findings]:
        """By options file. They come from one version of it, or else there are none."""
        files = _judged(self.results.values())
        versions = {version for each in files for version in each.options.files.items()}
        return unused_in_options(files, self.whole) if len(versions) == len(dict(versions)) else {}


def _judged(results: Iterable[Result]) -> list[Judged]:
    return [
        Judged(each.path, each.options, each.report)
        for each in results
        if each.is_hook_file or each.is_test_file
    ]


def _with_files(results: list[Result]) -> Iterator[tuple[HookFile, Finding]]:
    return ((each.file, finding) for each in results if each.file for finding in each.report.findings)
