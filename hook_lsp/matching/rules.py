"""The grammar of a permission rule: `Tool` or `Tool(content)`."""

import re
from functools import lru_cache

from hook_lsp.base.frozen import frozen


@frozen
class Rule:
    tool: str
    content: str | None = None
    """None where the rule covers every call of the tool."""

    def __str__(self) -> str:
        if self.content is None:
            return self.tool
        escaped = re.sub(r"([()]|\\(?!\*))", r"\\\1", self.content)
        return f"{self.tool}({escaped})"


@lru_cache(maxsize=4096)
def read_rule(text: str) -> Rule:
    """Parses a rule. Text that is not a rule reads as a tool's name, which no tool has."""
    found = re.fullmatch(r"([^(]+)\((.*)\)", text, re.DOTALL)
    if found is None:
        return Rule(text)
    content = re.sub(r"\\([()\\])", r"\1", found[2])
    return Rule(found[1], None if content in ("", "*") else content)


def wildcard(pattern: str, text: str) -> bool:
    r"""Whether all of `text` fits, where `*` is any run of characters and `\*` is a star."""
    first, *rest = _between_stars(pattern)
    if not rest:
        return text == first
    if not text.startswith(first):
        return False
    position = len(first)
    for part in rest[:-1]:
        position = text.find(part, position)
        if position < 0:
            return False
        position += len(part)
    return text.endswith(rest[-1]) and len(text) - len(rest[-1]) >= position


@lru_cache(maxsize=4096)
def _between_stars(pattern: str) -> tuple[str, ...]:
    return tuple(part.replace("\\*", "*") for part in re.split(r"(?<!\\)\*", pattern))


def command_fits(pattern: str, command: str) -> bool:
    """Whether a command matches. `git *` and `git:*` also match a bare `git`, and never `gitk`."""
    pattern = pattern.strip()
    if pattern.endswith(":*"):
        pattern = pattern[:-2] + " *"
    bare = pattern.endswith(" *") and "*" not in pattern[:-2] and command == pattern[:-2]
    return bare or wildcard(pattern, command)
