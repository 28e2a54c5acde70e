"""Runs Prettier on a file that the agent has changed. From `hook-lsp add format`."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(os.path.abspath(__file__)).parents[2].resolve()


def formatter(path):
    """The command, without the file: HOOK_FORMATTER, else the nearest Prettier."""
    if os.environ.get("HOOK_FORMATTER"):
        return shlex.split(os.environ["HOOK_FORMATTER"])
    folders = [str(each / "node_modules/.bin") for each in path.parents]
    prettier = shutil.which("prettier", path=os.pathsep.join([*folders, *os.get_exec_path()]))
    return prettier and [prettier, "--write", "--ignore-unknown"]


def tell_model(event, text):
    return {"hookSpecificOutput": {"hookEventName": event["hook_event_name"], "additionalContext": text}}


def format_file(event):
    path = Path(event["cwd"], event["tool_input"]["file_path"]).resolve()
    if PROJECT not in path.parents or not path.is_file():
        return {}
    name, command, before = path.relative_to(PROJECT), formatter(path), path.read_bytes()
    if not command:
        return {"systemMessage": f"Prettier is not installed, so {name} was not formatted."}
    try:
        # Prettier looks for .prettierignore in the folder that it starts in.
        done = subprocess.run([*command, str(path)], cwd=PROJECT, capture_output=True, errors="replace")
    except OSError as error:
        return {"systemMessage": f"The formatter could not start, so {name} was not formatted: {error}"}
    if done.returncode:
        return tell_model(event, f"The formatter failed on {name}:\n{(done.stderr or done.stdout)[:2000]}")
    if path.read_bytes() != before:
        return tell_model(event, f"The formatter changed {name}. Read it again before the next edit.")
    return tell_model(event, f"The formatter left {name} as it was.")


print(json.dumps(format_file(json.load(sys.stdin.buffer))))
