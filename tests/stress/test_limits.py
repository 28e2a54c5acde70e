"""Past each limit in docs/limits.md there is a clear refusal, and the server goes on."""

import json
import os
import subprocess

import pytest

from hook_lsp.base.files import MAX_BYTES
from hook_lsp.rpc.framing import MAX_BODY, frame
from hook_lsp.runtime.handlers.pipes import MAX_OUTPUT
from tests.peer import socket_of
from tests.stress.rig import start_server
from tests.support import ABACUS, ABACUS_USER, BASH, CLAUDE_USER, COMMAND, command, eventually, hooks, script


def nested(depth):
    return "[" * depth + "]" * depth


async def test_waiting_for_a_slot_does_not_count_against_a_hooks_timeout(box):
    hogs = hooks("Stop", *(f"echo >> ran; until [ -e go ]; do sleep 0.1; done # {n}" for n in range(100)))
    timeout = 5
    box.write(ABACUS_USER, hogs)
    guarded = box.write("guard.json", hooks("PreToolUse", command("touch started; exit 2", timeout=timeout)))
    clock = box.write(
        "clock.json", hooks("PreCompact", command("sleep 600", timeout=timeout + 1, async_=True))
    )
    async with start_server(box) as server:
        editor = server.editor
        session = await server.open(editor, host="claude", settings=[str(guarded), str(clock)])
        hogging = editor.start("hooks/dispatch", sessionId=await server.open(editor), event="Stop")
        await eventually(box.ran)
        waiting = editor.start("hooks/dispatch", sessionId=session, event="PreToolUse", input=BASH)
        # Async hooks have slots of their own, so this one times out while the guard still waits.
        await editor.call("hooks/dispatch", sessionId=session, event="PreCompact")
        await eventually(
            lambda: any(each["params"].get("run", {}).get("timedOut") for each in editor.notices)
        )
        assert not (box.project / "started").exists()
        box.write("project/go", "")
        verdict = (await editor.response(waiting))["result"]
        assert (verdict["decision"], verdict["runs"][0]["timedOut"]) == ("block", False)
        assert {run["status"] for run in (await editor.response(hogging))["result"]["runs"]} == {"completed"}


@pytest.mark.parametrize("route", ["stdio", "socket"])
async def test_a_message_past_the_limit_is_refused_at_its_header_and_its_body_is_not_read(box, route):
    async with start_server(box) as server:
        caller = server.editor if route == "stdio" else await server.connect()
        caller.writer.write(b"Content-Length: %d\r\n\r\n" % (MAX_BODY + 1))
        [refusal] = await eventually(lambda: caller.unexpected)
        assert refusal["error"] == {"code": -32700, "message": "A message is past the limit of 64 MiB."}
        inner = frame({"id": "inner", "method": "hooks/history"})
        caller.writer.write(inner.ljust(MAX_BODY + 1 - len(inner)) + inner)
        assert await caller.call("hooks/history") == {"runs": [], "skips": []}
        assert caller.unexpected == [refusal]


@pytest.mark.parametrize(("depth", "decision"), [(98, "block"), (99, None)])
async def test_a_param_is_nested_100_deep_at_most(box, depth, decision):
    box.write(ABACUS_USER, hooks("PreToolUse", "exit 2"))
    async with start_server(box) as server:
        given = {"tool_name": "Bash", "tool_input": {"a": json.loads(nested(depth))}}
        session = await server.open(server.editor)
        answer = await server.editor.call(
            "hooks/dispatch", sessionId=session, event="PreToolUse", input=given
        )
    assert answer.get("decision") == decision
    assert decision or answer["message"] == "input: it is nested past the limit of 100 levels."


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"a": "' + "a" * MAX_BYTES + '"}', "limit of 2 MiB"), (nested(100_000), "limit of 100 levels")],
    ids=["size", "nesting"],
)
async def test_a_file_past_a_limit_is_refused_in_the_editor_and_on_disk(box, editor, text, cause):
    assert [cause in each.message for each in await editor.diagnose(ABACUS, text)] == [True]
    assert await editor.diagnose(ABACUS, "{}") == []
    box.write(ABACUS_USER, text)
    assert [cause in each for each in (await editor.conversation()).warnings] == [True]


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ('{"a": "' + "a" * MAX_OUTPUT + '"}', "limit of 8 MiB"),
        (f'{{"a": {nested(900)}}}', "limit of 200 levels"),
    ],
    ids=["size", "nesting"],
)
async def test_output_past_a_limit_fails_the_hook(box, editor, output, cause):
    box.write("project/output", output.encode())
    box.write(ABACUS_USER, hooks("PreToolUse", command("cat output", onFailure="block")))
    verdict = await (await editor.conversation()).dispatch("PreToolUse", BASH)
    assert (verdict["decision"], cause in verdict["reason"]) == ("block", True)


def test_a_script_past_the_limit_is_not_read(box):
    body = '#!/bin/sh\necho \'{"decision": "nonsense"}\'\n'
    box.write(CLAUDE_USER, hooks("Stop", "<project>/a.sh"))
    box.write("project/a.sh", script(body))
    assert box.findings(CLAUDE_USER) != []
    box.write("project/a.sh", script(body + "#" * 256 * 1024))
    assert box.findings(CLAUDE_USER) == []


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (lambda: f'"{"a" * MAX_BODY}"', "limit of 64 MiB"),
        (lambda: f'"{"é" * (MAX_BODY // 5)}"', "limit of 64 MiB"),
        (lambda: nested(200), "limit of 100 levels"),
        (lambda: nested(100_000), "limit of 100 levels"),
    ],
    ids=["size", "size once escaped", "nesting", "nesting that Python cannot read"],
)
async def test_a_relay_past_a_limit_blocks_only_a_call_that_guards_were_to_see(box, editor, value, cause):
    flags = ("--socket", await socket_of(editor), "--run", "abacus")
    for event, code in (("PreToolUse", 2), ("PostToolUse", 1)):
        given = f'{{"hook_event_name": "{event}", "tool_name": "Bash", "tool_input": {{"a": {value()}}}}}'
        done = box.process("relay", *flags, stdin=given)
        assert (done.code, done.out, cause in done.err) == (code, "", True)
    assert await editor.call("hooks/history") == {"runs": [], "skips": []}


@pytest.mark.parametrize(
    "arguments", [["relay"], ["run", "Stop", "--host", "claude", "--input", "/dev/zero"]]
)
def test_endless_input_is_refused(arguments):
    with open("/dev/zero") as endless:
        done = subprocess.run([*COMMAND, *arguments], stdin=endless, capture_output=True, timeout=60)
    assert (done.returncode != 0, b"past the limit of 64 MiB" in done.stderr) == (True, True)


def test_a_gitignore_of_many_stars_is_followed_and_stalls_nothing(box):
    box.write("project/.gitignore", "*a" * 30 + "*b\n")
    for name in ("a" * 200, "a" * 200 + "b"):
        box.write(f"project/{name}/.claude/settings.json", "{,}")
    findings = box.process("check", "--format", "json").json["findings"]
    assert {"ab/" in json.dumps(each) for each in findings} == {False}


async def test_a_long_context_is_cut_where_it_cannot_be_saved(box, editor):
    box.write(CLAUDE_USER, hooks("SessionStart", 'rm -r "$TMPDIR"/hook-lsp-*; printf %12000s x | tr " " x'))
    verdict = await (await editor.conversation("claude")).dispatch("SessionStart")
    assert (verdict["context"], os.listdir(box.env["TMPDIR"])) == (["x" * 10_000], [])
