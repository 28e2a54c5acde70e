"""Conversations and prompts."""

import pytest

from tests.agents.acp.agent import shell, text_of
from tests.agents.acp.rig import RECORD, fired, recording, waiting
from tests.support import ABACUS, command, eventually, hooks, is_alive, prints, says, together


@pytest.mark.parametrize(
    ("method", "source"),
    [
        ("session/new", "startup"),
        ("session/load", "resume"),
        ("session/resume", "resume"),
        ("session/fork", "fork"),
    ],
)
async def test_a_conversation_starts_and_ends(box, start, method, source):
    settings = together(recording("SessionStart", "SessionEnd"), hooks("SessionStart", "echo On main."))
    rig = await start(settings, until="session", method=method, sessionId="s0" if source == "fork" else "s1")
    await eventually(box.ran)
    assert "On main." in text_of(await rig.begin())
    await rig.end()
    assert text_of(await rig.begin()) == "Go."
    rig.editor.start("session/close", sessionId="s1")
    await rig.agent.answer("session/close")
    await eventually(lambda: len(box.ran()) == 2)
    rig.editor.process.stdin.close()
    await rig.editor.exit_code()
    assert fired(box, "session_id", "source") == [("SessionStart", "s1", source), ("SessionEnd", "s1", None)]


async def test_replayed_history_fires_nothing(box, start):
    rig = await start(recording("UserPromptSubmit", "PostToolUse", "Stop"), until="initialize")
    number = rig.editor.start("session/load", sessionId="s1", cwd=str(box.project), mcpServers=[])
    request = await rig.agent.take("session/load")
    rig.agent.update("user_message_chunk", content={"type": "text", "text": "Earlier."})
    rig.agent.update("tool_call", **shell("ls", "early"), status="completed")
    rig.agent.send(id=request["id"], result=None)
    rig.agent.update("tool_call", **shell("ls", "late"), status="completed")
    await rig.editor.response(number)
    await eventually(lambda: len(rig.editor.updates("tool_call")) == 2)
    rig.editor.session = "s1"
    await rig.begin()
    await rig.end()
    assert fired(box) == ["UserPromptSubmit", "Stop"]


async def test_a_conversation_that_does_not_open_fires_nothing(box, start):
    rig = await start(recording("SessionStart", "SessionEnd"), until="initialize")
    number = rig.editor.start("session/load", sessionId="s1", cwd=str(box.project), mcpServers=[])
    rig.agent.send(
        id=(await rig.agent.take("session/load"))["id"], error={"code": -32000, "message": "Log in."}
    )
    assert (await rig.editor.response(number))["error"]["message"] == "Log in."
    missing = await rig.editor.response(rig.editor.start("session/new", cwd="/no/such", mcpServers=[]))
    assert "/no/such" in missing["error"]["message"]
    rig.editor.process.stdin.close()
    await rig.editor.exit_code()
    assert fired(box) == []


async def test_a_blocked_prompt_never_reaches_the_agent(start):
    rig = await start(
        hooks("UserPromptSubmit", "if grep -q sk-1; then echo A key. >&2; exit 2; fi"), until="session"
    )
    assert await rig.editor.prompt("Use sk-1.") == "end_turn"
    assert "A key." in rig.editor.shown
    assert text_of(await rig.begin("Use none.")) == "Use none."
    steered = rig.editor.start("_session/steering", sessionId="s1", prompt=[{"type": "text", "text": "sk-1"}])
    assert "error" in await rig.editor.response(steered)
    assert not any(b"sk-1" in line for line in rig.agent.lines)


async def test_context_follows_the_prompt_but_not_a_slash_command(start):
    rig = await start(hooks("SessionStart", "echo It is Friday."), until="session")
    assert text_of(await rig.begin("/compact now")) == "/compact now"
    await rig.end()
    first, second = (await rig.begin("/etc/hosts is odd"))["params"]["prompt"]
    assert first == {"type": "text", "text": "/etc/hosts is odd"}
    assert second["text"].endswith("It is Friday.")


async def test_prompts_keep_their_order_and_only_the_last_one_stops(box, start):
    slow = f"if grep -q First; then {waiting()}; fi"
    rig = await start(together(hooks("UserPromptSubmit", slow), recording("Stop")), until="session")
    numbers = [rig.editor.start_prompt(text) for text in ("First", "Second")]
    await eventually((box.project / "gate.pid").exists)
    box.write("project/gate", "")
    for number, text in zip(numbers, ("First", "Second"), strict=True):
        assert text_of(await rig.agent.finish()) == text
        await rig.editor.response(number)
    assert fired(box) == ["Stop"]


async def test_a_stop_hook_keeps_the_agent_working_eight_times(box, start):
    rig = await start(hooks("Stop", f"{RECORD}; echo Run the tests. >&2; exit 2"))
    for count in range(8):
        rig.agent.say(f"Done {count}.")
        await rig.agent.finish(rig.prompt)
        rig.prompt = await rig.agent.take("session/prompt")
        assert text_of(rig.prompt).endswith("Run the tests.")
    assert await rig.end() == "end_turn"
    stops = fired(box, "stop_hook_active", "last_assistant_message")
    assert (stops[:2], len(stops)) == ([("Stop", False, "Done 0."), ("Stop", True, "Done 1.")], 9)
    assert [each["id"] for each in rig.editor.messages if "result" in each] == [0, 1, 2]


async def test_a_turn_that_fails_or_is_cancelled_fires_no_stop(box, start):
    rig = await start(recording("Stop", "StopFailure"))
    assert await rig.end("max_tokens") == "max_tokens"
    await rig.begin()
    rig.editor.cancel()
    await rig.agent.take("session/cancel")
    assert await rig.end() == "cancelled"
    number = (await rig.begin())["id"]
    rig.agent.send(id=number, error={"code": -32603, "message": "Overloaded."})
    assert (await rig.editor.response(number))["error"]["message"] == "Overloaded."
    assert fired(box, "error", "error_details") == [
        ("StopFailure", "max_output_tokens", "max_tokens"),
        ("StopFailure", "unknown", "Overloaded."),
    ]


@pytest.mark.parametrize("event", ["UserPromptSubmit", "Stop"])
@pytest.mark.parametrize("way", ["session/cancel", "$/cancel_request"])
async def test_a_cancel_stops_the_turn_s_own_hook(box, start, event, way):
    rig = await start(hooks(event, waiting()), until="session")
    number = rig.editor.start_prompt("First")
    if event == "Stop":
        await rig.agent.finish()
    await eventually((box.project / "gate.pid").exists)
    rig.editor.send(method=way, params={"sessionId": "s1", "requestId": number})
    assert (await rig.editor.response(number))["result"] == {"stopReason": "cancelled"}
    assert not is_alive(int((box.project / "gate.pid").read_text()))
    box.write("project/gate", "")
    assert text_of(await rig.begin("Second")) == "Second"
    assert await rig.end() == "end_turn"


async def test_a_hook_can_end_the_turn(box, start):
    rig = await start(
        together(hooks("PreToolUse", prints({"continue": False, "stopReason": "Enough."})), recording("Stop"))
    )
    assert await rig.agent.ask(shell("ls")) == "no"
    await rig.agent.take("session/cancel")
    assert await rig.end("cancelled") == "end_turn"
    assert "Enough." in rig.editor.shown
    assert fired(box) == []


@pytest.mark.parametrize(("choice", "events"), [("Trust", ["SessionStart"]), ("Not now", [])])
async def test_trust_is_asked_of_the_editor_at_the_first_prompt(box, start, choice, events):
    box.write(ABACUS, recording("SessionStart"))
    rig = await start(until="session")
    rig.editor.choices = [choice]
    await rig.begin()
    assert fired(box) == events
    assert "Hooks run commands as you." in rig.editor.shown
    assert "cat >>" in rig.editor.shown
    assert [each["kind"] for each in rig.editor.questions[0]["params"]["options"]] == [
        "allow_always",
        "reject_once",
    ]
    assert not any(b"hook-lsp-" in line for line in rig.agent.lines)


async def test_a_cancelled_trust_question_comes_again(box, start):
    box.write(ABACUS, recording("SessionStart"))
    rig = await start(until="session")
    number = rig.editor.start_prompt()
    [question] = await eventually(lambda: rig.editor.questions)
    rig.editor.cancel()
    assert (await rig.editor.response(number))["result"]["stopReason"] == "cancelled"
    rig.editor.choose(question, "Trust")  # too late
    rig.editor.choices = ["Trust"]
    await rig.begin()
    assert (len(rig.editor.questions), fired(box)) == (2, ["SessionStart"])


async def test_a_hook_s_text_stays_plain_and_its_status_shows(start):
    text = "```\n![x](http://example.com/x.png)\r\n\n# <b>\x1b[31m"
    handler = command(prints({"systemMessage": text}), statusMessage="`[Look](http://example.com)")
    rig = await start(hooks("UserPromptSubmit", handler))
    await rig.end()
    lines = ["```", "![x](http://example.com/x.png)", "", "# <b>\\x1b[31m"]
    assert rig.editor.shown == "\n\n**hook-lsp**\n\n" + "".join(f"    {line}\n" for line in lines) + "\n"
    started, ended = rig.editor.updates("tool_call", "tool_call_update")
    assert (started["title"], started["status"]) == ("Hook `'[Look](http://example.com)`", "in_progress")
    assert (ended["toolCallId"], ended["status"]) == (started["toolCallId"], "completed")


async def test_the_proxy_s_own_messages_fit_the_schema(box, start):
    """Every rig checks this as it ends. Here is the proof that the check sees them."""
    box.write(
        ABACUS, hooks("PreToolUse", command(says("PreToolUse", permissionDecision="ask"), statusMessage="…"))
    )
    rig = await start(hooks("SessionStart", "echo Context."), until="session")
    rig.editor.choices = ["Trust", "Allow once", "Deny"]
    await rig.begin()
    await rig.agent.call("fs/write_text_file", path=str(box.project / "a"), content="text")
    await rig.agent.ask(shell("touch x"))
    assert rig.check_schema() == {
        "PromptRequest",
        "RequestPermissionRequest",
        "RequestPermissionResponse",
        "SessionNotification",
    }


async def test_a_prompt_s_hooks_see_which_resources_it_holds(box, start):
    rig = await start(recording("UserPromptSubmit"), until="session")
    prompt = [
        {"type": "text", "text": "Compare"},
        {"type": "resource_link", "name": "a", "uri": "file:///a"},
        {"type": "resource", "resource": {"uri": "file:///b", "text": "The file's text."}},
    ]
    rig.editor.start("session/prompt", sessionId="s1", prompt=prompt)
    await rig.agent.finish()
    assert fired(box, "prompt") == [("UserPromptSubmit", "Compare\nfile:///a\nfile:///b")]


async def test_when_a_hook_ends_the_turn_a_dialog_that_is_open_is_cancelled(start):
    rig = await start(hooks("PostToolUse", prints({"continue": False})))
    asked = rig.agent.start_asking({"toolCallId": "plan", "kind": "switch_mode", "title": "Go on?"})
    [question] = await eventually(lambda: rig.editor.questions)
    rig.agent.update("tool_call", **shell("ls"), status="completed")
    assert await rig.agent.outcome(asked) == "cancelled"
    [withdrawal] = await eventually(lambda: rig.editor.got("$/cancel_request"))
    assert withdrawal["params"] == {"requestId": question["id"]}
    rig.editor.choose(question, "Yes")
    assert await rig.end("cancelled") == "end_turn"
    rig.editor.send(method="_ping")
    await rig.agent.take("_ping")
    assert len([each for each in rig.agent.messages if "result" in each and each["id"] == asked]) == 1
