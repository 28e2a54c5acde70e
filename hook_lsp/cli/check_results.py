"""What `check` has found, and where each finding is shown."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hook_lsp.checks import Report
from hook_lsp.config.hooks import HookFile
from hook_lsp.model.finding import Finding, Related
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
        """A fault in a script stands in the script, once, with the hooks that run it as related lines."""
        found: dict[object, Located] = {}
        lines_of = cache(Lines)
        for checked in self.checked:
            file = checked.file
            for finding in checked.report.findings:
                if not finding.in_script:
                    found[len(found)] = Located(file.source.path, file.document.lines, finding)
                    continue
                scripts = {each.path for each in finding.in_script}
                related = (_run_by(file, finding), *(x for x in finding.related if x.path not in scripts))
                for at in finding.in_script:
                    key = (at.path, at.span, finding.code, finding.severity, at.message)
                    all_related = (found[key].finding.related if key in found else ()) + related
                    moved = replace(
                        finding,
                        span=at.span,
                        message=at.message,
                        fixes=at.fixes + finding.fixes,
                        related=tuple(dict.fromkeys(all_related)),
                    )
                    found[key] = Located(at.path, lines_of(at.text), moved)
        return list(found.values())


def _run_by(file: HookFile, finding: Finding) -> Related:
    start = finding.span.start
    event = next((f"{x.event.name} " for x in file.hooks if x.node.start <= start < x.node.end), "")
    return Related(file.source.path, file.document.lines.position(start)[0], f"This {event}hook runs it.")
