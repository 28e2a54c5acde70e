"""Tells the model the branch and the changed files. From `hook-lsp add git-status`."""

import json
import os
import subprocess
import sys
from pathlib import Path

MOST_LINES = 50
PROJECT = Path(os.path.abspath(__file__)).parents[2]

event = json.load(sys.stdin.buffer)
# Without the lock on the index, it cannot get in the way of the user's own git.
command = ["git", "--no-optional-locks", "-c", "color.status=false", "status", "--short", "--branch"]
try:
    done = subprocess.run(command, cwd=event.get("cwd") or PROJECT, capture_output=True, errors="replace")
    lines = (done.stderr if done.returncode else done.stdout).splitlines()
except OSError as error:
    lines = [f"It could not start: {error}"]
if len(lines) > MOST_LINES:
    lines[MOST_LINES:] = [f"... and {len(lines) - MOST_LINES} more"]
context = "\n".join(["git status says:", *lines])
is_copilot, is_cursor = "timestamp" in event and "transcript_path" not in event, "cursor_version" in event
if is_copilot:
    print(json.dumps({"additionalContext": context}))
elif is_cursor:
    print(json.dumps({"additional_context": context}))
else:
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}))
