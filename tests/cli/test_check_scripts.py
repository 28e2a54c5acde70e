"""Where `check` shows a fault that lies in a script."""

import pytest

from tests.support import CLAUDE, command, hooks, script, together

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
    assert f".claude/settings.json:{lines[0]}: Run by this PreToolUse (Bash) hook." in out
    assert f".claude/settings.json:{lines[1]}: Run by this PreToolUse (Write) hook." in out
    assert "fix: Exit with 2\n" in out
    assert out.endswith("Checked 1 hook file: 1 warning. Analysed 2 of 2 handlers.\n")


def test_github_annotates_the_script(box, lines):
    (annotation,) = box.cli("check", "--format", "github").out.splitlines()
    assert annotation.startswith("::warning file=guard.sh,line=4,endLine=4,col=3,endColumn=9,")
    assert f"%0A.claude/settings.json:{lines[1]}: Run by this PreToolUse (Write) hook." in annotation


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


def test_a_fault_in_a_loaded_file_is_shown_there(box):
    box.write("project/rules.sh", GUARD.removeprefix("#!/bin/sh\n"))
    box.write("project/guard.sh", script('#!/bin/sh\n. "$(dirname "$0")/rules.sh"\n'))
    (found,) = box.findings(CLAUDE, hooks("PreToolUse", RUN, matcher="Bash"))
    assert found["related"] == [{"path": "rules.sh", "line": 3, "message": "exit 1"}]
    assert box.cli("check").out.startswith("rules.sh:3:3: warning [exit-one]")


def test_a_fix_to_the_handler_is_still_named(box):
    box.write("project/guard.sh", script(GUARD.replace("exit 1", "exit 2")))
    (found,) = box.findings(CLAUDE, hooks("PreToolUse", command(RUN, async_=True), matcher="Bash"))
    out = box.cli("check").out
    assert out.startswith("guard.sh:4:3: warning [async-guard]")
    assert f"fix: {found['fixes'][0]['title']}" in out
