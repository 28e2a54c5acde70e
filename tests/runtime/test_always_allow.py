"""When a prompt offers "Always allow", what it says beforehand, and what it reports."""

import json

import pytest

from tests.runtime.decisions import decides, outcome
from tests.support import ABACUS, CLAUDE, eventually, hooks

STATE = "home/.local/state/hook-lsp"
LOCAL = "project/.claude/settings.local.json"


def choices(editor):
    return [each.title for each in editor.questions[-1].actions]


async def test_the_prompt_and_the_report_name_the_whole_rule_and_the_file(box, editor):
    line = "make " + "x" * 100
    editor.answers = ["Always allow"]
    await (await editor.conversation("claude")).authorize("Bash", line)
    saved = f"Bash({line}) to {box.root / LOCAL}."
    assert editor.questions[0].message.endswith(f'"Always allow" adds {saved}')
    await eventually(lambda: editor.shown == [f"Added {saved}"])
    assert json.loads((box.root / LOCAL).read_text()) == {"permissions": {"allow": [f"Bash({line})"]}}


async def test_it_is_not_offered_where_no_rule_would_help(box, editor, start):
    push = "Bash", "git push origin"

    async def check(config, call, **params):
        talk = await start(config, "claude")
        editor.answers, editor.questions[:] = ["Always allow"], []
        await talk.authorize(*call, **params)
        assert choices(editor) == ["Allow once", "Deny"], (config, call)
        assert "Always allow" not in editor.questions[-1].message
        assert not (box.root / LOCAL).exists()

    await check({"permissions": {"ask": ["Bash(git push *)"]}}, push)
    await check(decides("ask"), push)
    await check({}, ("Write", {"file_path": ".git/config", "content": ""}))
    await check({}, ("Bash", 'make > "$TMPDIR/log"'))
    await check({}, ("mcp__a__b", {}), requiresConfirmation=True)
    box.write("managed/managed-settings.json", {"allowManagedPermissionRulesOnly": True})
    await check({}, push)


@pytest.mark.parametrize(("name", "content"), [(STATE, "a file, in place of the folder"), (ABACUS, "{,")])
async def test_it_is_not_offered_where_the_rule_could_not_be_saved(box, editor, name, content):
    box.write(name, content)
    await (await editor.conversation()).authorize("Bash", "make")
    assert choices(editor) == ["Allow once", "Deny"]


async def test_a_store_that_cannot_be_written_leaves_the_file_as_it_is(box, editor):
    path = box.write(ABACUS, hooks("Stop", "echo x >> ran"))
    box.cli("trust", "--yes")
    # No draft fits beside a file with so long a name. Unlike a mode, that stops root too.
    store = box.root / STATE / "trust.json"
    store.symlink_to(store.rename(store.with_name("x" * 250)))
    before, talk = path.read_text(), await editor.conversation()
    editor.answers = ["Always allow"]
    await talk.authorize("Bash", "make")
    [told] = await eventually(lambda: editor.shown)
    assert (path.read_text(), "was left as it is" in told) == (before, True)
    await talk.dispatch("Stop")
    assert (await outcome(talk, "Bash", "make"), box.ran()) == ("+rule", ["x"])


async def test_in_an_untrusted_project_it_says_how_far_the_rule_holds(box, editor):
    box.write(CLAUDE, hooks("Stop", "true"))
    editor.answers = ["Not now"]
    await (await editor.conversation("claude")).authorize("Bash", "make")
    assert "for this conversation until the project is trusted" in editor.questions[-1].message
