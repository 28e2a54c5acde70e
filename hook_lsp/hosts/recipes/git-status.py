"""Tells the model the branch and the changed files. From `hook-lsp add git-status`."""

import json
import subprocess
import sys

MOST_LINES = 50

event = json.load(sys.stdin.buffer)
# Without the lock on the index, it cannot get in the way of the person's own git.
command = ["git", "--no-optional-locks", "-c", "color.status=false", "status", "--short", "--branch"]
try:
    done = subprocess.run(command, cwd=event["cwd"], capture_output=True, errors="replace")
    lines = (done.stderr if done.returncode else done.stdout).splitlines()
except OSError as error:
    lines = [f"It could not start: {error}"]
if len(lines) > MOST_LINES:
    lines[MOST_LINES:] = [f"... and {len(lines) - MOST_LINES} more"]
context = "\n".join(["git status says:", *lines])
print(json.dumps({"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": context}}))
