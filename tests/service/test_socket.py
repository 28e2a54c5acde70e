import asyncio
import os
import stat
from pathlib import Path

import pytest

from tests.client import start_editor
from tests.peer import connect_peer, socket_of
from tests.support import (
    ABACUS,
    ABACUS_USER,
    BASH,
    CLAUDE_USER,
    command,
    eventually,
    hooks,
    is_alive,
    together,
)

TOUCH = {"toolName": "Bash", "toolInput": {"command": "touch x"}}
SLEEPS = "echo $$ >> ran; exec sleep 300"


@pytest.fixture
async def peer(editor):
    async with connect_peer(editor) as peer:
        yield peer


async def opened(box, peer, host="abacus", **params):
    result = await peer.call("hooks/session/open", host=host, workspace=box.project.as_uri(), **params)
    return {"sessionId": result["sessionId"]}


async def test_only_this_user_can_reach_the_socket_and_it_goes_with_the_server(box):
    async with start_editor(box) as editor:
        path = Path(await socket_of(editor))
        assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]
    assert list(path.parent.iterdir()) == []


async def test_the_socket_of_a_killed_server_is_removed_and_a_live_one_is_not(box, editor):
    async with start_editor(box) as killed:
        stale = await socket_of(killed)
        killed.process.kill()
    assert os.path.exists(stale)
    async with start_editor(box):
        assert not os.path.exists(stale)
        assert os.path.exists(await socket_of(editor))


async def test_a_folder_that_others_can_open_gets_no_socket_and_the_editor_is_still_served(box):
    folder = Path(box.env["XDG_RUNTIME_DIR"], "hook-lsp")
    folder.mkdir()
    folder.chmod(0o777)
    async with start_editor(box) as editor:
        assert await socket_of(editor) is None
    assert list(folder.iterdir()) == []


async def test_a_peer_gets_the_verdict_and_the_editor_gets_the_show(box, editor, peer):
    guard = command('echo "no, $WHO" >&2; exit 2', statusMessage="Checking")
    box.write(ABACUS_USER, hooks("PreToolUse", guard))
    session = await opened(box, peer, env={**box.env, "WHO": "peer"})
    verdict = await peer.call("hooks/dispatch", event="PreToolUse", input=BASH, **session)
    assert (verdict["decision"], verdict["reason"]) == ("block", "no, peer")
    assert [each["method"] for each in peer.heard] == ["hooks/didStart", "hooks/didFinish"]
    await eventually(lambda: any("no, peer" in each for each in editor.shown))
    [progress] = editor.progress_reports.values()
    assert progress[0].title == "Checking"


@pytest.mark.parametrize(("answer", "allowed"), [("Allow once", True), ("Deny", False), (None, False)])
async def test_the_editor_answers_a_peers_prompt(box, editor, peer, answer, allowed):
    editor.answers = [answer]
    result = await peer.call("hooks/authorize", **TOUCH, **await opened(box, peer))
    assert (result["allowed"], result["decidedBy"], peer.heard) == (allowed, "user", [])


async def test_a_peer_can_neither_answer_a_prompt_nor_grant_trust(box, editor, peer):
    box.write(ABACUS, hooks("PreToolUse", "echo guard >> ran"))
    editor.answers = ["Not now", held := asyncio.Future()]
    asking = peer.start("hooks/authorize", **TOUCH, **await opened(box, peer, trusted=True))
    await eventually(lambda: len(editor.questions) == 2)
    [prompt_id] = [each for each in editor.protocol._request_futures if isinstance(each, str)][-1:]
    peer.send(id=prompt_id, result={"title": "Allow once"})
    trust = {"command": "hook-lsp.trust", "arguments": [{"workspace": box.project.as_uri()}]}
    assert (await peer.call("workspace/executeCommand", **trust))["code"] == -32601
    held.set_result("Deny")
    assert (await peer.response(asking))["result"]["allowed"] is False
    assert box.ran() == []


async def test_a_peer_cannot_drive_the_conversation_of_another(box, editor, peer):
    theirs = await editor.conversation()
    for method in ("hooks/session/update", "hooks/session/close"):
        error = await peer.call(method, sessionId=theirs.id, permissionMode="bypassPermissions")
        assert error["code"] == -32602
    assert (await theirs.authorize())["allowed"] is False


async def test_an_id_that_was_closed_and_opened_by_another_is_no_longer_ones_own(box, editor, peer):
    session = await opened(box, peer, sessionId="same")
    await peer.call("shutdown")
    theirs = await editor.conversation(sessionId="same")
    assert (await peer.call("hooks/session/close", **session))["code"] == -32602
    assert (await theirs.dispatch("Stop"))["decision"] == "none"


async def test_a_peer_that_leaves_has_its_hooks_stopped_and_its_prompts_withdrawn(box, editor):
    waiting = together(
        hooks("Stop", SLEEPS, command(f"{SLEEPS} 1", async_=True)), hooks("SessionEnd", "touch ended")
    )
    box.write(ABACUS_USER, waiting)
    editor.answers = [prompt := asyncio.Future()]
    async with connect_peer(editor) as peer:
        session = await opened(box, peer)
        peer.start("hooks/dispatch", event="Stop", **session)
        peer.start("hooks/authorize", **TOUCH, **session)
        await eventually(lambda: len(box.ran()) == 2 and editor.questions)
    await eventually(lambda: prompt.cancelled() and not any(map(is_alive, box.ran())))
    await eventually((box.project / "ended").exists)


async def test_a_peer_can_cancel_a_request(box, peer):
    box.write(ABACUS_USER, hooks("Stop", SLEEPS))
    number = peer.start("hooks/dispatch", event="Stop", **await opened(box, peer))
    [pid] = await eventually(box.ran)
    peer.send(method="$/cancelRequest", params={"id": number})
    assert (await peer.response(number))["error"]["code"] == -32800
    assert not is_alive(pid)


async def test_a_peer_evaluates_its_own_handlers(box, editor, peer):
    box.write(CLAUDE_USER, hooks("Stop", {"type": "prompt", "prompt": "Done?"}))
    number = peer.start(
        "hooks/dispatch", event="Stop", **await opened(box, peer, "claude", evaluates=["prompt"])
    )
    while (message := await peer.receive())["method"] != "hooks/evaluate":
        pass
    peer.send(id=message["id"], result={"ok": False, "reason": "not yet"})
    assert "not yet" in (await peer.response(number))["result"]["reason"]
    assert editor.evaluations == []


async def test_bad_input_and_a_peers_exit_leave_the_server_serving(editor, peer):
    assert (await peer.call("initialize"))["capabilities"]["experimental"] == {"hooks": {"version": 1}}
    peer.writer.write(b"Content-Length: 5\r\n\r\n{nope")
    assert (await peer.receive())["error"]["code"] == -32700
    assert "host" in (await peer.call("hooks/session/open", host="nope", workspace="file:///"))["message"]
    assert await peer.call("shutdown") is None
    peer.send(method="exit")
    assert await peer.reader.read() == b""
    assert (await (await editor.conversation()).dispatch("Stop"))["decision"] == "none"


async def test_a_peer_that_does_not_wait_for_its_shutdown_gets_session_end_and_leaves_nothing(box, editor):
    waits = "echo begun >> ran; until [ -e go ]; do sleep 0.05; done; echo ended >> ran"
    box.write(ABACUS_USER, hooks("SessionEnd", command(waits, timeout=60)))
    async with connect_peer(editor) as peer:
        await opened(box, peer)
        peer.start("shutdown")
        await eventually(box.ran)
        peer.send(method="exit")
        await peer.reader.read()
    await editor.call("hooks/socket")
    (box.project / "go").touch()
    await eventually(lambda: box.ran() == ["begun", "ended"] and not any((box.root / "tmp").iterdir()))
