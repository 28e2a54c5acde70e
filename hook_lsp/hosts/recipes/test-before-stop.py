"""Sends the agent back to work, once, if the tests fail. From `hook-lsp add test-before-stop`."""

import json
import os
import subprocess
import sys
from pathlib import Path

COMMAND = os.environ.get("HOOK_TEST_COMMAND") or "make test"
PROJECT = Path(os.path.abspath(__file__)).parents[2]

event = json.load(sys.stdin.buffer)
if event.get("stop_hook_active"):  # it has been sent back already, and might never get them to pass
    sys.exit(0)
done = subprocess.run(
    COMMAND, shell=True, cwd=PROJECT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
)
if done.returncode:
    print(f"The tests fail. `{COMMAND}` ended with:\n{done.stdout[-4000:]}", file=sys.stderr)
    sys.exit(2)
