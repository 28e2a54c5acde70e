"""Whole processes: the server's start, `check` and the relay."""

import json
import sys
import time
from collections.abc import Iterator
from functools import partial

from benchmarks.client import serving
from benchmarks.figures import Row, expect, medians, timed
from benchmarks.projects import write_project
from benchmarks.sandbox import CLAUDELINT, HERE, HOOK_LSP, Sandbox, write


def start(sandbox: Sandbox) -> Iterator[Row]:
    def trial(*argv: str) -> float:
        began = time.perf_counter()
        with serving(sandbox, *argv):
            return (time.perf_counter() - began) * 1000

    times = medians(trial, partial(trial, sys.executable, str(HERE / "empty_server.py")), 15, 2)
    yield Row("Start to `initialize`", *times, "Empty pygls server", 1.25)


def check_file(sandbox: Sandbox) -> Iterator[Row]:
    path = str(write_project(sandbox.project, 20))
    ours = partial(_saying, sandbox, "timeout", HOOK_LSP, "check", path)
    peer = partial(_saying, sandbox, "timeout", CLAUDELINT, "validate-settings", "--path", path)
    yield Row("`hook-lsp check`, one file, 20 handlers", *medians(ours, peer, 15, 2), "claudelint", 0.3)


def check_tree(sandbox: Sandbox) -> Iterator[Row]:
    """100 packages of 1,000 files. Git ignores half of each, and a copy of its hooks there."""
    sandbox.run("git", "init", "--quiet")
    write(sandbox.project / ".gitignore", "build/\n*.log\n")
    for package in (sandbox.project / f"package-{number}" for number in range(100)):
        for half in (package, package / "build"):
            write_project(half, 4)  # three files
            for number in range(497):
                suffix = (".json", ".md", ".py", ".py", ".py", ".ts", ".ts", ".ts", ".css", ".png")[
                    number % 10
                ]
                write(half / "src" / f"part-{number // 25}" / f"file-{number}{suffix}", "")
    ours = partial(_saying, sandbox, "Checked 100 hook files", HOOK_LSP, "check")
    listing = ("git", "ls-files", "--others", "--exclude-standard")
    floor = partial(_saying, sandbox, "package-99/.claude/settings.json", *listing)
    yield Row("`hook-lsp check`, 100,000 files", *medians(ours, floor, 3, 1), "`git ls-files`", None)


def relay(sandbox: Sandbox) -> Iterator[Row]:
    """From the relay's start to its exit, in which it finds the editor and has it show a message."""
    event = {"hook_event_name": "Notification", "session_id": "one", "cwd": str(sandbox.project)}
    with serving(sandbox) as editor:

        def ours() -> float:
            message = f"Waiting since {time.time_ns()}"
            stdin = json.dumps(event | {"message": message, "notification_type": "idle_prompt"})
            milliseconds, done = timed(
                lambda: sandbox.run(HOOK_LSP, "relay", "--host", "claude", stdin=stdin)
            )
            expect(done.returncode == 0, done)
            editor.wait_for(lambda each: message in each.get("params", {}).get("message", ""))
            return milliseconds

        times = medians(ours, partial(_saying, sandbox, "", sys.executable, "-c", ""), 50, 5)
    yield Row("`hook-lsp relay` to the editor", *times, "Bare Python", 3.5)


def relay_alone(sandbox: Sandbox) -> Iterator[Row]:
    """Codex calls a trusted project's Claude Code guard, with no editor open."""
    guard = write(sandbox.project / "guard.sh", "#!/bin/sh\necho 'Not that.' >&2\nexit 2\n")
    handler = {"type": "command", "command": f'"$CLAUDE_PROJECT_DIR"/{guard.name}'}
    settings = {"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [handler]}]}}
    write(sandbox.project / ".claude/settings.json", json.dumps(settings))
    _saying(sandbox, "Trusted", HOOK_LSP, "trust", "--yes")
    call = {"cwd": str(sandbox.project), "tool_name": "Bash", "tool_input": {"command": "ls"}}

    def ours(event: str, reason: str | None) -> float:
        stdin = json.dumps({"hook_event_name": event, "session_id": "one", **call})
        argv = HOOK_LSP, "relay", "--host", "codex", "--run", "claude"
        milliseconds, done = timed(lambda: sandbox.run(*argv, stdin=stdin))
        expect(done.returncode == 0 and (reason in done.stdout if reason else not done.stdout), done)
        return milliseconds

    bare = partial(_saying, sandbox, "", sys.executable, "-c", "")
    times = medians(partial(ours, "PreToolUse", "Not that."), bare, 20, 2)
    yield Row("`hook-lsp relay --run`, no editor, 1 hook", *times, "Bare Python", 8)
    times = medians(partial(ours, "PostToolUse", None), bare, 20, 2)
    yield Row("`hook-lsp relay --run`, no editor, an event with no hook", *times, "Bare Python", None)


def _saying(sandbox: Sandbox, words: str, *argv: str) -> float:
    milliseconds, done = timed(lambda: sandbox.run(*argv))
    expect(words in done.stdout + done.stderr, done)
    return milliseconds
