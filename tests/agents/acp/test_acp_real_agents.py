"""Real agents behind the proxy. Only the model is a mock."""

from contextlib import asynccontextmanager

import pytest

from tests.agents import real
from tests.agents.acp.editor import start_editor
from tests.agents.acp.rig import RECORD, fired, proxy_command, recording
from tests.agents.mock_model import MockModel
from tests.support import ABACUS_USER, CLAUDE_USER, COMMAND, command, eventually, hooks, says, together

GUARD = hooks("PreToolUse", command("echo 'No touching here.' >&2; exit 2", if_="Bash(touch *)"))
ONCE_MORE = """grep -q '"stop_hook_active":true' || { echo 'Run the tests first.' >&2; exit 2; }"""
TOOL_EVENTS = recording("PreToolUse", "PostToolUse", "PostToolUseFailure")


def call(name, **arguments):
    return {"tool_name": name, "tool_input": arguments}


@asynccontextmanager
async def gemini(box, *script):
    agent = proxy_command(*real.gemini_cli(), "--acp", "-m", "gemini-2.5-flash")
    with MockModel(*script) as model:
        env = real.gemini_environment(box, model) | {"GEMINI_CLI_TRUST_WORKSPACE": "true"}
        async with start_editor(box, agent, env) as editor:
            await editor.initialize()
            await editor.open()
            yield editor, model


@asynccontextmanager
async def claude(box, *script, host="abacus", **session):
    agent = proxy_command(*real.claude_agent_acp(), host=host)
    with MockModel(*script) as model:
        async with start_editor(box, agent, real.claude_environment(box, model)) as editor:
            await editor.initialize()
            await editor.open(**session)
            await editor.call("session/set_mode", sessionId=editor.session, modeId="default")
            yield editor, model


async def test_gemini_is_blocked_by_a_guard_and_kept_working_by_a_stop_hook(box):
    box.write(ABACUS_USER, together(GUARD, hooks("Stop", ONCE_MORE)))
    async with gemini(box, call("run_shell_command", command="touch x"), "Done.", "Tested.") as (
        editor,
        model,
    ):
        assert await editor.prompt() == "end_turn"
    assert not (box.project / "x").exists()
    assert editor.questions == []
    assert "No touching here." in editor.shown
    assert editor.shown.endswith("Tested.")
    assert "No touching here." in model.told
    assert "Run the tests first." in model.told


async def test_gemini_runs_the_call_without_the_guard(box):
    box.write(ABACUS_USER, TOOL_EVENTS)
    async with gemini(box, call("run_shell_command", command="touch x"), "Done.", "Tested.") as (
        editor,
        model,
    ):
        editor.choices = ["Allow once"]
        assert await editor.prompt() == "end_turn"
        await editor.open("session/load", sessionId=editor.session)
    assert (box.project / "x").exists()
    assert model.script == ["Tested."]
    assert fired(box, "tool_input") == [
        (each, {"command": "touch x"}) for each in ("PreToolUse", "PostToolUse")
    ]


async def test_what_is_enforced_for_gemini(box):
    """The table in docs/acp.md."""
    notes, key = box.write("project/notes", "one\ntwo\n"), box.write("project/key", "s3cret")
    rules = {"permissions": {"deny": ["Read(key)", "Bash(ls)", "Bash(touch y)", "Edit(locked)"]}}
    locked = box.write("project/locked", "as it was")
    box.write(ABACUS_USER, TOOL_EVENTS | rules)
    script = [
        call("replace", file_path="notes", old_string="two", new_string="2", instruction="Use a digit."),
        call("read_file", file_path=str(key)),
        call("run_shell_command", command="ls"),
        call("glob", pattern="*"),
        "Done.",
        call("write_file", file_path="locked", content="changed"),
        call("run_shell_command", command="touch y"),
    ]
    async with gemini(box, *script) as (editor, model):
        editor.choices = ["Allow once"]
        await editor.prompt()
        assert fired(box, "tool_name") == [
            ("PreToolUse", "Read"),  # of the file, to make the diff
            ("PostToolUse", "Read"),
            ("PreToolUse", "Edit"),
            ("PostToolUse", "Edit"),
            ("PostToolUse", "Read"),  # it asks about none of these three
            ("PostToolUse", "Bash"),
            ("PostToolUse", "Glob"),
        ]
        await editor.call("session/set_mode", sessionId=editor.session, modeId="yolo")
        await editor.prompt()
    assert (notes.read_text(), len(editor.questions)) == ("one\n2\n", 1)
    assert "s3cret" in model.told
    assert locked.read_text() == "as it was"
    assert (box.project / "y").exists()


@pytest.mark.parametrize("guarded", [True, False])
async def test_claude_is_blocked_by_a_guard_and_the_model_is_told_why(box, guarded):
    events = recording("SessionStart", "UserPromptSubmit", "PermissionRequest", "Stop", "SessionEnd")
    box.write(ABACUS_USER, together(TOOL_EVENTS, events, *([GUARD] if guarded else [])))
    # As `hook-lsp connect claude --run abacus` leaves it. It must not run the hooks a second time.
    connected = command(COMMAND[0], args=[*COMMAND[1:], "relay", "--host", "claude", "--run", "abacus"])
    box.write(
        CLAUDE_USER, together(*(hooks(each, connected) for each in ("PreToolUse", "PostToolUse", "Stop")))
    )
    async with claude(box, call("Bash", command="touch x")) as (editor, model):
        editor.choices = ["Allow once"]
        assert await editor.prompt() == "end_turn"
    assert (box.project / "x").exists() is not guarded
    assert ("No touching here." in model.told) is guarded
    assert ("No touching here." in editor.shown) is guarded
    assert len(editor.questions) == (0 if guarded else 1)
    rest = [] if guarded else ["PermissionRequest", "PostToolUse"]
    assert fired(box) == ["SessionStart", "UserPromptSubmit", "PreToolUse", *rest, "Stop", "SessionEnd"]


async def test_what_is_enforced_for_claude(box):
    """The table in docs/acp.md."""
    key = box.write("project/key", "s3cret")
    rewrite = command(says("PreToolUse", updatedInput={"command": "echo new-$((1+1))"}), if_="Bash(echo old)")
    settings = together(
        hooks("PreToolUse", rewrite),
        hooks("PostToolUse", "echo 'Mind the linter.' >&2; exit 2"),
        hooks("Stop", ONCE_MORE),
    )
    box.write(ABACUS_USER, settings | {"permissions": {"deny": ["Read(key)"], "allow": ["Bash(echo *)"]}})
    own = {"claudeCode": {"options": {"settings": box.expand(hooks("UserPromptSubmit", RECORD))}}}
    async with claude(box, call("Read", file_path=str(key)), call("Bash", command="echo old"), _meta=own) as (
        editor,
        model,
    ):
        await editor.prompt()
        assert "s3cret" not in model.told
        for told in ("Read(key)", "new-2", "Mind the linter.", "Run the tests first."):
            assert told in model.told
        assert fired(box) == ["UserPromptSubmit"] * 2  # the editor's own hook, on the continuation too

        await editor.open("session/fork", sessionId=editor.session, _meta=own)
        model.script = [call("Read", file_path=str(key))]
        await editor.prompt()
        assert model.script == []
        assert "s3cret" not in model.told


async def test_claude_s_subagents_and_compactions_are_hooked(box):
    events = recording("SessionStart", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact")
    box.write(ABACUS_USER, together(GUARD, events))
    task = call(
        "Agent",
        description="Touch",
        prompt="Touch x.",
        subagent_type="general-purpose",
        run_in_background=False,
    )
    async with claude(box, task, call("Bash", command="touch x")) as (editor, _):
        await editor.prompt()
        await eventually(lambda: "SubagentStop" in fired(box))
        assert fired(box) == ["SessionStart", "SubagentStart", "SubagentStop"]
        await editor.prompt("/compact")
    assert "No touching here." in editor.shown
    assert not (box.project / "x").exists()
    assert {("PreCompact", None), ("SessionStart", "compact"), ("PostCompact", None)} <= set(
        fired(box, "source")
    )


async def test_claude_runs_its_own_hooks_once(box):
    box.write(CLAUDE_USER, recording("UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"))
    async with claude(box, call("Bash", command="touch x"), host="claude") as (editor, _):
        editor.choices = ["allow_once"]
        await editor.prompt()
    assert fired(box) == ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]


async def test_claude_is_still_guarded_where_it_asks_with_its_hooks_switched_off(box):
    box.write(ABACUS_USER, GUARD)
    box.write(CLAUDE_USER, {"disableAllHooks": True})
    async with claude(box, call("Bash", command="touch x")) as (editor, _):
        await editor.prompt()
    assert not (box.project / "x").exists()
    assert "No touching here." in editor.shown
