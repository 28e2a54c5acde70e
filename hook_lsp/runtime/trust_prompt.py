"""Asking the person to trust a project."""

import re

from hook_lsp.runtime.ports import Person
from hook_lsp.runtime.trust import Trust
from hook_lsp.text import counted

TRUST, REVIEW, NOT_NOW = "Trust", "Review", "Not now"
_SHOWN = 12
_ROUNDS = 5


async def ask_for_trust(person: Person, trust: Trust) -> bool:
    for _ in range(0 if trust.restricted else _ROUNDS):
        answer = await person.ask(_question(trust), (TRUST, REVIEW, NOT_NOW))
        if answer != REVIEW:
            return answer == TRUST
        for path in trust.changed_paths:
            await person.show(path)
    return False


def describe_changes(trust: Trust) -> list[str]:
    return [re.sub(r"( sha256:\w{8})\w{56}$", r"\1", line) for line in trust.changes]


def _question(trust: Trust) -> str:
    lines = describe_changes(trust)
    if len(lines) > _SHOWN:
        lines[_SHOWN:] = [
            f"… and {counted(len(lines) - _SHOWN, 'more line')}: `hook-lsp trust` lists them all."
        ]
    subject = f"{trust.host.title} hooks and permissions of {trust.project}"
    opening = (
        f"The {subject} have changed. Trust them again?" if trust.has_changed else f"Trust the {subject}?"
    )
    return "\n".join([f"{opening} Hooks run commands as you.", *lines])
