"""Settings and trust are written by servers that get killed, and by several at once."""

import asyncio
import json
import os
import signal

import pytest

from hook_lsp.runtime.trust.store import store_path
from tests.stress.rig import start_server
from tests.support import ABACUS, ABACUS_USER, hooks

# Python imports this at its start. The server then kills itself at the given step of its write to the file.
SITECUSTOMIZE = """
import os, signal, sys

def watch(event, arguments):
    if event == {step!r} and any({name!r} in str(each) for each in arguments):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
"""


async def open_trusted(server, project):
    """The caller's yes to the prompt is a write to the trust store."""
    return await server.open(server.editor, workspace=project.as_uri())


async def always_allow(server, session, line):
    server.editor.choice = "Always allow"
    call = {"toolName": "Bash", "toolInput": {"command": line}}
    return await server.editor.call("hooks/authorize", sessionId=session, **call)


def new_project(box, name):
    return box.write(f"{name}/.abacusai/config.json", hooks("Stop", "true")).parent.parent


def trusted():
    return set(json.loads(store_path().read_text())["projects"])


@pytest.mark.parametrize("written", ["settings", "trust"])
async def test_a_killed_writer_leaves_the_file_whole_and_its_draft_to_the_next(box, monkeypatch, written):
    box.write(ABACUS, {"permissions": {"allow": ["Bash(old)"]}})
    assert box.cli("trust", "--yes").code == 0
    path = box.root / ABACUS if written == "settings" else store_path()
    other = new_project(box, "other")
    before, beside = path.read_bytes(), set(os.listdir(path.parent))

    async def write(server):
        session = await open_trusted(server, box.project if written == "settings" else other)
        if written == "settings":
            await always_allow(server, session, "new")

    for number, step in enumerate(("tempfile.mkstemp", "os.chmod", "os.rename", "os.rename")):
        site = box.write(f"site{number}/sitecustomize.py", SITECUSTOMIZE.format(step=step, name=path.name))
        with monkeypatch.context() as patch:
            patch.setenv("PYTHONPATH", str(site.parent))
            async with start_server(box) as server:
                with pytest.raises(AssertionError, match="got no answer"):
                    await write(server)
                assert await server.process.wait() == -signal.SIGKILL
        assert path.read_bytes() == before
        assert len(set(os.listdir(path.parent)) - beside) == (0 if step == "tempfile.mkstemp" else 1)

    async with start_server(box) as server:  # nor is the dead writer's lock in its way
        await write(server)
    assert set(os.listdir(path.parent)) == beside
    if written == "settings":
        assert json.loads(path.read_text()) == {"permissions": {"allow": ["Bash(old)", "Bash(new)"]}}
    else:
        assert trusted() == {str(box.project), str(other)}


async def test_two_servers_lose_no_update_and_a_reader_never_sees_a_part(box):
    path = box.write(ABACUS, {"permissions": {"allow": ["Bash(old)"]}})
    assert box.cli("trust", "--yes").code == 0
    names = [f"p{number}" for number in range(40)]

    async def write(server, own):
        session = await open_trusted(server, box.project)
        await asyncio.gather(*(open_trusted(server, new_project(box, name)) for name in own))
        await asyncio.gather(*(always_allow(server, session, name) for name in own))

    async with start_server(box) as one, start_server(box) as two:
        writing = asyncio.gather(write(one, names[::2]), write(two, names[1::2]))
        while not writing.done():
            assert "Bash(old)" in json.loads(path.read_text())["permissions"]["allow"]
            assert str(box.project) in trusted()
            await asyncio.sleep(0.001)
        await writing
    allowed = json.loads(path.read_text())["permissions"]["allow"]
    assert sorted(allowed) == sorted(f"Bash({name})" for name in ("old", *names))
    assert trusted() == {str(box.project), *(str(box.root / name) for name in names)}
    assert os.listdir(path.parent) == [path.name]
    assert "nothing new to trust" in box.cli("trust").out


async def test_a_deny_rule_holds_while_another_program_saves_its_file_in_place(box, editor):
    box.write(ABACUS_USER, {"permissions": {"deny": ["Bash(touch *)"]}})
    talk = await editor.conversation(permissionMode="bypassPermissions")
    box.write(ABACUS_USER, "")
    assert not (await talk.authorize())["allowed"]
    box.write(ABACUS_USER, {})
    assert (await talk.authorize())["allowed"]
