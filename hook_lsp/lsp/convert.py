"""Offsets and findings as LSP types."""

import re
from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types

from hook_lsp.base.text import printable
from hook_lsp.lsp.protocol import Server
from hook_lsp.model.finding import Finding
from hook_lsp.syntax.lines import Lines
from hook_lsp.syntax.tree import Edit, Span

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "information": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}


def to_range(lines: Lines, span: Span) -> types.Range:
    return types.Range(*(types.Position(*lines.position(offset)) for offset in span))


def to_edits(lines: Lines, edits: Iterable[Edit]) -> list[types.TextEdit]:
    return [types.TextEdit(to_range(lines, edit.span), edit.text) for edit in edits]


def line_location(path: Path, line: int = 0) -> types.Location:
    return types.Location(path.as_uri(), types.Range(types.Position(line, 0), types.Position(line, 0)))


def to_diagnostic(server: Server, lines: Lines, finding: Finding) -> types.Diagnostic:
    message, related = printable(finding.message), []
    for each in finding.related:
        if server.client_can("text_document.publish_diagnostics.related_information"):
            place = line_location(each.path, each.line)
            related.append(types.DiagnosticRelatedInformation(place, printable(each.message)))
        else:
            message += printable(f"\n{each.path}:{each.line + 1}: {each.message}")
    return types.Diagnostic(
        to_range(lines, finding.span),
        message,
        _SEVERITIES[finding.severity],
        finding.code,
        source="hook-lsp",
        related_information=related or None,
        data={"disables": finding.disables},
    )


def inert(text: str) -> str:
    """For a notification, in which VS Code would make a link of `[a](command:b)`."""
    return re.sub(r"\]\((?=https?:|command:|file:)", "] (", printable(text), flags=re.IGNORECASE)
