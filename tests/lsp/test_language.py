import json

import pytest
from lsprotocol import types

from tests.client import start_editor
from tests.support import CLAUDE, eventually, hooks


async def test_it_announces_the_hooks_methods(editor):
    assert editor.announced.experimental == {"hooks": {"version": 1}}


async def test_diagnostics_follow_the_typing(editor):
    [diagnostic] = await editor.diagnose(CLAUDE, hooks("Stopp", "true"))
    assert (diagnostic.code, diagnostic.data, str(diagnostic.range)) == (
        "unknown-event",
        {"disables": "hook"},
        "2:4-2:11",
    )
    assert await editor.diagnose(CLAUDE, hooks("Stop", "true")) == []
    await editor.diagnose(CLAUDE, "{")
    document = editor.type(CLAUDE, "{")
    editor.text_document_did_close(types.DidCloseTextDocumentParams(document))
    await eventually(lambda: not editor.diagnostics[document.uri])


async def test_it_is_silent_on_other_files(editor):
    other = editor.type("project/package.json", '{"hooks": {"Stopp": [,')
    await editor.diagnose(CLAUDE, "{}")
    assert other.uri not in editor.diagnostics
    assert (
        await editor.text_document_completion_async(types.CompletionParams(other, types.Position(0, 11)))
        is None
    )
    assert await editor.text_document_hover_async(types.HoverParams(other, types.Position(0, 3))) is None


@pytest.mark.parametrize(
    ("encoding", "codec", "unit"),
    [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2), ("utf-32", "utf-32-le", 4)],
)
async def test_ranges_after_emoji_with_crlf(box, encoding, codec, unit):
    line = '"x": "😀é\u2028😀", "hooks": {"Stopp": []}'
    column = len(line[: line.index('"Stopp"')].encode(codec)) // unit
    expected = f"1:{column}-1:{column + 7}"
    capabilities = types.ClientCapabilities(
        general=types.GeneralClientCapabilities(position_encodings=[encoding])
    )
    async with start_editor(box, capabilities) as editor:
        assert editor.announced.position_encoding == encoding
        [diagnostic] = await editor.diagnose(CLAUDE, f"{{\r\n{line}\r\n}}")
        document, position = editor.type(CLAUDE, f"{{\r\n{line}\r\n}}"), types.Position(1, column + 2)
        completion = await editor.text_document_completion_async(types.CompletionParams(document, position))
        hover = await editor.text_document_hover_async(types.HoverParams(document, position))
    assert [str(each.range) for each in (diagnostic, completion.items[0].text_edit, hover)] == [expected] * 3


async def test_snippets_only_for_an_editor_that_has_them(box, editor):
    async def first_event(editor):
        params = types.CompletionParams(
            editor.type(CLAUDE, '{\n    "hooks": {\n        \n    }\n}'), types.Position(2, 8)
        )
        return (await editor.text_document_completion_async(params)).items[0]

    rich = await first_event(editor)
    assert (rich.insert_text_format, "${1:Bash}" in rich.text_edit.new_text) == (
        types.InsertTextFormat.Snippet,
        True,
    )
    async with start_editor(box, types.ClientCapabilities()) as basic:
        plain = (await first_event(basic)).text_edit.new_text
    whole = f'{{\n    "hooks": {{\n        {plain}\n    }}\n}}'
    assert whole == json.dumps(hooks("PreToolUse", "", matcher="Bash"), indent=4)
