"""The real agent's runs in `hooks/history`, and the diagnostic on a handler that keeps failing."""

import json
import os
import tomllib

import anyio
from lsprotocol import types

from tests.client import start_editor
from tests.support import CLAUDE, command, eventually, hooks, script
from tests.transcripts.recording import BY_HOOK, Recording, failure

GUARD = '"$CLAUDE_PROJECT_DIR"/guard.sh'
TEXT = "#!/bin/sh\nchecker\n"


def failing_guard(box, times):
    box.write(CLAUDE, hooks("PreToolUse", GUARD, matcher="Bash"))
    os.utime(box.write("project/guard.sh", script(TEXT)), (0, 0))
    talk = Recording(box, age=86400)
    for _ in range(times):
        talk.call("ls", failure(GUARD, stderr="checker: not found"))
    return talk


async def recorded_runs(editor):
    with anyio.fail_after(60):
        while not (runs := (await editor.call("hooks/history", recorded=True))["recorded"]):
            await anyio.sleep(0.3)
    return runs


def messages(editor):
    found = editor.diagnostics.get((editor.box.root / CLAUDE).as_uri(), ())
    return [each.message for each in found if each.code == "keeps-failing"]


async def test_the_diagnostic_follows_the_transcript_until_the_script_changes(box):
    talk = failing_guard(box, 3)
    async with start_editor(box) as editor:
        await eventually(lambda: messages(editor))
        said = "since yesterday with exit 127; the calls went ahead. It said: checker: not found"
        assert messages(editor) == [f"Failed 3 times {said}"]
        assert "keeps-failing" not in box.cli("check").out
        talk.call("pwd", failure(GUARD, stderr="checker: not found"))
        await eventually(lambda: messages(editor) == [f"Failed 4 times {said}"])
        box.write("project/guard.sh", script(TEXT + "\n"))
        await eventually(lambda: not messages(editor))


async def test_an_edit_to_the_handler_ends_it_at_once_and_any_other_edit_does_not(box):
    failing_guard(box, 3)
    async with start_editor(box) as editor:
        await eventually(lambda: messages(editor))
        await editor.diagnose(CLAUDE, "\n" + json.dumps(hooks("PreToolUse", "true", GUARD, matcher="Bash")))
        assert messages(editor)
        await editor.diagnose(CLAUDE, hooks("PreToolUse", command(GUARD, timeout=5), matcher="Bash"))
        assert not messages(editor)


async def test_recorded_runs_are_given_only_on_request(box):
    talk = failing_guard(box, 3)
    talk.call("rm x", decision=BY_HOOK, error=f"PreToolUse:Bash hook error: [{GUARD}]: No.\n")
    async with start_editor(box) as editor:
        runs = await recorded_runs(editor)
        assert [each["run"]["status"] for each in runs] == ["failed"] * 3 + ["blocked"]
        assert runs[-1]["input"]["tool_input"] == {"command": "rm x"}
        assert runs[-1]["run"]["source"]["uri"] == (box.root / CLAUDE).as_uri()
        assert await editor.call("hooks/history") == {"runs": [], "skips": []}
        assert not messages(editor)  # it has worked since


async def test_a_guard_that_blocks_by_failing_is_marked_too(box):
    talk = failing_guard(box, 0)
    said = f'failed; blocking because onFailure is "block"\n{box.project}/guard.sh: no checker'
    for _ in range(3):
        talk.call("ls", decision=BY_HOOK, error=f"PreToolUse:Bash hook error: [{GUARD}]: {said}")
    async with start_editor(box) as editor:
        await eventually(lambda: messages(editor))
        assert messages(editor)[0].endswith("and so it blocked. It said: guard.sh: no checker")


async def test_a_saved_run_expects_the_block_of_another_guard(box):
    error = "PreToolUse:Bash hook error: No."
    failing_guard(box, 0).call("rm x", failure(GUARD), decision=BY_HOOK, error=error)
    async with start_editor(box) as editor:
        failed, _ = await recorded_runs(editor)
        await editor.execute(types.Command("", "hook-lsp.saveTest", arguments=[failed]))
    saved = tomllib.loads((box.project / "hook-tests.toml").read_text())
    assert saved["test"] == [{"command": "rm x", "expect": "block"}]
