"""A JSON parser that always gives a tree, and one parse error for each mistake."""

from hook_lsp.base.shapes import kind_of
from hook_lsp.syntax.json.repair import repair
from hook_lsp.syntax.json.tokens import END, MISSING, Token, tokenize
from hook_lsp.syntax.tree import Node, Tree


def parse_json(text: str) -> Tree:
    tokens, parse_errors = tokenize(text)
    if tokens[0].kind == END:
        return Tree(text, None, tuple(parse_errors))
    tokens, repairs = repair(tokens)
    return Tree(
        text,
        _build(tokens),
        tuple(sorted([*parse_errors, *repairs], key=lambda parse_error: parse_error.span)),
    )


def _build(tokens: list[Token]) -> Node:
    top = inside = Node("array", 0, 0)
    key = None
    for token in tokens:
        if token.kind in (",", ":", END):
            continue
        if token.kind in "}]":
            assert inside.parent
            inside.end, inside.unclosed, inside = token.end, token.supplied, inside.parent
            continue
        node = _node(token)
        if inside.kind == "object" and key is None:
            key = node
            continue
        inside.add(node, key)
        key = None
        if token.kind in "{[":
            inside = node
    root = top.children[0]
    root.parent = None
    return root


def _node(token: Token) -> Node:
    if token.kind in "{[":
        return Node("object" if token.kind == "{" else "array", token.start, token.end)
    if token.kind == MISSING:
        return Node("missing", token.start, token.end, damaged=True)
    return Node(kind_of(token.value), token.start, token.end, token.value, token.offsets, token.damaged)
