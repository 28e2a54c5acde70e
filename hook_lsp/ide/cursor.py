"""Where the cursor stands in half-typed text, and how to put a whole entry there."""

from collections import Counter

from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Document
from hook_lsp.config.sources import Source
from hook_lsp.syntax.json.hollow import hollow
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.json.tokens import END, SCALAR, STRING, Token, tokenize
from hook_lsp.syntax.tree import Edit, Node, ParseError, Span


@frozen
class Cursor:
    document: Document
    """The parsed file, with the entries that are far from the cursor emptied."""
    parent: Node | None
    """The object or list around the cursor. None in an empty file."""
    key: str | None
    """The member's key, where the cursor is at its value."""
    span: Span
    """What is being typed, with its quotes."""
    offset: int
    string: Node | None = None
    """The string under the cursor."""
    renames: bool = False
    """The cursor is in a key that already has its colon."""
    before: tuple[Edit, ...] = ()
    """The comma that the entry before lacks."""
    after: str = ""
    """The comma or the brackets that must follow."""

    @property
    def at_key(self) -> bool:
        return self.parent is not None and self.parent.kind == "object" and self.key is None

    @property
    def typed(self) -> str:
        """The string's text up to the cursor."""
        if self.string is None or self.string.offsets is None:
            return ""
        return self.string.text[: sum(at < self.offset for at in self.string.offsets)]


def find_cursor(source: Source, text: str, offset: int) -> Cursor | None:
    text, tokens, parse_errors = _read_near(text, offset)
    if any(each.kind == "comment" and each.span.start < offset <= each.span.end for each in parse_errors):
        return None
    index = next(
        (i for i, token in enumerate(tokens) if token.start >= offset or _holds(token, offset, text)), -1
    )
    index %= len(tokens)
    token = tokens[index] if _holds(tokens[index], offset, text) else None
    previous, following = tokens[index - 1] if index else None, tokens[index + 1 if token else index]
    span = Span(token.start, max(token.end, offset)) if token else Span(offset, offset)
    string = (
        Node("string", *span, token.value, token.offsets, token.damaged)
        if token and token.kind == STRING
        else None
    )
    renames = token is not None and following.kind == ":"
    at_value = previous is not None and previous.kind == ":" and not renames
    if at_value and token is None and following.kind in (STRING, SCALAR, "{", "["):
        is_key = following.kind == STRING and tokens[index + 1].kind == ":"
        if not is_key:  # the member has its value already
            return None
    if not renames:
        # Without the half-typed word, the rest parses as it did before the typing began.
        text = text[: span.start] + ("0" if at_value else "").ljust(span.end - span.start) + text[span.end :]
    document = Document(source, parse_json(text))
    root = document.tree.root
    if root is None:
        return Cursor(document, None, None, span, offset)
    around = _containers(root, span.start, text)
    if not around or (previous and previous.kind == STRING and _is_key(around[-1], previous)):
        return None
    if renames:
        return Cursor(document, around[-1], None, span, offset, string, renames=True)
    ends_value = previous is not None and previous.kind in (STRING, SCALAR, "}", "]")
    before = (Edit(Span(previous.end, previous.end), ","),) if previous and ends_value else ()
    after = "," if following.kind in (STRING, SCALAR, "{", "[") else ""
    if following.kind == END:
        after = "".join("}" if each.kind == "object" else "]" for each in reversed(around))
    key = str(tokens[index - 2].value) if at_value and index >= 2 else None
    return Cursor(document, around[-1], key, span, offset, string, False, before, after)


def _read_near(text: str, offset: int) -> tuple[str, list[Token], list[ParseError]]:
    """Parses only the entries near the cursor, unless a bracket is missing: that may belong anywhere."""
    near = hollow(text, offset)
    tokens, parse_errors = tokenize(near)
    kinds = Counter(token.kind for token in tokens)
    if kinds["{"] == kinds["}"] and kinds["["] == kinds["]"]:
        return near, tokens, parse_errors
    return text, *tokenize(text)


def _holds(token: Token, offset: int, text: str) -> bool:
    if token.kind not in (STRING, SCALAR) or offset <= token.start:
        return False
    if token.offsets and token.offsets[-1] < token.end:  # it has its closing quote
        return offset < token.end
    # An open string is read without its trailing spaces and commas, and the cursor may be among those.
    return offset <= token.end or (text[token.start] == '"' and not text[token.end : offset].strip(" ,"))


def _containers(root: Node, offset: int, text: str) -> list[Node]:
    """The objects and lists around `offset`, outermost first."""

    def surrounds(node: Node) -> bool:
        if node.kind not in ("object", "array") or node.start >= offset:
            return False
        return offset < node.end or (
            node.unclosed and (offset == node.end or not text[node.end : offset].strip(" \t\r\n,"))
        )

    around, node = [], root if surrounds(root) else None
    while node:
        around.append(node)
        node = next(filter(surrounds, reversed(node.children)), None)
    return around


def _is_key(parent: Node, token: Token) -> bool:
    return any(child.key and child.key.start == token.start for child in parent.children)
