"""Long guards. Each is a list of rules, and only its last rule is faulty: it exits with 1."""

from typing import NamedTuple


class Language(NamedTuple):
    file: str
    head: str
    rule: str
    """Five lines, with `{n}` for its number and `{code}` for its exit code."""


LANGUAGES = {
    "shell": Language(
        "guard.sh",
        """#!/bin/bash
input=$(cat)
command=$(echo "$input" | jq -r .tool_input.command)
""",
        """# Rule {n}
if [[ "$command" == *"area-{n}/"* ]]; then
  echo "Blocked: area-{n} is off limits." >&2
  exit {code}
fi
""",
    ),
    "Python": Language(
        "guard.py",
        """#!/usr/bin/env python3
import json, sys
command = json.load(sys.stdin)["tool_input"]["command"]
""",
        """# Rule {n}
folder_{n} = "area-{n}/"
if folder_{n} in command:
    print("Blocked: area-{n} is off limits.", file=sys.stderr)
    sys.exit({code})
""",
    ),
    "JavaScript": Language(
        "guard.js",
        """#!/usr/bin/env node
const input = require("fs").readFileSync(0, "utf8");
const command = JSON.parse(input).tool_input.command;
""",
        """// Rule {n}
if (command.includes("area-{n}/")) {{
  console.error("Blocked: area-{n} is off limits.");
  process.exit({code});
}}
""",
    ),
}


def guard_text(language: Language, lines: int, version: int) -> str:
    """No two versions have the same text, or their fault on the same line as the version before."""
    numbers = range(version, version + lines // 5 - 1)
    rules = (language.rule.format(n=n, code=1 if n == numbers[-1] else 2) for n in numbers)
    return language.head + "\n" * (1 + version % 2) + "".join(rules)
