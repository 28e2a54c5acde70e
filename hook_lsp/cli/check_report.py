"""Findings for the user, each with the line that it is about."""

from collections import Counter

from hook_lsp.base.text import counted, listed, printable
from hook_lsp.cli.check_folding import folded, repeats
from hook_lsp.cli.check_results import Located, NotChecked, Results
from hook_lsp.cli.terminal import say, short_paths, shown

_STYLES = {"error": "bold red", "warning": "bold yellow", "information": "bold blue", "hint": "bold"}
_WIDTH = 100
_MAX_LISTED = 10


def report(results: Results) -> None:
    findings = results.where_written()
    for first, *others in folded(findings):
        _finding(first)
        _repeats(first, others)
        say()
    _unchecked(results.unchecked)
    numbers = {"hook file": len(results.checked), "test file": len(results.test_files)}
    if not any(numbers.values()):
        say(f"Checked 0 hook files. Looked in {listed(map(str, results.searched), 'and')}.")
        return
    files = f"Checked {listed((counted(number, noun) for noun, number in numbers.items() if number), 'and')}"
    if results.project:
        files += f" in {results.project}"
    counts: Counter[str] = Counter(each.finding.severity for each in findings)
    totals = ", ".join(_total(counts[each], each) for each in _STYLES if counts[each])
    judged = sum(each.report.judged for each in results.checked)
    handlers = sum(each.report.handlers for each in results.checked)
    coverage = f" Analysed {judged} of {counted(handlers, 'handler')}." if results.checked else ""
    say(f"{files}: {totals or 'no findings'}.{coverage}")


def _total(number: int, severity: str) -> str:
    return f"{number} {severity}" if severity == "information" else counted(number, severity)


def _repeats(first: Located, others: list[Located]) -> None:
    if not others:
        return
    say((f"And {len(others)} more like it:", "bold"), indent=2)
    for wording, places in repeats(first, others):
        if wording:
            say(short_paths(wording), indent=4)
        for place in places:
            say((place, "dim"), indent=6 if wording else 4)


def _unchecked(unchecked: list[NotChecked]) -> None:
    """Shows a line for each reason."""
    places: dict[str, list[str]] = {}
    for path, line, reason in unchecked:
        places.setdefault(reason, []).append(f"{shown(path)}:{line + 1}")
    if not places:
        return
    say(("Not checked", "bold"))
    for reason, (first, *others) in list(places.items())[:_MAX_LISTED]:
        more = f" and {len(others)} more" if others else ""
        say((f"{first}{more}: ", "dim"), short_paths(reason), indent=2)
    if rest := sum(map(len, list(places.values())[_MAX_LISTED:])):
        say((f"And {rest} more, which --format json lists.", "dim"), indent=2)
    say()


def _columns(text: str) -> int:
    """How wide a terminal shows the text."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # slow to import

    return cell_len(text)


def _finding(located: Located) -> None:
    finding = located.finding
    (line, start), (end_line, end) = map(located.lines.position, finding.span)
    style, text = _STYLES[finding.severity], located.lines.line(line)
    say(
        (f"{shown(located.path)}:{line + 1}:{start + 1}: ", "bold"),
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
        " " * _columns(before.lstrip()),
        ("^" * max(_columns(marked), 1), style),
        indent=2,
    )
    for related in finding.related[:_MAX_LISTED]:
        say((f"{shown(related.path)}:{related.line + 1}: ", "dim"), related.message, indent=2)
    if rest := len(finding.related[_MAX_LISTED:]):
        say((f"And {rest} more.", "dim"), indent=2)
    for fix in finding.fixes:
        say(("fix: ", "green"), fix.title, (" (--fix does this)" if fix.safe else "", "dim"), indent=2)
