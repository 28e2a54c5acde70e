"""Findings for programs to read."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from hook_lsp import __version__
from hook_lsp.base.text import printable
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import HookFile
from hook_lsp.model.finding import Finding


@dataclass(frozen=True)
class Checked:
    file: HookFile
    findings: list[Finding]


def shown(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def _findings(results: list[Checked]) -> list[Json]:
    return [_finding(result.file, each) for result in results for each in result.findings]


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


def _json(results: list[Checked]) -> str:
    return json.dumps({"findings": _findings(results)}, indent=2) + "\n"


def _github(results: list[Checked]) -> str:
    return "".join(map(_annotation, _findings(results)))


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


def _sarif(results: list[Checked]) -> str:
    from hook_lsp.checks.codes import CODES  # long, and only this format quotes it

    findings = _findings(results)
    rules = [
        {
            "id": code.name,
            "shortDescription": {"text": code.summary},
            "fullDescription": {"text": code.detail},
            "help": {"text": f"{code.detail} For an example, run `hook-lsp explain {code.name}`."},
        }
        for code in (CODES[name] for name in sorted({each["code"] for each in findings}))
    ]
    run = {
        "tool": {"driver": {"name": "hook-lsp", "version": __version__, "rules": rules}},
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


FORMATS: Mapping[str, Callable[[list[Checked]], str]] = {"json": _json, "github": _github, "sarif": _sarif}
