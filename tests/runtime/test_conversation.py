import asyncio
import json
import stat
from pathlib import Path

import jsonschema
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

import hook_lsp
from hook_lsp.hosts import HOSTS
from tests.support import (
    ABACUS_USER,
    BASH,
    CLAUDE_USER,
    ROOT,
    command,
    eventually,
    hooks,
    is_alive,
    prints,
    says,
    together,
)


def wait_for(name):
    return f"until [ -e {name} ]; do sleep 0.02; done"


def fits(value, name):
    jsonschema.validate(value, json.loads((ROOT / f"schemas/{name}.json").read_text()))


async def test_a_whole_conversation_through_all_18_abacus_events(box, editor, start):
    config = together(*(hooks(event, "cat >> ran") for event in HOSTS["abacus"].events))
    talk = await start(config, idleSeconds=0.05, sessionId="c1")
    assert (talk.id, talk.warnings, box.ran()) == ("c1", [], [])

    def heard(event):
        return [each for each in map(json.loads, box.ran()) if each["hook_event_name"] == event]

    await talk.dispatch("SessionStart", {"source": "startup", "model": "m1"})
    await talk.dispatch("UserPromptSubmit", {"prompt": "tidy up"})
    editor.answers = ["Allow once"]
    authorization = await talk.authorize("Bash", "make", toolUseId="t1")
    assert authorization["allowed"]
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": "t1"}
    await talk.dispatch("PostToolUse", {**call, "tool_response": "ok"})
    await talk.dispatch("PostToolUseFailure", {**call, "error": "exit 1"})
    await talk.call("session/update", permissionMode="auto", cwd=str(box.home))
    assert not (await talk.authorize("Bash", "curl a", autoDecision="refuse"))["allowed"]
    for event in (
        "SubagentStart",
        "SubagentStop",
        "PreCompact",
        "PostCompact",
        "PostModelSwitch",
        "StopFailure",
    ):
        await talk.dispatch(event)
    box.write(ABACUS_USER, {**config, "theme": "dark"})
    await eventually(lambda: heard("ConfigChange"))
    await talk.dispatch("Stop", {"last_assistant_message": "Done."})
    await eventually(
        lambda: (
            {"permission_prompt", "idle_prompt"}
            == {each["notification_type"] for each in heard("Notification")}
        )
    )
    transcript = Path(heard("Stop")[0]["transcript_path"])
    lines = [json.loads(line) for line in transcript.read_text().splitlines()]
    assert stat.S_IMODE(transcript.stat().st_mode) == 0o600
    await talk.dispatch("SessionEnd", {"reason": "logout"})
    fits(await talk.call("history"), "hooks/history.result")
    fits(await talk.call("list"), "hooks/list.result")
    assert await talk.call("session/close") is None

    payloads = list(map(json.loads, box.ran()))
    assert {each["hook_event_name"] for each in payloads} == set(HOSTS["abacus"].events)
    for payload in payloads:
        fits(payload, f"abacus/{payload['hook_event_name']}.input")
        assert (payload["session_id"], payload["cwd"]) == ("c1", str(box.project))
    fits(authorization, "hooks/authorize.result")
    fits(editor.noticed("hooks/didFinish")[0], "hooks/didFinish.params")
    assert heard("PermissionRequest")[0]["permission_suggestions"][0]["rules"] == [
        {"toolName": "Bash", "ruleContent": "make"}
    ]
    assert heard("PermissionDenied")[0]["permission_mode"] == "auto"
    assert heard("CwdChanged")[0]["new_cwd"] == str(box.home)
    assert heard("ConfigChange")[0]["source"] == "user_settings"
    assert (lines[0]["message"]["content"], lines[-1]["message"]["content"][0]["text"]) == (
        "tidy up",
        "Done.",
    )
    assert not transcript.exists()


async def test_input_passes_through_untouched(box, start):
    talk = await start(hooks("PreToolUse", "cat >> ran"))
    arguments = {"if": 1, "continue": None, "async": [{"jsonrpc": "2.0", "id": 1}], "é-x": "😀\ud800"}
    await talk.dispatch("PreToolUse", {"tool_name": "mcp__a__b", "tool_input": arguments})
    assert json.loads(box.ran()[0])["tool_input"] == arguments


@pytest.mark.parametrize(
    ("event", "given", "cause"), [("Stopp", {}, '"Stop"'), ("PreToolUse", {"toolName": "Bash"}, "tool_name")]
)
async def test_a_dispatch_that_makes_no_sense_is_refused(start, event, given, cause):
    talk = await start({})
    with pytest.raises(JsonRpcException, match=cause) as refusal:
        await talk.dispatch(event, given)
    assert refusal.value.code == -32602


async def test_a_status_message_is_progress_that_can_be_cancelled(box, editor, start):
    talk = await start(
        hooks("PreToolUse", command("echo $$ >> ran; exec sleep 600", statusMessage="Scanning"))
    )
    pending = asyncio.create_task(talk.authorize("Bash", "ls"))
    [pid] = await eventually(box.ran)
    [(token, [begin])] = editor.progress_reports.items()
    assert (begin.title, begin.cancellable) == ("Scanning", True)
    editor.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    result = await pending
    assert (result["allowed"], result["verdicts"][0]["runs"][0]["status"], is_alive(pid)) == (
        False,
        "stopped",
        False,
    )
    assert [each.kind for each in editor.progress_reports[token]] == ["begin", "end"]


async def test_a_slow_hook_shows_without_a_status_message(box, editor, start):
    talk = await start(hooks("Stop", wait_for("go")))
    pending = asyncio.create_task(talk.dispatch("Stop"))
    [begin] = await eventually(lambda: next(iter(editor.progress_reports.values()), None))
    box.write("project/go", "")
    assert (begin.title.startswith("Stop: until"), (await pending)["decision"]) == (True, "none")


async def test_what_the_user_is_shown(editor, start):
    config = together(
        hooks("UserPromptSubmit", "echo 'no secrets' >&2; exit 2"),
        hooks(
            "PostToolUse",
            prints({"systemMessage": "see [this](command:evil)\x1b"}),
            "echo boom $$ >&2; exit 1",
        ),
        hooks("PreToolUse", prints({"continue": False, "stopReason": "out of budget"})),
    )
    talk = await start(config)
    for _ in range(2):
        assert (await talk.dispatch("UserPromptSubmit"))["reason"] == "no secrets"
    for _ in range(20):
        await talk.dispatch("PostToolUse", BASH)
    assert not (await talk.authorize())["continue"]
    await talk.dispatch("Notification", {"message": "Look here", "notification_type": "agent_needs_input"})
    counts = {
        part: sum(part in each for each in editor.shown)
        for part in ("no secrets", "Hook failed", "budget", "Look here")
    }
    assert counts == {"no secrets": 2, "Hook failed": 1, "budget": 1, "Look here": 1}
    assert editor.shown.count("see [this] (command:evil)\\x1b") == 1


async def test_a_reply_calls_the_idle_notification_off(box, start):
    config = hooks("Notification", "cat >> ran")
    answered, waiting = await start(config, idleSeconds=1), await start(config, idleSeconds=1.2)
    await asyncio.gather(answered.dispatch("Stop"), waiting.dispatch("Stop"))
    await answered.dispatch("UserPromptSubmit")
    assert [json.loads(each)["session_id"] for each in await eventually(box.ran)] == [waiting.id]


async def test_once_holds_under_concurrent_calls(box, editor, start):
    # The second group's matcher is tested in a thread, which lets the calls interleave.
    slow = hooks("PreToolUse", "true", matcher="^(B+)+ash$")
    talk = await start(together(hooks("PreToolUse", command("echo once >> ran", once=True)), slow))
    await asyncio.gather(*(talk.dispatch("PreToolUse", BASH) for _ in range(10)))
    assert box.ran() == ["once"]
    await (await editor.conversation()).dispatch("PreToolUse", BASH)
    assert box.ran() == ["once"] * 2


async def test_a_stop_hook_gets_eight_continuations_in_each_turn(box, editor, start):
    talk = await start(hooks("Stop", "cat >> ran; echo more >&2; exit 2"))
    for _ in range(2):
        await talk.dispatch("UserPromptSubmit")
        assert [(await talk.dispatch("Stop"))["decision"] for _ in range(9)] == ["block"] * 8 + ["none"]
    assert [json.loads(each)["stop_hook_active"] for each in box.ran()] == [False, *[True] * 8] * 2
    assert any("8 times" in each for each in editor.shown)


@pytest.mark.parametrize(("host", "context"), [("claude", ["late"]), ("abacus", [])])
async def test_an_async_hook_reports_when_it_finishes(box, editor, start, host, context):
    line = f"{wait_for('go')}; {says('PostToolUse', additionalContext='late')}"
    talk = await start(hooks("PostToolUse", command(line, async_=True)), host)
    verdict = await talk.dispatch("PostToolUse", BASH)
    assert ([run["status"] for run in verdict["runs"]], verdict["context"]) == (["running"], [])
    box.write("project/go", "")
    [finished] = await eventually(lambda: editor.noticed("hooks/didFinish"))
    assert (finished["run"]["id"], finished["run"]["status"]) == (verdict["runs"][0]["id"], "completed")
    assert [(await talk.dispatch("UserPromptSubmit"))["context"] for _ in range(2)] == [context, []]


async def test_async_rewake_is_signalled(editor, start):
    talk = await start(hooks("Stop", command("echo 'tests fail' >&2; exit 2", asyncRewake=True)), "claude")
    assert (await talk.dispatch("Stop"))["decision"] == "none"
    assert await eventually(lambda: editor.noticed("hooks/rewake")) == [
        {"sessionId": talk.id, "reason": "tests fail"}
    ]


async def test_a_title_is_remembered(box, start):
    talk = await start(
        together(
            hooks("SessionStart", says("SessionStart", sessionTitle="One")),
            hooks("UserPromptSubmit", "cat >> ran"),
        ),
        "claude",
    )
    assert (await talk.dispatch("SessionStart", {"source": "clear"}))["sessionTitle"] is None
    assert (await talk.dispatch("SessionStart"))["sessionTitle"] == "One"
    await talk.dispatch("UserPromptSubmit")
    assert json.loads(box.ran()[0])["session_title"] == "One"


async def test_long_context_goes_to_a_file_on_claude(start):
    talk = await start(hooks("SessionStart", "head -c 12000 /dev/zero | tr '\\0' x"), "claude")
    [context] = (await talk.dispatch("SessionStart"))["context"]
    assert (context.startswith("x" * 2000 + "\n"), Path(context.split()[-1]).read_text()) == (
        True,
        "x" * 12000,
    )


@pytest.mark.parametrize(("host", "folder"), [("claude", "home"), ("abacus", "project")])
async def test_hooks_follow_the_agent_where_the_host_says_so(box, start, host, folder):
    talk = await start(hooks("Stop", 'pwd >> "$CLAUDE_PROJECT_DIR/ran"'), host)
    await talk.call("session/update", cwd=box.home.as_uri())
    await talk.dispatch("Stop")
    assert box.ran() == [str(box.root / folder)]


@pytest.mark.parametrize("broken", ['{"hooks": {', ""])
async def test_a_file_saved_broken_keeps_its_last_good_hooks(box, start, broken):
    talk = await start(hooks("PreToolUse", "exit 2"))
    box.write(ABACUS_USER, broken)
    verdict = await talk.dispatch("PreToolUse", BASH)
    assert (verdict["decision"], "last good version" in verdict["warnings"][0]) == ("block", True)
    box.write(ABACUS_USER, {})
    verdict = await talk.dispatch("PreToolUse", BASH)
    assert (verdict["decision"], verdict["warnings"]) == ("none", [])


async def test_a_config_change_can_be_blocked_on_claude(box, start):
    talk = await start(together(hooks("ConfigChange", "exit 2"), hooks("PreToolUse", "exit 2")), "claude")
    box.write(CLAUDE_USER, {"disableAllHooks": True})
    assert (await talk.dispatch("PreToolUse", BASH))["decision"] == "block"


async def test_plugins_skills_and_subagents(box, start):
    box.write(
        "home/p/hooks/hooks.json",
        hooks("Stop", 'test -d "$CLAUDE_PLUGIN_DATA" && echo "${CLAUDE_PLUGIN_ROOT}" >> ran'),
    )
    block = (
        "---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          once: "
        "true\n          command: echo %s >> ran\n---\n"
    )
    skill, agent = (
        box.write("home/s/SKILL.md", block % "skill"),
        box.write("home/agents/a.md", block % "agent"),
    )
    talk = await start({}, "claude")
    assert await talk.call("session/update", attach=[str(box.home / "p"), str(skill), str(agent)]) == {
        "warnings": []
    }
    for event in ("Stop", "Stop", "SubagentStop", "SubagentStop"):
        await talk.dispatch(event)
    await talk.call("session/update", detach=[str(box.home / "p"), str(agent)])
    for event in ("Stop", "SubagentStop"):
        await talk.dispatch(event)
    assert sorted(box.ran()) == [str(box.home / "p")] * 2 + ["agent", "agent", "skill"]
    [warning] = (await (await start({})).call("session/update", attach=[str(skill)]))["warnings"]
    assert "loads no hooks" in warning


async def test_on_a_hosted_model_the_servers_own_tools_fire_nothing(start):
    talk = await start(hooks("PreToolUse", "exit 2"), provider="hosted")
    assert [
        (await talk.dispatch("PreToolUse", {"tool_name": name}))["decision"] for name in ("WebFetch", "Read")
    ] == ["none", "block"]


async def test_history_is_bounded_and_keeps_skips_apart(editor, start):
    misses = hooks("PreToolUse", *(f"echo {number}" for number in range(150)), matcher="Read")
    talk = await start(together(hooks("PreToolUse", "exit 2"), misses))
    for _ in range(2):
        await talk.dispatch("PreToolUse", BASH)
    past = await talk.call("history")
    assert ([each["run"]["status"] for each in past["runs"]], len(past["skips"])) == (["blocked"] * 2, 200)
    assert (past["runs"][0]["input"]["tool_name"], "does not select" in past["skips"][0]["reason"]) == (
        "Bash",
        True,
    )
    assert await editor.call("hooks/history", host="claude") == {"runs": [], "skips": []}


@pytest.mark.parametrize(
    ("action", "arguments", "name", "expected"),
    [
        ("delete", {"path": "it's"}, "Bash", {"command": "rm -- '<project>/it'\\''s'"}),
        ("delete", {"path": "~"}, "Bash", {"command": "rm -rf -- '<home>'"}),
        ("write", {"path": "a/../b", "content": "x"}, "Write", {"file_path": "<project>/b", "content": "x"}),
        ("mcp", {"server": "my.db", "tool": "add", "input": {"a": 1}}, "mcp__my_db__add", {"a": 1}),
    ],
)
async def test_an_agents_action_as_hooks_see_it(box, start, action, arguments, name, expected):
    talk = await start({})
    assert await talk.call("toolCall", action=action, arguments=arguments) == {
        "toolName": name,
        "toolInput": box.expand(expected),
    }


async def test_a_guard_holds_through_a_save_that_renames_its_file_away_but_not_past_a_deletion(box):
    path = box.write(ABACUS_USER, guard := hooks("PreToolUse", "exit 2"))
    async with hook_lsp.open_conversation("abacus", box.project) as conversation:
        path.rename(path.with_suffix(".json~"))
        asyncio.get_running_loop().call_later(0.05, box.write, ABACUS_USER, guard)  # the runtime's own loop
        assert (await conversation.dispatch("PreToolUse", BASH)).decision == "block"
        path.unlink()
        assert (await conversation.dispatch("PreToolUse", BASH)).decision == "none"
