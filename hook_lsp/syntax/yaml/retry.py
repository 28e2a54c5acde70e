"""The host's second try at frontmatter that is not valid YAML.

It quotes each top-level value that holds one of YAML's signs, and makes two spaces of each leading tab.
That rescues `description: Use when: …`, and ruins a `description: >` that was sound.
"""

import re

from hook_lsp.syntax.yaml.reader import Excerpt, Invalid, excerpt, read

_ENTRY = re.compile(r"[A-Za-z_-]+:[ \t]+([^ \t\u2028\u2029][^\u2028\u2029]*)")
_SIGNS = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_LINE = re.compile(r"^[^\r\n]+", re.MULTILINE)
_ESCAPED = re.compile(r'["\\]')


def rewritten(source: Excerpt) -> Excerpt:
    pieces = list(source.text)
    for at, piece in _changes(source.text).items():
        pieces[at] = piece
    origins = [origin for origin, piece in zip(source.origins, pieces, strict=False) for _ in piece]
    return Excerpt("".join(pieces), [*origins, source.origins[-1]])


def quoted_from(line: str) -> int | None:
    """The column from which the second try puts the line in quotes, if it does."""
    entry = _ENTRY.fullmatch(line)
    if entry is None or not _SIGNS.search(value := entry[1]):
        return None
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    return None if is_quoted or _is_list(value) else entry.start(1)


def _changes(text: str) -> dict[int, str]:
    """What becomes of the character at each offset that changes."""
    changes: dict[int, str] = {}
    for line in _LINE.finditer(text):
        tabs = len(line[0]) - len(line[0].lstrip("\t"))
        changes |= dict.fromkeys(range(line.start(), line.start() + tabs), "  ")
        if (column := quoted_from(line[0])) is not None:
            first, last = line.start() + column, line.end() - 1
            changes |= {each.start(): "\\" + each[0] for each in _ESCAPED.finditer(text, first, line.end())}
            changes[first] = '"' + changes.get(first, text[first])
            changes[last] = changes.get(last, text[last]) + '"'
    return changes


def _is_list(value: str) -> bool:
    if not (value.startswith("[") and value.endswith("]")):
        return False
    try:
        node = read(excerpt(value, 0, len(value)))
    except Invalid:
        return False
    return node is not None and node.kind == "array"
