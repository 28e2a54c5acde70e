"""The server's own write to a trusted project file leaves the project trusted at every moment."""

from tests.support import ABACUS, eventually, hooks, together

LOGGED = together(hooks("ConfigChange", "echo changed >> ran"), hooks("SessionEnd", "echo ended >> ran"))


def added(box):
    return f"Added Bash(touch x) to {box.root / ABACUS}."


async def test_always_allow_holds_no_hook_back(box, editor):
    box.write(ABACUS, LOGGED)
    editor.answers = ["Trust", "Always allow"]
    talk = await editor.conversation()
    assert (await talk.authorize())["allowed"]
    assert (await talk.dispatch("SessionEnd"))["warnings"] == []
    assert (box.ran(), editor.shown) == (["changed", "ended"], [added(box)])


async def test_nor_does_it_in_another_conversation(box, editor):
    box.write(ABACUS, LOGGED)
    editor.answers = ["Trust", "Always allow"]
    talk, _ = await editor.conversation(), await editor.conversation()
    await talk.authorize()
    await eventually(lambda: box.ran() == ["changed", "changed"])
    assert editor.shown == [added(box)]
