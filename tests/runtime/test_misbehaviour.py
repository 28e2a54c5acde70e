"""Each of these has been a bug in some host."""

import asyncio
import os
import shlex
import signal
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support import (
    ABACUS_USER,
    BASH,
    CLAUDE,
    COMMAND,
    command,
    eventually,
    hooks,
    is_alive,
    prints,
    says,
)

STUBBORN = "trap '' TERM; sh -c 'sleep 600 & echo $! >> ran; wait' & echo $$ >> ran; wait"


async def two_pids(box):
    return await eventually(lambda: len(box.ran()) == 2 and box.ran())


async def test_it_never_reads_a_large_payload(start):
    talk = await start(hooks("PreToolUse", "exit 2", "wc -c"))
    verdict = await talk.dispatch(
        "PreToolUse", {"tool_name": "Write", "tool_input": {"content": "x" * 3_000_000}}
    )
    assert (verdict["decision"], int(verdict["runs"][1]["stdout"]) > 3_000_000) == ("block", True)


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads the peak memory from /proc")
async def test_it_prints_500_mb(editor, start):
    def peak_mb():
        return (
            int(Path(f"/proc/{editor.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0])
            / 1024
        )

    talk = await start(hooks("SessionStart", "yes | head -c 500000000"))
    before = peak_mb()
    [context] = (await talk.dispatch("SessionStart"))["context"]
    assert (len(context), peak_mb() - before < 60) == (10_000, True)


@pytest.mark.parametrize(
    ("handler", "decision", "words"),
    [
        (command(r"printf 'caf\351 \377' >&2; exit 2"), "block", "caf\ufffd"),
        (command(r"""printf '\357\273\277{"decision": "block", "reason": "bom"}'"""), "block", "bom"),
        (command("kill -SEGV $$"), "none", "signal 11"),
        (command("kill -KILL $$", onFailure="block"), "block", "signal 9"),
        (command("./gone", args=[]), "none", "could not start: ./gone"),
        (command("a\0b", onFailure="block"), "block", "could not start"),
        (
            command(prints({"decision": "block", "reason": "x" * 20}).replace("x", "\\ud800")),
            "block",
            "\ud800",
        ),
    ],
)
async def test_it_ends_oddly(start, handler, decision, words):
    verdict = await (await start(hooks("PreToolUse", handler))).dispatch("PreToolUse", BASH)
    assert verdict["decision"] == decision
    assert words in (verdict["reason"] or verdict["warnings"][0])


async def test_a_timeout_ends_the_group(box, start):
    verdict = await (await start(hooks("PreToolUse", command(STUBBORN, timeout=1)))).dispatch(
        "PreToolUse", BASH
    )
    assert "timed out after 1 s" in verdict["warnings"][0]
    pids = await two_pids(box)
    await eventually(lambda: not any(map(is_alive, pids)))


@pytest.mark.parametrize("how", ["interrupt", "close", "cancel", "stdin", "sigterm", "shutdown"])
async def test_each_way_of_stopping_ends_the_group(box, editor, start, how):
    talk = await start(hooks("PreToolUse", STUBBORN, says("PreToolUse", permissionDecision="allow")))
    params = {"sessionId": talk.id, "event": "PreToolUse", "input": BASH}
    pending = asyncio.ensure_future(editor.protocol.send_request_async("hooks/dispatch", params, "call"))
    pids = await two_pids(box)
    match how:
        case "interrupt" | "close":
            await talk.call(f"session/{how}")
            verdict = await pending
            assert (verdict["runs"][0]["status"], verdict["decision"], verdict["continue"]) == (
                "stopped",
                "block",
                False,
            )
        case "cancel":
            editor.cancel_request(types.CancelParams("call"))
            with pytest.raises(JsonRpcException, match="cancel"):
                await pending
            assert (await talk.dispatch("Stop"))["decision"] == "none"
        case "stdin":
            editor.process.stdin.close()
        case "sigterm":
            editor.process.terminate()
        case "shutdown":
            await editor.shutdown_async(None)
    await eventually(lambda: not any(map(is_alive, pids)))
    await asyncio.gather(pending, return_exceptions=True)


async def test_a_background_child_neither_holds_the_call_nor_dies(box, start):
    child = (
        "(until [ -e go ]; do sleep 0.02; done; head -c 1000000 /dev/zero && echo lived >> ran) & echo said"
    )
    talk = await start(hooks("SessionStart", child))
    assert (await talk.dispatch("SessionStart"))["context"] == ["said"]
    await talk.call("session/close")
    box.write("project/go", "")
    assert await eventually(box.ran) == ["lived"]


def test_a_hook_that_starts_an_agent_that_fires_it_again(box):
    box.write(ABACUS_USER, hooks("Stop", f"echo x >> ran; {shlex.join(COMMAND)} run Stop >> said"))
    box.verdict("Stop", {})
    assert "nested 3 deep" in (box.project / "said").read_text()
    assert len(box.ran()) == 3


@pytest.mark.parametrize(("on_failure", "decision"), [("continue", "ask"), ("block", "block")])
async def test_a_runaway_matcher_fails_and_stalls_nothing(box, editor, start, on_failure, decision):
    talk = await start(
        hooks("PreToolUse", command("echo x >> ran", onFailure=on_failure), matcher=r"^(\w+_?)+$")
    )
    pending = asyncio.create_task(talk.dispatch("PreToolUse", {"tool_name": "mcp__" + "a" * 60 + "-x"}))
    await talk.dispatch("Stop")
    await editor.diagnose(CLAUDE, "{}")
    assert not pending.done()
    verdict = await pending
    assert (verdict["decision"], "backtracking" in verdict["warnings"][0], box.ran()) == (decision, True, [])


@pytest.mark.parametrize("how", ["shutdown", "stdin", "both", "in flight"])
async def test_session_end_hooks_get_their_time(box, editor, start, how):
    talk = await start(hooks("SessionEnd", "echo began >> ran; sleep 1; echo ended >> ran"))
    if how == "in flight":
        pending = asyncio.create_task(talk.dispatch("SessionEnd"))
        await eventually(box.ran)
    if how == "both":  # as Neovim leaves
        editor.protocol.send_request("shutdown")
        await eventually(box.ran)
    if how in ("stdin", "both"):
        editor.process.stdin.close()
        await editor.process.wait()
    else:
        await editor.shutdown_async(None)
    assert box.ran() == ["began", "ended"]
    if how == "in flight":
        assert (await pending)["runs"][0]["status"] == "completed"
    assert os.listdir(box.root / "tmp") == []


async def test_a_signal_does_not_wait_for_a_session_end_hook_that_hangs(box, editor, start):
    await start(hooks("SessionEnd", STUBBORN))
    editor.process.send_signal(signal.SIGTERM)
    pids = await two_pids(box)
    await eventually(lambda: editor.process.returncode is not None and not any(map(is_alive, pids)))
    assert os.listdir(box.root / "tmp") == []


def test_exits_and_timeouts_are_seen_on_a_system_without_pidfd(box, monkeypatch):
    monkeypatch.delattr(os, "pidfd_open", raising=False)
    box.write(ABACUS_USER, hooks("Stop", "echo no >&2; exit 2", command("sleep 300", timeout=0.1)))
    runs = box.verdict("Stop", {})["runs"]
    assert [(run["exitCode"], run["stderr"], run["timedOut"]) for run in runs] == [
        (2, "no\n", False),
        (None, "", True),
    ]
