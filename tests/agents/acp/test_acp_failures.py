"""A bug in the proxy costs one message, and lets no guarded request through."""

import pytest

from tests.agents.acp.agent import shell
from tests.support import eventually

BREAKS_ONCE = """
from hook_lsp.acp import calls
from hook_lsp.acp import chat

def broken(*arguments, **options):
    {owner}.{name} = sound
    raise RuntimeError("a bug")

sound, {owner}.{name} = {owner}.{name}, broken
"""


@pytest.fixture
def breaks(box, start):
    """Makes the first call of a method fail, in the proxy's process."""

    def breaks(method):
        owner, _, name = method.rpartition(".")
        module = box.write("bug/sitecustomize.py", BREAKS_ONCE.format(owner=owner, name=name))
        box.env["PYTHONPATH"] = str(module.parent)

    return breaks


async def carries_on(box, rig):
    assert await rig.agent.ask(shell("ls", "later")) == "once"
    assert "RuntimeError: a bug" in (box.root / "stderr").read_text()
    (box.root / "stderr").write_text("")  # the rig allows no other traceback


async def test_a_guarded_request_is_refused(box, start, breaks):
    breaks("calls.Calls.update")
    rig = await start()
    assert "a bug" in (await rig.agent.response(rig.agent.start_asking(shell("make"))))["error"]["message"]
    assert rig.editor.questions == []
    await carries_on(box, rig)


async def test_a_result_that_could_not_have_its_hooks_is_withheld(box, start, breaks):
    breaks("chat.Chat.fire_result")
    rig = await start()
    assert "error" in await rig.agent.call("fs/read_text_file", path=str(box.write("project/a", "")))
    await carries_on(box, rig)


async def test_an_update_still_reaches_the_editor(box, start, breaks):
    breaks("chat.Chat.observe")
    rig = await start()
    rig.agent.say("Hello")
    await eventually(lambda: rig.editor.shown == "Hello")
    await carries_on(box, rig)


async def test_a_conversation_that_cannot_be_set_up_is_an_error(box, start, breaks):
    breaks("chat.Chat.__init__")
    rig = await start(until="initialize")
    number = rig.editor.start("session/new", cwd=str(box.project), mcpServers=[])
    await rig.agent.answer("session/new", sessionId="s0")
    assert "a bug" in (await rig.editor.response(number))["error"]["message"]
    await rig.open()
    await rig.begin()
    await carries_on(box, rig)


async def test_a_conversation_that_cannot_end_spares_the_others(box, start, breaks):
    breaks("chat.Chat.end")
    rig = await start(until="session")
    await rig.open()  # in place of the first
    await rig.begin()
    await carries_on(box, rig)
