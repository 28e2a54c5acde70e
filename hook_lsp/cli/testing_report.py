"""`test`, for the user."""

from itertools import groupby

from rich.cells import cell_len, set_cell_size

from hook_lsp.base.text import printable, shorten
from hook_lsp.cli.terminal import Styled, say, section, short_paths, shown
from hook_lsp.config.hooks import Hook
from hook_lsp.model.host import Host
from hook_lsp.simulate.testing.results import Result
from hook_lsp.simulate.testing.runner import Report

_WIDEST = 60


def show(report: Report, unproven: list[Hook]) -> None:
    for file, results in groupby(report.results, lambda each: each.case.file):
        _table(shown(file.path), list(results))
        say()
    _failures([each for each in report.results if not each.passed])
    say((report.summary, "bold green" if report.passed else "bold red"))
    guards = [f"{each.place}: {shorten(each.label)}" for each in unproven]
    section("Guards that block in no test", guards, "yellow")
    section("Warnings", report.warnings, "yellow")


def _table(title: str, results: list[Result]) -> None:
    hosts = list(dict.fromkeys(each.case.host for each in results))
    tests = {test: list(each) for test, each in groupby(results, lambda each: each.case.test)}
    names = {test: shorten(printable(test.name), _WIDEST) for test in tests}
    cells = {test: [_cell(host, tests[test]) for host in hosts] for test in tests}
    first = max(cell_len(title) - 2, *map(cell_len, names.values()))
    widths = [
        max(len(host.name), *(len(row[index][0]) for row in cells.values()))
        for index, host in enumerate(hosts)
    ]
    widths[-1] = 0

    def columns(row: list[tuple[str, str]]) -> list[Styled]:
        return [(f"  {text:<{width}}", style) for (text, style), width in zip(row, widths, strict=True)]

    say((set_cell_size(title, first + 2), "bold"), *columns([(host.name, "bold") for host in hosts]))
    for test in tests:
        say(set_cell_size(names[test], first), *columns(cells[test]), indent=2)


def _cell(host: Host, results: list[Result]) -> tuple[str, str]:
    passed = [each.passed for each in results if each.case.host is host]
    if not passed:
        return "-", "dim"
    if all(passed):
        return "ok" if len(passed) == 1 else f"ok ({len(passed)})", "green"
    return "FAIL" if len(passed) == 1 else f"FAIL ({passed.count(False)} of {len(passed)})", "bold red"


def _failures(results: list[Result]) -> None:
    """The calls of a test that fail on a host for one cause are shown together."""
    groups: dict[tuple[object, ...], list[Result]] = {}
    for each in results:
        groups.setdefault((each.case.test, each.case.host, *each.explanation()), []).append(each)
    for first, *others in groups.values():
        case = first.case
        heading = f" {shorten(case.test.name)}, on {case.host.title}"
        say(("FAIL", "bold red"), (heading, "bold"), (f"  {shown(case.file.path)}:{case.test.line}", "dim"))
        for each in (first, *others):
            say((short_paths(each.label), "cyan"), indent=4)
        for index, line in enumerate(first.explanation()):
            say((short_paths(line), "" if index < len(first.failures) else "dim"), indent=2)
        say()
