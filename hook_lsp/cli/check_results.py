"""What `check` has found, and where each finding is shown."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.buffers import real_path
from hook_lsp.checks import Report
from hook_lsp.checks.script_findings import script_findings
from hook_lsp.config.hooks import HookFile
from hook_lsp.model.finding import Finding, InScript
from hook_lsp.syntax.lines import Lines


@dataclass(frozen=True)
class Checked:
    file: HookFile
    report: Report


class NotChecked(NamedTuple):
    path: Path
    line: int
    """From 0."""
    reason: str


@dataclass(frozen=True)
class Located:
    """A finding, with the file that its span is in."""

    path: Path
    lines: Lines
    finding: Finding


@dataclass
class Results:
    searched: list[Path]
    """The files and folders that were looked at."""
    project: Path | None = None
    """The folder above the current one that was checked in its place."""
    checked: list[Checked] = field(default_factory=list)
    unread: list[NotChecked] = field(default_factory=list)
    """Whole files."""
    errors: list[str] = field(default_factory=list)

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
        return [
            Located(each.file.source.path, each.file.document.lines, finding)
            for each in self.checked
            for finding in each.report.findings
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
