"""A hook's script, in a buffer of its own."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.client import edited, start_editor
from tests.guard import FAULTY, GUARD, LINE, NAME, SOUND
from tests.support import CLAUDE, CLAUDE_USER, eventually, hooks, script, together

TOP = types.Position(0, 0)


def on_disk(editor, path):
    return editor.diagnostics.get(path.as_uri(), ())


async def offered(editor, document, position, trigger=None):
    context = trigger and types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, trigger)
    found = await editor.text_document_completion_async(types.CompletionParams(document, position, context))
    return found and [item.label for item in found.items]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
async def test_a_fault_shows_as_it_is_typed_and_is_fixed_there(box, editor, newline):
    sound, faulty = (each.replace("\n", newline) for each in (SOUND, FAULTY))
    box.write(NAME, script(SOUND))
    settings = box.write(CLAUDE, GUARD)
    assert await editor.diagnose(NAME, SOUND) == []
    [found] = [each for each in await editor.diagnose(NAME, faulty) if each.code == "exit-one"]
    assert str(found.range) == "5:2-5:8"
    assert [each.location.uri for each in found.related_information] == [settings.as_uri()]
    await eventually(lambda: "exit-one" in [each.code for each in on_disk(editor, settings)])

    document = editor.type(NAME, faulty)
    fix, *_ignores = await editor.actions(document, found.range, [types.CodeActionKind.QuickFix])
    assert edited(faulty, fix.edit) == sound

    editor.close(document)  # without saving
    await eventually(lambda: not editor.codes(document) and not on_disk(editor, settings))


async def test_a_shared_fault_is_shown_once_and_stays_when_the_hook_file_closes(box):
    path = box.write(NAME, script(FAULTY))
    both = together(GUARD, hooks("PreToolUse", f"sh {LINE}", matcher="Bash|Monitor"))
    files = [box.write(CLAUDE, both)] * 2
    gemini = hooks("BeforeTool", LINE.replace("CLAUDE", "GEMINI"), matcher="run_shell_command")
    files += [box.write("project/.claude/settings.local.json", hooks("PreToolUse", f"bash {LINE}"))]
    files += [box.write("project/.gemini/settings.json", gemini)]

    def hook_files():
        found = [each for each in on_disk(editor, path) if each.code == "exit-one"]
        return [[each.location.uri for each in fault.related_information] for fault in found]

    async with start_editor(box) as editor:
        expected = [[each.as_uri() for each in files]]
        await eventually(lambda: hook_files() == expected)
        await editor.diagnose(CLAUDE, both)
        editor.close(types.TextDocumentIdentifier(files[0].as_uri()))
        await editor.diagnose(NAME, FAULTY)
        assert hook_files() == expected
        assert "exit-one" in [each.code for each in on_disk(editor, files[0])]


async def test_a_loaded_file_and_a_link_lead_to_the_hook(box, editor):
    helper = (
        'import sys\n\n\ndef refuse():\n    print("Blocked: no pushing", file=sys.stderr)\n    sys.exit(2)\n'
    )
    main = "import json, sys\nfrom helper import refuse\n\n"
    main += "if 'push' in json.load(sys.stdin)['tool_input']['command']:\n"
    box.write("dotfiles/helper.py", helper)
    box.write("dotfiles/guard.py", main + "    refuse()\n")
    (box.project / "guards").symlink_to(box.root / "dotfiles")
    box.write(CLAUDE, hooks("PreToolUse", 'python3 "$CLAUDE_PROJECT_DIR"/guards/guard.py', matcher="Bash"))
    [found] = await editor.diagnose("dotfiles/helper.py", helper.replace("exit(2)", "exit(1)"))
    assert (found.code, found.range.start.line) == ("exit-one", 5)
    assert await editor.diagnose("dotfiles/helper.py", helper) == []
    document = editor.type("dotfiles/helper.py", helper)
    assert await editor.lenses(document, "Run PreToolUse (Bash) from .claude/settings.json")


async def test_the_user_s_own_script_is_checked_but_not_the_closed_file_that_runs_it(box, editor):
    name = "home/.claude/hooks/guard.sh"
    path = box.write(name, script(FAULTY))
    own = box.write(CLAUDE_USER, hooks("PreToolUse", str(path), matcher="Bash"))
    assert [each.code for each in await editor.diagnose(name, FAULTY)] == ["exit-one"]
    assert own.as_uri() not in editor.diagnostics
    editor.close(types.TextDocumentIdentifier(path.as_uri()))
    await eventually(lambda: not on_disk(editor, path))


async def test_a_script_that_is_deleted_under_its_buffer_is_missing(box, editor):
    settings = editor.save(CLAUDE, GUARD)
    path = box.write(NAME, script(FAULTY))
    await editor.diagnose(NAME, FAULTY)
    path.unlink()
    await eventually(lambda: editor.codes(settings) == ["missing-script"] and not on_disk(editor, path))


async def test_a_lens_runs_the_saved_script_after_trust(box, editor):
    box.write(NAME, script(SOUND))
    box.write(CLAUDE, GUARD)
    document = editor.type(NAME, FAULTY, "shellscript")
    [lens] = await editor.lenses(document, "Run PreToolUse (Bash) from .claude/settings.json")
    assert await editor.execute(lens) is None
    assert box.ran() == []
    editor.answers = ["Trust"]
    verdict = await editor.execute(lens, input={"tool_input": {"command": "git push"}})
    assert (verdict["decision"], box.ran()) == ("block", ["ran"])
    assert editor.shown[-1].startswith("guard.sh has unsaved changes")


async def test_completion_and_hover_know_the_event_only_in_a_hook_s_script(box, editor):
    text = "const event = JSON.parse(require('fs').readFileSync(0));\nevent.tool_input.c;\n"
    paths = [box.write(f"project/{name}.js", text) for name in ("guard", "other")]
    box.write(CLAUDE, hooks("PreToolUse", 'node "$CLAUDE_PROJECT_DIR"/guard.js', matcher="Write"))
    assert [await editor.call("hookLsp/isHookScript", uri=each.as_uri()) for each in paths] == [True, False]
    with pytest.raises(JsonRpcException, match="uri"):
        await editor.call("hookLsp/isHookScript")
    guard, other = (editor.type(f"project/{each.name}", text, "javascript") for each in paths)
    end, word = types.Position(1, 17), types.Position(1, 8)

    assert {"file_path", "content"} <= set(await offered(editor, guard, end, "."))
    assert (
        "tool_input"
        in (await editor.text_document_hover_async(types.HoverParams(guard, word))).contents.value
    )
    assert await editor.hints(guard) is None
    assert await editor.text_document_document_symbol_async(types.DocumentSymbolParams(guard)) is None

    assert await offered(editor, other, end, ".") is None
    assert await editor.text_document_hover_async(types.HoverParams(other, word)) is None
    assert await editor.text_document_code_lens_async(types.CodeLensParams(other)) is None
    assert await editor.actions(other, types.Range(TOP, TOP)) is None
    assert other.uri not in editor.diagnostics

    settings, inside = editor.type(CLAUDE, '{"hooks": {"."}}'), types.Position(0, 13)
    assert await offered(editor, settings, inside)
    assert await offered(editor, settings, inside, ".") is None


@pytest.mark.parametrize(
    ("typed", "is_listed"),
    [
        ("jq .", False),
        ("jq -r '.", True),
        ("jq -r '.tool_input | .", True),
        ("jq -r .tool_input.", True),
        ('cat <<END\n{\n"continue": false,\n"stopReason": "No"', False),
        ('cat <<END\n{\n"continue": false,\n"', True),
    ],
)
async def test_a_key_that_may_end_the_line_opens_no_list_for_enter_to_accept(box, editor, typed, is_listed):
    box.write(NAME, script(SOUND))
    box.write(CLAUDE, GUARD)
    lines = f"#!/bin/sh\n{typed}".split("\n")
    document = editor.type(NAME, "\n".join(lines) + "\n}\nEND\n" * ("END" in typed), "shellscript")
    end = types.Position(len(lines) - 1, len(lines[-1]))
    assert bool(await offered(editor, document, end, typed[-1])) == is_listed
    assert await offered(editor, document, end) or typed.endswith('No"')
