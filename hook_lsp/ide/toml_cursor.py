"""Which TOML key or value is being typed. The line is finished in several ways, until one parses."""

import re
from itertools import product
from typing import NamedTuple

from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.toml.parser import parse_toml
from hook_lsp.syntax.tree import Node, Span, Tree

_MARK = "hook-lsp-cursor"
_WAYS = (_MARK, f"{_MARK} = 0", f'"{_MARK}"')
_CLOSERS = ("", "]", "}", "}}")
_WORD_BEFORE = re.compile(r"""(["']?)[\w-]*\Z""")
_MAX_WORD = 100


class Cursor(NamedTuple):
    tree: Tree
    root: Node
    node: Node
    span: Span
    """The word at the cursor, with its quotes."""
    on_key: bool
    has_value: bool


def cursor_at(text: str, offset: int, section: re.Pattern[str] | None = None) -> Cursor | None:
    """Where `section` finds the starts of parts that stand alone, only the cursor's part is read."""
    before = _WORD_BEFORE.search(text, max(line_start(text, offset), offset - _MAX_WORD), offset)
    assert before
    after = re.compile(rf"[\w-]*{before[1] and before[1] + '?'}([^\r\n]*)").match(text, offset)
    assert after
    span, rest = Span(before.start(), after.start(1)), after[1]
    starts = [each.start() for each in section.finditer(text)] if section else []
    above = [each for each in starts if each < span.start]
    head = text[: starts[0]] + text[above[-1] : span.start] if above else text[: span.start]
    tail = text[after.end() : next((each for each in starts if each >= after.end()), len(text))]
    by_errors: dict[int, Cursor] = {}  # another line may be broken too
    for closer, way in product(_CLOSERS, _WAYS):
        tree = parse_toml(head + way + rest + closer + tail)
        root = tree.root
        if root and (node := next((x for x in root.walk() if _MARK in (x.name, x.text)), None)):
            cursor = Cursor(tree, root, node, span, on_key=node.name == _MARK, has_value=way == _MARK)
            by_errors.setdefault(len(tree.parse_errors), cursor)
        if not tree.parse_errors:
            break
    return by_errors[min(by_errors)] if by_errors else None
