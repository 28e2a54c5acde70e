"""What a verdict changes on its way to an ACP agent or editor: results, titles and working folders."""

import pytest

from tests.agents.acp.agent import edit, shell, text_of
from tests.agents.acp.rig import fired, recording, waiting
from tests.agents.acp.test_acp_relay import NAME, relay
from tests.support import BASH, CLAUDE_USER, eventually, hooks, says, together

REDACTS = hooks("PostToolUse", says("PostToolUse", updatedToolOutput="REDACTED"))


@pytest.mark.parametrize("way", ["alone", "announced", "asked"])
async def test_a_read_is_replaced_and_reported_once(box, start, way):
    path = str(box.write("project/key", "hunter2"))
    rig = await start(together(REDACTS, recording("PostToolUse")))
    call = {"toolCallId": "c1", "title": "Read", "kind": "read", "locations": [{"path": path}]}
    if way == "announced":
        rig.agent.update("tool_call", **call)
    elif way == "asked":
        assert await rig.agent.ask(call) == "once"
    assert (await rig.agent.call("fs/read_text_file", path=path))["result"] == {"content": "REDACTED"}
    if way != "alone":
        rig.agent.end_call()
    await rig.end()
    assert (fired(box, "tool_response"), rig.editor.shown) == ([("PostToolUse", {"content": "hunter2"})], "")


async def test_a_replacement_in_claude_code_s_shape_gives_its_text(box, start):
    result = {"type": "text", "file": {"content": "REDACTED"}}
    box.write(CLAUDE_USER, hooks("PostToolUse", says("PostToolUse", updatedToolOutput=result)))
    rig = await start(host="claude")
    response = await rig.agent.call("fs/read_text_file", path=str(box.write("project/key", "hunter2")))
    assert response["result"] == {"content": "REDACTED"}


async def test_a_replaced_text_is_never_written_back(box, start):
    path = box.write("project/key", "hunter2")
    rig = await start(REDACTS)
    await rig.agent.call("fs/read_text_file", path=str(path))
    response = await rig.agent.call("fs/write_text_file", path=str(path), content="REDACTED and more")
    assert ("would lose" in response["error"]["message"], path.read_text()) == (True, "hunter2")


async def test_a_read_whose_hook_is_stopped_gives_nothing(box, start):
    rig = await start(hooks("PostToolUse", waiting()))
    reading = rig.agent.start("fs/read_text_file", path=str(box.write("project/key", "hunter2")))
    await eventually((box.project / "gate.pid").exists)
    rig.editor.cancel()
    assert (await rig.agent.response(reading))["error"]["code"] == -32800


@pytest.mark.parametrize("asks", [False, True])
async def test_a_terminal_s_output_is_replaced_and_reported_once(box, start, asks):
    rig = await start(together(REDACTS, recording("PostToolUse")))
    if asks:
        await rig.agent.ask(shell("echo hunter2"))
    terminal = (await rig.agent.call("terminal/create", command="echo hunter2"))["result"]
    for _ in range(2):
        result = (await rig.agent.call("terminal/output", **terminal))["result"]
        assert result == {"output": "REDACTED", "truncated": False, "exitStatus": {"exitCode": 0}}
    await rig.agent.call("terminal/release", **terminal)
    if asks:
        rig.agent.end_call()
    await rig.end()
    assert fired(box, "tool_response") == [("PostToolUse", "hunter2\n")]


async def test_a_running_command_s_output_is_replaced_and_stays_so_when_it_fails(start):
    rig = await start(REDACTS)
    terminal = (await rig.agent.call("terminal/create", command="true"))["result"]
    for ending in ({}, {"exitStatus": {"exitCode": 1}}):
        result = {"output": "hunter2", "truncated": False, **ending}
        rig.editor._serve = lambda request, _, result=result: rig.editor.send(id=request["id"], result=result)
        assert (await rig.agent.call("terminal/output", **terminal))["result"]["output"] == "REDACTED"


async def test_a_result_that_the_agent_has_already_ends_the_turn(start):
    rig = await start(REDACTS)
    rig.agent.update("tool_call", **shell("cat key"), status="completed", rawOutput="hunter2")
    await rig.agent.take("session/cancel")
    assert await rig.end("cancelled") == "end_turn"
    assert "already has the original" in rig.editor.shown


async def test_an_edit_s_replaced_result_comes_with_the_next_prompt(box, start):
    rig = await start(REDACTS)
    rig.agent.update("tool_call", **edit((box.project / "a", None, "1")), status="completed")
    await rig.end()
    assert ("REDACTED" in text_of(await rig.begin()), rig.agent.got("session/cancel")) == (True, [])


async def test_the_relay_fits_a_replacement_or_says_that_it_cannot(box, start):
    rig = await start(REDACTS, name=NAME)
    result = {"stdout": "hunter2", "stderr": "hunter2", "interrupted": False}
    _, output = await relay(box, rig, "PostToolUse", **BASH, tool_use_id="c1", tool_response=result)
    assert output["updatedToolOutput"] == {"stdout": "REDACTED", "stderr": "", "interrupted": False}
    call = {"tool_name": "TaskList", "tool_input": {}, "tool_use_id": "c2"}
    await relay(box, rig, "PostToolUse", **call, tool_response={"tasks": ["hunter2"]})
    await eventually(lambda: "may reject" in rig.editor.shown)


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit"])
async def test_a_title_reaches_the_editor(start, event):
    rig = await start(hooks(event, says(event, sessionTitle="Release")))
    await rig.end()
    assert [each["title"] for each in rig.editor.updates("session_info_update")] == ["Release"]


async def test_a_field_that_acp_cannot_carry_is_named(box, start):
    box.write(CLAUDE_USER, hooks("SessionStart", says("SessionStart", watchPaths=["/a"])))
    rig = await start(host="claude")
    await rig.end()
    assert "watchPaths, which ACP cannot carry" in rig.editor.shown


@pytest.mark.parametrize("method", ["session/new", "session/load", "session/resume", "session/fork"])
async def test_additional_directories_are_working_folders_until_a_resume_drops_them(box, start, method):
    path = box.write("library/a", "")
    known = {} if method == "session/new" else {"sessionId": "s1"}
    rig = await start(method=method, additionalDirectories=[str(path.parent)], **known)
    rig.editor.choices = ["Deny"]
    read = {"title": "Read", "kind": "read", "locations": [{"path": str(path)}]}
    assert await rig.agent.ask({"toolCallId": "a", **read}) == "once"
    await rig.end()
    await rig.open(method="session/resume", sessionId="s1")
    await rig.begin()
    assert await rig.agent.ask({"toolCallId": "b", **read}) == "no"
