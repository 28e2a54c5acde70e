"""Validation needs nothing of POSIX, and what does need it says so."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from tests.client import start_editor
from tests.support import ABACUS_USER, BASH, CLAUDE, Done, hooks, together

PROGRAM = [sys.executable, str(Path(__file__).with_name("without_posix.py"))]
ADVICE = "hooks run only on Linux and macOS"


def run(*arguments, stdin=""):
    done = subprocess.run([*PROGRAM, *arguments], input=stdin, capture_output=True, text=True, timeout=120)
    return Done(done.returncode, done.stdout, done.stderr)


def test_check_finds_mistakes_and_says_nothing_of_modes(box):
    box.write("project/guard.sh", "#!/bin/sh\n").chmod(0o666)  # what Windows reports for any file
    guard = hooks("Stop", 'cd "$CLAUDE_PROJECT_DIR" && ./guard.sh')
    here = {each["code"] for each in box.findings(CLAUDE, together(hooks("Stpo", "true"), guard))}
    assert here == {"unknown-event", "not-executable", "writable-script"}
    done = run("check", "--format", "json")
    assert (done.code, done.err) == (1, "")
    assert [each["code"] for each in done.json["findings"]] == ["unknown-event"]


async def test_the_server_checks_completes_and_explains_but_starts_no_hook(box):
    box.write(ABACUS_USER, hooks("PreToolUse", "echo ran >> ran"))
    async with start_editor(box, program=PROGRAM, process_id=os.getpid()) as editor:
        assert [each.code for each in await editor.diagnose(CLAUDE, hooks("Stpo", "true"))] == [
            "unknown-event"
        ]
        document, at = editor.type(CLAUDE, '{"hooks": {"Stop": []}}'), types.Position(0, 13)
        completions = await editor.text_document_completion_async(types.CompletionParams(document, at))
        assert "PreToolUse" in [each.label for each in completions.items]
        assert (
            "Stop" in (await editor.text_document_hover_async(types.HoverParams(document, at))).contents.value
        )

        verdict = await (await editor.conversation()).dispatch("PreToolUse", BASH)
        assert (verdict["runs"][0]["status"], box.ran()) == ("failed", [])
        assert ADVICE in verdict["warnings"][0]


@pytest.mark.parametrize(
    "arguments", ["run PreToolUse", "relay --host claude --run abacus", "acp --host abacus -- true"]
)
def test_a_command_that_runs_hooks_says_why_it_cannot(box, arguments):
    box.write(ABACUS_USER, hooks("PreToolUse", "echo ran >> ran"))
    done = run(*arguments.split(), stdin=json.dumps({"hook_event_name": "PreToolUse", **BASH}))
    assert (done.code != 0, done.out, done.err.count("\n"), box.ran()) == (True, "", 1, [])
    assert ADVICE in done.err


def test_a_dry_run_works(box):
    box.write(ABACUS_USER, hooks("PreToolUse", "true"))
    done = run("run", "PreToolUse", "--dry-run", "--format", "json")
    assert [each["command"] for each in done.json["selected"]] == ["true"]


def test_a_character_that_the_code_page_lacks_is_escaped(box, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    box.write(CLAUDE, '{"hooks": {"Stop😀": []}}')
    done = subprocess.run([*PROGRAM, "check"], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr, rb"Stop\U0001f600" in done.stdout) == (1, b"", True)
