"""Findings for programs to read."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

from hook_lsp import __version__
from hook_lsp.base.wire import Json
from hook_lsp.checks.ignoring.subjects import subjects
from hook_lsp.cli.check_results import Located, Results
from hook_lsp.cli.github import workflow_command
from hook_lsp.cli.terminal import shown
from hook_lsp.config.ids import digest

_SARIF_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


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
    findings = [_annotation(_finding(each)) for each in results.where_written()]
    return "".join([*findings, *map(_unchecked_annotation, _unchecked(results))])


def _unchecked_annotation(place: Json) -> str:
    properties = {"file": place["path"], "line": place["line"], "title": "hook-lsp not checked"}
    return workflow_command("notice", properties, place["reason"])


def _annotation(finding: Json) -> str:
    # A range of several lines may not have columns.
    columns = {"col": finding["column"], "endColumn": finding["endColumn"]}
    properties = {
        "file": finding["path"],
        "line": finding["line"],
        "endLine": finding["endLine"],
        **(columns if finding["line"] == finding["endLine"] else {}),
        "title": f"hook-lsp {finding['code']}",
    }
    related = [f"{each['path']}:{each['line']}: {each['message']}" for each in finding["related"]]
    return workflow_command(_level(finding, "notice"), properties, "\n".join([finding["message"], *related]))


def _level(finding: Json, lowest: str) -> str:
    return str(finding["severity"]) if finding["severity"] in ("error", "warning") else lowest


def _sarif(results: Results) -> str:
    from hook_lsp.checks.codes import CODES  # long, and only this format quotes it

    located = results.where_written()
    findings = [_finding(each) for each in located]
    rules = [
        {
            "id": code.name,
            "shortDescription": _text(code.summary),
            "fullDescription": _text(code.detail),
            "help": _text(f"{code.detail} For an example, run `hook-lsp explain {code.name}`."),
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
        "results": list(map(_result, findings, _fingerprints(located))),
    }
    return json.dumps({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _fingerprints(findings: list[Located]) -> Iterator[str]:
    """They hold no line number, and no message, which can have one. Only equal findings are numbered."""
    counts: Counter[str] = Counter()
    for each in findings:
        name = digest(each.finding.code, shown(each.path), _identity(each))
        counts[name] += 1
        yield f"{name}:{counts[name]}"


def _identity(located: Located) -> object:
    start, end = located.finding.span
    if (file := located.file) is None or (tree := file.document.tree).root is None:
        line, column = located.lines.position(start)
        text = located.lines.line(line)
        return text.split(), text[column : column + end - start].split()
    keys = [each for each in tree.root.at(start).path() if isinstance(each, str)]
    matchers = [each.matcher for each in file.groups if each.node.start <= start < each.node.end]
    return keys, matchers, [each.text for each in subjects(tree, start)[:1]], tree.text[start:end].split()


def _result(finding: Json, fingerprint: str) -> Json:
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
        "partialFingerprints": {"hookLsp/v1": fingerprint},
        "relatedLocations": [
            {"id": index, **_location(each, {}), "message": _message(each)}
            for index, each in enumerate(finding["related"])
        ],
    }


def _message(place: Json) -> Json:
    """In SARIF even plain text can hold a link, as `[text](target)`."""
    return _text(place["message"].replace("[", "\\[").replace("]", "\\]"))


def _text(text: str) -> Json:
    """A single brace would start a placeholder."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _location(place: Json, region: Json) -> Json:
    path = Path(place["path"])
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(place["path"]))
    region = {"startLine": place["line"], **region}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


FORMATS: Mapping[str, Callable[[Results], str]] = {"json": _json, "github": _github, "sarif": _sarif}
