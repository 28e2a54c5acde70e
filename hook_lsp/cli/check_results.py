"""What `check` has found, and where each finding is shown."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.buffers import real_path
from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import printable
from hook_lsp.checks import Report
from hook_lsp.checks.ignoring.unused import Judged, unused_in_options, unused_in_scripts
from hook_lsp.checks.options import Options
from hook_lsp.checks.script_findings import script_findings
from hook_lsp.config.failures import failure
from hook_lsp.config.hooks import HookFile
from hook_lsp.model.finding import Finding, InScript
from hook_lsp.syntax.lines import Lines


@frozen
class Checked:
    file: HookFile
    options: Options
    report: Report
    installed_for: Path | None
    """For a file of an installed plugin, the user's config folder."""


class CheckedTests(NamedTuple):
    path: Path
    lines: Lines
    options: Options
    report: Report


class NotChecked(NamedTuple):
    path: Path
    line: int
    """From 0."""
    reason: str


@frozen
class Located:
    """A finding, with the file that its span is in."""

    path: Path
    lines: Lines
    finding: Finding
    file: HookFile | None = None
    """None unless it is a hook file."""


@dataclass
class Results:
    searched: list[Path]
    """The files and folders that were looked at."""
    project: Path | None = None
    """The folder above the current one that was checked in its place."""
    checked: list[Checked] = field(default_factory=list)
    test_files: list[CheckedTests] = field(default_factory=list)
    unread: list[NotChecked] = field(default_factory=list)
    """Whole files."""
    errors: list[str] = field(default_factory=list)
    whole: list[Path] = field(default_factory=list)
    """The folders in which no hook file was left out on purpose."""
    installed: list[Path] = field(default_factory=list)
    """The real paths of the installed plugins."""

    def is_installed(self, path: Path) -> bool:
        return any(map(real_path(path).is_relative_to, self.installed))

    @contextmanager
    def noting(self, path: Path, *, is_unread: bool = True) -> Iterator[None]:
        """One file's trouble does not stop the rest, and a cause that many share is told once."""
        try:
            yield
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else failure(f"check {path}", error).message
            if is_unread:
                self.unread.append(NotChecked(path, 0, printable(cause)))
            if cause not in self.errors:
                self.errors.append(cause)
                note(cause)

    @property
    def unchecked(self) -> list[NotChecked]:
        handlers = [
            NotChecked(
                each.file.source.path, each.file.document.lines.position(part.span.start)[0], part.reason
            )
            for each in self.checked
            for part in each.report.unchecked
        ]
        return list(dict.fromkeys(handlers + self.unread))

    def in_hook_files(self) -> list[Located]:
        """A fault in a script stands on the command that runs it. An unused ignore stands where it is."""
        found = [
            Located(each.file.source.path, each.file.document.lines, finding, each.file)
            for each in self.checked
            for finding in each.report.findings
        ]
        found += (Located(x.path, x.lines, each) for x in self.test_files for each in x.report.findings)
        return found + self._unused_ignores

    @cached_property
    def _unused_ignores(self) -> list[Located]:
        files = [Judged(each.file.source.path, each.options, each.report) for each in self.checked]
        files += (Judged(each.path, each.options, each.report) for each in self.test_files)
        whole = [] if self.errors else self.whole
        by_path = unused_in_scripts(files, whole) | unused_in_options(files, whole)
        return [
            Located(path, lines, finding)
            for path, (text, findings) in by_path.items()
            if (lines := Lines(text)) and not self.is_installed(path)
            for finding in findings
        ]

    def where_written(self) -> list[Located]:
        """A fault in a script stands in the script, as it does in an editor."""
        found = [each for each in self.in_hook_files() if not each.finding.in_script]
        scripts: dict[Path, tuple[InScript, dict[tuple[HookFile, Finding], None]]] = {}
        for each in self.checked:
            for finding in each.report.findings:
                for at in finding.in_script:
                    scripts.setdefault(real_path(at.path), (at, {}))[1][each.file, finding] = None
        for real, (script, findings) in scripts.items():
            lines = Lines(script.text)
            found += (
                Located(script.path, lines, _with_hook_fixes(shown, [each for _, each in findings]))
                for shown in script_findings(real, findings)
            )
        return found


def _with_hook_fixes(shown: Finding, findings: list[Finding]) -> Finding:
    """Adds the fixes that change the hook file. Only their titles are shown."""
    fixes = {
        fix.title: fix
        for each in findings
        for fix in each.fixes
        if each.code == shown.code and any(at.span == shown.span for at in each.in_script)
    }
    return replace(shown, fixes=(*shown.fixes, *fixes.values()))


def note(text: str) -> None:
    print(f"hook-lsp: {printable(text)}", file=sys.stderr)
