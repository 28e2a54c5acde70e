"""One change to a project is one question, however many conversations are open in it."""

import asyncio

import pytest

from tests.support import ABACUS, BASH, eventually, hooks


@pytest.fixture
async def talks(box, editor):
    box.write(ABACUS, hooks("PreToolUse", "true"))
    assert box.cli("trust", "--yes").code == 0
    opened = [await editor.conversation() for _ in range(10)]
    box.write(ABACUS, hooks("PreToolUse", "exit 2"))
    return opened


async def decisions(talks):
    return {
        each["decision"] for each in await asyncio.gather(*(t.dispatch("PreToolUse", BASH) for t in talks))
    }


@pytest.mark.parametrize(("answer", "decision"), [("Trust", "block"), ("Not now", "ask")])
async def test_one_answer_holds_for_every_open_conversation(editor, talks, answer, decision):
    editor.answers = [answer]
    assert [await decisions(talks[:5]), await decisions(talks[5:])] == [{decision}, {decision}]
    assert len(editor.questions) == 1


async def test_a_new_conversation_asks_again_after_not_now(editor, talks):
    editor.answers = ["Not now", "Trust"]
    assert await decisions(talks) == {"ask"}
    await editor.conversation()
    assert (await decisions(talks), len(editor.questions)) == ({"block"}, 2)


async def test_trust_at_the_command_line_withdraws_the_question(box, editor, talks):
    editor.answers = [never := asyncio.Future()]
    pending = asyncio.create_task(decisions(talks))
    await eventually(lambda: editor.questions)
    assert box.cli("trust", "--yes").code == 0
    assert await pending == {"block"}
    await eventually(never.cancelled)


async def test_the_next_conversation_asks_when_the_first_is_interrupted(editor, talks):
    editor.answers = [asyncio.Future(), "Trust"]
    first = asyncio.create_task(decisions(talks[:1]))
    await eventually(lambda: editor.questions)
    rest = asyncio.create_task(decisions(talks[1:]))
    await talks[0].call("session/interrupt")
    assert (await first, await rest) == ({"none"}, {"block"})
