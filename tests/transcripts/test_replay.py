"""`hook-lsp replay`"""

from tests.support import ABACUS, CLAUDE, command, hooks, says, together
from tests.transcripts.recording import APPROVED, BY_HOOK, Recording

NO_RM = "echo guard >> ran; if grep -q 'rm '; then echo 'Not that.' >&2; exit 2; fi"


def changes(box, key="results"):
    found = box.cli("replay", "--trust", "--format", "json").json[key]
    return [(each["subject"], each["was"], each["outcome"]) for each in found]


def test_a_new_guard_meets_each_different_call_once_and_nothing_else_runs(box):
    others = (
        hooks(each, f"echo {each} >> ran") for each in ("PostToolUse", "PermissionRequest", "SessionEnd")
    )
    box.write(CLAUDE, together(hooks("PreToolUse", NO_RM), *others))
    box.write("project/kept", "")
    Recording(box).call("rm kept").call("touch made", decision=APPROVED).call("rm kept")
    assert changes(box) == [("rm kept", "allow", "block")] * 2
    assert box.ran() == ["guard"] * 2
    assert (box.project / "kept").exists() and not (box.project / "made").exists()
    text = box.cli("replay", "--trust").out
    assert "2 of 3 recorded calls" in text and "2 times" in text and "Not that." in text
    assert "Slowest" in text and not list((box.root / "tmp").iterdir())


def test_it_needs_trust(box):
    box.write(CLAUDE, hooks("PreToolUse", NO_RM))
    Recording(box).call("rm x")
    done = box.cli("replay")
    assert (done.code, box.ran()) == (2, []) and "not trusted" in done.err
    box.cli("trust", "--yes")
    assert "allow → block" in box.cli("replay").out


def test_a_call_has_the_mode_and_the_folder_that_it_had(box):
    box.write(CLAUDE, hooks("PreToolUse", 'grep -q acceptEdits && [ "${PWD##*/}" = sub ] && exit 2; exit 0'))
    box.write("project/sub/file", "")
    talk = Recording(box)
    talk.prompt("acceptEdits")
    talk.call("ls 1")
    talk.cwd = box.project / "sub"
    talk.call("ls 2").prompt("default")
    talk.call("ls 3")
    assert changes(box) == [("ls 2", "allow", "block")]


def test_a_guard_that_has_broken_shows_as_calls_that_get_through(box):
    box.write(CLAUDE, hooks("PreToolUse", "./gone.sh"))
    Recording(box).call("ls", decision=BY_HOOK, error="PreToolUse:Bash hook error: No.")
    [result] = box.cli("replay", "--trust", "--format", "json").json["results"]
    assert (result["was"], result["outcome"]) == ("block", "allow") and "gone.sh" in result["reason"]


def test_a_guard_that_blocks_by_failing_counts_as_failed(box):
    box.write(CLAUDE, hooks("PreToolUse", command("./gone.sh", onFailure="block")))
    Recording(box).call("ls")
    [guard] = box.cli("replay", "--trust", "--format", "json").json["guards"]
    assert (guard["blocks"], guard["failures"]) == (1, 1)


def test_what_no_hook_or_rule_has_changed_is_no_change(box):
    by_flag = {"source": "config", "reasonType": "rule", "ruleSource": "cliArg"}
    talk = Recording(box).call("make", decision=by_flag | {"decision": "accept"})
    talk.call("ls", decision=by_flag | {"decision": "reject"}, error="Denied.")
    talk.call("pwd", decision=APPROVED).call("make test", decision=None)
    assert changes(box) == changes(box, "unsure") == []


def test_a_question_is_a_change_only_if_the_transcript_says_that_there_was_none(box):
    box.write(CLAUDE, hooks("PreToolUse", says("PreToolUse", permissionDecision="ask")))
    Recording(box).call("make a").call("make b", decision=APPROVED).call("make c", decision=None)
    assert changes(box) == [("make a", "allow", "ask")]
    assert changes(box, "unsure") == [("make c", "allow", "ask")]


def test_a_guard_that_asks_a_model_is_not_taken_for_gone(box):
    box.write(CLAUDE, hooks("PreToolUse", {"type": "prompt", "prompt": "Is it safe?"}))
    Recording(box).call("ls", decision=BY_HOOK, error="PreToolUse:Bash hook error: No.")
    assert changes(box) == []
    assert "needs the agent, and was left out" in box.cli("replay", "--trust").out


def test_it_follows_a_relay_with_its_own_trust(box):
    box.write(ABACUS, hooks("PreToolUse", NO_RM))
    box.cli("connect", "claude", "--run", "abacus")
    Recording(box).call("rm x").call("ls")
    assert changes(box) == [("rm x", "allow", "block")]
    guards = box.cli("replay", "--trust", "--format", "json").json["guards"]
    assert [(each["command"], each["runs"]) for each in guards] == [(NO_RM, 2)]
    done = box.cli("replay")
    assert done.code == 2 and "not trusted" in done.err
