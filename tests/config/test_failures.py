"""A fault or a limit of ours is called ours, and costs nothing beside it."""

import json

import pytest

from hook_lsp.checks.selection import matchers
from hook_lsp.cli import check_files
from hook_lsp.syntax.json import edits
from tests.support import ABACUS, BASH, CLAUDE, CLAUDE_USER, command, hooks

SKILL = "project/.claude/skills/a/SKILL.md"


def fail(*_):
    raise KeyError("injected")


@pytest.mark.parametrize("text", ['{"hooks": {}, "Stop": [x]}', '{"Stop": [1e999]}'])
def test_a_half_typed_value_reaches_no_fix(box, text):
    assert "misplaced-event" in [each["code"] for each in box.findings(CLAUDE, text)]
    assert [box.cli(*each).code for each in (["list"], ["trust", "--yes"])] == [0, 0]
    box.cli("check", "--fix")
    assert "Infinity" not in (box.root / CLAUDE).read_text()


def test_a_half_typed_argument_ends_no_command(box):
    box.write(CLAUDE, json.dumps(hooks("Stop", command("sh", args=["x"]))).replace('"x"', "x"))
    assert [box.cli(*each).code for each in (["check"], ["list"], ["trust", "--yes"])] == [1, 0, 0]


def test_a_file_that_fails_to_load_is_dropped_alone(box, monkeypatch):
    parse = edits.parse_json
    monkeypatch.setattr(edits, "parse_json", lambda text: fail() if "cursed" in text else parse(text))
    box.write(CLAUDE_USER, hooks("PreToolUse", "exit 2"))
    assert [each["code"] for each in box.findings(CLAUDE, {"cursed": 1})] == ["not-checked"]
    verdict = box.verdict("PreToolUse", BASH, "--host", "claude")
    assert (verdict["decision"], "hook-lsp failed to load" in verdict["warnings"][0]) == ("block", True)


def test_a_check_that_fails_leaves_the_others(box, monkeypatch):
    monkeypatch.setattr(matchers, "check", fail)
    found = box.findings(CLAUDE, hooks("Stop", "$CLAUDE_PROJECT_DIR/gone.sh"))
    assert {"not-checked", "missing-script"} <= {each["code"] for each in found}


def test_check_goes_on_after_a_file_that_fails(box, monkeypatch):
    identify = check_files.identify
    monkeypatch.setattr(
        check_files, "identify", lambda *given: fail() if given[1] == "{}" else identify(*given)
    )
    box.write(ABACUS, {})
    box.write(CLAUDE, hooks("stop", "true"))
    done = box.cli("check")
    assert (done.code, "unknown-event" in done.out, "failed to check" in done.err) == (2, True, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CLAUDE, '{"a": ' + "[" * 101 + "]" * 101 + "}"),
        (SKILL, "---\nhooks: " + "[" * 102 + "]" * 102 + "\n---\n"),
    ],
    ids=["json", "yaml"],
)
def test_a_limit_on_files_is_not_blamed_on_the_host(box, name, text):
    [finding] = box.findings(name, text)
    assert (finding["code"], "hook-lsp's limit" in finding["message"]) == ("not-checked", True)


@pytest.mark.parametrize(("last", "decision"), [("Bash", "block"), ("Edit", "none"), ("(", "ask")])
def test_a_long_matcher_is_matched_or_else_asked_about(box, last, decision):
    matcher = "|".join([*(f"mcp__server{n}__.*" for n in range(150)), last])
    found = box.findings(CLAUDE, hooks("PreToolUse", "echo no >&2; exit 2", matcher=matcher))
    assert [each["code"] for each in found] == (["not-checked"] if last == "(" else [])
    assert box.verdict("PreToolUse", BASH, "--host", "claude")["decision"] == decision


@pytest.mark.parametrize(("fields", "decision"), [({}, "ask"), ({"onFailure": "block"}, "block")])
def test_an_answer_too_deep_to_read_lets_no_call_through(box, fields, decision):
    box.write("project/answer", '{"decision": "block", "a": ' + "[" * 300 + "]" * 300 + "}")
    box.write(ABACUS, hooks("PreToolUse", command("cat answer", **fields)))
    verdict = box.verdict("PreToolUse", BASH, "--host", "abacus")
    assert (verdict["decision"], "Abacus.AI rejects" in json.dumps(verdict)) == (decision, False)
