"""Projects like real ones. No two handlers share a command, and no two scripts their text."""

import json
from pathlib import Path

from benchmarks.sandbox import write
from hook_lsp.base.wire import Json

MISTAKE = '"timeout": "10"'
"""A string for a number, which every program here can find."""

_GUARD = """#!/bin/sh
# Refuses commands that touch the folder area-{n}.
input=$(cat)
if printf '%s' "$input" | grep -q 'area-{n}/'; then
  echo "area-{n} is off limits. Ask before you change it." >&2
  exit 2
fi
exit 0
"""
_REVIEW = """#!/usr/bin/env python3
import json
import sys

event = json.load(sys.stdin)
path = event["tool_input"].get("file_path", "")
if path.startswith("generated/{n}/"):
    print(json.dumps({{"decision": "block", "reason": f"{{path}} is generated. Edit its source."}}))
"""
_FOLDER = '"$CLAUDE_PROJECT_DIR"/.claude/hooks'


def write_project(project: Path, handlers: int) -> Path:
    """Returns the settings file. Its one mistake stands in a handler near the middle."""
    return write(
        project / ".claude/settings.json", _hooks(project / ".claude/hooks", _FOLDER, range(handlers))
    )


def write_plugin(root: Path, first: int) -> Path:
    """A manifest, a skill and four handlers, numbered from `first`. Returns the hook file."""
    write(root / ".claude-plugin/plugin.json", json.dumps({"name": root.name, "version": "1.0.0"}))
    write(root / "README.md", f"# {root.name}\n")
    write(root / "skills/review/SKILL.md", "---\nname: review\ndescription: Reviews a change.\n---\n")
    text = _hooks(root / "scripts", '"${CLAUDE_PLUGIN_ROOT}"/scripts', range(first, first + 4))
    return write(root / "hooks/hooks.json", text)


def _hooks(folder: Path, spelling: str, numbers: range) -> str:
    """Writes the scripts to `folder`, which the commands spell like that."""
    hooks: dict[str, list[Json]] = {}
    for number in numbers:
        event, matcher, handler = _handler(folder, spelling, number)
        if number == numbers[len(numbers) // 8 * 4 + 1]:
            handler |= json.loads(f"{{{MISTAKE}}}")
        group = {"matcher": matcher} if matcher else {}
        hooks.setdefault(event, []).append({**group, "hooks": [{"type": "command", **handler}]})
    return json.dumps({"hooks": hooks}, indent=2) + "\n"


def _handler(folder: Path, spelling: str, n: int) -> tuple[str, str, Json]:
    match n % 4:
        case 0:
            write(folder / f"guard-{n}.sh", _GUARD.format(n=n))
            rule = f"Bash(make area-{n} *)"
            return "PreToolUse", "Bash", {"command": f"{spelling}/guard-{n}.sh", "if": rule, "timeout": 10}
        case 1:
            write(folder / f"review-{n}.py", _REVIEW.format(n=n))
            return "PostToolUse", "Edit|Write", {"command": f"python3 {spelling}/review-{n}.py"}
        case 2:
            command = f"if grep -q 'secret-{n}'; then echo 'Blocked: it holds a secret' >&2; exit 2; fi"
            return "PreToolUse", f"mcp__server{n}__.*", {"command": command}
        case _:
            command = f'git status --short packages/{n} | head -20 && echo "Package {n} is ready"'
            return "SessionStart", "startup", {"command": command, "statusMessage": f"Reading package {n}"}
