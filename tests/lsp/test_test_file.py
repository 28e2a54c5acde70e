from lsprotocol import types

from tests.client import edited, start_editor
from tests.support import eventually

FILE = "project/hook-tests.toml"
WRONG = '[[test]]\nname = "😀"\ncommand = "x"\nexpect = "deny"\n'


async def test_findings_fixes_completion_hover_and_symbols(editor):
    [diagnostic] = await editor.diagnose(FILE, WRONG)
    assert (diagnostic.code, str(diagnostic.range)) == ("test-mistake", "3:9-3:15")
    document = editor.type(FILE, WRONG)
    [fix] = await editor.actions(document, diagnostic.range, only=["quickfix"])
    assert await editor.diagnose(FILE, edited(WRONG, fix.edit)) == []

    at = types.Position(3, 11)
    offered = await editor.text_document_completion_async(types.CompletionParams(document, at))
    assert [each.label for each in offered.items] == ["block", "ask", "allow", "pass"]
    hover = await editor.text_document_hover_async(types.HoverParams(document, at))
    assert "refuses it" in hover.contents.value
    [symbol] = await editor.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert (symbol.name, symbol.detail, str(symbol.range)) == ("😀", "block", "0:0-3:16")
    assert await editor.call("hookLsp/isHookScript", uri=document.uri) is False

    assert [each.code for each in await editor.diagnose(FILE, "")] == ["test-checks-nothing"]
    editor.close(document)
    await eventually(lambda: not editor.diagnostics[document.uri])


async def test_a_closed_file_is_found_and_followed(box):
    path = box.write("project/tests/hook-tests.toml", WRONG)
    async with start_editor(box) as editor:
        await eventually(lambda: editor.diagnostics.get(path.as_uri()))
        path.unlink()
        await eventually(lambda: not editor.diagnostics[path.as_uri()])
