"""The real Claude Code, with the relay in its settings."""

import asyncio
import json
import subprocess

import pytest

from tests.agents.mock_model import MockModel
from tests.agents.real import claude_code, claude_environment
from tests.client import start_editor
from tests.support import ABACUS, BASH, CLAUDE, command, eventually, hooks, together


async def turn(box, *script, flags=()):
    with MockModel(*script) as model:
        done = await asyncio.to_thread(
            subprocess.run,
            [*claude_code(), "-p", "Go", "--permission-mode", "default", *flags],
            env=claude_environment(box, model),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
    assert done.returncode == 0, done
    return model


@pytest.mark.parametrize(("answer", "runs"), [("Allow once", True), ("Deny", False), (None, False)])
async def test_its_permission_prompt_is_answered_from_the_editor(box, editor, answer, runs):
    assert box.process("connect", "claude").code == 0
    editor.answers = [answer]
    model = await turn(box, BASH)
    assert (box.project / "x").exists() == runs
    assert ["touch x" in each.message for each in editor.questions] == [True]
    assert ("The user refused this call." in model.told) == (answer == "Deny")


async def test_always_allow_is_saved_by_claude_code_and_not_asked_again(box, editor):
    box.process("connect", "claude")
    editor.answers = ["Always allow"]
    await turn(box, BASH)
    settings = json.loads((box.project / ".claude/settings.local.json").read_text())
    assert settings["permissions"]["allow"] == ["Bash(touch x)"]
    (box.project / "x").unlink()
    await turn(box, BASH)
    assert ((box.project / "x").exists(), len(editor.questions)) == (True, 1)


@pytest.mark.parametrize("line", ["touch x", "touch 'a(1)' c\\d", "npm run x && touch y"])
async def test_always_allow_leaves_the_project_trusted(box, editor, line):
    box.write(CLAUDE, hooks("Stop", "true"))
    box.cli("trust", "--yes")
    box.process("connect", "claude")
    editor.answers = ["Always allow"]
    await turn(box, {**BASH, "tool_input": {"command": line}})
    assert json.loads((box.project / ".claude/settings.local.json").read_text())["permissions"]["allow"]
    assert "nothing new to trust" in box.cli("trust").out
    await turn(box, {**BASH, "tool_input": {"command": line}})
    assert len(editor.questions) == 1


async def test_always_allow_is_not_offered_where_the_rule_would_hold_a_wildcard(box, editor):
    box.process("connect", "claude")
    await turn(box, {**BASH, "tool_input": {"command": "touch 'b*'"}})
    assert [each.title for each in editor.questions[0].actions] == ["Allow once", "Deny"]


async def test_always_allow_is_not_offered_under_an_ask_rule(box, editor):
    box.write(CLAUDE, {"permissions": {"ask": ["Bash(touch *)"]}})
    box.process("connect", "claude")
    await turn(box, BASH)
    assert [each.title for each in editor.questions[0].actions] == ["Allow once", "Deny"]


@pytest.mark.parametrize(("line", "runs"), [("touch x", False), ("echo > x", True)])
async def test_an_abacus_guard_blocks_it_with_no_editor(box, line, runs):
    box.write(ABACUS, hooks("PreToolUse", command("echo 'Hands off' >&2; exit 2", if_="Bash(touch *)")))
    box.process("trust", "--yes")
    box.process("connect", "claude", "--run", "abacus")
    model = await turn(box, {**BASH, "tool_input": {"command": line}}, flags=("--allowedTools", "Bash"))
    assert ((box.project / "x").exists(), "Hands off" in model.told) == (runs, not runs)


async def test_abacus_hooks_steer_a_whole_turn_through_the_editor(box):
    once_more = "grep -q '\"stop_hook_active\":true' || { echo 'Run the tests' >&2; exit 2; }"
    guard = command("echo 'Hands off' >&2; exit 2", statusMessage="Checking")
    box.write(
        ABACUS,
        together(
            hooks("UserPromptSubmit", "echo 'Mind the gap'"),
            hooks("PreToolUse", guard),
            hooks("Stop", once_more),
        ),
    )
    box.process("connect", "claude", "--run", "abacus")
    async with start_editor(box) as editor:
        editor.answers = ["Trust"]
        model = await turn(box, BASH, flags=("--allowedTools", "Bash"))
        await eventually(lambda: any("Hands off" in each for each in editor.shown))
        assert "Checking" in [each[0].title for each in editor.progress_reports.values()]
    assert all(text in model.told for text in ("Mind the gap", "Hands off", "Run the tests"))
    assert (len(model.requests), (box.project / "x").exists()) == (3, False)


async def test_in_a_subfolder_the_prompt_names_the_file_that_claude_code_writes(box, editor):
    subprocess.run(["git", "init", "-q", box.root], check=True)
    box.write(CLAUDE, hooks("Stop", "true"))
    box.cli("trust", "--yes")
    box.process("connect", "claude", "--user")
    editor.answers = ["Always allow"]
    await turn(box, BASH)
    [written] = box.root.rglob("settings.local.json")
    assert editor.questions[0].message.endswith(f"Bash(touch x) to {written}.")
    assert "nothing new to trust" in box.cli("trust").out
