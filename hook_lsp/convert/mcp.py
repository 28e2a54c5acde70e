"""Rewrites the MCP tool names in a regular expression for a host that joins their parts differently."""

import re

from hook_lsp.model.tool import McpNaming


def translate_mcp(pattern: str, old: McpNaming, new: McpNaming) -> str:
    if old == new or not old.prefix:  # without a prefix, nothing marks such a name
        return pattern
    marks = "|".join(filter(None, (old.prefix, old.separator)))
    tokens = re.findall(rf"\\.|\[(?:\\.|[^\]\\])*\]|{marks}|.", pattern, re.DOTALL)
    index = 0
    while old.prefix in tokens[index:]:
        start = tokens.index(old.prefix, index)
        index = _end_of_alternative(tokens, start)
        tokens[start:index] = [new.prefix + _name(tokens[start + 1 : index], old, new)]
        index = start + 1
    return "".join(tokens)


def _name(tokens: list[str], old: McpNaming, new: McpNaming) -> str:
    """What follows the prefix."""
    text, separator = "".join(tokens), new.separator
    if not old.separator:
        return f".*{separator}{text}"
    if old.separator not in tokens:
        if not separator:
            return ".*"
        return text if new.prefix else f"{text.removesuffix('.*')}.*{separator}.*"
    if not separator:
        return "".join(tokens[tokens.index(old.separator) + 1 :])
    if len(old.separator) < len(separator) and not _has_one_reading(tokens, old.separator):
        separator = f"(?:{old.separator}|{separator})"
    return "".join(separator if each == old.separator else each for each in tokens)


def _has_one_reading(tokens: list[str], separator: str) -> bool:
    """Whether the name splits in only one way.

    In `a_b_c`, or an unfinished `a_b`, an underscore may belong to the server's name.
    """
    text = "".join(tokens)
    return tokens.count(separator) == 1 and text.endswith(("$", separator, f"{separator}.*"))


def _end_of_alternative(tokens: list[str], start: int) -> int:
    depth = 0
    for index in range(start, len(tokens)):
        if depth == 0 and tokens[index] in ("|", ")"):
            return index
        depth += {"(": 1, ")": -1}.get(tokens[index], 0)
    return len(tokens)
