"""Going back to a version of a project that was trusted does not ask again."""

import json

from tests.support import CLAUDE, ROOT, hooks

LOCAL = "project/.claude/settings.local.json"
STORE = "home/.local/state/hook-lsp/trust.json"


def check_out(box, shared, local="a", script="a"):
    box.write(CLAUDE, hooks("Stop", f"sh run.sh {shared}"))
    box.write(LOCAL, hooks("Stop", f"echo {local}"))
    box.write("project/run.sh", f"echo {script}")


def trust(box, *version):
    check_out(box, *version)
    assert box.cli("trust", "--yes").code == 0


def is_trusted(box, *version):
    if version:
        check_out(box, *version)
    return "trusted" not in box.cli("list", "--host", "claude", "--format", "json").out


def test_each_version_holds_whole_and_no_mix_of_them_does(box):
    trust(box, *"aaa")
    trust(box, *"bbb")
    versions = [x + y + z for x in "ab" for y in "ab" for z in "ab"]
    assert [each for each in versions if is_trusted(box, *each)] == ["aaa", "bbb"]


def test_the_last_eight_are_kept(box):
    for name in "012345678":
        trust(box, name)
    assert [is_trusted(box, name) for name in "018"] == [False, True, True]


def test_revoke_forgets_them_all(box):
    trust(box, "a")
    trust(box, "b")
    box.cli("trust", "--revoke")
    assert str(box.project) not in (box.root / STORE).read_text()
    trust(box, "c")
    assert [is_trusted(box, name) for name in "abc"] == [False, False, True]


def test_a_broken_file_does_not_pass_for_one_that_was_not_there(box):
    box.write(CLAUDE, hooks("Stop", "true"))
    box.cli("trust", "--yes")
    box.write(LOCAL, hooks("PreToolUse", "exit 2"))
    box.cli("trust", "--yes")
    box.write(LOCAL, "{,")
    assert not is_trusted(box)


def test_connect_keeps_an_earlier_version_trusted(box):
    trust(box, *"aaa")
    trust(box, *"bbb")
    check_out(box, *"aaa")
    box.cli("connect", "claude")
    assert (is_trusted(box), is_trusted(box, *"bbb")) == (True, True)


async def test_the_guard_of_an_earlier_version_is_held_back_when_that_changes(box, editor):
    for config in (hooks("PreToolUse", "exit 2"), hooks("Stop", "true")):
        box.write(CLAUDE, config)
        box.cli("trust", "--yes")
    box.write(CLAUDE, hooks("PreToolUse", "exit 2 # edited"))
    talk = await editor.conversation("claude", permissionMode="bypassPermissions")
    assert not (await talk.authorize("Bash", "ls"))["allowed"]


async def test_always_allow_holds_on_each_branch(box, editor):
    trust(box, "a")
    trust(box, "b")
    editor.answers = ["Always allow"]
    await (await editor.conversation("claude")).authorize("Bash", "make")
    box.write(CLAUDE, hooks("Stop", "sh run.sh a"))
    assert (is_trusted(box), is_trusted(box, "b")) == (True, True)


def test_a_store_from_before_versions_were_kept_opens_and_gains_them(box):
    box.write(STORE, (ROOT / "tests/released/trust-one-project.json").read_text())
    assert is_trusted(box, "a")
    trust(box, "b")
    assert (is_trusted(box, "a"), json.loads((box.root / STORE).read_text())["version"]) == (True, 1)
