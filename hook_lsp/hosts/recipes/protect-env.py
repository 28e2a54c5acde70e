"""Keeps the file tools out of .env and .env.* files. From `hook-lsp add protect-env`."""

import json
import os
import re
import sys
from urllib.parse import unquote

# These hold no secrets, by custom.
TEMPLATES = (".example", ".sample", ".template", ".dist")
SEARCH_TOOLS = ("Grep", "grep_search")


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


def touches_secret(event):
    call, folder = event["tool_input"], event.get("cwd") or "."
    if event.get("tool_name") not in SEARCH_TOOLS:
        return is_secret_file(call["file_path"], folder)
    globs = call.get("glob") or call.get("include_pattern") or ""
    names = [each.strip("*") for each in re.split(r"[\s,{}]", globs) if not each.startswith("!")]
    where = call.get("path") or call.get("dir_path") or "."
    return is_secret_file(where, folder) or any(is_secret(os.path.basename(each)) for each in names)


try:
    refuses = touches_secret(json.load(sys.stdin.buffer))
except Exception as error:
    print(f"Refused, as protect-env could not read the call: {error!r}", file=sys.stderr)
    sys.exit(2)
if refuses:
    print("Leave .env files alone: they hold secrets. Ask the person, or use .env.example.", file=sys.stderr)
    sys.exit(2)
