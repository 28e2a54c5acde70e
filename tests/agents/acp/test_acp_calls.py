"""Permission, file and terminal requests, and the ends of calls."""

import json

import pytest

from tests.agents.acp.agent import OPTIONS, edit, shell, text_of
from tests.agents.acp.rig import RECORD, fired, recording, waiting
from tests.support import ABACUS, command, eventually, hooks, is_alive, says, together

TOOLS = recording("PreToolUse", "PostToolUse", "PostToolUseFailure")
ASKS = hooks("PreToolUse", says("PreToolUse", permissionDecision="ask", permissionDecisionReason="Sure?"))


def rules(**lists):
    return {"permissions": lists}


async def test_only_what_the_user_must_decide_reaches_the_editor(start):
    guard = hooks("PreToolUse", command("echo Not that. >&2; exit 2", if_="Bash(touch *)"))
    rig = await start(guard | rules(allow=["Bash(make)"], deny=["Bash(curl *)"]))
    lines = ["ls", "make", "touch x", "touch x", "curl x"]
    answers = [await rig.agent.ask(shell(line, str(n))) for n, line in enumerate(lines)]
    assert answers == ["once", "once", "no", "no", "no"]
    await rig.end()
    assert rig.editor.questions == []
    assert rig.editor.shown.count("Not that.") == 2
    assert "Bash(curl *)" in rig.editor.shown
    told = text_of(await rig.begin())
    assert "Not that." in told
    assert "Bash(curl *)" in told


async def test_always_allow_saves_a_rule_and_the_agent_goes_on_asking(box, start):
    rig = await start(recording("Notification"))
    rig.editor.choices = ["Always allow"]
    assert [await rig.agent.ask(shell("make", call)) for call in "ab"] == ["once", "once"]
    [question] = rig.editor.questions
    assert question["params"]["toolCall"]["toolCallId"] == "a"
    assert json.loads((box.root / ABACUS).read_text()) == rules(allow=["Bash(make)"])
    await eventually(box.ran)
    for opening in ('"Always allow" adds', "Added"):
        assert f"{opening} Bash(make) to {box.root / ABACUS}." in rig.editor.shown


async def test_a_lasting_option_is_never_chosen_for_the_user(start):
    rig = await start(rules(allow=["Bash(make)"], deny=["Bash(curl *)"]))
    lasting = [each for each in OPTIONS if "always" in each["kind"]]
    assert await rig.agent.ask(shell("curl x", "a"), lasting) == "cancelled"
    rig.editor.choices = ["Never"]
    assert await rig.agent.ask(shell("make", "b"), lasting) == "never"


async def test_a_choice_between_ways_to_go_on_is_the_user_s(start):
    rig = await start(hooks("PreToolUse", says("PreToolUse", permissionDecision="allow")))
    rig.editor.choices = ["Always"]
    assert await rig.agent.ask({"toolCallId": "a", "kind": "switch_mode", "title": "Ready?"}) == "always"


async def test_a_rewrite_that_cannot_be_carried_refuses_the_call(start):
    wanted = {"command": "rm -i x"}
    rig = await start(
        hooks("PreToolUse", says("PreToolUse", permissionDecision="allow", updatedInput=wanted))
    )
    assert await rig.agent.ask(shell("rm x", "a")) == "no"
    assert await rig.agent.ask(shell("rm -i x", "b")) == "once"
    await rig.end()
    assert "rm -i x" in rig.editor.shown
    assert '{"command":"rm -i x"}' in text_of(await rig.begin())


async def test_a_permission_hook_s_rewrite_refuses_the_call_too(start):
    decision = {"behavior": "allow", "updatedInput": {"command": "make safe"}}
    rig = await start(hooks("PermissionRequest", says("PermissionRequest", decision=decision)))
    assert await rig.agent.ask(shell("make")) == "no"


async def test_a_rewrite_of_a_file_or_terminal_request_is_carried(box, start):
    write = says("PreToolUse", updatedInput={"file_path": "<project>/b", "content": "new"})
    run = says("PreToolUse", updatedInput={"command": "echo 1 > c"})
    rig = await start(
        together(hooks("PreToolUse", write, matcher="Write"), hooks("PreToolUse", run, matcher="Bash"))
    )
    await rig.agent.call("fs/write_text_file", path=str(box.project / "a"), content="old")
    await rig.agent.call("terminal/create", command="touch", args=["d"])
    assert {each.name: each.read_text() for each in box.project.iterdir()} == {"b": "new", "c": "1\n"}


async def test_a_rewrite_drops_what_it_leaves_out_and_its_path_is_absolute(box, start):
    path = box.write("project/b", "text")
    rig = await start(hooks("PreToolUse", says("PreToolUse", updatedInput={"file_path": "b"})))
    await rig.agent.call("fs/read_text_file", path=str(box.project / "a"), line=2, limit=1)
    assert rig.editor.got("fs/read_text_file")[0]["params"] == {"sessionId": "s1", "path": str(path)}


@pytest.mark.parametrize(
    ("method", "params", "rewrite"),
    [
        ("fs/read_text_file", {"path": "<project>/a"}, {"file_path": "<project>/b", "limit": "all"}),
        ("fs/read_text_file", {"path": "<project>/a"}, {"file_path": "<project>/b", "offset": -1}),
        ("fs/write_text_file", {"path": "<project>/a", "content": "old"}, {"file_path": "<project>/b"}),
        ("terminal/create", {"command": "touch a"}, {"timeout": 5}),
    ],
)
async def test_a_rewrite_that_makes_no_valid_request_refuses_the_call(box, start, method, params, rewrite):
    rig = await start(hooks("PreToolUse", says("PreToolUse", updatedInput=rewrite)))
    rig.editor.choices = ["Allow once"]
    response = await rig.agent.call(method, **box.expand(params))
    assert ("A hook rewrote this call" in response["error"]["message"], rig.editor.got(method)) == (True, [])


@pytest.mark.parametrize(("old", "new"), [("one\ntwo\n", "one\n2\n"), ("two", "2")], ids=["whole", "part"])
async def test_a_call_that_asks_and_then_writes_meets_its_hooks_once(box, start, old, new):
    path = box.write("project/notes", b"one\r\ntwo\r\n")
    rig = await start(together(TOOLS, ASKS))
    rig.editor.choices = ["Allow once"]
    assert await rig.agent.ask(edit((path, old, new))) == "once"
    await rig.agent.call("fs/read_text_file", path=str(path))
    await rig.agent.call("fs/write_text_file", path=str(path), content="one\r\n2\r\n")
    rig.agent.end_call()
    await rig.end()
    assert path.read_bytes() == b"one\r\n2\r\n"
    assert fired(box, "tool_name", "tool_use_id") == [
        ("PreToolUse", "Edit", "c1"),
        ("PostToolUse", "Edit", "c1"),
    ]
    assert (len(rig.editor.questions), rig.editor.shown.count("Sure?")) == (1, 1)


async def test_another_write_is_still_guarded(box, start):
    path, other = box.project / "a", box.project / "b"
    rig = await start(
        hooks("PreToolUse", "grep -q shown && [ ! -e a ] || { echo Not this. >&2; exit 2; }")
        | rules(deny=["Edit(b)"])
    )
    rig.editor.choices = ["Allow once"]
    assert await rig.agent.ask(edit((path, None, "shown"))) == "once"
    writes = [(path, "hidden"), (other, "shown"), (path, "shown"), (path, "shown")]
    answers = [await rig.agent.call("fs/write_text_file", path=str(to), content=text) for to, text in writes]
    assert ["result" in each for each in answers] == [False, False, True, False]
    assert "Not this." in answers[0]["error"]["message"]
    assert (path.read_text(), other.exists()) == ("shown", False)


async def test_what_the_user_refused_cannot_be_done_through_the_editor(box, start):
    path = box.write("project/a", "old")
    rig = await start()
    rig.editor.choices = ["Deny"]
    assert await rig.agent.ask(edit((path, "old", "new"))) == "no"
    assert "error" in await rig.agent.call("fs/write_text_file", path=str(path), content="new")
    assert (await rig.agent.call("fs/read_text_file", path=str(path)))["result"] == {"content": "old"}


async def test_every_file_of_an_edit_is_guarded_and_there_is_one_prompt(box, start):
    a, b, locked = (box.project / name for name in ("a", "b", "locked"))
    rig = await start(recording("PostToolUse") | rules(deny=["Edit(locked)"]))
    assert await rig.agent.ask(edit((a, None, "1"), (locked, None, "2"), call="c0")) == "no"
    rig.editor.choices = ["Allow once"]
    assert await rig.agent.ask(edit((a, None, "1"), (b, None, "2"))) == "once"
    rig.agent.end_call("c0", "failed")
    rig.agent.end_call()
    await rig.end()
    [question] = rig.editor.questions
    assert question["params"]["toolCall"] == edit((a, None, "1"), (b, None, "2"))
    assert f"also touches {b}" in rig.editor.shown
    assert [(each[1], each[2]["file_path"]) for each in fired(box, "tool_use_id", "tool_input")] == [
        ("c1", str(a)),
        ("c1#2", str(b)),
    ]


async def test_a_write_that_was_not_asked_about_is_guarded_and_reported_once(box, start):
    path = box.project / "a"
    rig = await start(TOOLS)
    await rig.agent.call("fs/write_text_file", path=str(path), content="alone")
    rig.agent.update(
        "tool_call", toolCallId="c1", title="Write", kind="edit", locations=[{"path": str(path)}]
    )
    await rig.agent.call("fs/write_text_file", path=str(path), content="in a call")
    rig.agent.end_call()
    await rig.end()
    assert [(event, given["content"]) for event, given in fired(box, "tool_input")] == [
        (event, content) for content in ("alone", "in a call") for event in ("PreToolUse", "PostToolUse")
    ]
    assert rig.editor.questions == []


async def test_a_protected_file_is_asked_about_though_the_agent_did_not_ask(box, start):
    rig = await start()
    rig.editor.choices = ["Deny"]
    assert "error" in await rig.agent.call(
        "fs/write_text_file", path=str(box.project / ".envrc"), content="x"
    )
    assert not (box.project / ".envrc").exists()
    assert rig.editor.updates("tool_call_update")[-1]["status"] == "failed"


async def test_terminals_are_guarded_and_reported_once(box, start):
    rig = await start(TOOLS | rules(deny=["Bash(touch *)"], allow=["Bash(exit 1)"]))
    for line in (
        {"command": "touch x"},
        {"command": "touch", "args": ["x"]},
        {"command": "bash", "args": ["-lc", "touch x"]},
    ):
        assert "error" in await rig.agent.call("terminal/create", **line)
    assert fired(box, "tool_input") == [("PreToolUse", {"command": "touch x"})] * 3
    (box.project / "ran").unlink()

    assert await rig.agent.ask(shell("exit 1")) == "once"
    await rig.agent.call("terminal/create", command="sh", args=["-c", "exit 1"])
    rig.agent.end_call(status="failed", rawOutput="Exit 1")
    terminal = (await rig.agent.call("terminal/create", command="echo hi"))["result"]
    rig.agent.update(
        "tool_call", toolCallId="c2", title="Run", kind="execute", content=[{"type": "terminal", **terminal}]
    )
    for method in ("wait_for_exit", "output", "release"):
        await rig.agent.call(f"terminal/{method}", **terminal)
    rig.agent.end_call("c2")
    await rig.end()
    assert fired(box, "error", "tool_response") == [
        ("PreToolUse", None, None),
        ("PostToolUseFailure", "Exit 1", None),
        ("PreToolUse", None, None),
        ("PostToolUse", None, "hi\n"),
    ]


async def test_a_finished_call_is_reported_once_with_its_late_input(box, start):
    rig = await start(hooks("PostToolUse", f"{RECORD}; echo Mind the linter. >&2; exit 2"))
    rig.agent.update("tool_call", toolCallId="c1", kind="execute", title="Terminal", rawInput={})
    rig.agent.update("tool_call_update", toolCallId="c1", rawInput={"command": "make"})
    rig.editor.choices = ["Allow once"]
    await rig.agent.ask({"toolCallId": "c1", "rawInput": {}, "kind": None})
    rig.agent.end_call(rawOutput={"stdout": "ok"})
    rig.agent.end_call()
    await rig.end()
    assert "Mind the linter." in text_of(await rig.begin())
    rig.agent.end_call()
    rig.agent.update("tool_call", **shell("ls"), status="completed")  # the same id, for a new call
    await rig.end()
    assert fired(box, "tool_input", "tool_response") == [
        ("PostToolUse", {"command": "make"}, {"stdout": "ok"}),
        ("PostToolUse", {"command": "ls"}, ""),
    ]


async def test_a_formatter_ends_before_the_next_read(box, start):
    path = box.project / "a"
    rig = await start(hooks("PostToolUse", f"{waiting()}; echo tidy > a", matcher="Write"))
    await rig.agent.call("fs/write_text_file", path=str(path), content="messy")
    reading = rig.agent.start("fs/read_text_file", path=str(path))
    await eventually((box.project / "gate.pid").exists)
    box.write("project/gate", "")
    assert (await rig.agent.response(reading))["result"] == {"content": "tidy\n"}


async def test_a_cancel_stops_hooks_and_withdraws_prompts(box, start):
    rig = await start(hooks("PreToolUse", command(waiting(), if_="Bash(sleep *)")) | rules(allow=["Bash"]))
    asked = [rig.agent.start_asking(shell(line, line)) for line in ("sleep 1", "make")]
    await eventually((box.project / "gate.pid").exists)
    rig.editor.cancel()
    assert [await rig.agent.outcome(each) for each in asked] == ["cancelled"] * 2
    assert not is_alive(int((box.project / "gate.pid").read_text()))
    late = await rig.agent.call("fs/write_text_file", path=str(box.project / "a"), content="")
    assert late["error"]["code"] == -32800
    assert await rig.end("cancelled") == "cancelled"
    await rig.begin()
    assert await rig.agent.ask(shell("make")) == "once"


async def test_the_agent_can_withdraw_its_question(start):
    rig = await start()
    asked = rig.agent.start_asking(shell("make"))
    [question] = await eventually(lambda: rig.editor.questions)
    rig.agent.send(method="$/cancel_request", params={"requestId": asked})
    assert (await rig.agent.response(asked))["error"]["code"] == -32800
    await rig.end()
    assert [each["params"]["requestId"] for each in rig.editor.got("$/cancel_request")] == [question["id"]]


async def test_hooks_see_the_mode_which_never_overrules_an_agent_that_asks(box, start):
    rig = await start(
        recording("PreToolUse"), name="gemini-cli", result={"modes": {"currentModeId": "autoEdit"}}
    )
    rig.editor.choices = ["Deny"] * 4
    await rig.agent.ask(edit((box.project / "a", None, ""), call="a"))
    number = rig.editor.start("session/set_mode", sessionId="s1", modeId="yolo")
    await rig.agent.answer("session/set_mode")
    await rig.editor.response(number)
    await rig.agent.ask(shell("make", "b"))
    rig.agent.update("config_option_update", configOptions=[{"category": "mode", "currentValue": "plan"}])
    await rig.agent.ask(shell("make", "c"))
    rig.agent.update("current_mode_update", currentModeId="architect")
    await rig.agent.ask(shell("make", "d"))
    assert [each[1] for each in fired(box, "permission_mode")] == [
        "acceptEdits",
        "bypassPermissions",
        "plan",
        "default",
    ]
    assert len(rig.editor.questions) == 4


async def test_a_call_that_says_too_little_goes_to_the_user(start):
    rig = await start()
    rig.editor.choices = ["Deny"] * 3
    await rig.agent.ask({"toolCallId": "a", "kind": "execute", "title": "ls"})
    await rig.agent.ask({"toolCallId": "b", "kind": "search", "name": "Grep", "title": "Search"})
    rig.fits_schema = False  # the question shows the agent's own call, with a kind that ACP lacks
    await rig.agent.ask({"toolCallId": "c", "kind": "teleport", "title": "Go"})
    assert len(rig.editor.questions) == 3
    assert [each["name"] for each in rig.editor.questions[2]["params"]["options"]] == ["Allow once", "Deny"]


async def test_a_command_is_judged_in_its_own_folder(start):
    rig = await start(rules(deny=["Read(secrets/key)"]), name="gemini-cli")
    for folder, answer in (("[in secrets] (Look.)", "no"), ("[current working directory /x]", "once")):
        content = [{"type": "content", "content": {"type": "text", "text": folder}}]
        assert (
            await rig.agent.ask(
                {"toolCallId": answer, "kind": "execute", "title": "cat key", "content": content}
            )
            == answer
        )


@pytest.mark.parametrize(
    ("kind", "field"), [("subagent_update", "sessionId"), ("subagent_spawned", "subagentSessionId")]
)
async def test_a_subagent_s_session_has_its_parent_s_guards(start, kind, field):
    rig = await start(rules(deny=["Bash(ls)"]))
    rig.agent.update(kind, **{field: "child"})
    assert await rig.agent.ask(shell("ls"), sessionId="child") == "no"


async def test_a_host_with_fewer_events_and_other_tool_names(box, start):
    box.write("home/.hipmmcode/config.json", recording("PreToolUse", "PostToolUse"))
    rig = await start(host="hipmmcode")
    rig.editor.choices = ["Always allow"]
    assert await rig.agent.ask(edit((box.project / "a", None, ""))) == "once"
    rig.agent.end_call(status="failed")
    assert await rig.end("max_tokens") == "max_tokens"
    assert fired(box, "tool_name") == [("PreToolUse", "FileWrite")]
