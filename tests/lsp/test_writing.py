"""The commands that write: an open file is edited in its buffer, and what is applied is what was shown."""

import json
import tomllib

import pytest
from lsprotocol import types

from tests.client import edited
from tests.hook_tests import NAME, TESTS
from tests.support import ABACUS, CLAUDE, CLAUDE_USER, hooks

LOCAL = "project/.claude/settings.local.json"
NAMES = {"trust": "Review Trust", "connect": "Connect", "disconnect": "Disconnect"}
TO_ABACUS = {"from": "claude", "to": "abacus"}
UNSAVED = '{\n  "model": "opus"\n}\n'


@pytest.fixture
def run(box, editor):
    async def run(name, **argument):
        given = {"workspace": box.project.as_uri(), **argument}
        return await editor.execute(types.Command(title=name, command=f"hook-lsp.{name}", arguments=[given]))

    return run


@pytest.fixture
def accept(run):
    async def accept(name, **argument):
        return await run(name, **argument, apply=(await run(name, **argument))["id"])

    return accept


def with_unsaved_changes(box, editor, name):
    path = box.write(name, "{}")
    editor.type(name, UNSAVED)
    return path


async def test_a_recipe_goes_into_the_open_buffers_and_is_revealed(box, editor, run):
    path = with_unsaved_changes(box, editor, CLAUDE)
    editor.type(NAME, TESTS, "toml")
    await run("addRecipe", host="claude", recipe="protect-env")
    settings, tests = edited(UNSAVED, editor.edits[0]), edited(TESTS, editor.edits[1])
    assert (list(json.loads(settings)), path.read_text()) == (["model", "hooks"], "{}")
    assert len(tomllib.loads(tests)["test"]) > 2
    assert not (box.root / NAME).exists()
    assert '"hooks"' in settings.splitlines()[editor.shown_documents[-1].selection.start.line]
    assert editor.shown[0].startswith("Created .claude/hooks/protect-env.py")
    assert f"Save {path}" in editor.shown[1]


async def test_a_recipe_is_previewed_for_every_agent_of_the_project(box, editor, run):
    settings = [box.write(name, "{}") for name in (ABACUS, CLAUDE)]
    given = {"recipe": "protect-env", "commands": NAMES}
    preview = await run("add", **given)
    assert preview["summary"] == "Would add protect-env for Abacus.AI and Claude Code."
    assert sorted(each for each in box.project.rglob("*") if each.is_file()) == settings
    assert len((await run("add", **given, host="claude"))["files"]) == 3

    assert "Review Trust" in (await run("add", **given, apply=preview["id"]))["remarks"][0]
    written = [*settings, box.project / ".claude/hooks/protect-env.py", box.root / NAME]
    for file, path in zip(preview["files"], written, strict=True):
        shown = [line[1:] for line in file["diff"] if line[0] in " +"]
        assert (file["uri"], shown) == (path.as_uri(), path.read_text().splitlines())
    assert editor.shown_documents[-1].uri == settings[0].as_uri()
    again = await run("add", **given)
    assert (again["files"], "already" in again["summary"]) == ([], True)


async def test_a_buffer_that_does_not_parse_stops_every_write(box, editor, run):
    path = box.write(CLAUDE, "{}")
    editor.type(CLAUDE, '{"model": ')
    assert await run("addRecipe", host="claude", recipe="protect-env") is None
    assert "Fix that first" in editor.shown[-1]
    assert (editor.edits, [each for each in box.project.rglob("*") if each.is_file()]) == ([], [path])


@pytest.mark.parametrize(
    ("name", "argument", "target"), [("import", TO_ABACUS, ABACUS), ("connect", {"host": "claude"}, LOCAL)]
)
async def test_a_preview_is_applied_to_the_buffer(box, editor, run, name, argument, target):
    box.write(CLAUDE, hooks("Stop", "echo one"))
    path = with_unsaved_changes(box, editor, target)
    preview = await run(name, **argument)
    assert "has unsaved changes" in preview["warnings"][-1]
    assert editor.edits == []
    done = await run(name, **argument, apply=preview["id"])
    shown = [line[1:] for line in preview["files"][0]["diff"] if line[0] in " +"]
    assert (edited(UNSAVED, editor.edits[0]).splitlines(), path.read_text()) == (shown, "{}")
    assert done["warnings"][0].startswith(f"Save {path}")


async def test_a_file_that_is_open_through_a_link_is_edited_there(box, editor, accept):
    real = with_unsaved_changes(box, editor, "home/dotfiles/claude.json")
    (box.home / ".claude").mkdir(exist_ok=True)
    (box.root / CLAUDE_USER).symlink_to(real)
    await accept("connect", host="claude", scope="user")
    assert ("relay" in edited(UNSAVED, editor.edits[0]), real.read_text()) == (True, "{}")


@pytest.mark.parametrize("how", ["saved source", "typed source", "saved target"])
async def test_a_change_behind_the_preview_is_shown_and_not_applied(box, editor, run, how):
    box.write(CLAUDE, hooks("Stop", "echo one"))
    first = await run("import", **TO_ABACUS)
    assert first["files"][0]["action"] == "create"
    change = editor.type if "typed" in how else box.write
    change(
        *(CLAUDE, hooks("Stop", "echo one", "echo two"))
        if "source" in how
        else (ABACUS, hooks("Stop", "echo two"))
    )
    second = await run("import", **TO_ABACUS, apply=first["id"])
    assert (second["applied"], second["warnings"][0][:19]) == (False, "Nothing was written")
    assert "echo two" in "".join(second["files"][0]["diff"])
    target = box.root / ABACUS
    assert not target.exists() or "echo one" not in target.read_text()
    assert (await run("import", **TO_ABACUS, apply=second["id"]))["applied"]
    assert target.read_text().count("echo") == 2


async def test_disconnect_says_that_it_deletes_the_file_and_keeps_an_open_one(box, editor, run, accept):
    await accept("connect", host="claude")
    text = (box.root / LOCAL).read_text()
    document = editor.type(LOCAL, text)
    assert (await accept("connect", host="claude", remove=True))["files"][0]["action"] == "edit"
    assert (edited(text, editor.edits[0]), (box.root / LOCAL).exists()) == ("{}\n", True)

    editor.close(document)
    preview = await run("connect", host="claude", remove=True)
    assert (preview["files"][0]["action"], "delete the file" in preview["summary"]) == ("delete", True)
    assert {line[0] for line in preview["files"][0]["diff"]} == {"@", "-"}
    await run("connect", host="claude", remove=True, apply=preview["id"])
    assert not (box.root / LOCAL).exists()


async def test_personal_hooks_in_a_shared_file_get_a_warning(box, run):
    box.write(LOCAL, hooks("Stop", "echo mine"))
    [warning] = (await run("import", **TO_ABACUS, scope="local"))["warnings"]
    assert "your whole team gets them" in warning
    assert "whole team" in box.cli("import", "--from", "claude", "--to", "abacus", "--local", "--dry-run").out


async def test_the_advice_names_the_editors_commands(box, editor, run, accept):
    box.write(CLAUDE, hooks("Stop", "echo ours", {"type": "prompt", "prompt": "Done?"}))
    box.write(CLAUDE_USER, hooks("Stop", "echo mine"))
    answers = [
        await accept("connect", host="gemini", run="claude", commands=NAMES),
        await accept("import", **{"from": "claude", "to": "gemini"}, commands=NAMES),
        await accept("connect", host="gemini", run="claude", scope="project", commands=NAMES),
    ]
    assert await run("connect", host="gemini", commands=NAMES) is None
    texts = json.dumps([[each | {"files": None} for each in answers], editor.shown])
    assert all(name in texts for name in NAMES.values())
    assert "`hook-lsp" not in texts
    assert " --" not in texts
    assert answers[2]["sections"][0]["title"].startswith("What works")
    assert str(box.root) not in (box.project / ".gemini/settings.json").read_text()


async def test_always_allow_goes_into_a_buffer_with_unsaved_changes_and_keeps_trust(box, editor):
    box.write(CLAUDE, hooks("Stop", "true"))
    path = with_unsaved_changes(box, editor, LOCAL)
    editor.answers = ["Trust", "Always allow"]
    conversation = await editor.conversation("claude")
    assert (await conversation.authorize())["allowed"]
    typed = edited(UNSAVED, editor.edits[0])
    assert json.loads(typed) == {"model": "opus", "permissions": {"allow": ["Bash(touch x)"]}}
    assert path.read_text() == "{}"
    assert f"Save {path}" in editor.shown[-2]
    assert (await conversation.authorize())["allowed"]
    path.write_text(typed)
    assert (await (await editor.conversation("claude")).authorize())["allowed"]
    assert len(editor.questions) == 2


async def test_the_sample_is_the_first_test_unless_a_personal_hook_would_get_it(box, run):
    box.write(CLAUDE, hooks("PreToolUse", "true", matcher="Bash"))
    box.write(NAME, TESTS)
    target = {"host": "claude", "event": "PreToolUse"}
    assert (await run("sample", **target))["tool_input"]["command"] == "git status"
    box.write(CLAUDE_USER, hooks("PreToolUse", "true"))
    assert (await run("sample", **target))["tool_input"]["command"] == "echo hello"
