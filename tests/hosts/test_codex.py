"""What is particular to Codex, beyond its recorded cases."""

import json
import tomllib

import pytest

from hook_lsp import open_conversation
from hook_lsp.hosts.codex import patches
from hook_lsp.model.tool import FileEdit
from tests.support import BASH, command, hooks, prints

JSON, TOML = "project/.codex/hooks.json", "project/.codex/config.toml"
DENY = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No."}
GUARD = "if grep -q secret; then echo Not that. >&2; exit 2; fi"
HANDLER = 'type = "command"\ncommand = "true"\n'
SOUND = f'[[hooks.PreToolUse]]\nmatcher = "Bash"\n[[hooks.PreToolUse.hooks]]\n{HANDLER}'


def patch(body):
    return f"*** Begin Patch\n{body}\n*** End Patch\n"


def codes(box, name, content):
    return [each["code"] for each in box.findings(name, content) if each["severity"] != "information"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (SOUND.replace("PreToolUse", "pre_tool_use"), SOUND),
        (SOUND.replace("[[hooks.PreToolUse]]", "[hooks.PreToolUse]"), SOUND),
        (SOUND.replace("[[hooks.PreToolUse.hooks]]", "[hooks.PreToolUse.hooks]"), SOUND),
        (SOUND.replace("[[hooks.PreToolUse.hooks]]\n", ""), SOUND),
        (f"[[hooks.Stop.hooks]]\n{HANDLER}", f"[[hooks.Stop]]\n[[hooks.Stop.hooks]]\n{HANDLER}"),
        (f"{SOUND}timeout = 30.0 # long\n", f"{SOUND}timeout = 30 # long\n"),
        (
            '[[hooks.Stop]]\n  [[hooks.Stop.hooks]]\n  command = "true" # why\n',
            '[[hooks.Stop]]\n  [[hooks.Stop.hooks]]\n  command = "true" # why\n  type = "command"\n',
        ),
    ],
)
def test_a_fix_in_toml_changes_nothing_else(box, wrong, right, newline):
    def whole(text):
        return f"model   = 'x' # ours\n\n{text}\n# Last\n[tui]\nbell = true\n".replace("\n", newline)

    path = box.write(TOML, whole(wrong))
    assert box.cli("check", "--fix").code == 0
    assert path.read_bytes().decode() == whole(right)


@pytest.mark.parametrize(
    "text",
    [
        "",
        'model = "x"\n[features]\nother = "on"\n[profiles.a]\nnotify = [\n  "b",\n]\n',
        '[hooks.state."/a/hooks.json:stop:0:0"]\ntrusted_hash = "sha256:0"\n',
        '[mcp_servers]\na = { # why\n  command = "\\e\\x41",\n}\n',
    ],
)
def test_the_other_settings_are_left_alone(box, text):
    assert box.findings(TOML, text) == []
    assert box.cli("list", "--format", "json").json == {"hooks": [], "rules": [], "warnings": []}


@pytest.mark.parametrize(
    "text", [SOUND, 'hooks.PreToolUse = [{ hooks = [{ type = "command", command = "true" }] }] # ours']
)
def test_add_writes_to_the_toml_that_has_the_hooks(box, text):
    path = box.write(TOML, text)
    done = box.cli("add", "no-force-push")
    assert "until you approve it" in done.out
    assert len(tomllib.loads(path.read_text())["hooks"]["PreToolUse"]) == 2
    assert path.read_text().startswith(text[:60])
    assert not (box.root / JSON).exists()


@pytest.mark.parametrize(
    ("event", "matcher", "line", "found"),
    [
        ("PreToolUse", "Bash", prints({"hookSpecificOutput": DENY, "why": 1}), "invalid-output"),
        ("PreToolUse", "Bash", prints({"hookSpecificOutput": DENY, "continue": False}), "invalid-output"),
        ("PreToolUse", "Bash", prints({"decision": "block"}), "invalid-output"),
        ("PreToolUse", "Bash", prints({"hookSpecificOutput": DENY, "systemMessage": None}), None),
        ("PreToolUse", "Bash", """jq -n --arg r "$(date)" '{decision: "block", reason: $r}'""", None),
        ("PreToolUse", "Bash", "grep -q rm && exit 2; exit 0", "cannot-block"),
        ("PreToolUse", "Edit|Write", "jq -r .tool_input.file_path >> log", "unknown-input"),
        ("PreToolUse", "Edit|Write", "jq -r '.tool_input.file_path // .tool_input.command' >> log", None),
        ("PreToolUse", "mcp__files__.*", "jq -r .tool_input.file_path >> log", None),
        ("PreToolUse", "Bash", 'cat >> "$CLAUDE_PROJECT_DIR/log"', "unset-variable"),
        ("PostToolUse", "Bash", "jq -r .tool_response.exit_code >> log", "unknown-input"),
        ("PostToolUse", "Bash", "jq -r .tool_response >> log", None),
        ("SessionStart", None, "echo '[note] Hello'", "invalid-output"),
        ("SessionStart", None, "echo 'Hello [you]'", None),
        ("SessionStart", None, "test -f a || { echo Blocked >&2; exit 2; }", "cannot-block"),
        ("Stop", None, "echo Done", "invalid-output"),
    ],
)
def test_a_command_is_read_as_codex_would_run_it(box, event, matcher, line, found):
    found_codes = [x for x in codes(box, JSON, hooks(event, line, matcher=matcher)) if x != "always-blocks"]
    assert found_codes == ([found] if found else [])


def test_a_pattern_that_would_backtrack_is_no_trouble(box):
    assert codes(box, JSON, hooks("PreToolUse", GUARD, matcher="^(a+)+$|Bash")) == []
    call = {"tool_name": "a" * 200 + "!", "tool_input": {}}
    assert box.verdict("PreToolUse", call, "--host", "codex")["runs"] == []


def test_an_unapproved_hook_is_listed_as_skipped_and_still_runs(box):
    box.write(JSON, hooks("PreToolUse", "echo No. >&2; exit 2"))
    record = box.write("home/.codex/config.toml", '[projects."<project>"]\ntrust_level = "trusted"\n')
    box.write("project/hook-tests.toml", '[[test]]\ncommand = "ls"\nexpect = "block"\n')
    before = record.read_bytes()
    [listed] = box.cli("list", "--trust", "--format", "json").json["hooks"]
    assert (listed["state"], listed["skipped"]) == ("skipped", None)
    verdict, tested = box.verdict("PreToolUse", BASH), box.cli("test", "--trust", "--format", "json")
    assert (verdict["decision"], tested.code) == ("block", 0)
    for text in (listed["reason"], *verdict["warnings"], *tested.json["warnings"]):
        assert "Codex has not approved this hook" in text
    assert (len(verdict["warnings"]), len(tested.json["warnings"]), record.read_bytes()) == (1, 1, before)


def test_a_test_sends_a_patch_and_follows_one_through_the_shell(box):
    box.write(JSON, hooks("PreToolUse", "jq -c .tool_input.command | tee -a ran | " + GUARD, matcher="Write"))
    in_shell = json.dumps("apply_patch <<'EOF'\n" + patch("*** Delete File: secret") + "EOF")
    subjects = ['write = "secret"\ncontent = "a"', 'edit = "secret"\ncontent = "b"', f"command = {in_shell}"]
    tests = (f'[[test]]\n{each}\nexpect = "block"\n' for each in subjects)
    box.write("project/hook-tests.toml", "".join(tests))
    results = box.cli("test", "--trust", "--format", "json").json["results"]
    assert [each["outcome"] for each in results] == ["block"] * 3
    path = str(box.project / "secret")
    sent = map(json.loads, (box.project / "ran").read_text().splitlines())
    assert {edit for text in sent for edit in patches.read(text)} == {
        FileEdit("write", path, "", "a\n"),
        FileEdit("change", path, "example", "b"),
        FileEdit("delete", "secret"),
    }


def test_a_saved_patch_is_a_write_and_has_variations(box):
    box.write(JSON, hooks("PreToolUse", GUARD.replace("secret", "'File: /.*secret'"), matcher="Write"))
    box.verdict("PreToolUse", {}, "--file", box.project / "secret", "--save-test")
    assert tomllib.loads((box.project / "hook-tests.toml").read_text())["test"] == [
        {"write": "secret", "expect": "block"}
    ]
    results = box.cli("test", "--trust", "--vary", "--format", "json").json["results"]
    assert {each["variation"]: each["passed"] for each in results} == {
        None: True,
        "by a relative path": False,
    }


def test_an_imported_timeout_is_whole(box):
    box.write("project/.claude/settings.json", hooks("Stop", command("true", timeout=2.5)))
    assert box.cli("import", "--from", "claude", "--to", "codex").code == 0
    assert json.loads((box.root / JSON).read_text()) == hooks("Stop", command("true", timeout=3))


def test_trust_covers_a_script_in_a_folder_above(box):
    box.write("project/.git/HEAD", "")
    box.write(JSON, hooks("PreToolUse", command('sh "$(git rev-parse --show-toplevel)/guard.sh"')))
    script, below = box.write("project/guard.sh", "true"), box.write("project/app/a", "").parent

    def is_held():
        return bool(box.cli("list", "--project", below, "--format", "json").json["hooks"][0]["skipped"])

    assert is_held()
    assert box.cli("trust", below, "--yes").code == 0
    assert not is_held()
    script.write_text("false")
    assert is_held()


@pytest.mark.parametrize(
    ("body", "is_allowed"),
    [
        ("*** Add File: a\n+x\n*** Delete File: b", True),
        ("*** Add File: a\n+x\n*** Delete File: ../home/b", False),
        ("*** Update File: a\n*** Move to: .git/config\n@@\n+x", False),
        ("*** Add File: .co\tdex/hooks.json\n+x", False),
        ("no file at all", False),
    ],
)
async def test_accept_edits_goes_by_every_file_of_a_patch(box, body, is_allowed):
    async with open_conversation("codex", box.project, permission_mode="acceptEdits") as talk:
        assert (await talk.authorize("apply_patch", {"command": patch(body)})).allowed is is_allowed


async def test_an_agents_own_edit_reaches_a_guard_as_a_patch(box):
    box.write("home/.codex/hooks.json", hooks("PreToolUse", GUARD, matcher="apply_patch"))
    async with open_conversation("codex", box.project, permission_mode="bypassPermissions") as talk:
        for action in ("write", "edit"):
            call = await talk.describe(action, {"path": "secret"})
            assert (await talk.authorize(call.tool_name, call.tool_input)).reason == "Not that."


@pytest.mark.parametrize(
    "body",
    [
        "*** Add File: a\n+x\n  *** Add File: .env \n+x",
        "*** Update File: a\n*** Move to: sub/.e\tnv\n@@\n+x",
        "*** Delete File: .env.local\r",
    ],
)
def test_protect_env_sees_each_file_of_a_patch(box, body):
    assert box.cli("add", "protect-env", "--host", "codex").code == 0
    for tool, text in (("apply_patch", patch(body)), ("Bash", f"true; apply_patch '{patch(body)}'")):
        verdict = box.verdict("PreToolUse", {"tool_name": tool, "tool_input": {"command": text}})
        assert "Leave .env files alone" in verdict["reason"]
