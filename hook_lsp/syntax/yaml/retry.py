"""The host's second try at frontmatter that is not valid YAML.

It quotes each top-level value that holds one of YAML's signs, and makes two spaces of each leading tab.
That rescues `description: Use when: …`, and ruins a `description: >` that was sound.
"""

import re
from collections.abc import Iterator

from hook_lsp.syntax.yaml.reader import Excerpt, Invalid, read

_ENTRY = re.compile(r"[A-Za-z_-]+:[ \t]+([^ \t\u2028\u2029][^\u2028\u2029]*)")
_SIGNS = re.compile(r"[{}\[\]*&#!|>%@`]|: ")
_PIECE = re.compile(r"^\t+|[^\r\n]+|[\r\n]+", re.MULTILINE)


def rewritten(source: Excerpt) -> Excerpt:
    pieces = list(_pieces(source.text))
    origins = [source.origins[at] for at, piece in pieces for _ in piece]
    return Excerpt(source.file, "".join(piece for _, piece in pieces), [*origins, source.origins[-1]])


def quoted_from(line: str) -> int | None:
    """The column from which the second try puts the line in quotes, if it does."""
    entry = _ENTRY.fullmatch(line)
    if entry is None or not _SIGNS.search(value := entry[1]):
        return None
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    return None if is_quoted or _is_list(value) else entry.start(1)


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """What each offset's character becomes."""
    for piece in _PIECE.finditer(text):
        is_line = text[piece.start() - 1 : piece.start()] in "\n"
        column = quoted_from(piece[0]) if is_line else None
        for at, character in enumerate(piece[0], piece.start()):
            if is_line and piece[0][0] == "\t":
                yield at, "  "
            elif column is None or at < piece.start() + column:
                yield at, character
            else:
                opening = '"' if at == piece.start() + column else ""
                yield at, opening + ("\\" if character in '\\"' else "") + character
        if column is not None:
            yield piece.end() - 1, '"'


def _is_list(value: str) -> bool:
    if not (value.startswith("[") and value.endswith("]")):
        return False
    try:
        node = read(Excerpt(value, value, range(len(value) + 1)))
    except Invalid:
        return False
    return node is not None and node.kind == "array"
