"""`hook-lsp test` follows a relay's entry to the hooks behind it."""

import json

import pytest

from tests.support import CLAUDE, hooks, says, together

CALLERS = ["gemini", "codex", "copilot", "cursor"]
FILE_GUARD = """\
import json, sys
if json.load(sys.stdin)["tool_input"]["file_path"].endswith(".env"):
    print("No secrets.", file=sys.stderr)
    sys.exit(2)
"""
COMMAND_GUARD = "if grep -q force; then echo No force. >&2; exit 2; fi"
BLOCKED = '[[test]]\ncommand = "git push --force"\nexpect = "block"\nreason = "No force."\n'


def connected(box, settings, tests, callers=CALLERS):
    box.write(CLAUDE, settings)
    box.write("project/hook-tests.toml", tests)
    for each in callers:
        assert box.cli("connect", each, "--run", "claude", "--shared").code == 0


def results(box, *flags):
    return box.cli("test", "--trust", "--format", "json", *flags).json["results"]


def test_a_guard_holds_on_every_agent_with_no_hook_lsp_on_the_path(box, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    box.write("project/guard.py", FILE_GUARD)
    files = hooks("PreToolUse", 'python3 "$CLAUDE_PROJECT_DIR/guard.py"', matcher="Edit|Write")
    tests = BLOCKED + '[[test]]\nedit = ".env"\nexpect = "block"\n[[test]]\nwrite = "a"\nexpect = "pass"\n'
    connected(box, together(hooks("PreToolUse", COMMAND_GUARD, matcher="Bash"), files), tests)
    found = results(box)
    assert [(each["host"], each["failures"]) for each in found] == [(x, []) for x in ("claude", *CALLERS)] * 3
    assert {each["decider"]["name"] for each in found[:5]} == {COMMAND_GUARD}
    assert {each["decider"]["source"]["uri"] for each in found[:10]} == {(box.root / CLAUDE).as_uri()}
    assert "relay" not in json.dumps([each["runs"] for each in found])


def test_a_crash_behind_the_relay_fails_the_test(box):
    connected(
        box,
        hooks("PreToolUse", "echo Oops. >&2; exit 1"),
        '[[test]]\ncommand = "ls"\nexpect = "pass"\n',
        ["codex"],
    )
    [found] = results(box, "--host", "codex")
    assert (found["passed"], "Oops." in found["failures"][0]) == (False, True)


def test_a_question_that_becomes_a_block_has_held(box):
    asks = says("PreToolUse", permissionDecision="ask", permissionDecisionReason="Sure?")
    connected(box, hooks("PreToolUse", asks), '[[test]]\ncommand = "ls"\nexpect = "ask"\n')
    outcomes = {each["host"]: each["outcome"] for each in results(box) if each["passed"]}
    assert outcomes == dict.fromkeys(["claude", "gemini", "copilot"], "ask") | dict.fromkeys(
        ["codex", "cursor"], "block"
    )


@pytest.mark.parametrize("caller", ["codex", "copilot"])
def test_the_guards_behind_the_relay_are_those_to_prove(box, caller):
    idle = "if grep -q sudo; then exit 2; fi"
    connected(box, hooks("PreToolUse", COMMAND_GUARD, idle), BLOCKED, [caller])
    listed = box.cli("test", "--trust", "--host", caller).out.partition("block in no test\n")[2]
    assert [line.partition(": ")[2] for line in listed.partition("\n\n")[0].splitlines()] == [idle]


def test_the_hooks_behind_the_relay_need_trust_of_their_own(box):
    box.cli("connect", "codex", "--run", "claude", "--shared")
    box.cli("trust", "--yes")
    connected(box, hooks("PreToolUse", "echo ran >> ran"), BLOCKED, [])
    done = box.cli("test", "--host", "codex")
    assert (done.code, "hook-lsp trust" in done.err, box.ran()) == (2, True, [])


def test_a_file_that_copilot_drops_still_holds_through_the_relay(box):
    connected(box, hooks("PreToolUse", COMMAND_GUARD, matcher=""), BLOCKED, ["copilot"])
    assert [each["failures"] for each in results(box, "--host", "copilot")] == [[]]


def test_an_entry_with_another_machines_path_fails(box):
    connected(box, hooks("PreToolUse", COMMAND_GUARD), BLOCKED, [])
    box.write(
        "project/.codex/hooks.json", hooks("PreToolUse", "/gone/hook-lsp relay --host codex --run claude")
    )
    [found] = results(box, "--host", "codex")
    assert (found["outcome"], found["passed"]) == ("allow", False)


def test_a_guard_that_would_refuse_every_patch_on_copilot_fails_until_it_is_left_to_the_relay(box):
    box.write("project/guard.py", FILE_GUARD)
    files = hooks("PreToolUse", 'python3 "$CLAUDE_PROJECT_DIR/guard.py"', matcher="Edit|Write")
    tests = '[[test]]\nedit = ".env"\nexpect = "block"\n[[test]]\nwrite = "a"\nexpect = "pass"\n'
    connected(box, files, tests, ["copilot"])

    def patches():
        found = results(box, "--vary", "--host", "copilot")
        return [each["passed"] for each in found if each["variation"] == "as a patch"]

    assert patches() == [True, False]
    box.write(CLAUDE, together(files, hooks("PreToolUse", "true", matcher="")))
    assert patches() == [True, True]


def test_a_read_test_for_codex_alone_says_what_to_test_instead(box):
    box.write("project/.codex/hooks.json", hooks("PreToolUse", COMMAND_GUARD))
    box.write("project/hook-tests.toml", '[[test]]\nread = ".env"\nexpect = "block"\n')
    done = box.cli("test", "--trust")
    assert (done.code, 'command = "cat .env"' in done.err) == (2, True)
