import pytest
from lsprotocol import types

from tests.client import start_editor
from tests.support import CLAUDE, eventually, hooks

TYPO = hooks("Stopp", "true")
OFF = {"severity": {"unknown-event": "off"}}
TOML = "project/.hook-lsp.toml"


def change(editor, settings=None):
    editor.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))


@pytest.mark.parametrize("options", [OFF, {"hookLsp": OFF}, {**OFF, "path": "/bin/x", "hosts": []}])
async def test_initialization_options(box, options):
    async with start_editor(box, initialization_options=options) as editor:
        assert (await editor.diagnose(CLAUDE, TYPO), editor.shown) == ([], [])


async def test_settings_that_the_editor_sends(box):
    async with start_editor(box, types.ClientCapabilities()) as editor:
        document = editor.type(CLAUDE, TYPO)
        for settings, codes in (({}, ["unknown-event"]), ({"hookLsp": OFF}, []), (None, ["unknown-event"])):
            change(editor, settings)
            await eventually(lambda codes=codes: editor.codes(document) == codes)


async def test_settings_that_the_editor_is_asked_for_go_by_folder(box, editor):
    inside, outside = editor.type(CLAUDE, TYPO), editor.type("other/.claude/settings.json", TYPO)
    await eventually(lambda: editor.codes(inside) and editor.codes(outside) and editor.registrations)
    editor.set_configuration({"hookLsp": OFF}, scope_uri=box.project.as_uri())
    change(editor)
    await eventually(lambda: not editor.codes(inside))
    assert editor.codes(outside) == ["unknown-event"]


async def test_the_options_file_is_followed(box, editor):
    mine, usual = editor.type("project/mine.json", TYPO), editor.type(CLAUDE, TYPO)
    await eventually(lambda: editor.codes(usual))
    options = box.write(TOML, '[severity]\nunknown-event = "hint"\n[hosts]\n"mine.json" = "claude"\n')
    await eventually(lambda: editor.codes(mine) == ["unknown-event"])
    await eventually(lambda: editor.diagnostics[usual.uri][0].severity == types.DiagnosticSeverity.Hint)
    options.unlink()
    await eventually(lambda: not editor.codes(mine))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"severity": {"unknown-evnt": "off"}}, 'Did you mean "unknown-event"?'),
        ({"severty": {"unknown-event": "off"}}, 'Did you mean "severity"?'),
        ({"tools": "Deploy"}, "must be a list"),
        ("strict", '"strict"'),
    ],
)
async def test_bad_settings_give_one_message_and_the_options_file_still_counts(box, settings, cause):
    box.write(TOML, '[severity]\nunknown-event = "hint"\n')
    async with start_editor(box, initialization_options={"hookLsp": settings}) as editor:
        for name in (CLAUDE, "project/.claude/settings.local.json", CLAUDE):
            [diagnostic] = await editor.diagnose(name, TYPO)
            assert diagnostic.severity == types.DiagnosticSeverity.Hint
        [message] = editor.shown
        assert cause in message


async def test_a_broken_options_file_gives_one_message_until_it_is_fixed(box, editor):
    box.write(TOML, "[severity")
    document = editor.type(CLAUDE, TYPO)
    await eventually(lambda: editor.codes(document))
    box.write(TOML, '[severity]\nunknown-event = "off"\n')
    await eventually(lambda: not editor.codes(document))
    [message] = editor.shown
    assert f"{box.root / TOML} is not valid TOML" in message
