"""A first version of a hook's script, right for its event."""

from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Role

_SHELL = """#!/bin/sh
# {doc}
event=$(cat) # one JSON object
{body}exit 0
"""
_SHELL_RETRY = """
# A hook has already kept the agent working: let it stop.
printf '%s' "$event" | grep -q '"{key}": *true' && exit 0
"""
_SHELL_BLOCK = """
if false; then # your condition
  echo "The reason." >&2
  exit 2 # {effect}
fi
"""
_PYTHON = '''#!/usr/bin/env python3
"""{doc}"""

import json
import sys

event = json.load(sys.stdin)
{body}'''
_PYTHON_RETRY = """
if event.get("{key}"):  # a hook has already kept the agent working
    sys.exit(0)
"""
_PYTHON_BLOCK = """
if False:  # your condition
    print("The reason.", file=sys.stderr)
    sys.exit(2)  # {effect}
"""
_BY_SUFFIX = {
    ".sh": (_SHELL, _SHELL_RETRY, _SHELL_BLOCK),
    ".py": (_PYTHON, _PYTHON_RETRY, _PYTHON_BLOCK),
}


def template(hook: Hook, suffix: str) -> str | None:
    if suffix not in _BY_SUFFIX:
        return None
    whole, retry, refuse = _BY_SUFFIX[suffix]
    block, body = hook.event.block, ""
    if block and block.by_exit and not hook.is_async:
        continued = None if hook.event.counts_continuations else hook.event.roles.get(Role.CONTINUED)
        body = (retry.format(key=continued.field.name) if continued else "") + refuse.format(
            effect=block.effect
        )
    return whole.format(doc=hook.event.doc, body=body)
