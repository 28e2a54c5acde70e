"""Sends the agent back to work, once, if the tests fail. From `hook-lsp add test-before-stop`."""

import json
import os
import subprocess
import sys
from pathlib import Path

COMMAND = os.environ.get("HOOK_TEST_COMMAND") or "make test"
PROJECT = Path(os.path.abspath(__file__)).parents[2]

event = json.load(sys.stdin.buffer)
# Once it has been sent back, it might never get them to pass. Cursor counts the times.
if event.get("stop_hook_active") or event.get("loop_count"):
    sys.exit(0)
done = subprocess.run(
    COMMAND, shell=True, cwd=PROJECT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
)
if done.returncode:
    reason = f"The tests fail. `{COMMAND}` ended with:\n{done.stdout[-4000:]}"
    print(json.dumps({"decision": "block", "reason": reason}))
