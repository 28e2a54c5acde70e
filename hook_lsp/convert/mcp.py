"""Rewrites the MCP tool names in a regular expression for a host that joins their parts differently."""

import re

from hook_lsp.model.tool import McpNaming


def translate_mcp(pattern: str, old: McpNaming, new: McpNaming) -> str:
    if old == new:
        return pattern
    tokens = re.findall(rf"\\.|\[(?:\\.|[^\]\\])*\]|{old.prefix}|{old.separator}|.", pattern, re.DOTALL)
    index = 0
    while old.prefix in tokens[index:]:
        start = tokens.index(old.prefix, index)
        index = _end_of_alternative(tokens, start)
        name = tokens[start + 1 : index]
        separator = new.separator
        if len(old.separator) < len(separator) and not _has_one_reading(name, old.separator):
            separator = f"(?:{old.separator}|{separator})"
        tokens[start:index] = [new.prefix, *(separator if each == old.separator else each for each in name)]
    return "".join(tokens)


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
