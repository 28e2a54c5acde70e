"""Findings for a person, each with the line that it is about."""

from collections import Counter

from hook_lsp.base.text import counted, printable
from hook_lsp.cli.check_formats import Checked, shown
from hook_lsp.cli.terminal import say, short_paths
from hook_lsp.config.hooks import Document
from hook_lsp.model.finding import Finding

_STYLES = {"error": "bold red", "warning": "bold yellow", "information": "bold blue", "hint": "bold"}
_NOUNS = {"error": "error", "warning": "warning", "information": "note", "hint": "hint"}
_WIDTH = 100


def report(results: list[Checked]) -> None:
    for result in results:
        for finding in result.findings:
            _finding(result.file.document, finding)
    findings = [each for result in results for each in result.findings]
    counts: Counter[str] = Counter(each.severity for each in findings)
    totals = ", ".join(counted(counts[each], noun) for each, noun in _NOUNS.items() if counts[each])
    say(f"Checked {counted(len(results), 'hook file')}: {totals or 'no findings'}.")


def _finding(document: Document, finding: Finding) -> None:
    from rich.cells import cell_len  # most checks find nothing

    (line, start), (end_line, end) = map(document.lines.position, finding.span)
    style, text = _STYLES[finding.severity], document.lines.line(line)
    say(
        (f"{shown(document.source.path)}:{line + 1}:{start + 1}: ", "bold"),
        (finding.severity, style),
        f" [{finding.code}]",
    )
    say(short_paths(finding.message), indent=2)
    end = min(end if end_line == line else len(text), start + _WIDTH)
    first = max(0, start - _WIDTH // 2) if len(text) > _WIDTH else 0
    before, marked, after = (
        printable(part).replace("\t", "  ")
        for part in (text[first:start], text[start:end], text[end : end + _WIDTH // 2])
    )
    gutter = f"{line + 1} | "
    say((gutter, "dim"), before.lstrip() + marked + after, indent=2)
    say(
        ("| ".rjust(len(gutter)), "dim"),
        " " * cell_len(before.lstrip()),
        ("^" * max(cell_len(marked), 1), style),
        indent=2,
    )
    for related in finding.related:
        say((f"{shown(related.path)}:{related.line + 1}: ", "dim"), related.message, indent=2)
    for fix in finding.fixes:
        say(("fix: ", "green"), fix.title, (" (--fix does this)" if fix.safe else "", "dim"), indent=2)
    say()
