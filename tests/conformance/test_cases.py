import json
import os
import re
import shutil
from pathlib import Path

import pytest

from tests.support import CLAUDE, hooks
from tools.recording.cases import read_cases

HERE = Path(__file__).parent
SETTINGS = json.loads((HERE / "claude-settings.json").read_text())["wrongValues"]


def cases(kind):
    for path in sorted((HERE / "cases").glob("*.jsonl")):
        head, lines = read_cases(path)
        for case in lines:
            if kind in case:
                merged = {**case, "host": head["host"], "files": head["files"] | case.get("files", {})}
                yield pytest.param(merged, id=f"{path.stem}: {case['name']}")


@pytest.fixture
def expected(box, case, monkeypatch):
    for name, content in case["files"].items():
        box.write(name, content)
    for name, value in box.expand(case.get("env", {})).items():
        monkeypatch.setenv(name, value)
    if case.get("host") == "copilot" and re.search(
        '"(powershell|windows)', json.dumps(case["files"]).replace("\\", "")
    ):
        hide_powershell(monkeypatch)
    return box.expand(case["expect"])


def hide_powershell(monkeypatch):
    """Copilot CLI was recorded on a machine without it."""
    folders = [each for each in os.get_exec_path() if not shutil.which("pwsh", path=each)]
    monkeypatch.setenv("PATH", os.pathsep.join(folders))
    if not shutil.which("bash"):
        pytest.skip("pwsh is installed beside bash")


def said(*parts):
    return sorted(set(re.findall("SAID_[A-Z]+", json.dumps(parts))))


@pytest.mark.parametrize("case", list(cases("event")))
def test_run(box, case, expected):
    flags = box.expand(case.get("flags", []))
    verdict = box.verdict(case["event"], box.expand(case["input"]), "--host", case["host"], *flags)
    blocks = verdict["continue"] and verdict["decision"] == "block"
    model_hears_reason = blocks and case["event"] not in ("UserPromptSubmit", "PreCompact")
    seen = verdict | {
        "ran": sorted(box.ran()),
        "proceeds": verdict["continue"] and not blocks,
        "keepsWorking": blocks,
        "toModel": said(
            verdict["context"], verdict["updatedToolOutput"], model_hears_reason and verdict["reason"]
        ),
        "toUser": said(verdict["messages"], verdict["stopReason"]),
        "warns": bool(verdict["warnings"]),
        "statuses": sorted(run["status"] for run in verdict["runs"]),
    }
    assert {key: seen[key] for key in expected} == expected


@pytest.mark.parametrize("case", list(cases("check")))
def test_check(box, case, expected):
    findings = [each for each in box.findings(case["check"]) if each["severity"] in ("error", "warning")]
    line = expected.get("line")
    assert [each for each in findings if line not in (None, each["line"])] == []
    costs = {each["disables"] for each in findings}
    lost = "file" if "file" in costs else "hook" if "hook" in costs else "nothing"
    seen = {"lost": lost, "flagged": bool(findings), "line": line}
    assert not findings or expected.get("lost") != "nothing"
    assert {key: seen[key] for key in expected} == expected


@pytest.mark.parametrize("name", SETTINGS)
def test_a_mistyped_setting_drops_the_file_where_the_host_does(box, name):
    findings = box.findings(CLAUDE, hooks("Stop", "true", **{name: SETTINGS[name]["value"]}))
    assert [each["disables"] for each in findings] == (["file"] if SETTINGS[name]["dropsFile"] else [])
