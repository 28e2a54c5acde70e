"""Running Cursor's hooks. The expected values are those of its docs: Cursor itself was not asked."""

import json

import pytest

from hook_lsp import open_conversation
from tests.support import CLAUDE, CLAUDE_USER, hooks, prints, says, script

CURSOR, CURSOR_USER = "project/.cursor/hooks.json", "home/.cursor/hooks.json"
CAVEAT = "hook-lsp follows Cursor's docs, and has not run it."
SHELL = {"tool_name": "Shell", "tool_input": {"command": "git push"}}
DENY = prints({"permission": "deny", "agent_message": "Not that."})


def flat(**events):
    """A handler may be just its command."""
    entries = {name: each if isinstance(each, list) else [each] for name, each in events.items()}
    return {
        "version": 1,
        "hooks": {
            name: [{"command": x} if isinstance(x, str) else x for x in each]
            for name, each in entries.items()
        },
    }


def fire(box, event, given=None):
    return box.verdict(event, given or {}, "--host", "cursor")


def outcomes(box, *tests):
    box.write("project/hook-tests.toml", "".join(f'[[test]]\n{each}\nexpect = "block"\n' for each in tests))
    results = box.cli("test", "--trust", "--host", "cursor", "--format", "json").json["results"]
    return [each["reason"] if each["outcome"] == "block" else None for each in results]


@pytest.mark.parametrize(
    ("event", "line", "decision", "reason"),
    [
        ("beforeShellExecution", DENY, "block", "Not that."),
        ("beforeShellExecution", prints({"permission": "ask", "user_message": "Sure?"}), "ask", "Sure?"),
        ("beforeShellExecution", prints({"continue": True, "permission": "allow"}), "none", None),
        ("beforeShellExecution", "echo No. >&2; exit 2", "block", "No."),
        ("beforeShellExecution", DENY + "\nexit 1", "none", None),
        ("beforeShellExecution", "true", "none", None),
        ("preToolUse", prints({"permission": "ask"}), "none", None),
        (
            "preToolUse",
            says("PreToolUse", permissionDecision="deny", permissionDecisionReason="No."),
            "block",
            "No.",
        ),
        ("subagentStart", prints({"permission": "ask", "user_message": "No."}), "block", "No."),
        ("beforeSubmitPrompt", prints({"continue": False, "user_message": "No."}), "block", "No."),
        ("beforeSubmitPrompt", "echo hello", "none", None),
        ("stop", prints({"followup_message": "Go on."}), "block", "Go on."),
        ("stop", prints({"followup_message": ""}), "none", None),
        ("stop", prints({"decision": "block", "reason": "Go on."}), "block", "Go on."),
        (
            "stop",
            prints({"hookSpecificOutput": {"decision": "block", "reason": "Go on."}}),
            "block",
            "Go on.",
        ),
        ("stop", prints({"decision": "block"}), "none", None),
        ("sessionStart", prints({"continue": False}), "none", None),
        ("afterFileEdit", "echo No. >&2; exit 2", "none", None),
    ],
)
def test_an_answer(box, event, line, decision, reason):
    box.write(CURSOR, flat(**{event: line}))
    verdict = fire(box, event, SHELL if event == "preToolUse" else {})
    assert (verdict["decision"], verdict["reason"], verdict["continue"]) == (decision, reason, True)
    assert len(verdict["runs"]) == 1


@pytest.mark.parametrize(
    ("line", "when_open", "when_closed"),
    [
        ("exit 1", "none", "block"),
        ("sleep 30", "none", "block"),
        ("true", "none", "block"),
        ("echo checking", "block", "block"),
        (prints({"permission": "block"}), "block", "block"),
        (prints({"permission": "allow"}), "none", "none"),
    ],
)
def test_a_failure(box, line, when_open, when_closed):
    for closed, decision in ((False, when_open), (True, when_closed)):
        timeout = 0.1 if "sleep" in line else 60
        box.write(CURSOR, flat(beforeReadFile={"command": line, "failClosed": closed, "timeout": timeout}))
        assert fire(box, "beforeReadFile")["decision"] == decision


def test_a_call_fires_the_general_event_and_its_own(box):
    box.write("project/notes.txt", "a secret")
    box.write(
        CURSOR,
        flat(
            preToolUse="jq -r .tool_name >> ran",
            beforeShellExecution={"command": "jq -r .command >&2; exit 2", "matcher": "push.*--force"},
            beforeReadFile="jq -r .content >&2; exit 2",
            beforeMCPExecution="""jq -r '.tool_name + " " + .tool_input' >&2; exit 2""",
        ),
    )
    calls = ('command = "git push --force"', 'command = "ls"', 'read = "notes.txt"', 'edit = "notes.txt"')
    found = outcomes(box, *calls, 'tool = "MCP:query"\ninput = { n = 1 }')
    assert found == ["git push --force", None, "a secret", None, 'query {"n": 1}']
    assert sorted(box.ran()) == ["MCP:query", "Read", "Shell", "Shell", "Write"]


async def test_authorize_shows_the_shell_event_a_rewritten_command(box):
    rewrite = prints({"updated_input": {"command": "echo new"}})
    box.write(CURSOR_USER, flat(preToolUse=rewrite, beforeShellExecution="jq -r .command >&2; exit 2"))
    async with open_conversation("cursor", box.project, permission_mode="bypassPermissions") as talk:
        answer = await talk.authorize("Shell", {"command": "echo old"})
    assert (answer.allowed, answer.decided_by, answer.reason) == (False, "hook", "echo new")


async def test_a_stop_hook_is_told_its_count_and_gets_five_follow_ups(box):
    box.write(CURSOR_USER, flat(stop="""jq -c '{followup_message: (.loop_count | tostring)}'"""))
    async with open_conversation("cursor", box.project) as talk:
        reasons = [(await talk.dispatch("stop", {})).reason for _ in range(6)]
    assert reasons == ["0", "1", "2", "3", "4", None]


def test_the_users_hooks_start_beside_their_file(box):
    box.write("home/.cursor/hooks/where.sh", script('#!/bin/sh\npwd >> "$CURSOR_PROJECT_DIR/ran"'))
    box.write(CURSOR_USER, flat(stop="./hooks/where.sh"))
    box.write(CURSOR, flat(stop="jq -r '.workspace_roots[]' >> ran"))
    fire(box, "stop")
    assert sorted(box.ran()) == [str(box.home / ".cursor"), str(box.project)]
    assert box.findings(CURSOR_USER) == []
    (box.home / ".cursor/hooks/where.sh").unlink()
    assert [each["code"] for each in box.findings(CURSOR_USER)] == ["missing-script"]


@pytest.mark.parametrize("name", [CLAUDE, CLAUDE_USER, "project/.claude/settings.local.json"])
def test_it_runs_claude_codes_files_under_its_own_names(box, name):
    box.write(name, hooks("PreToolUse", "jq -r .tool_name >> ran", matcher="^(Bash|Edit)$"))
    for tool in ("Shell", "Write", "Read"):
        fire(box, "preToolUse", {"tool_name": tool})
    assert box.ran() == ["Shell", "Write"]


def test_it_takes_only_eight_of_claude_codes_events(box):
    box.write(CLAUDE, hooks("PostToolUseFailure", "echo >> ran"))
    verdict = fire(box, "postToolUseFailure", SHELL)
    assert (box.ran(), verdict["runs"]) == ([], [])
    assert 'takes no "PostToolUseFailure" hooks from this file' in verdict["warnings"][0]


def test_a_project_with_only_claude_codes_files_hears_nothing_of_it(box):
    box.write(CLAUDE, hooks("PreToolUse", "echo No. >&2; exit 2", matcher="Bash"))
    box.write("project/hook-tests.toml", '[[test]]\ncommand = "ls"\nexpect = "block"\n')
    for arguments in (["list"], ["check"], ["test", "--trust"], ["add", "protect-env", "--dry-run"]):
        done = box.cli(*arguments)
        assert (done.code, "cursor" in (done.out + done.err).lower()) == (0, False), arguments


def test_a_project_needs_trust(box):
    box.write(CURSOR, flat(stop="echo >> ran"))
    assert box.cli("run", "stop", "--host", "cursor", "--format", "json").json["runs"] == []
    assert box.ran() == []


def test_each_command_says_that_it_follows_the_docs(box):
    box.write(CURSOR, flat(beforeShellExecution=DENY))
    box.write("project/hook-tests.toml", '[[test]]\ncommand = "ls"\nexpect = "block"\n')
    for arguments in (["list"], ["test", "--trust"], ["run", "beforeShellExecution", "--trust"]):
        assert CAVEAT in box.cli(*arguments).out, arguments
    assert CAVEAT in json.dumps(fire(box, "stop")["warnings"])


def test_run_takes_a_command_or_a_file_for_the_narrower_events(box):
    box.write("project/.env", "KEY=1")
    box.write(
        CURSOR, flat(beforeShellExecution="jq -r .command >> ran", beforeReadFile="jq -r .content >> ran")
    )
    box.cli("run", "beforeShellExecution", "--trust", "--command", "git push")
    box.cli("run", "beforeReadFile", "--trust", "--file", ".env")
    assert box.ran() == ["git push", "KEY=1"]


async def test_a_shell_guard_that_has_lost_its_trust_is_not_skipped(box):
    box.write(CURSOR, flat(beforeShellExecution=DENY))
    assert box.cli("trust", "--yes").code == 0
    box.write(CURSOR, flat(beforeShellExecution="true"))
    async with open_conversation("cursor", box.project, permission_mode="bypassPermissions") as talk:
        shell, read = (
            await talk.authorize("Shell", {"command": "ls"}),
            await talk.authorize("Read", {"file_path": "a"}),
        )
    assert (shell.allowed, read.allowed) == (False, True)


@pytest.mark.parametrize(("answer", "decision"), [({"ok": True}, "none"), ({"okay": 1}, "block")])
async def test_a_prompt_hook_that_fails_closed_blocks_only_without_an_answer(box, editor, answer, decision):
    entry = {"type": "prompt", "prompt": "Is it safe?", "failClosed": True}
    box.write("home/.cursor/hooks.json", {"version": 1, "hooks": {"preToolUse": [entry]}})
    editor.evaluation = answer
    talk = await editor.conversation("cursor", evaluates=["prompt"])
    verdict = await talk.dispatch("preToolUse", {"tool_name": "Shell", "tool_input": {"command": "ls"}})
    assert verdict["decision"] == decision
