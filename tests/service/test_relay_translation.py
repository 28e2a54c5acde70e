"""The relay between two hosts with different words."""

import json
import subprocess
import sys
from pathlib import Path

from tests.agents.acp.rig import RECORD, fired, recording
from tests.peer import relay
from tests.support import ABACUS_USER, BASH, CLAUDE_USER, ROOT, eventually, hooks, prints

FROM_GEMINI = ("--host", "gemini", "--run", "claude")
LOCAL = "project/.claude/settings.local.json"


async def test_a_notification_of_gemini_shows_in_the_editor(box, editor):
    assert box.cli("connect", "gemini").code == 0
    assert list(json.loads((box.project / ".gemini/settings.json").read_text())["hooks"]) == ["Notification"]
    await relay(box, "Notification", {"message": "Allow it?"}, "--host", "gemini")
    await eventually(lambda: editor.shown == ["Gemini CLI: Allow it?"])


def test_connect_writes_the_callers_events_and_time_unit(box):
    for caller, run, file, event, timeout in (
        ("gemini", "claude", "project/.gemini/settings.json", "BeforeTool", 86_400_000),
        ("claude", "gemini", LOCAL, "PreToolUse", 86_400),
    ):
        assert box.cli("connect", caller, "--run", run).code == 0
        assert json.loads((box.root / file).read_text())["hooks"][event][0]["hooks"][0]["timeout"] == timeout


async def test_a_path_an_mcp_name_and_a_failure_are_translated(box):
    box.write(CLAUDE_USER, recording("PreToolUse", "PostToolUse", "PostToolUseFailure"))
    read = {"tool_name": "read_file", "tool_input": {"file_path": "a", "start_line": 2}}
    context = {"server_name": "my_db", "tool_name": "query"}
    await relay(
        box,
        "BeforeTool",
        {"tool_name": "mcp_my_db_query", "tool_input": {}, "mcp_context": context},
        *FROM_GEMINI,
    )
    await relay(box, "AfterTool", read | {"tool_response": {"error": {"message": "Gone."}}}, *FROM_GEMINI)
    assert fired(box, "tool_name", "tool_input", "error") == [
        ("PreToolUse", "mcp__my_db__query", {}, None),
        ("PostToolUseFailure", "Read", {"file_path": str(box.project / "a"), "offset": 2}, "Gone."),
    ]


async def test_a_block_after_a_tool_keeps_its_meaning(box):
    blocks = prints({"decision": "block", "reason": "Mine."})
    box.write(CLAUDE_USER, hooks("PostToolUse", blocks))
    box.write("home/.gemini/settings.json", hooks("AfterTool", blocks, RECORD))
    call = {
        "tool_name": "run_shell_command",
        "tool_input": {"command": "ls"},
        "tool_response": {"llmContent": "a"},
    }
    feedback = await relay(box, "AfterTool", call, *FROM_GEMINI)
    assert feedback == {"hookSpecificOutput": {"additionalContext": "Mine.", "hookEventName": "AfterTool"}}
    result = {"stdout": "s3cret", "stderr": "", "interrupted": False}
    hidden = await relay(box, "PostToolUse", BASH | {"tool_response": result}, "--run", "gemini")
    assert hidden["hookSpecificOutput"]["updatedToolOutput"] == result | {"stdout": "Mine."}
    assert fired(box, "tool_response") == [("AfterTool", {"llmContent": "s3cret"})]


def test_the_entries_of_the_first_release_still_guard_and_are_recognised(box):
    folder = Path(sys.executable).parent
    text = (ROOT / "tests/cli/released_relay.json").read_text().replace("<bin>", str(folder))
    path = box.write(LOCAL, text.encode())
    box.write(ABACUS_USER, hooks("PreToolUse", "exit 2"))
    line = json.loads(text)["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    event = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(box.project), **BASH})
    output = json.loads(subprocess.check_output(line, shell=True, input=event, text=True))
    assert output["hookSpecificOutput"]["permissionDecision"] == "deny"
    again = subprocess.check_output([folder / "hook-lsp", "connect", "claude", "--run", "abacus"], text=True)
    assert "has the relay already" in again
    assert box.cli("connect", "claude", "--remove").code == 0
    assert not path.exists()
