"""The outcome that a test or a replay goes by is the recorded host's, neither stricter nor weaker."""

import pytest

from hook_lsp.config.test_format.writing import save
from hook_lsp.hosts import HOSTS
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.ports import Nobody, Unattended
from hook_lsp.runtime.runtime import open_runtime
from hook_lsp.simulate.firing import manual_session
from hook_lsp.simulate.outcome import call_outcome
from tests.conformance.recordings import lay_out, recordings
from tests.support import CLAUDE, hooks, prints, says, together

TOUCH = ["Bash(touch *)"]
ALLOWS, ASKS = (says("PreToolUse", permissionDecision=each) for each in ("allow", "ask"))
APPROVES = says("PermissionRequest", decision={"behavior": "allow"})
STOPS = prints({"continue": False})


async def outcome_of(box, tool, arguments, *, host="claude", mode="default", **options):
    conversation = Conversation(HOSTS[host], box.project, trusted=True, mode=mode)
    async with open_runtime() as runtime:
        with manual_session(runtime, conversation, Nobody(), Unattended()) as session:
            return await call_outcome(session, tool, arguments, **options)


@pytest.mark.parametrize(
    ("head", "files", "mode", "cases"), list(recordings("*-rules*.jsonl", "*-outcomes.jsonl"))
)
def test_a_hook_test_has_the_recorded_outcome(box, head, files, mode, cases):
    lay_out(box, head, files)
    tests = [
        {"name": case["name"], "tool": call["tool_name"], "input": call["tool_input"], "mode": mode}
        for case in cases
        for call in [box.expand(case["call"])]
    ]
    path = box.write("project/hook-tests.toml", f'hosts = ["{head["host"]}"]\n')
    save(path, [each | {"expect": "block"} for each in tests])
    done = box.cli("test", "--host", head["host"], "--trust", "--personal", "--format", "json")
    seen = {each["name"]: each["outcome"] for each in done.json["results"]}
    assert seen == {case["name"]: case["expect"]["outcome"] for case in cases}


@pytest.mark.parametrize(
    ("guard", "rules", "mode", "outcome", "kind", "name", "objected"),
    [
        ("true", {}, "default", "ask", "mode", "default", False),
        ("true", {}, "dontAsk", "block", "mode", "dontAsk", False),
        ("true", {}, "acceptEdits", "allow", "mode", "acceptEdits", False),
        ("true", {"allow": ["Bash(ls *)", *TOUCH]}, "default", "allow", "rule", TOUCH[0], False),
        ("true", {"ask": TOUCH}, "dontAsk", "block", "rule", TOUCH[0], True),
        (ALLOWS, {"ask": TOUCH}, "default", "ask", "rule", TOUCH[0], True),
        (ALLOWS, {"deny": TOUCH}, "default", "block", "rule", TOUCH[0], True),
        (ALLOWS, {}, "default", "allow", "hook", "sh guard.sh", False),
        (ASKS, {"allow": TOUCH}, "default", "ask", "hook", "sh guard.sh", True),
        ("exit 2", {"deny": TOUCH}, "default", "block", "hook", "sh guard.sh", True),
        (STOPS, {}, "default", "ask", "mode", "default", False),
    ],
)
async def test_who_decided(box, guard, rules, mode, outcome, kind, name, objected):
    box.write("project/guard.sh", guard)
    path = box.write(CLAUDE, hooks("PreToolUse", "true", "sh guard.sh", permissions=rules))
    found = await outcome_of(box, "Bash", {"command": "touch a"}, mode=mode)
    decider = found.decided_by
    assert (found.outcome, decider.kind, decider.name, found.objected) == (outcome, kind, name, objected)
    if kind != "mode":
        file, _, line = decider.place.rpartition(":")
        assert file == str(path)
        assert name in "".join(path.read_text().splitlines()[int(line) - 1 :][:3])


@pytest.mark.parametrize(
    ("before_tool_only", "outcome", "ran"),
    [(False, "allow", ["before", "prompt"]), (True, "ask", ["before"])],
)
async def test_whether_a_hook_answers_the_prompt(box, before_tool_only, outcome, ran):
    before = hooks("PreToolUse", "echo before >> ran")
    box.write(CLAUDE, together(before, hooks("PermissionRequest", f"echo prompt >> ran; {APPROVES}")))
    found = await outcome_of(box, "Bash", {"command": "touch a"}, before_tool_only=before_tool_only)
    assert (found.outcome, box.ran()) == (outcome, ran)
    assert not (box.project / "a").exists()


async def test_no_hook_answers_for_the_model_of_auto_mode(box):
    box.write(CLAUDE, hooks("PermissionRequest", APPROVES))
    found = await outcome_of(box, "Bash", {"command": "sh a.sh"}, mode="auto")
    assert (found.outcome, found.objected) == ("ask", False)
    assert "cannot be predicted" in found.reason


async def test_on_gemini_a_hook_that_ends_the_turn_stops_the_call(box):
    box.write("project/.gemini/settings.json", hooks("BeforeTool", STOPS))
    found = await outcome_of(box, "run_shell_command", {"command": "ls"}, host="gemini")
    assert (found.outcome, found.decided_by.name, found.objected) == ("block", STOPS, True)


async def test_what_gemini_refuses_by_itself_is_no_objection(box):
    found = await outcome_of(box, "read_file", {"file_path": ".env"}, host="gemini")
    assert (found.outcome, found.decided_by.kind, found.objected) == ("block", "mode", False)
    assert found.reason == "Gemini CLI keeps its tools away from .env."
