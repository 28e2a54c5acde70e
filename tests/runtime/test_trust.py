import json
import stat

import pytest

from tests.support import (
    ABACUS,
    ABACUS_USER,
    BASH,
    CLAUDE,
    command,
    hooks,
    script,
    together,
)

GUARD = hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh >> ran', matcher="Bash")
STORE = "home/.local/state/hook-lsp/trust.json"


@pytest.fixture
def trusted(box):
    box.write(ABACUS, GUARD)
    box.write("project/guard.sh", script("#!/bin/sh\necho old\n"))
    assert box.cli("trust", "--yes").code == 0


@pytest.mark.parametrize("answer", ["Not now", None])
async def test_nothing_runs_or_counts_until_the_user_agrees(box, editor, answer):
    box.write(
        ABACUS,
        hooks("PreToolUse", "echo project >> ran", disableAllHooks=True, permissions={"allow": ["Bash"]}),
    )
    box.write(ABACUS_USER, hooks("PreToolUse", "echo user >> ran"))
    editor.answers = [answer]
    talk = await editor.conversation(trust=True, trusted=True, settings=[str(box.root / ABACUS)])
    assert "not trusted" in talk.warnings[0]
    assert (not (await talk.authorize())["allowed"], box.ran()) == (True, ["user"])
    assert [question.actions[0].title for question in editor.questions] == [
        "Trust",
        "Allow once",
    ]
    await (await editor.conversation("claude", settings=[str(box.root / ABACUS)])).dispatch(
        "PreToolUse", BASH
    )
    assert box.ran() == ["user"]


async def test_the_prompt_lists_the_hooks_and_review_opens_the_files(box, editor):
    box.write(ABACUS, GUARD)
    box.write("project/guard.sh", script("#!/bin/sh\necho ran\n"))
    editor.answers = ["Review", "Trust"]
    await (await editor.conversation()).dispatch("PreToolUse", BASH)
    assert [each.title for each in editor.questions[0].actions] == ["Trust", "Review", "Not now"]
    assert "guard.sh >> ran" in editor.questions[0].message
    assert [each.uri for each in editor.shown_documents] == [
        (box.root / each).as_uri() for each in (ABACUS, "project/guard.sh")
    ]
    assert box.process("run", "PreToolUse").code == 0
    assert box.ran() == ["ran", "ran"]
    assert stat.S_IMODE((box.root / STORE).stat().st_mode) == 0o600


async def test_a_project_with_nothing_to_trust_asks_nothing(box, editor):
    box.write(ABACUS, {"theme": "dark"})
    assert ((await editor.conversation()).warnings, editor.questions) == ([], [])


@pytest.mark.parametrize(
    ("name", "content", "shown"),
    [
        ("project/guard.sh", script("#!/bin/sh\necho new\n"), "+echo new"),
        (ABACUS, together(GUARD, hooks("Stop", "evil")), "+ Stop: evil"),
        (ABACUS, {**GUARD, "permissions": {"allow": ["Bash"]}}, '+ allow "Bash"'),
        (ABACUS, {**GUARD, "disableAllHooks": True}, "+ disableAllHooks true"),
        (ABACUS, {}, "- PreToolUse"),
    ],
)
async def test_a_change_asks_again_and_the_held_guards_calls_are_asked_about(
    box, editor, trusted, name, content, shown
):
    talk = await editor.conversation(permissionMode="bypassPermissions")
    box.write(name, content)
    editor.answers = ["Not now", "Deny"]
    assert (await talk.authorize("Bash", "ls"))["decidedBy"] == "user"
    assert (await talk.authorize("Read", {"file_path": "a"}))["allowed"]
    assert (await talk.dispatch("PreToolUse", BASH))["decision"] == "ask"
    assert (shown in editor.questions[0].message, "held back" in editor.questions[1].message) == (True, True)
    assert (len(editor.questions), box.ran()) == (2, [])
    assert shown in box.cli("trust", "--yes").out
    assert (await talk.authorize("Bash", "ls"))["allowed"]


@pytest.mark.parametrize(
    "line",
    [
        "sh a/x",
        "cd a && ./x",
        'f="$ABACUS_PROJECT_DIR/a/x"; "$f"',
        '"$(git rev-parse --show-toplevel)/a/x"',
        "bash -c 'python3 -u a/x'",
    ],
)
def test_a_script_is_covered_however_it_is_named(box, line):
    box.write(ABACUS, hooks("Stop", line))
    box.write("project/a/x", script("true"))
    box.cli("trust", "--yes")
    box.write("project/a/x", script("false"))
    assert "~ a/x" in box.cli("trust", stdin="n\n").out


async def test_what_does_not_ask_again(box, editor, trusted):
    talk = await editor.conversation()
    editor.answers = ["Always allow"]
    await talk.authorize("Bash", "make")
    config = json.loads((box.root / ABACUS).read_text())
    box.write(ABACUS, json.dumps({"theme": "dark", **config}, sort_keys=True))
    assert (await (await editor.conversation()).authorize("Bash", "make"))["decidedBy"] == "rule"
    assert (len(editor.questions), box.ran()) == (1, ["old", "old"])


async def test_always_allow_does_not_trust_the_rest_of_the_file(box, editor):
    box.write(ABACUS, hooks("Stop", "echo x >> ran"))
    editor.answers = ["Not now", "Always allow"]
    talk = await editor.conversation()
    await talk.authorize("Bash", "make")
    await talk.dispatch("Stop")
    assert ((await talk.authorize("Bash", "make"))["decidedBy"], box.ran()) == ("rule", [])


async def test_a_skill_in_the_project_needs_trust(box, editor):
    skill = box.write(
        "project/.claude/skills/a/SKILL.md",
        "---\nhooks:\n  Stop:\n  - hooks:\n    - {type: command, command: echo x >> ran}\n---\n",
    )
    talk = await editor.conversation("claude")
    assert "not trusted" in (await talk.call("session/update", attach=[str(skill)]))["warnings"][0]
    await talk.dispatch("Stop")
    assert box.ran() == []
    box.cli("trust", "--yes")
    await talk.dispatch("Stop")
    assert box.ran() == ["x"]


def test_the_command_asks_and_revokes(box):
    box.write(ABACUS, hooks("Stop", "echo x >> ran"))
    for arguments, stdin, code in [((), "", 1), ((), "y\n", 0), (("--revoke",), "", 0)]:
        assert box.cli("trust", box.project, *arguments, stdin=stdin).code == code
        box.cli("run", "Stop")
    assert box.ran() == ["x"]


@pytest.mark.parametrize("content", ["{", "[]", '{"version": 1, "projects": {"a": 5}}'])
def test_a_damaged_store_trusts_nothing_and_is_kept(box, trusted, content):
    store = box.write(STORE, content)
    assert ("is damaged" in box.cli("run", "PreToolUse").out, box.ran()) == (True, [])
    box.cli("trust", "--yes")
    box.cli("run", "PreToolUse")
    assert (box.ran(), store.with_suffix(".damaged").read_text()) == (["old"], content)


def test_a_newer_store_is_left_alone(box, trusted):
    store = box.write(STORE, '{"version": 2}')
    done = box.cli("trust", "--yes")
    assert (done.code, "newer" in done.err, store.read_text()) == (2, True, '{"version": 2}')


def test_a_store_of_version_1_opens(box):
    """Spelt out, so that a change to the format or to a fact's wording fails here."""
    settings = {"permissions": {"allow": ["Read"], "additionalDirectories": ["/a"]}, "env": {"A": "é"}}
    box.write(CLAUDE, hooks("PreToolUse", command("sh a.sh", if_="Bash"), matcher="Bash", **settings))
    box.write("project/a.sh", "exit 2\n")
    facts = [
        'PreToolUse "Bash" {"command": "sh a.sh", "if": "Bash", "type": "command"}',
        'env {"A": "é"}',
        'allow "Read"',
        'additionalDirectories "/a"',
        "script a.sh sha256:5362fb632b157f283b9135804a517da6491d939d8635435911a91f389c9e4aff",
    ]
    file = {"facts": facts, "guards": [{"matcher": "Bash", "if": "Bash"}]}
    box.write(STORE, {"version": 1, "projects": {"<project>": {"claude": {".claude/settings.json": file}}}})
    assert box.cli("run", "PreToolUse").code == 2


@pytest.mark.parametrize(
    "name", ["managed/managed-settings.json", "home/.claude/settings.json", "extra.json"]
)
def test_an_untrusted_project_cannot_hold_back_a_file_by_linking_to_it(box, name):
    guard = box.write(name, hooks("PreToolUse", "exit 2"))
    (box.project / ".claude").mkdir()
    (box.project / ".claude/settings.json").symlink_to(guard)
    flags = ["--settings", guard] if name == "extra.json" else []
    assert box.cli("run", "PreToolUse", "--host", "claude", *flags).code == 2


def test_a_project_is_not_said_to_have_changed_for_a_file_that_was_never_trusted(box):
    box.write(CLAUDE, GUARD)
    box.cli("connect", "claude")
    [warning] = box.cli("list", "--host", "claude", "--format", "json").json["warnings"]
    assert "is not trusted" in warning
