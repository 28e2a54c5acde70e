"""The files that are not open, and what the open ones change for the others."""

import shutil

from lsprotocol import types

from tests.client import start_editor
from tests.support import CLAUDE, eventually, hooks

TYPO = hooks("Stopp", "true")
NESTED = "project/packages/a/.claude/settings.json"


def codes(editor, path):
    return [each.code for each in editor.diagnostics.get(path.as_uri(), ())]


def report(editor, kind, path):
    event = types.FileEvent(path.as_uri(), kind)
    editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))


async def test_closed_files_are_checked_from_the_start_until_they_leave(box):
    box.write("project/.gitignore", "build\n")
    ignored, sound = box.write("project/build/.claude/settings.json", TYPO), box.write(CLAUDE, {})
    nested, last = box.write(NESTED, TYPO), box.write("project/z/.claude/settings.json", TYPO)
    async with start_editor(box) as editor:
        await eventually(lambda: codes(editor, nested) == codes(editor, last) == ["unknown-event"])
        assert ignored.as_uri() not in editor.diagnostics and sound.as_uri() not in editor.diagnostics

        # The buffer counts while it is open, and the disk again after that.
        assert await editor.diagnose(NESTED, hooks("Stop", "true")) == []
        editor.close(types.TextDocumentIdentifier(nested.as_uri()))
        await eventually(lambda: codes(editor, nested) == ["unknown-event"])

        # A file that is deleted while it is open loses its diagnostics when it is closed.
        document = editor.type(NESTED, nested.read_text())
        await eventually(lambda: document.uri in editor.checked)
        nested.unlink()
        await editor.actions(document, types.Range(types.Position(0, 0), types.Position(0, 0)))
        editor.close(document)
        await eventually(lambda: not codes(editor, nested))

        change = types.WorkspaceFoldersChangeEvent([], [types.WorkspaceFolder(box.project.as_uri(), "")])
        editor.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(change))
        await eventually(lambda: not codes(editor, last))
        change = types.WorkspaceFoldersChangeEvent(change.removed, [])
        editor.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(change))
        await eventually(lambda: codes(editor, last))


async def test_the_editor_s_events_bring_new_files_and_folders(box):
    box.write("project/.gitignore", "build\n")
    first = box.write("project/first/.claude/settings.json", TYPO)
    async with start_editor(box) as editor:
        await eventually(lambda: codes(editor, first))
        methods = [each.method for params in editor.registrations for each in params.registrations]
        assert types.WORKSPACE_DID_CHANGE_WATCHED_FILES in methods
        ignored, nested = box.write("project/build/.claude/settings.json", TYPO), box.write(NESTED, TYPO)
        report(editor, types.FileChangeType.Created, ignored)
        report(editor, types.FileChangeType.Created, box.project / "packages")
        await eventually(lambda: codes(editor, nested) == ["unknown-event"])
        assert ignored.as_uri() not in editor.diagnostics

        report(editor, types.FileChangeType.Changed, box.write("project/.gitignore", ""))
        await eventually(lambda: codes(editor, ignored))
        shutil.rmtree(box.project / "packages")
        report(editor, types.FileChangeType.Deleted, box.project / "packages")
        await eventually(lambda: not codes(editor, nested))


async def test_a_client_that_watches_nothing_is_served_by_polling(box):
    first = box.write(CLAUDE, TYPO)
    async with start_editor(box, types.ClientCapabilities()) as editor:
        await eventually(lambda: codes(editor, first))
        nested = box.write(NESTED, TYPO)
        await eventually(lambda: codes(editor, nested))
        box.write("project/packages/.hook-lsp.toml", '[severity]\nunknown-event = "off"\n')
        first.unlink()
        await eventually(lambda: not codes(editor, nested) and not codes(editor, first))
        assert editor.registrations == []


async def test_an_unsaved_hook_file_counts_for_the_others(box, editor):
    saved = editor.save(CLAUDE, hooks("Stop", "true"))
    await eventually(lambda: saved.uri in editor.checked)
    assert editor.codes(saved) == []
    local = editor.type("project/.claude/settings.local.json", {"disableAllHooks": True})
    await eventually(lambda: editor.codes(saved))
    editor.close(local)
    await eventually(lambda: not editor.codes(saved))
