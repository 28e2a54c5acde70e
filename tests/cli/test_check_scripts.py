"""Where `check` shows a fault that lies in a script."""

import pytest

from tests.support import CLAUDE, hooks, script, together

GUARD = "#!/bin/sh\nif grep -q touch; then\n  echo Blocked >&2\n  exit 1\nfi\n"
RUN = '"$CLAUDE_PROJECT_DIR"/guard.sh'


@pytest.fixture
def lines(box):
    """Two hooks share one faulty guard. Returns the lines of their commands."""
    box.write("project/guard.sh", script(GUARD))
    groups = (hooks("PreToolUse", f"{RUN} {tool}", matcher=tool) for tool in ("Bash", "Write"))
    text = box.write(CLAUDE, together(*groups)).read_text()
    return [number for number, line in enumerate(text.splitlines(), 1) if "guard.sh" in line]


def test_text_shows_the_script_s_line_once_with_its_hooks(box, lines):
    out = box.cli("check").out
    assert out.startswith("guard.sh:4:3: warning [exit-one]\n  Exit 1 does not block")
    assert "  4 | exit 1\n    | ^^^^^^\n" in out
    assert out.count("[exit-one]") == 1
    assert all(f".claude/settings.json:{line}: This PreToolUse hook runs it." in out for line in lines)
    assert "fix: Exit with 2\n" in out
    assert out.endswith("Checked 1 hook file: 1 warning. Judged 2 of 2 handlers.\n")


def test_github_annotates_the_script(box, lines):
    (annotation,) = box.cli("check", "--format", "github").out.splitlines()
    assert annotation.startswith("::warning file=guard.sh,line=4,endLine=4,col=3,endColumn=9,")
    assert f"%0A.claude/settings.json:{lines[1]}: This PreToolUse hook runs it." in annotation


def test_sarif_locates_it_in_the_script(box, lines):
    (result,) = box.cli("check", "--format", "sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "guard.sh"},
        "region": {"startLine": 4, "startColumn": 3, "endLine": 4, "endColumn": 9},
    }
    assert [each["physicalLocation"]["region"]["startLine"] for each in result["relatedLocations"]] == lines


def test_json_keeps_it_on_each_command(box, lines):
    found = box.findings(CLAUDE)
    assert [(each["path"], each["line"]) for each in found] == [(".claude/settings.json", n) for n in lines]
    assert found[0]["message"].startswith("guard.sh:4: Exit 1 does not block")
    assert found[0]["related"] == [{"path": "guard.sh", "line": 4, "message": "exit 1"}]
    assert found[0]["fixes"] == []


def test_fix_leaves_the_script_alone(box, lines):
    assert box.cli("check", "--fix", "--strict").code == 1
    assert (box.project / "guard.sh").read_text() == GUARD
