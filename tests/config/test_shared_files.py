"""A plugin's hooks.json that two hosts read, and a host whose events list handlers without groups."""

import json

import pytest

from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.gemini import Gemini
from tests.support import command, hooks, together

FILE = "project/hooks/hooks.json"
GUARD = "echo no >&2; exit 2"
BOTH = together(hooks("PreToolUse", GUARD, matcher="Bash"), hooks("BeforeTool", GUARD, matcher="write_file"))


@pytest.fixture
def for_both(box):
    box.write("project/.claude-plugin/plugin.json", {"name": "guard"})
    box.write("project/gemini-extension.json", {"name": "guard", "version": "1.0.0"})


def test_an_event_for_one_host_is_no_mistake_to_the_other(box, for_both):
    assert box.findings(FILE, BOTH) == []


def test_an_event_that_neither_knows_is_reported_once(box, for_both):
    findings = box.findings(FILE, together(BOTH, hooks("Stopp", "true")))
    assert [each["code"] for each in findings] == ["unknown-event"]


def test_a_finding_of_one_host_names_it_and_its_fix_is_not_applied_unasked(box, for_both):
    path = box.write(FILE, together(BOTH, hooks("SessionStart", command("true", timeout=10))))
    before = path.read_text()
    [finding] = box.findings(FILE)
    assert "Gemini CLI" in finding["message"]
    box.cli("check", "--fix", path)
    assert path.read_text() == before


def test_two_faults_of_one_kind_in_a_script_are_both_kept(box, for_both):
    box.write("project/note.sh", "input=$(cat)\necho $input | jq .one >>log\necho $input | jq .two >>log\n")
    box.write(FILE, together(BOTH, hooks("PreToolUse", 'sh "${CLAUDE_PLUGIN_ROOT}"/note.sh')))
    assert [each["code"] for each in box.findings(FILE)] == ["unknown-input"] * 2


class Flat(Gemini):
    name, title, folder, layout = "flat", "Flat", ".flat", "flat"


def test_a_flat_layout_loads_runs_and_needs_no_fix(box, monkeypatch):
    monkeypatch.setitem(HOSTS, "flat", Flat())
    entries = [command(GUARD, matcher="write_file"), command("echo wrong >> ran", matcher="read_file")]
    path = box.write("project/flat.json", {"hooks": {"BeforeTool": entries}})
    done = box.cli("check", "--fix", "--host", "flat", "--format", "json", path)
    assert (done.json["findings"], json.loads(path.read_text())) == ([], {"hooks": {"BeforeTool": entries}})
    box.write("home/.flat/settings.json", path.read_text())
    verdict = box.verdict("BeforeTool", {"tool_name": "write_file", "tool_input": {}}, "--host", "flat")
    assert (verdict["decision"], box.ran()) == ("block", [])
