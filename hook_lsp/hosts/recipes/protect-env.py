"""Keeps the file tools out of .env and .env.* files. From `hook-lsp add protect-env`."""

import json
import os
import re
import sys
from urllib.parse import unquote

# These hold no secrets, by custom.
TEMPLATES = (".example", ".sample", ".template", ".dist")
SEARCH_TOOLS = ("Grep", "grep_search", "grep", "rg")
HEADER = r"\*\*\* (?:Add File|Update File|Delete File|Move to): (.+)"


def is_secret(name):
    name = name.lower()  # macOS and Windows ignore the case
    return (name == ".env" or name.startswith(".env.")) and not name.endswith(TEMPLATES)


def is_secret_file(path, folder):
    # Agents tidy a path before they open it.
    for spelling in (path, unquote(path.strip().lstrip("@"))):
        full = os.path.abspath(os.path.join(folder, os.path.expanduser(spelling)))
        is_named = any(is_secret(os.path.basename(each)) for each in (full, os.path.realpath(full)))
        if is_named and not os.path.isdir(full):  # a folder of that name is a virtualenv
            return True
    return False


def patched_files(patch):
    """Codex and Copilot trim these lines, and Codex drops the tabs and carriage returns in a path."""
    headers = (re.fullmatch(HEADER, line.strip(), re.DOTALL) for line in patch.split("\n"))
    return [re.sub(r"[\t\r]", "", each[1]) for each in headers if each]


def searches_secret(call, folder):
    globs = call.get("glob") or call.get("include_pattern") or ""
    names = [each.strip("*") for each in re.split(r"[\s,{}]", globs) if not each.startswith("!")]
    where = call.get("path") or call.get("paths") or call.get("dir_path") or "."
    places = where if isinstance(where, list) else [where]
    is_named = any(is_secret(os.path.basename(each)) for each in names)
    return is_named or any(is_secret_file(each, folder) for each in places)


def touches_secret(event):
    call, folder = event.get("toolArgs") or event["tool_input"], event.get("cwd") or "."
    tool = event.get("toolName") or event.get("tool_name")
    if tool in SEARCH_TOOLS:
        return searches_secret(call, folder)
    if isinstance(call, str):
        paths = patched_files(call)
    elif "command" in call:  # a patch, or a command that may apply one
        paths = patched_files(call["command"])
    else:
        paths = [call["file_path"] if "file_path" in call else call["path"]]
    return any(is_secret_file(each, folder) for each in paths)


def refuse(event, reason):
    is_copilot = "toolName" in event
    if is_copilot:  # it takes the reason only from here
        print(json.dumps({"permissionDecision": "deny", "permissionDecisionReason": reason}))
    print(reason, file=sys.stderr)
    sys.exit(2)


try:
    event = json.load(sys.stdin.buffer)
    refuses = touches_secret(event)
except Exception as error:
    print(f"Refused, as protect-env could not read the call: {error!r}", file=sys.stderr)
    sys.exit(2)
if refuses:
    refuse(event, "Leave .env files alone: they hold secrets. Ask the user, or use .env.example.")
