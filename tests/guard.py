"""A guard in a script of its own, with and without a fault, for the tests of editors."""

from tests.support import hooks

NAME = "project/.claude/hooks/guard.sh"
LINE = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh'
SOUND = """#!/bin/sh
command=$(jq -r .tool_input.command)
echo ran >>ran
if echo "$command" | grep -q push; then
  echo "Blocked: no pushing" >&2
  exit 2
fi
"""
FAULTY = SOUND.replace("exit 2", "exit 1")
GUARD = hooks("PreToolUse", LINE, matcher="Bash")
