"""Slow work holds up no typing. Nothing is timed: the slow work cannot end before the answers have come."""

import asyncio
import json
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from hook_lsp.rpc.framing import frame
from tests.client import start_editor
from tests.support import ABACUS, ABACUS_USER, CLAUDE, eventually, hooks

WATCHED = [sys.executable, str(Path(__file__).with_name("watched_server.py"))]


@pytest.fixture
async def editor(box):
    async with start_editor(box, program=WATCHED) as editor:
        yield editor
        (box.home / "go").touch()


def loaded(box):
    log = box.home / "loaded"
    return [json.loads(line) for line in log.read_text().split("\n")[:-1]] if log.exists() else []


def text_of(event):
    return json.dumps(hooks(event, "true"), indent=2)


async def events_offered(editor, document):
    params = types.CompletionParams(document, types.Position(2, 6))
    found = await asyncio.wait_for(editor.text_document_completion_async(params), 60)
    return [item.label for item in found.items]


async def test_a_burst_is_checked_once_at_its_newest_version(box, editor):
    await editor.diagnose(CLAUDE, text_of("Stop"))
    uri = (box.root / CLAUDE).as_uri()
    changes = (
        {"textDocument": {"uri": uri, "version": n}, "contentChanges": [{"text": text_of(f"Stop{n}")}]}
        for n in range(2, 10)
    )
    burst = b"".join(frame({"method": types.TEXT_DOCUMENT_DID_CHANGE, "params": each}) for each in changes)
    editor.process.stdin.write(burst)
    await eventually(lambda: editor.checked[uri] == 9)
    assert '"Stop9"' in editor.diagnostics[uri][0].message
    assert loaded(box) == [text_of("Stop"), text_of("Stop9")]


async def test_typing_goes_on_during_a_long_check_and_only_its_last_version_is_checked(box, editor):
    document = editor.type(CLAUDE, text_of("HOLD"))
    await eventually(lambda: loaded(box))
    # What an editor asks for after each edit needs the whole file too.
    waiting = asyncio.gather(
        editor.lenses(document),
        editor.hints(document),
        editor.text_document_document_link_async(types.DocumentLinkParams(document)),
        editor.text_document_document_symbol_async(types.DocumentSymbolParams(document)),
    )
    assert [each.code for each in await editor.diagnose(ABACUS, text_of("Other"))] == ["unknown-event"]
    for typed in ("S", "St", "Sto"):
        assert "Stop" in await events_offered(editor, editor.type(CLAUDE, text_of(typed)))
    assert document.uri not in editor.checked
    (box.home / "go").touch()
    await eventually(lambda: document.uri in editor.checked)
    await waiting
    assert editor.checked[document.uri] == 4
    assert loaded(box) == [text_of("HOLD"), text_of("Other"), text_of("Sto")]


async def test_the_check_of_a_closed_file_holds_up_no_answer_and_the_next_waits_for_it(box):
    for name in "ab":
        box.write(f"project/{name}/.claude/settings.json", text_of("HOLD"))
    box.write(ABACUS_USER, hooks("Stop", "true"))
    async with start_editor(box, program=WATCHED) as editor:
        await eventually(lambda: loaded(box))
        assert [each.code for each in await editor.diagnose(CLAUDE, text_of("Stopp"))] == ["unknown-event"]
        assert (await (await editor.conversation()).dispatch("Stop"))["runs"]
        await asyncio.wait_for(editor.shutdown_async(None), 60)
        assert loaded(box) == [text_of("HOLD"), text_of("Stopp")]
        editor.exit(None)
        (box.home / "go").touch()
        assert await asyncio.wait_for(editor.process.wait(), 60) == 0


async def test_typing_goes_on_while_hooks_run(box, editor):
    wait = 'echo {} >> ran; until [ -e "$HOME/go" ]; do sleep 0.1; done'
    box.write(ABACUS_USER, hooks("Stop", *map(wait.format, range(5))))
    conversation = await editor.conversation()
    running = asyncio.create_task(conversation.dispatch("Stop"))
    await eventually(lambda: len(box.ran()) == 5)
    assert "Stop" in await events_offered(editor, editor.type(CLAUDE, text_of("St")))
    assert [each.code for each in await editor.diagnose(CLAUDE, text_of("Stopp"))] == ["unknown-event"]
    assert not running.done()
    (box.home / "go").touch()
    assert [run["status"] for run in (await running)["runs"]] == ["completed"] * 5
