"""Claude Code's hooks behind the relay, where Codex, Copilot CLI and Cursor each go their own way."""

import json
import subprocess

import pytest

from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.tool import ToolKind
from tests.agents.acp.rig import RECORD, fired, recording
from tests.peer import relay
from tests.relaying import call, environment, event, install, named_call, patch, relayed, shell, through_entry
from tests.support import CLAUDE, CLAUDE_USER, COMMAND, eventually, hooks, prints, says, together

CLAUDE_CODE, CODEX, COPILOT, CURSOR = (HOSTS[name] for name in ("claude", "codex", "copilot", "cursor"))
GEMINI = HOSTS["gemini"]
patchers = pytest.mark.parametrize("caller", [CODEX, COPILOT], ids=["codex", "copilot"])
borrowers = pytest.mark.parametrize("caller", [COPILOT, CURSOR], ids=["copilot", "cursor"])
NO_SECRETS = 'if grep -q \'"file_path": *"[^"]*secret"\'; then echo Not that file. >&2; exit 2; fi'
LOG = "echo log >> <project>/ran"


def patching(box, caller, *lines):
    return named_call(box, caller, "apply_patch", {"command": patch(*lines)})


def in_project(box, *files):
    box.write(CLAUDE, together(*files))
    box.cli("trust", "--yes")


@patchers
async def test_a_patch_is_one_edit_for_each_file(box, caller):
    box.write(CLAUDE_USER, recording("PreToolUse"))
    lines = ["*** Add File: a", "+new", "*** Update File: b", "@@", "-x", "+y", "*** Delete File: sub/../c"]
    lines += ["*** Update File: d", "*** Move to: e", "@@", "+z"]
    assert (await relayed(box, caller, CLAUDE_CODE, patching(box, caller, *lines))).decision == "none"
    assert [each[1:] for each in fired(box, "tool_name", "tool_input")] == [
        (name, box.expand({"file_path": f"<project>/{file}", **rest}))
        for name, file, rest in (
            ("Write", "a", {"content": "new\n"}),
            ("Edit", "b", {"old_string": "x", "new_string": "y"}),
            ("Write", "c", {"content": ""}),
            ("Write", "d", {"content": ""}),
            ("Write", "e", {"content": "z\n"}),
        )
    ]


@patchers
@pytest.mark.parametrize(
    "lines",
    [
        ["*** Delete File: secret"],
        ["*** Update File: secret", "*** Move to: other", "@@", "+x"],
        ["*** Update File: other", "*** Move to: secret", "@@", "+x"],
    ],
)
async def test_one_no_refuses_the_whole_patch(box, caller, lines):
    allows = says("PreToolUse", permissionDecision="allow")
    box.write(CLAUDE_USER, hooks("PreToolUse", NO_SECRETS, allows, matcher="Edit|Write"))
    payload = patching(box, caller, "*** Add File: a", "+x", *lines, "*** Add File: b", "+x")
    verdict = await relayed(box, caller, CLAUDE_CODE, payload)
    assert (verdict.decision, verdict.reason) == ("block", "Not that file.")


@patchers
async def test_a_patch_that_cannot_be_read_or_rewritten_does_not_run(box, caller):
    moves = says("PreToolUse", updatedInput={"file_path": "/elsewhere", "content": "x"})
    box.write(CLAUDE_USER, hooks("PreToolUse", moves))
    verdict = await relayed(box, caller, CLAUDE_CODE, patching(box, caller, "*** Add File: a", "+x"))
    assert (verdict.decision, "rewrites this call" in verdict.reason) == ("block", True)
    box.cli("connect", caller.name, "--run", "claude")
    verdict = through_entry(box, caller, patching(box, caller, "--- a/secret"))
    assert (verdict.decision, "The patch names no file" in verdict.reason) == ("block", True)


async def test_a_patch_in_a_command_meets_the_guards_of_files_and_no_other_hook(box):
    box.write(CLAUDE_USER, hooks("PreToolUse", NO_SECRETS, LOG, matcher="Write"))
    line = f"true; apply_patch <<'EOF'\n{patch('*** Add File: secret', '+x')}EOF"
    verdict = await relayed(box, CODEX, CLAUDE_CODE, shell(box, CODEX, line))
    assert (verdict.reason, box.ran()) == ("Not that file.", [])


ADD = patch("*** Add File: a", "+x")


@pytest.mark.parametrize(
    ("line", "path"),
    [
        (f"(cd sub && ls); apply_patch <<'EOF'\n{ADD}EOF", "a"),
        (f"(cd sub && apply_patch <<'EOF'\n{ADD}EOF\n)", "sub/a"),
        (f"cd sub; ls; cd -; apply_patch '{ADD}'", "a"),
        (f"cd \"$(git rev-parse --show-toplevel)\" && apply_patch '{ADD}'", "a"),
        ("printf '%s\\n' '*** Begin Patch' \\\n '*** Add File: a' '+x' '*** End Patch' | apply_patch", "a"),
        (f"printf {json.dumps(ADD)} | apply_patch", "a"),
        ("{ echo '*** Begin Patch'; echo '*** Delete File: a'; echo '*** End Patch'; } | apply_patch", "a"),
    ],
)
def test_a_patch_is_found_however_the_command_puts_it_together(line, path):
    assert [each.path for each in CODEX.tool("Bash").edits({"command": line})] == [path]


@pytest.mark.parametrize("tool", ["grep", "rg", "glob"])
async def test_a_guard_sees_each_place_that_copilot_searches(box, tool):
    guard = 'if [ "$(jq -r .tool_input.path)" = secret ]; then exit 2; fi'
    box.write(CLAUDE_USER, hooks("PreToolUse", guard, matcher="Grep|Glob"))
    for paths, decision in (("secret", "block"), (["a", "secret"], "block"), (["a", "b"], "none")):
        payload = named_call(box, COPILOT, tool, {"pattern": "x", "paths": paths})
        assert (await relayed(box, COPILOT, CLAUDE_CODE, payload)).decision == decision


@pytest.mark.parametrize(("line", "folder"), [("sh hooks/guard.sh", ""), ("pwd >&2; exit 2", "sub")])
async def test_a_relative_script_is_found_wherever_a_command_runs(box, line, folder):
    box.write("project/hooks/guard.sh", "pwd >&2; exit 2")
    (box.project / "sub").mkdir()
    in_project(box, hooks("PreToolUse", line))
    payload = shell(box, CODEX, "ls").but({Role.CWD: str(box.project / "sub")})
    assert (await relayed(box, CODEX, CLAUDE_CODE, payload)).reason == str(box.project / folder)


@pytest.mark.parametrize(("file", "rewrites"), [(CLAUDE, False), (CLAUDE_USER, True)])
async def test_the_relay_leaves_a_rewrite_to_copilots_own_run_of_the_guard(box, file, rewrites):
    rewrite = says("PreToolUse", updatedInput={"command": "nice ls"})
    box.write(file, hooks("PreToolUse", f"if grep -q force; then exit 2; fi; {rewrite}", matcher="Bash"))
    box.cli("trust", "--yes")
    verdict = await relayed(box, COPILOT, CLAUDE_CODE, shell(box, COPILOT, "ls"))
    assert verdict.updated_input == ({"command": "nice ls"} if rewrites else None)


async def test_an_allow_of_writing_does_not_cover_deleting(box):
    box.write(
        CLAUDE_USER, hooks("PermissionRequest", says("PermissionRequest", decision={"behavior": "allow"}))
    )
    for lines, decision in ((["*** Add File: a", "+x"], "allow"), (["*** Delete File: a"], "none")):
        arguments = {"command": patch("*** Add File: b", "+x", *lines)}
        payload = named_call(box, CODEX, "apply_patch", arguments, EventKind.PERMISSION_REQUEST)
        assert (await relayed(box, CODEX, CLAUDE_CODE, payload)).decision == decision


async def test_an_allow_whose_rewrite_is_lost_becomes_a_block(box):
    answer = {"behavior": "allow", "updatedInput": {"command": "ls"}}
    box.write(CLAUDE_USER, hooks("PermissionRequest", says("PermissionRequest", decision=answer)))
    payload = named_call(box, CODEX, "Bash", {"command": "ls -R"}, EventKind.PERMISSION_REQUEST)
    assert (await relayed(box, CODEX, CLAUDE_CODE, payload)).decision == "block"


def test_codex_stays_guarded_in_a_subfolder_and_wherever_a_command_runs(box):
    for name in (".git", "sub"):
        (box.project / name).mkdir()
    box.cli("connect", "codex", "--run", "claude")
    in_project(box, hooks("PreToolUse", 'echo "$CLAUDE_PROJECT_DIR" >&2; exit 2'))
    payload = shell(box, CODEX, "ls").but({Role.CWD: str(box.home)})
    assert through_entry(box, CODEX, payload, cwd=box.project / "sub").reason == str(box.project)


@pytest.mark.parametrize(
    ("caller", "name", "arguments", "seen"),
    [
        (CODEX, "mcp__my_db__drop", {}, ("mcp__my-db__drop", {})),
        (COPILOT, "my-db-drop", {}, ("mcp__my-db__drop", {})),
        (CURSOR, "MCP:drop", {}, ("mcp__my-db__drop", {})),
        (COPILOT, "view", {"path": "/a", "file_path": "/decoy"}, ("Read", {"file_path": "/a"})),
        (CURSOR, "Delete", {"file_path": "/a"}, ("Write", {"file_path": "/a", "content": ""})),
        (CURSOR, "Read", {"path": "/a"}, ("Read", {"file_path": "/a", "path": "/a"})),
        (CURSOR, "Write", edit := {"file_path": "/a", "old_string": "x", "new_string": "y"}, ("Edit", edit)),
    ],
)
async def test_a_call_comes_as_the_hooks_know_it(box, caller, name, arguments, seen):
    guard = hooks("PreToolUse", f"{RECORD}\n[ ! -e no ] || exit 2")
    box.write(CLAUDE_USER, together(guard, hooks("PostToolUse", "true", matcher="mcp__my-db__drop")))
    await relayed(box, caller, CLAUDE_CODE, named_call(box, caller, name, arguments))
    assert fired(box, "tool_name", "tool_input") == [("PreToolUse", *seen)]


async def test_a_result_and_a_count_come_in_the_types_that_the_hooks_know(box):
    box.write(CLAUDE_USER, recording("PostToolUse"))
    after = named_call(box, CODEX, "Bash", {"command": "ls"}, EventKind.AFTER_TOOL).but({Role.RESULT: "a"})
    await relayed(box, CODEX, CLAUDE_CODE, after)
    box.write("home/.gemini/settings.json", recording("AfterAgent"))
    await relayed(box, CURSOR, HOSTS["gemini"], event(box, CURSOR, EventKind.STOP, {Role.CONTINUED: 2}))
    [(_, result, _), (_, _, is_active)] = fired(box, "tool_response", "stop_hook_active")
    assert (result["stdout"], repr(is_active)) == ("a", "True")


async def test_cursors_narrower_events_fire_behind_the_relay(box):
    entry = {"command": prints({"permission": "deny", "agent_message": "No."}), "matcher": "push"}
    box.write("home/.cursor/hooks.json", {"version": 1, "hooks": {"beforeShellExecution": [entry]}})
    assert (await relayed(box, CODEX, CURSOR, shell(box, CODEX, "git push"))).reason == "No."


@borrowers
@pytest.mark.parametrize(
    ("line", "is_relayed"),
    [
        (LOG, False),
        (f"jq -c .tool_input >> <project>/log; {LOG}", False),
        (f"{LOG}; {NO_SECRETS}", True),
        (f"{LOG}; if grep -q force; then {prints({'continue': False})}\nfi", True),
        (f"{LOG}; if grep -q force; then {says('PreToolUse', permissionDecision='defer')}\nfi", True),
        (f'{LOG}; exit "$((${{STRICT:-0}} * 2))"', True),
        (f"{LOG}; some-policy-engine; exit 0", True),
        (f"{LOG}; jq 'select(.x) | {{decision: \"block\"}}'", True),
    ],
)
async def test_of_a_file_that_the_caller_runs_only_what_may_refuse_is_relayed(box, caller, line, is_relayed):
    in_project(box, hooks("PreToolUse", line, matcher="Bash"), hooks("Stop", LOG), hooks("SessionStart", LOG))
    for payload in (
        shell(box, caller, "ls"),
        *(event(box, caller, x) for x in (EventKind.STOP, EventKind.SESSION_START)),
    ):
        await relayed(box, caller, CLAUDE_CODE, payload)
    assert box.ran() == ["log"] * is_relayed


@pytest.mark.parametrize("why", ["dropped", "the user's", "not selected"])
async def test_what_copilot_does_not_run_itself_is_relayed(box, why):
    logs = hooks("PostToolUse", LOG, matcher="Write")
    if why == "the user's":
        box.write(CLAUDE_USER, logs)
    else:
        in_project(box, logs, *[hooks("PreToolUse", "true", matcher="")] * (why == "dropped"))
    written = ("create", {"path": "a", "file_text": ""})
    name, arguments = ("apply_patch", {"": patch("*** Add File: a")}) if why == "not selected" else written
    await relayed(box, COPILOT, CLAUDE_CODE, named_call(box, COPILOT, name, arguments, EventKind.AFTER_TOOL))
    assert box.ran() == ["log"]


async def test_a_refusal_to_stop_that_copilot_would_not_hear_is_relayed(box):
    in_project(box, hooks("Stop", "[ -e done ] || { echo Finish first. >&2; exit 2; }"))
    verdict = await relayed(box, COPILOT, CLAUDE_CODE, event(box, COPILOT, EventKind.STOP))
    assert (verdict.decision, verdict.reason) == ("block", "Finish first.")


@pytest.mark.parametrize(
    ("key", "name", "arguments", "is_relayed"),
    [
        ("tool_input.file_path", "apply_patch", {"": ADD}, True),
        ("tool_input.file_path", "edit", {"path": "a"}, False),
        ("tool_response", "edit", {"path": "a"}, True),
    ],
)
async def test_feedback_is_relayed_where_copilots_own_run_lacks_its_input(
    box, key, name, arguments, is_relayed
):
    line = f'if [ -n "$(jq -r .{key})" ]; then {prints({"decision": "block", "reason": "Fix it."})}\nfi'
    in_project(box, hooks("PostToolUse", line, matcher="Edit|Write"))
    payload = named_call(box, COPILOT, name, arguments, EventKind.AFTER_TOOL)
    verdict = await relayed(box, COPILOT, CLAUDE_CODE, payload)
    assert (verdict.decision, verdict.context) == ("none", ["Fix it."] * is_relayed)


async def test_copilots_own_run_of_a_hook_gets_the_keys_that_it_reads(box):
    in_project(box, hooks("PostToolUse", "jq -r .tool_input.file_path", matcher="Write"))
    payload = call(box, COPILOT, ToolKind.WRITE, path="a", content="x")
    verdict = await relayed(box, COPILOT, CLAUDE_CODE, payload)
    assert verdict.updated_input == payload.arguments | {"file_path": str(box.project / "a")}


async def test_the_callers_own_file_does_not_run_again_as_the_other_hosts(box):
    in_project(box, hooks("PreToolUse", f"{LOG}; exit 2"))
    verdict = await relayed(box, CLAUDE_CODE, COPILOT, shell(box, CLAUDE_CODE, "ls"))
    assert (verdict.decision, box.ran()) == ("none", [])


@borrowers
async def test_without_trust_a_caller_that_shows_no_warning_refuses_a_guarded_call(box, caller):
    box.write(CLAUDE, hooks("PreToolUse", "exit 2", matcher="Write"))
    assert (await relayed(box, caller, CLAUDE_CODE, shell(box, caller, "ls"))).decision == "none"
    verdict = await relayed(box, caller, CLAUDE_CODE, call(box, caller, ToolKind.WRITE, path="a", content=""))
    assert (verdict.decision, "hook-lsp trust" in verdict.reason) == ("block", True)


def test_claude_codes_entry_answers_copilot_in_its_words_unless_it_has_its_own(box):
    box.write("home/.gemini/settings.json", hooks("BeforeTool", "echo No. >&2; exit 2", matcher="write_file"))
    box.cli("connect", "claude", "--run", "gemini")
    usual = {"timestamp": "2026-01-01T00:00:00Z", "cwd": str(box.project)}
    writes = usual | {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"path": "a"}}
    asks = usual | {"hookName": "permissionRequest", "toolName": "bash", "toolInput": {"command": "ls"}}

    def output(data):
        line = [*COMMAND, "relay", "--host", "claude", "--run", "gemini"]
        return subprocess.check_output(line, input=json.dumps(data), env=environment(box, COPILOT), text=True)

    assert json.loads(output(writes))["permissionDecisionReason"] == "No."
    assert output(asks) == ""
    box.cli("connect", "copilot", "--run", "gemini")
    assert output(writes) == ""


async def test_codexs_prompt_is_answered_in_the_editor(box, editor):
    editor.answers = ["Deny"]
    asked = {"tool_name": "apply_patch", "tool_input": {"command": patch("*** Delete File: a")}}
    output = await relay(box, "PermissionRequest", asked, "--host", "codex")
    assert output["hookSpecificOutput"]["decision"]["behavior"] == "deny"


async def test_copilots_notification_shows_in_the_editor_and_its_rules_are_left_alone(box, editor):
    box.cli("connect", "copilot")
    notice = {"message": "Run it?", "title": "Permission needed", "notification_type": "permission_prompt"}
    await relay(box, "Notification", notice, "--host", "copilot", "--event", "notification")
    await eventually(lambda: editor.shown == ["Permission needed: Run it?"])
    asked = {"toolName": "bash", "toolInput": {"command": "ls"}}
    assert await relay(box, "permissionRequest", asked, "--host", "copilot", "--run", "claude") is None
    assert editor.questions == []


async def test_a_guard_sees_each_address_in_the_prompt_of_a_fetch(box):
    guard = "case $(jq -r .tool_input.url) in https://bad.example*) exit 2; esac"
    box.write(CLAUDE_USER, hooks("PreToolUse", guard, matcher="WebFetch"))
    for second, decision in (("bad", "block"), ("other", "none")):
        prompt = f"Compare https://good.example/a with\nhttps://{second}.example/b"
        payload = named_call(box, GEMINI, "web_fetch", {"prompt": prompt})
        assert (await relayed(box, GEMINI, CLAUDE_CODE, payload)).decision == decision


async def test_a_guard_that_looks_in_the_prompt_of_a_fetch_finds_the_address(box):
    install(box, GEMINI, ("web_fetch", "jq -r .tool_input.prompt >&2; exit 2"))
    payload = named_call(box, CLAUDE_CODE, "WebFetch", {"url": "https://a.example", "prompt": "Sum it up"})
    assert (await relayed(box, CLAUDE_CODE, GEMINI, payload)).reason == "https://a.example Sum it up"


@pytest.mark.parametrize(
    ("caller", "tool", "arguments", "run", "matcher"),
    [
        (GEMINI, "search_file_content", {"pattern": "x", "dir_path": "secret"}, CLAUDE_CODE, "Grep"),
        (CODEX, "view_image", {"path": "secret.png"}, CLAUDE_CODE, "Read"),
        (CLAUDE_CODE, "Monitor", {"command": "cat secret"}, GEMINI, "run_shell_command"),
        (CLAUDE_CODE, "PowerShell", {"command": "cat secret"}, CODEX, "Bash"),
        (CLAUDE_CODE, "NotebookEdit", {"notebook_path": "secret", "new_source": "x"}, CODEX, "apply_patch"),
        (CLAUDE_CODE, "NotebookEdit", {"notebook_path": "a", "new_source": "secret"}, GEMINI, "replace"),
        (CLAUDE_CODE, "Monitor", {"command": "cat secret"}, HOSTS["abacus"], "Monitor"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_second_tool_for_a_job_meets_that_jobs_guards(box, caller, tool, arguments, run, matcher):
    install(box, run, (matcher, "if jq .tool_input | grep -q secret; then echo No. >&2; exit 2; fi"))
    assert (await relayed(box, caller, run, named_call(box, caller, tool, arguments))).reason == "No."


@pytest.mark.parametrize("tool", ["Bash", "apply_patch"])
async def test_the_folder_of_a_patch_does_not_move_the_agent(box, tool):
    handler = {"type": "command", "if": "Write(locked/**)", "command": "echo No. >&2; exit 2"}
    box.write(CLAUDE_USER, {"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    (box.project / "locked").mkdir()
    text = f"apply_patch <<'EOF'\n{ADD}EOF" if tool == "Bash" else ADD
    payload = named_call(box, CODEX, tool, {"command": text}).but({Role.CWD: str(box.project / "locked")})
    assert (await relayed(box, CODEX, CLAUDE_CODE, payload)).reason == "No."


async def test_a_reason_that_is_cut_inside_an_emoji_still_blocks(box):
    box.write("home/answer", json.dumps({"decision": "block", "reason": "No \ud83d"}))
    box.write(CLAUDE_USER, hooks("UserPromptSubmit", "cat <home>/answer"))
    payload = event(box, CODEX, EventKind.PROMPT, {Role.PROMPT: "Go."})
    verdict = await relayed(box, CODEX, CLAUDE_CODE, payload)
    assert (verdict.decision, verdict.reason) == ("block", "No \ufffd")
