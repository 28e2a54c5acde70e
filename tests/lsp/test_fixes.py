import json
import os

import pytest
from lsprotocol import types

from tests.client import edited
from tests.support import CLAUDE, CLAUDE_USER, eventually, hooks, script

RUNS_SCRIPT = hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', matcher="Bash")
SLOPPY = '{\r\n  "x": "😀",\r\n  // mine\r\n  "hooks": {"Stop": [],},\r\n  "y": 1\r\n}\r\n'
TOP = types.Range(types.Position(0, 0), types.Position(0, 0))


@pytest.fixture
def quick_fix(editor):
    async def quick_fix(content):
        """The first fix of the only finding."""
        [diagnostic] = await editor.diagnose(CLAUDE, content)
        document = types.TextDocumentIdentifier((editor.box.root / CLAUDE).as_uri())
        action, *_ = await editor.actions(document, diagnostic.range, ["quickfix"])
        assert [each.code for each in action.diagnostics] == [diagnostic.code]
        return document, action

    return quick_fix


async def test_a_text_fix_is_an_edit_of_that_version(editor, quick_fix):
    text = json.dumps(hooks("Stopp", "true"), indent=2)
    _, action = await quick_fix(text)
    assert (action.command, action.edit.document_changes[0].text_document.version) == (None, 1)
    assert edited(text, action.edit) == text.replace("Stopp", "Stop")


async def test_fixes_are_offered_anywhere_on_their_line(editor):
    document = editor.type(CLAUDE, hooks("Stopp", "true"))
    at = [types.Position(line, 0) for line in (1, 2, 3)]
    assert [len(await editor.actions(document, types.Range(each, each), ["quickfix"])) for each in at] == [
        0,
        2,
        0,
    ]


async def test_a_missing_script_is_created_and_shown(box, editor, quick_fix):
    document, action = await quick_fix(RUNS_SCRIPT)
    assert await editor.execute(action.command) is True
    path = box.project / "guard.sh"
    assert (os.access(path, os.X_OK), path.read_text()[:2]) == (True, "#!")
    assert [each.uri for each in editor.shown_documents] == [path.as_uri()]
    await eventually(lambda: not editor.codes(document))


async def test_a_script_is_made_executable(box, editor, quick_fix):
    path = box.write("project/guard.sh", "#!/bin/sh\n")
    document, action = await quick_fix(RUNS_SCRIPT)
    await editor.execute(action.command)
    assert (os.access(path, os.X_OK), path.read_text()) == (True, "#!/bin/sh\n")
    await eventually(lambda: not editor.codes(document))


async def test_only_a_fix_that_is_on_offer_now_is_applied(box, editor, quick_fix):
    _, action = await quick_fix(RUNS_SCRIPT)
    path = box.write("project/guard.sh", "mine")
    assert await editor.execute(action.command) is None
    assert await editor.execute(action.command, fix=str(path), path=str(path)) is None
    assert await editor.execute(action.command, uri=path.as_uri()) is None
    assert (path.read_text(), os.access(path, os.X_OK)) == ("mine", False)
    path.unlink()
    editor.type(CLAUDE, "{}")
    assert await editor.execute(action.command) is None
    assert (path.exists(), len(editor.shown), "no longer applies" in editor.shown[0]) == (False, 4, True)


@pytest.mark.parametrize("only", [["source.fixAll"], ["source"]])
async def test_fix_all_touches_only_the_lines_that_change(editor, only):
    [action] = await editor.actions(editor.type(CLAUDE, SLOPPY), TOP, only)
    assert edited(SLOPPY, action.edit) == '{\r\n  "x": "😀",\r\n  "hooks": {"Stop": []},\r\n  "y": 1\r\n}\r\n'
    assert (action.kind, str(action.edit.document_changes[0].edits[0].range)) == ("source.fixAll", "2:0-4:0")


async def test_fix_all_leaves_what_is_not_safe(editor):
    assert not await editor.actions(
        editor.type(CLAUDE, '{"hooks": {"Stop": []} "y": 1}'), TOP, ["source.fixAll"]
    )


async def test_the_menu_can_run_a_hook_but_no_bulb_and_no_save_does(editor):
    document, at = editor.type(CLAUDE, hooks("Stop", "true")), types.Position(5, 0)
    where = types.Range(at, at)
    assert [each.command for each in await editor.actions(document, where)] == [
        "hook-lsp.run",
        "hook-lsp.editSample",
    ]
    assert not await editor.actions(document, where, trigger=types.CodeActionTriggerKind.Automatic)
    assert not await editor.actions(document, where, ["source"])
    assert not await editor.actions(document, TOP)


async def test_findings_follow_a_script(box, editor):
    [missing] = await editor.diagnose(CLAUDE, RUNS_SCRIPT)
    document = editor.type(CLAUDE, RUNS_SCRIPT)
    path = box.write("project/guard.sh", script("#!/bin/sh\n"))
    await eventually(lambda: not editor.codes(document))
    path.chmod(0o644)
    await eventually(lambda: editor.codes(document) not in ([], [missing.code]))
    path.unlink()
    await eventually(lambda: editor.codes(document) == [missing.code])


async def test_findings_follow_another_layer(box, editor):
    assert await editor.diagnose(CLAUDE, hooks("Stop", "true")) == []
    document = editor.type(CLAUDE, hooks("Stop", "true"))
    other = box.write(CLAUDE_USER, {"disableAllHooks": True})
    await eventually(lambda: editor.codes(document))
    other.unlink()
    await eventually(lambda: not editor.codes(document))
