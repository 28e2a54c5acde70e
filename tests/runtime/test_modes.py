"""The settings name the mode to start in, and can rule one out. The expected modes are Claude Code's."""

import pytest

from tests.runtime.decisions import answers, outcome
from tests.support import ABACUS, ABACUS_USER, CLAUDE, CLAUDE_USER, hooks

WRITE = ("Write", {"file_path": "a.txt", "content": "x"})


async def starting_mode(editor, host, **params):
    opened = await editor.call(
        "hooks/session/open", host=host, workspace=editor.box.project.as_uri(), **params
    )
    return opened["permissionMode"]


@pytest.mark.parametrize("destination", ["userSettings", "projectSettings", "localSettings"])
async def test_a_mode_that_a_hook_saved_is_read_back(box, editor, destination):
    update = {"type": "setMode", "mode": "acceptEdits", "destination": destination}
    box.write(ABACUS_USER, answers(behavior="allow", updatedPermissions=[update]))
    assert await outcome(await editor.conversation(), *WRITE) == "+hook"
    assert await outcome(await editor.conversation(), *WRITE) == "+mode"
    assert await starting_mode(editor, "abacus", permissionMode="plan") == "plan"


@pytest.mark.parametrize(
    ("file", "saved", "mode"),
    [
        (CLAUDE, "acceptEdits", "acceptEdits"),
        (CLAUDE, "plan", "plan"),
        (CLAUDE, "auto", "default"),
        (CLAUDE, "bypassPermissions", "default"),
        (CLAUDE_USER, "bypassPermissions", "bypassPermissions"),
    ],
)
async def test_a_project_cannot_start_every_mode(box, editor, file, saved, mode):
    box.write(file, {"permissions": {"defaultMode": saved}})
    box.cli("trust", "--yes")
    assert await starting_mode(editor, "claude") == mode


async def test_a_mode_that_came_after_the_trust_counts_once_it_is_agreed_to(box, editor):
    box.write(ABACUS, hooks("PreToolUse", "exit 2"))
    box.cli("trust", "--yes")
    box.write(ABACUS, hooks("PreToolUse", "exit 2", permissions={"defaultMode": "acceptEdits"}))
    assert await starting_mode(editor, "abacus") == "default"
    assert await outcome(await editor.conversation()) == "-hook"
    assert '+ defaultMode "acceptEdits"' in box.cli("trust", "--yes").out
    assert await starting_mode(editor, "abacus") == "acceptEdits"


@pytest.mark.parametrize("file", ["managed/managed-settings.json", CLAUDE_USER, CLAUDE])
@pytest.mark.parametrize("later", [False, True], ids=["at the start", "by an update"])
async def test_any_file_can_rule_out_bypass_permissions(box, editor, file, later):
    box.write(file, {"permissions": {"disableBypassPermissionsMode": "disable"}})
    box.cli("trust", "--yes")
    talk = await editor.conversation("claude", permissionMode="default" if later else "bypassPermissions")
    if later:
        await talk.call("session/update", permissionMode="bypassPermissions")
    assert await outcome(talk) == "?user"
    assert any("disableBypassPermissionsMode" in each for each in editor.shown)
