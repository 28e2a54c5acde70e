"""The relay that goes into claude-agent-acp. A test starts it as that agent would."""

import asyncio
import json
import subprocess

import pytest

from tests.agents.acp.agent import shell
from tests.agents.acp.rig import fired, recording, waiting
from tests.support import BASH, CLAUDE_USER, eventually, hooks, says, together

NAME = "@agentclientprotocol/claude-agent-acp"
THEIRS = hooks("PreToolUse", "true", model="opus")


def settings_of(request):
    return request["params"]["_meta"]["claudeCode"]["options"]["settings"]


async def relay(box, rig, event, **fields):
    """Its exit code, and its `hookSpecificOutput`."""
    [handler] = settings_of(rig.agent.got("session/new")[0])["hooks"][event][-1]["hooks"]
    payload = {"hook_event_name": event, "session_id": "after-a-clear", "cwd": str(box.project), **fields}
    done = await asyncio.to_thread(
        subprocess.run,
        handler["command"],
        shell=True,
        input=json.dumps(payload),
        capture_output=True,
        text=True,
        env=rig.agent.about["env"],
    )
    return done.returncode, json.loads(done.stdout or "{}").get("hookSpecificOutput")


@pytest.mark.parametrize("given", [THEIRS, "theirs.json"], ids=["object", "file"])
async def test_the_relay_joins_the_editor_s_own_settings(box, start, given):
    box.write("project/theirs.json", THEIRS)
    rig = await start(name=NAME, until="initialize")
    meta = {"other": 1, "claudeCode": {"options": {"maxTurns": 3, "settings": given}}}
    request = await rig.open(_meta=meta)
    settings, passed = settings_of(request), request["params"]["_meta"]
    assert (passed["other"], passed["claudeCode"]["options"]["maxTurns"], settings["model"]) == (1, 3, "opus")
    theirs, ours = settings["hooks"]["PreToolUse"]
    assert (theirs, ours["hooks"][0]["onFailure"]) == (THEIRS["hooks"]["PreToolUse"][0], "block")
    # Other settings would make the agent restart a conversation that is open.
    assert settings_of(await rig.open(method="session/resume", sessionId="s1", _meta=meta)) == settings


async def test_a_relayed_call_has_each_hook_and_its_prompt_once(box, start):
    asks = hooks("PreToolUse", says("PreToolUse", permissionDecision="ask"))
    rig = await start(together(recording("PreToolUse", "PostToolUse"), asks), name=NAME)
    box.write("project/json.py", "raise SystemExit('imported from the project')")
    rig.editor.choices = ["Allow once"]
    _, output = await relay(box, rig, "PreToolUse", **BASH, tool_use_id="c1")
    assert output["permissionDecision"] == "allow"
    assert await rig.agent.ask(shell("touch x")) == "once"
    await relay(box, rig, "PostToolUse", **BASH, tool_use_id="c1", tool_response="")
    rig.agent.end_call()
    await rig.end()
    assert fired(box, "session_id") == [("PreToolUse", "s1"), ("PostToolUse", "s1")]
    assert len(rig.editor.questions) == 1


async def test_the_agent_s_own_question_about_a_read_stands(box, start):
    rig = await start(name=NAME)
    call = {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": "c1"}
    assert await relay(box, rig, "PreToolUse", **call) == (0, None)
    rig.editor.choices = ["Deny"]
    assert await rig.agent.ask(shell("ls")) == "no"


async def test_a_call_is_denied_on_a_cancel_and_once_the_proxy_has_gone(box, start):
    rig = await start(hooks("PreToolUse", waiting()), name=NAME)
    pending = asyncio.create_task(relay(box, rig, "PreToolUse", **BASH, tool_use_id="c1"))
    await eventually((box.project / "gate.pid").exists)
    rig.editor.cancel()
    assert (await pending)[1]["permissionDecision"] == "deny"
    rig.editor.process.stdin.close()
    await rig.editor.exit_code()
    assert (await relay(box, rig, "PreToolUse", **BASH, tool_use_id="c2"))[0] == 2


async def test_with_its_own_host_nothing_is_added(box, start):
    box.write(CLAUDE_USER, recording("SessionStart", "UserPromptSubmit", "PreToolUse", "Stop"))
    rig = await start(name=NAME, host="claude")
    rig.editor.choices = ["Always"]
    assert await rig.agent.ask(shell("ls")) == "always"
    await rig.end()
    assert "_meta" not in rig.agent.got("session/new")[0]["params"]
    assert fired(box) == []
