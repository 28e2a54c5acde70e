"""Findings for programs to read."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote

from hook_lsp import __version__
from hook_lsp.base.text import printable
from hook_lsp.base.wire import Json
from hook_lsp.cli.check_results import Located, Results
from hook_lsp.cli.terminal import shown


def _finding(located: Located) -> Json:
    finding = located.finding
    (line, column), (end_line, end_column) = map(located.lines.position, finding.span)
    return {
        "path": shown(located.path),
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


def _unchecked(results: Results) -> list[Json]:
    return [
        {"path": shown(path), "line": line + 1, "reason": reason} for path, line, reason in results.unchecked
    ]


def _json(results: Results) -> str:
    findings = [_finding(each) for each in results.in_hook_files()]
    return json.dumps({"findings": findings, "unchecked": _unchecked(results)}, indent=2) + "\n"


def _github(results: Results) -> str:
    return "".join(_annotation(_finding(each)) for each in results.where_written())


def _annotation(finding: Json) -> str:
    """A workflow command of GitHub Actions."""
    # A range of several lines may not have columns.
    columns = {"col": finding["column"], "endColumn": finding["endColumn"]}
    properties = {
        "file": finding["path"],
        "line": finding["line"],
        "endLine": finding["endLine"],
        **(columns if finding["line"] == finding["endLine"] else {}),
        "title": f"hook-lsp {finding['code']}",
    }
    pairs = ",".join(f"{name}={_escape(str(value), ':,')}" for name, value in properties.items())
    related = [f"{each['path']}:{each['line']}: {each['message']}" for each in finding["related"]]
    message = _escape("\n".join([finding["message"], *related]))
    return f"::{_level(finding, 'notice')} {pairs}::{message}\n"


def _escape(text: str, also: str = "") -> str:
    return printable(text.translate({ord(each): f"%{ord(each):02X}" for each in "%\r\n" + also}))


def _level(finding: Json, lowest: str) -> str:
    return str(finding["severity"]) if finding["severity"] in ("error", "warning") else lowest


def _sarif(results: Results) -> str:
    from hook_lsp.checks.codes import CODES  # long, and only this format quotes it

    findings = [_finding(each) for each in results.where_written()]
    rules = [
        {
            "id": code.name,
            "shortDescription": {"text": code.summary},
            "fullDescription": {"text": code.detail},
            "help": {"text": f"{code.detail} For an example, run `hook-lsp explain {code.name}`."},
        }
        for code in (CODES[name] for name in sorted({each["code"] for each in findings}))
    ]
    notes = [
        {
            "level": "note",
            "message": _message({"message": each["reason"]}),
            "locations": [_location(each, {})],
        }
        for each in _unchecked(results)
    ]
    run = {
        "tool": {"driver": {"name": "hook-lsp", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not results.errors, "toolExecutionNotifications": notes}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(each) for each in findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(finding: Json) -> Json:
    region = {
        "startColumn": finding["column"],
        "endLine": finding["endLine"],
        "endColumn": finding["endColumn"],
    }
    return {
        "ruleId": finding["code"],
        "level": _level(finding, "note"),
        "message": _message(finding),
        "locations": [_location(finding, region)],
        "relatedLocations": [
            {"id": index, **_location(each, {}), "message": _message(each)}
            for index, each in enumerate(finding["related"])
        ],
    }


def _message(place: Json) -> Json:
    """In SARIF even plain text can hold a link, as `[text](target)`."""
    return {"text": place["message"].replace("[", "\\[").replace("]", "\\]")}


def _location(place: Json, region: Json) -> Json:
    path = Path(place["path"])
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(place["path"]))
    region = {"startLine": place["line"], **region}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


FORMATS: Mapping[str, Callable[[Results], str]] = {"json": _json, "github": _github, "sarif": _sarif}
