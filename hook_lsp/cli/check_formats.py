"""Findings for programs to read."""

from dataclasses import dataclass
from pathlib import Path

from hook_lsp.config.hooks import HookFile
from hook_lsp.findings import Finding
from hook_lsp.wire import Json


@dataclass(frozen=True)
class Checked:
    file: HookFile
    findings: list[Finding]


def shown(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def as_json(results: list[Checked]) -> Json:
    return {"findings": [_finding(result.file, each) for result in results for each in result.findings]}


def _finding(file: HookFile, finding: Finding) -> Json:
    (line, column), (end_line, end_column) = map(file.document.lines.position, finding.span)
    return {
        "path": shown(file.source.path),
        "line": line + 1,
        "column": column + 1,
        "endLine": end_line + 1,
        "endColumn": end_column + 1,
        "code": finding.code,
        "severity": finding.severity,
        "message": finding.message,
        "disables": finding.disables,
        "fixes": [{"title": fix.title, "safe": fix.safe} for fix in finding.fixes],
        "related": [
            {"path": shown(each.path), "line": each.line + 1, "message": each.message}
            for each in finding.related
        ],
    }
