import pytest
from lsprotocol import types

from tests.client import edited
from tests.support import CLAUDE, command, eventually, hooks, script

TOML = "project/.hook-lsp.toml"
SLOW = hooks("Stop", command("true", timeout=30000))
ENTRY = '\n[[ignore]]\ncode = "timeout-unit"\npath = ".claude/settings.json"\ncommand = "true"\n'


def file(box, name):
    return types.TextDocumentIdentifier((box.root / name).as_uri())


async def ignores(editor, document):
    [diagnostic] = await eventually(lambda: editor.diagnostics.get(document.uri))
    actions = await editor.actions(document, diagnostic.range, ["quickfix"])
    return [each for each in actions if each.title.startswith("Ignore ")]


async def test_a_quick_fix_makes_the_options_file_and_a_stale_ignore_is_a_hint(box, editor):
    document = editor.save(CLAUDE, SLOW)
    [action] = await ignores(editor, document)
    assert await editor.execute(action.command) is True
    assert (box.root / TOML).read_text() == f"version = 1\n{ENTRY}"
    await eventually(lambda: not editor.codes(document))

    editor.type(CLAUDE, hooks("Stop", "true"))
    [hint] = await eventually(lambda: editor.diagnostics.get(file(box, TOML).uri))
    assert (hint.code, hint.severity, hint.range.start.line) == ("unused-ignore", 4, 2)
    box.write(TOML, "")
    await eventually(lambda: not editor.codes(file(box, TOML)))


async def test_an_open_options_file_gets_an_edit_which_counts_unsaved(box, editor):
    box.write(TOML, "# saved\n")
    editor.type(TOML, typed := "# typed\n", "toml")
    document = editor.save(CLAUDE, SLOW)
    [action] = await ignores(editor, document)
    assert (action.command, edited(typed, action.edit)) == (None, typed + ENTRY)
    editor.type(TOML, typed + ENTRY)
    await eventually(lambda: not editor.codes(document))
    assert (box.root / TOML).read_text() == "# saved\n"


async def test_a_comment_silences_a_script_s_line_until_it_is_unused(box, editor):
    text = "#!/bin/sh\nif grep -q mkfs; then\n  echo 'Refused: no mkfs' >&2\n  exit 1\nfi\n"
    box.write("project/guard.sh", script(text))
    box.write(CLAUDE, hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', matcher="Bash"))
    document = editor.type("project/guard.sh", text, "shellscript")
    comment, _in_options = await ignores(editor, document)
    after = edited(text, comment.edit)
    assert after == text.replace("  exit", "  # hook-lsp: ignore[exit-one]\n  exit")
    assert await editor.diagnose("project/guard.sh", after) == []
    editor.type("project/guard.sh", after.replace("exit 1", "exit 2"))
    await eventually(lambda: editor.codes(document) == ["unused-ignore"])


async def test_frontmatter_gets_a_comment(editor):
    name = "project/.claude/skills/a/SKILL.md"
    handler = "      - type: command\n        command: date\n        timeout: 30000\n"
    text = f"---\nhooks:\n  Stop:\n    - hooks:\n{handler}---\n"
    comment, _in_options = await ignores(editor, editor.type(name, text, "markdown"))
    assert await editor.diagnose(name, edited(text, comment.edit)) == []


@pytest.mark.parametrize(
    "body",
    [
        "grep -q mkfs && echo 'Refused: no mkfs' >&2 && \\\n  exit 1\nexit 0",
        "sh -c '\nif grep -q mkfs; then echo Refused: no mkfs >&2\nexit 1; fi'",
    ],
)
async def test_no_comment_is_offered_where_it_would_be_part_of_a_command(box, editor, body):
    box.write("project/guard.sh", script(text := f"#!/bin/sh\n{body}\n"))
    box.write(CLAUDE, hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', matcher="Bash"))
    document = editor.type("project/guard.sh", text, "shellscript")
    [action] = await ignores(editor, document)
    await editor.execute(action.command)
    await eventually(lambda: not editor.codes(document))


async def test_an_excluded_file_has_diagnostics_only_while_it_is_open(box, editor):
    name = "project/vendor/.claude/settings.json"
    document = editor.save(name, SLOW)
    editor.close(document)
    await eventually(lambda: editor.codes(document))
    box.write(TOML, 'exclude = ["vendor/"]')
    await eventually(lambda: not editor.codes(document))
    assert len(await editor.diagnose(name, SLOW)) == 1
    editor.close(document)
    await eventually(lambda: not editor.codes(document))
