"""Test results for programs to read."""

import json
import re
from collections.abc import Callable, Mapping
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from hook_lsp.base.text import printable, shorten
from hook_lsp.cli.github import workflow_command
from hook_lsp.cli.terminal import short_paths, shown
from hook_lsp.config.hooks import Hook
from hook_lsp.simulate.testing.results import Result
from hook_lsp.simulate.testing.runner import Report


def _json(report: Report, unproven: list[Hook]) -> str:
    results = [each.as_json() | {"path": shown(each.case.file.path)} for each in report.results]
    guards = [
        {"host": each.host.name, "command": each.label, "path": shown(each.source.path), "line": _line(each)}
        for each in unproven
    ]
    return json.dumps({"results": results, "unproven": guards, "warnings": report.warnings}, indent=2) + "\n"


def _line(hook: Hook) -> int:
    return hook.group.document.lines.position(hook.node.start)[0] + 1


def _github(report: Report, unproven: list[Hook]) -> str:
    lines = [
        annotation(
            "error",
            each.case.file.path,
            each.case.test.line,
            f"{shorten(each.case.test.name)}, on {each.case.host.title}",
            "\n".join([each.label, *each.explanation()]),
        )
        for each in report.results
        if not each.passed
    ]
    lines += [
        annotation("notice", each.source.path, _line(each), "untested guard", "No test makes it block.")
        for each in unproven
    ]
    lines += [
        workflow_command("warning", {"title": "hook-lsp"}, short_paths(each)) for each in report.warnings
    ]
    return "".join([*lines, report.summary, "\n"])


def annotation(level: str, path: Path, line: int, title: str, message: str) -> str:
    properties = {"file": shown(path), "line": line, "title": f"hook-lsp: {title}"}
    return workflow_command(level, properties, short_paths(message))


def _junit(report: Report, _unproven: list[Hook]) -> str:
    root = _element(None, "testsuites", name="hook-lsp", **_totals(report.results))
    for file, group in groupby(report.results, lambda each: each.case.file):
        results, path = list(group), shown(file.path)
        suite = _element(root, "testsuite", name=path, **_totals(results))
        for each in results:
            case, subject = each.case, short_paths(each.label)
            name = subject if case.test.name == subject else f"{case.test.name}: {subject}"
            place = {"file": path, "line": case.test.line, "time": _seconds([each])}
            element = _element(suite, "testcase", name=name, classname=case.host.name, **place)
            if not each.passed:
                failure = _element(element, "failure", message=short_paths(each.failures[0]))
                failure.text = _for_xml(short_paths("\n".join(each.explanation())))
    ElementTree.indent(root)
    # In ASCII, it is right whatever the encoding of stdout.
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root).decode()}\n'


def _totals(results: list[Result]) -> dict[str, object]:
    failures = sum(not each.passed for each in results)
    return {"tests": len(results), "failures": failures, "errors": 0, "time": _seconds(results)}


def _seconds(results: list[Result]) -> str:
    return f"{sum(run.duration_ms for each in results for run in each.runs) / 1000:.3f}"


def _element(parent: ElementTree.Element | None, tag: str, **values: object) -> ElementTree.Element:
    attributes = {name: _for_xml(str(value)) for name, value in values.items()}
    if parent is None:
        return ElementTree.Element(tag, attributes)
    return ElementTree.SubElement(parent, tag, attributes)


def _for_xml(text: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


FORMATS: Mapping[str, Callable[[Report, list[Hook]], str]] = {
    "json": _json,
    "junit": _junit,
    "github": _github,
}
