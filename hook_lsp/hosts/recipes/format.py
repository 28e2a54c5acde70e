"""Runs Prettier on a file that the agent has changed. From `hook-lsp add format`."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

PROJECT = Path(os.path.abspath(__file__)).parents[2].resolve()
HEADER = r"\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)"


def formatter(path):
    """The command, without the file: HOOK_FORMATTER, else the nearest Prettier."""
    if os.environ.get("HOOK_FORMATTER"):
        return shlex.split(os.environ["HOOK_FORMATTER"])
    folders = [str(each / "node_modules/.bin") for each in path.parents]
    prettier = shutil.which("prettier", path=os.pathsep.join([*folders, *os.get_exec_path()]))
    return prettier and [prettier, "--write", "--ignore-unknown"]


def patched_files(patch):
    """Codex and Copilot trim these lines, and Codex drops the tabs and carriage returns in a path."""
    headers = (re.fullmatch(HEADER, line.strip(), re.DOTALL) for line in patch.split("\n"))
    return [re.sub(r"[\t\r]", "", each[1]) for each in headers if each]


def changed_files(event):
    call = event.get("toolArgs") or event["tool_input"]
    if isinstance(call, str):
        names = patched_files(call)
    elif "command" in call:
        names = patched_files(call["command"])
    else:
        names = [call.get("file_path") or call["path"]]
    paths = dict.fromkeys(Path(event.get("cwd") or PROJECT, each).resolve() for each in names)
    return [each for each in paths if PROJECT in each.parents and each.is_file()]


def format_file(path):
    """Gives a note for the model, and one for the user. One of the two is empty."""
    name, command, before = path.relative_to(PROJECT), formatter(path), path.read_bytes()
    if not command:
        return "", f"Prettier is not installed, so {name} was not formatted."
    try:
        # Prettier looks for .prettierignore in the folder that it starts in.
        done = subprocess.run([*command, str(path)], cwd=PROJECT, capture_output=True, errors="replace")
    except OSError as error:
        return "", f"The formatter could not start, so {name} was not formatted: {error}"
    if done.returncode:
        return f"The formatter failed on {name}:\n{(done.stderr or done.stdout)[:2000]}", ""
    if path.read_bytes() != before:
        return f"The formatter changed {name}. Read it again before the next edit.", ""
    return f"The formatter left {name} as it was.", ""


event = json.load(sys.stdin.buffer)
notes = [format_file(each) for each in changed_files(event)]
context, warning = ("\n".join(each[side] for each in notes if each[side]) for side in (0, 1))
is_copilot, is_cursor = "timestamp" in event and "transcript_path" not in event, "cursor_version" in event
if not notes:
    print("{}")
elif is_copilot:  # neither it nor Cursor has a note for the user
    print(json.dumps({"additionalContext": context or warning}))
elif is_cursor:
    print(json.dumps({"additional_context": context or warning}))
elif context:
    specific = {"hookEventName": event["hook_event_name"], "additionalContext": context}
    print(json.dumps({"hookSpecificOutput": specific}))
else:
    print(json.dumps({"systemMessage": warning}))
