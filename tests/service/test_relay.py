import asyncio
import shlex
import subprocess
import sys

import pytest
from lsprotocol import types

from tests.client import start_editor
from tests.peer import Peer, outcome, relay, socket_of, start_relay
from tests.support import (
    ABACUS,
    ABACUS_USER,
    BASH,
    CLAUDE_USER,
    COMMAND,
    command,
    eventually,
    hooks,
    is_alive,
    prints,
    says,
    together,
)

NOTICE = {"message": "Look here", "notification_type": "idle_prompt"}
LOCAL = "project/.claude/settings.local.json"
RUN = ("--run", "abacus")
BLOCKS = "echo no >&2; exit 2"
RULE = {"toolName": "Bash", "ruleContent": "touch x"}
ADD_RULE = {"type": "addRules", "rules": [RULE], "behavior": "allow", "destination": "localSettings"}
NEW_MODE = {"type": "setMode", "mode": "acceptEdits", "destination": "session"}
HIDDEN = {"stdout": "hidden", "stderr": "", "interrupted": False}


def specific(event, **fields):
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


@pytest.fixture(params=["in the editor", "alone"])
async def route(request, box):
    if request.param == "alone":
        yield None
    else:
        async with start_editor(box) as editor:
            yield editor


async def test_a_notification_shows_in_the_editor_that_has_the_folder_open(box, editor):
    (inner := box.project / "inner").mkdir()
    folders = [types.WorkspaceFolder(inner.as_uri(), "inner")]
    async with start_editor(box, workspace_folders=folders) as nearer:
        for cwd, message in ((inner / "deep", "1"), (box.project / "innermost", "2"), (box.home, "3")):
            assert await relay(box, "Notification", {"message": message, "cwd": str(cwd)}) is None
        named = {"HOOK_LSP_SOCKET": await socket_of(nearer)}
        await relay(box, "Notification", {"message": "4", "title": "Mine"}, env=named)
        await relay(box, "Notification", {"message": "5"}, env={"HOOK_LSP_SOCKET": str(box.root / "gone")})
        await eventually(lambda: len(nearer.shown) == len(editor.shown) == 2)
        assert nearer.shown == ["Claude Code: 1", "Mine: 4"]
        assert editor.shown == ["Claude Code: 2", "Claude Code: 5"]


@pytest.mark.parametrize(
    ("answer", "offered", "decision"),
    [
        ("Allow once", [ADD_RULE], {"behavior": "allow"}),
        ("Deny", [], {"behavior": "deny", "message": "The user refused this call."}),
        ("Always allow", [], {"behavior": "allow", "updatedPermissions": [ADD_RULE]}),
        ("Always allow", [NEW_MODE], {"behavior": "allow", "updatedPermissions": [ADD_RULE]}),
        (
            "Always allow",
            [NEW_MODE, own := ADD_RULE | {"destination": "session"}],
            {"behavior": "allow", "updatedPermissions": [own]},
        ),
        (None, [], None),
    ],
)
async def test_a_permission_request_is_answered_in_the_editor(box, editor, answer, offered, decision):
    editor.answers = [answer]
    output = await relay(box, "PermissionRequest", {**BASH, "permission_suggestions": offered})
    assert output == (decision and specific("PermissionRequest", decision=decision))
    assert "touch x" in editor.questions[0].message


async def test_the_prompt_names_the_agents_own_rule_and_no_other_is_saved(box, editor):
    wide = ADD_RULE | {"rules": [{"toolName": "Bash", "ruleContent": "touch *"}, {"toolName": "Write"}]}
    others = [ADD_RULE | {"behavior": "deny"}, ADD_RULE | {"rules": [7]}, ADD_RULE | {"rules": None}, 7]
    editor.answers = ["Always allow"]
    output = await relay(box, "PermissionRequest", {**BASH, "permission_suggestions": [*others, wide]})
    assert output["hookSpecificOutput"]["decision"]["updatedPermissions"] == [wide]
    saved = f"Bash(touch *) and Write to {box.root / LOCAL}."
    assert f'"Always allow" adds {saved}' in editor.questions[0].message
    await eventually(lambda: editor.shown == [f"Asked Claude Code to add {saved}"])


async def test_always_allow_is_not_offered_where_no_rule_would_help(box, editor):
    await relay(box, "PermissionRequest", BASH)  # as Claude Code sends it under an ask rule
    for name, settings in [
        ("managed/managed-settings.json", {"allowManagedPermissionRulesOnly": True}),
        (LOCAL, {"permissions": {"ask": ["Bash(touch *)"]}}),
    ]:
        path = box.write(name, settings)
        await relay(box, "PermissionRequest", {**BASH, "permission_suggestions": [ADD_RULE]})
        path.unlink()
    assert [[each.title for each in asked.actions] for asked in editor.questions] == [
        ["Allow once", "Deny"]
    ] * 3


async def test_trust_covers_the_rule_that_the_agent_is_given_and_no_other(box, editor):
    box.write(LOCAL, mine := hooks("Stop", "true"))
    box.cli("trust", "--yes")
    editor.answers = ["Always allow"]
    await relay(box, "PermissionRequest", {**BASH, "permission_suggestions": []})
    for allow, holds in [([], True), (["Bash(touch x)"], True), (["Bash(touch x)", "Bash"], False)]:
        box.write(LOCAL, mine | {"permissions": {"allow": allow}})
        assert (box.cli("trust").code == 0) == holds


async def test_a_question_of_the_agents_own_stays_in_its_terminal(box, editor):
    call = {"tool_name": "AskUserQuestion", "tool_input": {"questions": []}}
    assert (await relay(box, "PermissionRequest", call), editor.questions) == (None, [])


async def test_an_agent_behind_the_proxy_is_asked_about_in_its_own_conversation(box, editor):
    output = await relay(box, "PermissionRequest", BASH, env={"HOOK_LSP_PROXIED": "abacus"})
    assert (output, editor.questions) == (None, [])


@pytest.mark.parametrize(("event", "fields"), [("PermissionRequest", BASH), ("Notification", NOTICE)])
async def test_with_no_editor_it_decides_nothing(box, event, fields):
    assert await relay(box, event, fields) is None


async def test_an_editor_that_dies_has_decided_nothing(box, editor):
    editor.answers = [asyncio.Future()]
    process = await start_relay(box, "PermissionRequest", BASH)
    await eventually(lambda: editor.questions)
    editor.process.kill()
    done = await outcome(process)
    assert (done.code, done.out) == (0, "")


async def test_the_prompt_is_withdrawn_when_the_agent_ends_the_relay(box, editor):
    editor.answers = [prompt := asyncio.Future()]
    process = await start_relay(box, "PermissionRequest", BASH)
    await eventually(lambda: editor.questions)
    process.kill()
    await process.wait()
    await eventually(prompt.cancelled)


@pytest.mark.parametrize(
    ("event", "fields"), [("PostToolUse", BASH), ("PostToolUseFailure", BASH), ("Stop", {})]
)
async def test_the_prompt_is_withdrawn_once_the_agent_has_moved_on(box, editor, event, fields):
    editor.answers = [prompt := asyncio.Future()]
    process = await start_relay(box, "PermissionRequest", BASH)
    await eventually(lambda: editor.questions)
    await relay(box, "PostToolUse", {**BASH, "tool_input": {"command": "ls"}})
    await relay(box, event, {**fields, "session_id": "another"})
    await relay(box, event, {**fields, "agent_id": "subagent"})
    assert not prompt.done()
    await relay(box, event, fields)
    await eventually(prompt.cancelled)
    assert (await outcome(process)).out == ""


@pytest.mark.parametrize(
    ("event", "hook", "output"),
    [
        (
            "PreToolUse",
            BLOCKS,
            {"decision": "block", "reason": "no"}
            | specific("PreToolUse", permissionDecision="deny", permissionDecisionReason="no"),
        ),
        ("PreToolUse", "exit 2", {"decision": "block"} | specific("PreToolUse", permissionDecision="deny")),
        ("PreToolUse", "true", None),
        *(
            (event, says(event, **fields), specific(event, **fields))
            for event, fields in [
                ("PreToolUse", {"permissionDecision": "ask", "updatedInput": {"command": "ls"}}),
                ("PermissionRequest", {"decision": {"behavior": "allow", "updatedPermissions": [NEW_MODE]}}),
                ("PostToolUse", {"updatedToolOutput": HIDDEN, "additionalContext": "mind"}),
                ("PermissionDenied", {"retry": True}),
            ]
        ),
        ("UserPromptSubmit", "echo mind", specific("UserPromptSubmit", additionalContext="mind")),
        ("UserPromptSubmit", BLOCKS, {"decision": "block", "reason": "no"}),
        ("Stop", says("Stop", additionalContext="go on"), {"decision": "block", "reason": "go on"}),
        ("Stop", prints(ends := {"continue": False, "stopReason": "enough", "systemMessage": "hi"}), ends),
    ],
)
async def test_another_hosts_verdict_comes_in_the_callers_format(box, route, event, hook, output):
    box.write(ABACUS_USER, hooks(event, hook))
    assert await relay(box, event, BASH, *RUN) == output


async def test_hipmmcode_is_answered_as_it_reads_and_its_tools_get_the_other_hosts_names(box, route):
    guard = hooks("PreToolUse", BLOCKS, matcher="Write")
    box.write(ABACUS_USER, together(guard, hooks("SessionStart", "echo mind"), hooks("Stop", BLOCKS)))
    env = {"HIPMMCODE_PROJECT_DIR": str(box.project)}
    call = {"tool_name": "FileWrite", "tool_input": {"file_path": "/x", "content": ""}}
    assert (await relay(box, "PreToolUse", call, *RUN, env=env))["decision"] == "block"
    assert await relay(box, "SessionStart", {}, *RUN, env=env) == {"additionalContext": "mind"}
    assert "hipmmcode cannot: no" in (await relay(box, "Stop", {}, *RUN, env=env))["systemMessage"]


async def test_hooks_get_the_agents_environment_and_project(box, route):
    (inner := box.project / "inner").mkdir()
    box.write(ABACUS_USER, hooks("Stop", 'echo "$MINE $ABACUS_PROJECT_DIR $HOOK_LSP_DEPTH" >> ran'))
    await relay(box, "Stop", {"cwd": str(inner)}, *RUN, env={"MINE": "venv", "HOOK_LSP_DEPTH": "1"})
    assert box.ran() == [f"venv {box.project} 2"]


async def test_the_callers_own_hooks_never_run_again(box, route):
    back = shlex.join([*COMMAND, "relay", "--host", "abacus", "--run", "claude"])
    box.write(CLAUDE_USER, hooks("Stop", "echo claude >> ran"))
    box.write(ABACUS_USER, hooks("Stop", "echo abacus >> ran", back))
    await relay(box, "Stop", {}, "--run", "claude")
    await relay(box, "Stop", {}, "--run", "abacus", env={"ABACUS_PROJECT_DIR": str(box.project)})
    await relay(box, "Stop", {}, "--run", "abacus", env={"HOOK_LSP_PROXIED": "abacus"})
    assert box.ran() == []
    await relay(box, "Stop", {}, "--run", "abacus")
    assert box.ran() == ["abacus"]


async def test_once_and_a_warning_hold_across_processes_for_one_conversation(box, route):
    box.write(ABACUS_USER, hooks("Stop", command("echo once >> ran", once=True), "exit 1"))
    outputs = await asyncio.gather(*(relay(box, "Stop", {}, *RUN) for _ in range(3)))
    assert box.ran() == ["once"]
    assert ["Hook failed" in each["systemMessage"] for each in outputs if each] == [True]
    await relay(box, "Stop", {"session_id": "s2"}, *RUN)
    await relay(box, "SessionEnd", {}, *RUN)
    await relay(box, "Stop", {}, *RUN)
    assert box.ran() == ["once"] * 3


async def test_an_async_hook_outlives_the_relay_and_nothing_is_left(box, route):
    waits = command("until [ -e go ]; do sleep 0.05; done; echo late >> ran", async_=True)
    box.write(ABACUS_USER, hooks("SessionEnd", waits))
    assert await relay(box, "SessionEnd", {}, *RUN) is None
    (box.project / "go").touch()
    await eventually(lambda: box.ran() and not any((box.root / "tmp").iterdir()))


async def test_a_killed_relay_takes_its_hooks_with_it(box, route):
    box.write(ABACUS_USER, hooks("Stop", "echo $$ >> ran; exec sleep 300"))
    process = await start_relay(box, "Stop", {}, *RUN)
    [pid] = await eventually(box.ran)
    process.kill()
    await process.wait()
    await eventually(lambda: not is_alive(pid))


async def test_a_guard_holds_when_the_editor_dies_under_it(box, editor):
    box.write(ABACUS_USER, hooks("PreToolUse", f"[ -e ran ] || {{ echo 1 > ran; sleep 2; }}; {BLOCKS}"))
    process = await start_relay(box, "PreToolUse", BASH, *RUN)
    await eventually(box.ran)
    editor.process.kill()
    assert (await outcome(process)).json["decision"] == "block"


@pytest.mark.parametrize(("event", "code"), [("PreToolUse", 2), ("Stop", 1)])
async def test_with_no_editor_a_tool_call_is_blocked_when_its_guards_runner_dies(box, event, code):
    box.write(ABACUS_USER, hooks(event, "kill -9 $PPID"))
    done = await outcome(await start_relay(box, event, BASH, *RUN))
    assert (done.code, "Cannot reach" in done.err) == (code, True)


async def test_a_guard_holds_when_the_agents_folder_was_deleted(box, route, monkeypatch):
    box.write(ABACUS_USER, hooks("PreToolUse", BLOCKS))
    (gone := box.project / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    for cwd in (str(gone), None):
        assert (await relay(box, "PreToolUse", {**BASH, "cwd": cwd}, *RUN))["decision"] == "block"


async def test_an_untrusted_project_runs_nothing_and_says_so(box, route):
    box.write(ABACUS, hooks("PreToolUse", BLOCKS))
    assert "hook-lsp trust" in (output := await relay(box, "PreToolUse", BASH, *RUN))["systemMessage"]
    assert (list(output), await relay(box, "PreToolUse", BASH, *RUN)) == (["systemMessage"], None)
    assert route is None or len(route.questions) == 1
    box.cli("trust", "--yes")
    assert (await relay(box, "PreToolUse", BASH, *RUN))["decision"] == "block"


async def test_a_server_that_fails_on_a_tool_call_does_not_let_it_through(box):
    async def fail(reader, writer):
        peer = Peer(reader, writer)
        peer.send(id=(await peer.receive())["id"], error={"code": -32603, "message": "KeyError"})
        writer.close()

    path = f"{box.env['XDG_RUNTIME_DIR']}/faulty"
    async with await asyncio.start_unix_server(fail, path):
        done = await outcome(await start_relay(box, "PreToolUse", BASH, "--socket", path))
    assert (done.code, "KeyError" in done.err) == (2, True)


async def test_a_named_socket_that_is_gone_blocks_a_tool_call(box):
    done = await outcome(await start_relay(box, "PreToolUse", BASH, "--socket", str(box.root / "gone")))
    assert (done.code, "Cannot reach" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("flags", "stdin", "cause"),
    [
        ((), "nope", "JSON on stdin"),
        ((), "[]", "hook_event_name"),
        (("--run", "nope"), '{"hook_event_name": "Stop"}', "nope"),
        (("--run=nope",), "{}", "nope"),
        (("--rn", "abacus"), "{}", "--rn"),
        (RUN, '{"hook_event_name": "PostToolUse"}', "tool_name"),
    ],
)
def test_bad_input_names_its_cause_and_never_exits_2(box, flags, stdin, cause):
    done = box.process("relay", *flags, stdin=stdin)
    assert (done.code, cause in done.err, "Traceback" in done.err) == (1, True, False)


async def test_the_path_to_the_editor_imports_nothing_slow(box, editor):
    code = (
        "import sys; old = {*sys.modules}; import hook_lsp.cli as c; c.main(); print(*{*sys.modules} - old)"
    )
    stdin = '{"hook_event_name": "Notification", "message": "Look here"}'
    arguments = [sys.executable, "-c", code, "relay", "--host", "claude", *RUN]
    done = await asyncio.to_thread(subprocess.run, arguments, input=stdin, capture_output=True, text=True)
    await eventually(lambda: editor.shown == ["Look here"])
    loaded = {each.partition(".")[0] for each in done.stdout.split()}
    assert loaded - sys.stdlib_module_names == {"hook_lsp"}
    assert not loaded & {"typing", "dataclasses", "argparse", "pathlib", "asyncio"}
