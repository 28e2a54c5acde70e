"""Copilot CLI beyond its recorded cases: Claude Code's files, trust, and conversations."""

import json
import os

import pytest

from hook_lsp import open_conversation
from tests.support import CLAUDE, command, hooks, prints

OWN = "project/.github/hooks/own.json"
TOUCH = {"toolName": "bash", "toolArgs": {"command": "touch x"}}
PATH_GUARD = """case "$(jq -r .tool_input.file_path)" in *.env) echo 'Blocked: secret' >&2; exit 2;; esac"""


def flat(event, *lines, **fields):
    return {"version": 1, "hooks": {event: [{"bash": each, **fields} for each in lines]}}


def serious(box, name, content=None, *flags):
    return [each for each in box.findings(name, content, *flags) if each["severity"] in ("error", "warning")]


def untrusted_run(box):
    arguments = ("run", "preToolUse", "--host", "copilot", "--input", "-", "--format", "json")
    return box.cli(*arguments, stdin=json.dumps(TOUCH)).json


@pytest.mark.parametrize(
    ("config", "code", "severity"),
    [
        (hooks("PreToolUse", PATH_GUARD, matcher="Edit|Write"), "unknown-input", "warning"),
        (hooks("PreToolUse", PATH_GUARD), "unknown-input", "warning"),
        ({"hooks": {"PreToolUse": [{"matcher": "", "hooks": [command("true")]}]}}, "invalid-value", "error"),
        (hooks("PreToolUse", "exit 2", matcher="mcp__db__.*"), "dead-matcher", "warning"),
        (
            hooks("PreToolUse", command("exit 2", **{"if": "Bash(rm *)"}), matcher="Bash"),
            "unknown-field",
            "warning",
        ),
        (hooks("PreToolUse", "grep -q rm && exit 2", matcher="Bash"), "blocks-by-accident", "warning"),
    ],
)
def test_claude_codes_file_is_judged_only_where_copilot_is_used(box, config, code, severity):
    box.write("home/.copilot/hooks/mine.json", flat("sessionEnd", "true"))
    box.write("project/.github/hooks/package.json", {"name": "scripts"})
    box.write("project/.github/copilot-instructions.md", "Be brief.")
    assert serious(box, CLAUDE, config) == []

    box.write(OWN, flat("sessionEnd", "true"))
    [found] = serious(box, CLAUDE)
    assert (found["code"], found["severity"]) == (code, severity)
    assert found["message"].startswith("Copilot CLI runs this file too.")
    assert serious(box, CLAUDE, None, "--host", "claude") == []


def test_the_advice_does_not_break_the_hook_for_claude_code(box):
    box.write(OWN, flat("sessionEnd", "true"))
    [found] = serious(box, CLAUDE, hooks("PreToolUse", PATH_GUARD, matcher="Write"))
    assert found["message"] == (
        'Copilot CLI runs this file too. The input of create has no field "file_path", so this never finds '
        "a value. `hook-lsp connect copilot --run claude` makes it work there."
    )
    assert found["fixes"] == []


def test_what_copilot_only_ignores_is_not_reported(box):
    config = hooks("PreToolUse", command("true", statusMessage="x"), matcher="Bash|NotebookEdit|MultiEdit")
    config["hooks"]["TaskCompleted"] = [{"hooks": [command("true")]}]
    config["hooks"]["Stop"] = [{"matcher": "", "hooks": [command("true", timeout="5")]}]
    before = box.findings(CLAUDE, config)
    box.write(OWN, flat("sessionEnd", "true"))
    assert box.findings(CLAUDE) == before != []


def test_a_guard_that_the_relay_makes_hold_is_not_reported(box):
    config = hooks("PreToolUse", PATH_GUARD, matcher="Write")
    config["hooks"]["PostToolUse"] = [{"matcher": "", "hooks": [command("true")]}]
    box.write(CLAUDE, config)
    box.write(OWN, flat("sessionEnd", "true"))
    assert len(serious(box, CLAUDE)) == 2
    assert box.process("connect", "copilot", "--run", "claude", "--shared").code == 0
    assert serious(box, CLAUDE) == []


READS = "import json, sys\ndata = json.load(sys.stdin)\n"
LOOKS_UP = 'if data["tool_input"].get("file_path") == "/a": sys.exit(2)\n'
ASSIGNS = "input=$(cat)\nfile=$(echo \"$input\" | jq -r '.tool_input.file_path // empty'){}\n"
REFUSES = 'if [ "$file" = /a ]; then echo No. >&2; exit 2; fi\n'


@pytest.mark.parametrize(
    ("program", "text", "matcher", "crashes"),
    [
        ("python3", READS + LOOKS_UP, "Edit|Write", True),
        (
            "python3",
            f'{READS}if data["tool_name"] not in ("Edit", "Write"): sys.exit(0)\n{LOOKS_UP}',
            "*",
            True,
        ),
        ("python3", READS + LOOKS_UP, "Write", False),
        ("python3", f'{READS}if data["tool_name"] != "Write": sys.exit(0)\n{LOOKS_UP}', "*", False),
        ("python3", f'{READS}if isinstance(data["tool_input"], str): sys.exit(0)\n{LOOKS_UP}', "*", False),
        ("python3", f"{READS}try:\n  {LOOKS_UP}except Exception: pass\n", "Edit", False),
        ("bash", f"set -euo pipefail\n{ASSIGNS.format('')}{REFUSES}", "Edit", True),
        ("bash", f"set -e\n{ASSIGNS.format(' || true')}{REFUSES}", "Edit", False),
        ("bash", ASSIGNS.format("") + REFUSES, "Edit", False),
    ],
)
def test_a_guard_that_crashes_on_a_patch_is_reported_and_left_to_the_relay(
    box, program, text, matcher, crashes
):
    box.write("project/guard", text)
    box.write(CLAUDE, hooks("PreToolUse", f'{program} "$CLAUDE_PROJECT_DIR/guard"', matcher=matcher))
    tool = {"toolName": "apply_patch", "toolArgs": "*** Begin Patch\n*** Add File: b\n+x\n*** End Patch\n"}
    assert (box.verdict("preToolUse", tool, "--host", "copilot")["decision"] == "block") is crashes
    box.cli("connect", "copilot", "--run", "claude", "--shared")
    found = serious(box, CLAUDE)
    assert [(each["code"], each["fixes"][0]["title"]) for each in found] == [
        ("blocks-by-accident", "Leave this file to the relay")
    ] * crashes


def test_a_project_of_claude_codes_alone_never_hears_of_copilot(box):
    box.write("home/.copilot/settings.json", {"theme": "dark"})
    box.write(CLAUDE, hooks("PreToolUse", "exit 2", matcher="Bash"))
    box.write("project/hook-tests.toml", '[[test]]\ncommand = "ls"\nexpect = "block"\n')
    for verb in (
        ("trust", "--yes"),
        ("list",),
        ("test",),
        ("check",),
        ("run", "PreToolUse", "--tool", "Bash"),
    ):
        done = box.cli(*verb)
        assert done.out, verb
        assert "copilot" not in (done.out + done.err).lower(), verb


def test_trust_in_claude_codes_file_carries_over_until_it_changes(box):
    box.write("project/guard.sh", "exit 2")
    box.write(CLAUDE, hooks("PreToolUse", "sh guard.sh", matcher="Bash"))
    assert untrusted_run(box)["runs"] == []
    box.cli("trust", "--yes")
    assert untrusted_run(box)["decision"] == "block"
    box.write("project/guard.sh", "echo changed >> ran")
    assert (untrusted_run(box)["decision"], box.ran()) == ("ask", [])


def test_trust_does_not_carry_over_to_what_claude_code_skips(box):
    box.write(CLAUDE, hooks("PreToolUse", "true"))
    box.cli("trust", "--yes")
    config = hooks("PreToolUse", "true")
    config["hooks"]["preToolUse"] = [{"bash": "echo unseen >> ran"}]
    box.write(CLAUDE, config)
    assert (untrusted_run(box)["runs"], box.ran()) == ([], [])


def test_trust_covers_a_script_in_the_handlers_folder(box):
    box.write("project/tools/guard.sh", "exit 2")
    box.write(OWN, flat("preToolUse", "sh guard.sh", cwd="tools"))
    box.cli("trust", "--yes")
    assert untrusted_run(box)["decision"] == "block"
    box.write("project/tools/guard.sh", "exit 0")
    assert untrusted_run(box)["runs"] == []


@pytest.mark.parametrize(
    "text", ['{"name": "x"}', "[1, 2]", '{"a": 1, // note\n}', "", '{"hooks": ["pre-commit"]}']
)
def test_other_files_in_the_folder_get_no_finding(box, text):
    box.write(OWN, flat("preToolUse", "true"))
    box.write("project/.github/hooks/data/other.json", text)
    report = box.cli("check", "--format", "json").json
    assert (report["findings"], box.verdict("preToolUse", TOUCH)["warnings"]) == ([], [])


@pytest.mark.parametrize("name", [".github/hooks.json", ".copilot/hooks/a.json", ".copilot/hooks.json"])
def test_a_file_in_a_place_that_only_looks_right_is_reported(box, name):
    box.write("project/.git/HEAD", "")
    box.write(f"project/{name}", flat("preToolUse", "true"))
    [found] = box.cli("check", "--format", "json").json["findings"]
    assert (found["code"], found["disables"]) == ("unread-file", "file")
    assert found["message"].endswith(".github/hooks/*.json.")


def test_a_file_for_copilot_in_vs_code_is_sound(box):
    handler = {
        "type": "command",
        "command": "true",
        "windows": "x.cmd",
        "osx": "true",
        "cwd": ".",
        "timeout": 15,
    }
    events = (
        "SessionStart",
        "UserPromptSubmit",
        "PreToolUse",
        "PostToolUse",
        "PreCompact",
        "SubagentStop",
        "Stop",
    )
    assert box.findings(OWN, {"hooks": {each: [handler] for each in events}}) == []


@pytest.mark.parametrize(
    ("event", "line", "codes"),
    [
        ("preToolUse", "jq -r .toolArgs.path >> log", []),
        ("preToolUse", "jq -r .tool_input.path >> log", ["unknown-input"]),
        ("PreToolUse", "jq -r .toolArgs.path >> log", ["unknown-input"]),
        ("permissionRequest", "jq -r .toolInput.file_path >> log", []),
        ("permissionRequest", "jq -r .toolInput.path >> log", ["unknown-input"]),
        ("preToolUse", "jq -r '.toolArgs | fromjson | .path' >> log", ["blocks-by-accident"]),
        ("preToolUse", """if [ "$(jq -r .toolName)" = Bash ]; then exit 2; fi""", ["dead-comparison"]),
        ("PreToolUse", """if [ "$(jq -r .tool_name)" = Bash ]; then exit 2; fi""", []),
        ("preToolUse", "echo Blocked >&2 && exit 2", []),
        ("preToolUse", "[ -f lock ] && { echo Blocked >&2; exit 2; }", ["blocks-by-accident"]),
        ("preToolUse", "[ -f lock ] && exit 2; exit 0", []),
        ("preToolUse", "if grep -q rm; then echo Blocked >&2; exit 1; fi", []),
        ("preToolUse", prints({"hookSpecificOutput": {"permissionDecision": "deny"}}), ["invalid-output"]),
        ("PreToolUse", prints({"hookSpecificOutput": {"permissionDecision": "deny"}}), []),
        (
            "postToolUse",
            prints({"additionalContext": "a", "hookSpecificOutput": {"additionalContext": "a"}}),
            [],
        ),
        ("permissionRequest", "echo checking", ["blocks-by-accident"]),
        ("agentStop", "make test >&2 || exit 2", ["cannot-block"]),
    ],
)
def test_scripts_are_held_to_their_spelling(box, event, line, codes):
    assert [each["code"] for each in serious(box, OWN, flat(event, line))] == codes


def test_firing_the_pascal_case_event_fires_both_spellings(box):
    config = flat("PreToolUse", "jq -r .tool_name >> ran")
    config["hooks"] |= flat("preToolUse", "jq -c '[.toolName, .toolArgs]' >> ran", matcher="create")["hooks"]
    box.write(OWN, config)
    box.verdict("PreToolUse", {"tool_name": "Write", "tool_input": {"path": "a"}})
    assert box.ran() == ['["create",{"path":"a"}]', "Write"]


def test_a_hook_test_in_claude_codes_words_is_not_put_to_copilot(box):
    box.write(CLAUDE, hooks("PreToolUse", "exit 2", matcher="Write|mcp__my-db__add"))
    box.write(OWN, flat("preToolUse", "exit 2", matcher="create"))
    tests = [("Write", "file_path"), ("mcp__my-db__add", "row"), ("create", "path")]
    table = '[[test]]\ntool = "{}"\ninput = {{ {} = "a" }}\nexpect = "block"\n'
    box.write("project/hook-tests.toml", "".join(table.format(*each) for each in tests))
    results = box.cli("test", "--trust", "--format", "json").json["results"]
    assert sorted((each["host"], each["passed"]) for each in results) == [("claude", True)] * 2 + [
        ("copilot", True)
    ]


def test_a_deny_after_an_ask_is_not_lost(box):
    box.write(OWN, flat("preToolUse", prints({"permissionDecision": "ask"}), "exit 2"))
    assert box.verdict("preToolUse", TOUCH)["decision"] == "block"


def test_a_run_changes_no_scripts_mode(box):
    script = box.write("project/a.sh", "#!/bin/sh\necho a >> ran\n")
    box.write(OWN, flat("preToolUse", "./a.sh"))
    assert (box.verdict("preToolUse", TOUCH)["decision"], box.ran()) == ("none", ["a"])
    assert not os.stat(script).st_mode & 0o111


async def test_a_permission_hook_refuses_even_where_nobody_is_asked(box):
    refuses = f"jq -e .toolInput.file_path > /dev/null && {prints({'behavior': 'deny', 'message': 'No.'})}"
    box.write("home/.copilot/hooks/a.json", flat("permissionRequest", refuses, matcher="edit"))
    async with open_conversation("copilot", box.project, permission_mode="bypassPermissions") as talk:
        written = await talk.authorize("create", {"path": "a", "file_text": "x"})
        read = await talk.authorize("view", {"path": "a"})
    assert (written.allowed, written.reason, read.allowed) == (False, "No.", True)


async def test_a_conversation_picks_up_a_new_file_in_a_subfolder(box):
    box.write("home/.copilot/hooks/team/a.json", flat("preToolUse", "true"))
    async with open_conversation("copilot", box.project, permission_mode="bypassPermissions") as talk:
        assert (await talk.authorize("bash", {"command": "ls"})).allowed
        box.write("home/.copilot/hooks/team/b.json", flat("preToolUse", "exit 2"))
        assert not (await talk.authorize("bash", {"command": "ls"})).allowed


def test_a_relays_entry_in_claude_codes_file_is_not_reported(box):
    box.write("project/.gemini/settings.json", hooks("BeforeTool", "true"))
    for host in ("claude", "copilot"):
        assert box.process("connect", host, "--run", "gemini", "--shared").code == 0
    assert serious(box, CLAUDE) == []
