"""What only one of the two routes has: a `Person`, or an editor that can be lost."""

import asyncio

import pytest

import hook_lsp
from hook_lsp import ConversationError, open_conversation
from tests.support import ABACUS, eventually, hooks

TOUCH = ("Bash", {"command": "touch x"})


class Broken(hook_lsp.Person):
    def tell(self, level, text):
        raise RuntimeError("no screen")

    async def ask(self, question, choices):
        raise RuntimeError("no keyboard")


class Agreeable(hook_lsp.Person):
    def __init__(self, *answers):
        self.answers, self.texts = list(answers), []

    def tell(self, level, text):
        self.texts.append(text)

    async def ask(self, question, choices):
        self.texts.append(question)
        return self.answers.pop(0) if self.answers else choices[0]


@pytest.mark.parametrize("person", [None, Broken(), Agreeable(None, None)])
async def test_without_an_answer_nothing_is_trusted_or_allowed(box, person):
    box.write(ABACUS, hooks("PreToolUse", "echo yes >> ran"))
    async with open_conversation("abacus", ".", person=person) as conversation:
        assert not (await conversation.authorize(*TOUCH)).allowed
    assert box.ran() == []


@pytest.mark.parametrize("answer", ["yes", "allow once", "", True, False, "Trust", ["Allow once"]])
async def test_an_answer_that_is_none_of_the_choices_is_an_error(answer):
    async with open_conversation("abacus", ".", person=Agreeable(answer, "Allow once")) as conversation:
        with pytest.raises(ConversationError, match=r'must be "Allow once", .*"Deny".*, not '):
            await conversation.authorize(*TOUCH)
        assert (await conversation.authorize(*TOUCH)).allowed


async def test_always_allow_is_an_error_where_it_is_not_offered():
    async with open_conversation("abacus", ".", person=Agreeable("Always allow")) as conversation:
        with pytest.raises(ConversationError, match='"Allow once" or "Deny", not "Always allow"'):
            await conversation.authorize(*TOUCH, requires_confirmation=True)


async def test_a_wrong_answer_about_trust_lets_no_call_past_the_guards(box):
    options = {"person": Agreeable("y", "y", "y"), "permission_mode": "bypassPermissions"}
    async with open_conversation("abacus", ".", **options) as conversation:
        box.write(ABACUS, hooks("PreToolUse", "echo yes >> ran; exit 2"))
        calls = (conversation.authorize(*TOUCH) for _ in range(2))
        results = await asyncio.gather(*calls, return_exceptions=True)
    assert [type(each) for each in results] == [ConversationError] * 2
    with pytest.raises(ConversationError, match=r'^The answer to a prompt must be "Trust", .*not "y"'):
        async with open_conversation("abacus", ".", **options):
            pass
    assert box.ran() == []


async def test_an_editor_is_shown_the_error_in_its_answer(editor):
    socket, editor.answers = (await editor.call("hooks/socket"))["path"], ["Always allow"]
    async with open_conversation("abacus", ".", socket=socket) as conversation:
        assert not (await conversation.authorize(*TOUCH, requires_confirmation=True)).allowed
    await eventually(lambda: any('not "Always allow"' in each for each in editor.shown))


async def test_a_person_gets_files_to_review_and_no_terminal_escapes(box):
    path, person = (
        box.write(ABACUS, hooks("PreToolUse", r"printf '\033[2Jgone' >&2; exit 1")),
        Agreeable("Review"),
    )
    async with open_conversation("abacus", ".", person=person) as conversation:
        assert (await conversation.authorize("Bash", {"command": "touch \x1b[2J"})).allowed
    assert f"Review {path}" in person.texts
    assert any("gone" in each for each in person.texts)
    assert not any("\x1b" in each for each in person.texts)


async def test_over_a_socket_the_agents_person_is_never_asked(box, editor):
    box.write(ABACUS, hooks("PreToolUse", "echo yes >> ran"))
    socket, person = (await editor.call("hooks/socket"))["path"], Agreeable()
    async with open_conversation("abacus", ".", socket=socket, person=person) as conversation:
        assert not (await conversation.authorize(*TOUCH)).allowed
    assert (box.ran(), person.texts, len(editor.questions)) == ([], [], 2)


async def test_losing_the_editor_is_an_error(editor):
    editor.answers = [asyncio.get_running_loop().create_future()]
    socket = (await editor.call("hooks/socket"))["path"]
    async with open_conversation("abacus", ".", socket=socket) as conversation:
        waiting = asyncio.create_task(conversation.authorize(*TOUCH))
        await eventually(lambda: editor.questions)
        editor.process.kill()
        for call in (waiting, conversation.authorize("Read", {"file_path": "a"})):
            with pytest.raises(ConversationError, match="closed"):
                await call
    await editor.process.wait()
    for path in (socket, "missing.sock"):
        with pytest.raises(ConversationError, match="Cannot reach the editor"):
            async with open_conversation("abacus", ".", socket=path):
                pass
