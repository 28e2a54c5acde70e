"""Changes to TOML text that leave the rest of it, and its style, as it was."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hook_lsp.syntax.json.edits import newline
from hook_lsp.syntax.lines import indent_at
from hook_lsp.syntax.toml.parser import has_heading, parse_toml
from hook_lsp.syntax.tree import Edit, Node, Span, Tree

_WIDTH = 100


def parse(text: str) -> Tree:
    return parse_toml(text)


def inline(value: Any) -> str:
    """A value on one line. TOML has no null, so a member or an item that is None is left out."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(pairs)} }}" if (pairs := _pairs(value)) else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(inline(each) for each in value if each is not None)}]"
    if isinstance(value, str) and re.search(r'["\\]', value) and value.isprintable() and "'" not in value:
        return f"'{value}'"
    if isinstance(value, float):
        return repr(value)
    return "".join(map(_visible, json.dumps(value, ensure_ascii=False)))


def write_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else inline(name)


def is_editable(tree: Tree, node: Node) -> bool:
    """Whether the node is written in one piece, as what has a heading or dotted keys is not."""
    if node.kind == "array":
        return node.end > node.start and not any(has_heading(tree.text, each) for each in node.children)
    return node.end > node.start and (node.kind != "object" or tree.text.startswith("{", node.start))


def can_remove(node: Node) -> bool:
    """A dotted key starts before its node does."""
    return node.parent is not None and all(each.kind != "object" for each in node.parent.children)


def splice(node: Node, start: int, end: int, text: str) -> Edit | None:
    is_plain = text.isprintable() and not re.search(r"""['"\\]""", text)
    return Edit(node.part(start, end), text) if is_plain and node.offsets else None


def replace(text: str, node: Node, value: Any) -> Edit:
    return Edit(node.span, inline(value))


def append(text: str, parent: Node, value: Any, key: str | None = None) -> Edit:
    """Adds an item to a list, or a member to an inline table."""
    if not parent.children:
        return replace(text, parent, [value] if key is None else {key: value})
    end = max(each.end for each in parent.children)
    return Edit(Span(end, end), f", {inline(value) if key is None else _pairs({key: value})[0]}")


def append_tables(
    text: str, name: str, tables: Sequence[Mapping[str, Any]], opening: str = ""
) -> Edit | None:
    """Adds to the top-level list `name`, under headings at the end, or at the start of an inline list.

    An empty file gets `opening`. None if the text is not valid, or `name` is something else there.
    """
    tree = parse_toml(text)
    if tree.root is None or tree.parse_errors:
        return None
    old = tree.root.get(name)
    if old and old.kind != "array":
        return None
    if old and is_editable(tree, old):
        at, new = old.start + 1, "".join(f"\n  {inline(each)}," for each in tables)
    else:
        last = old.children[-1] if old else None
        outer = indent_at(text, last.start) if last else ""
        key = last.children[0].key if last and last.children else None
        inner = indent_at(text, key.start) if key else outer
        blocks = (
            f"\n{outer}[[{write_key(name)}]]\n" + "".join(f"{inner}{line}\n" for line in _lines(each))
            for each in tables
        )
        at, new = len(text), (opening if not text else "" if text.endswith("\n") else "\n") + "".join(blocks)
        new = new.removeprefix("\n") if re.search(r"\n\r?\n\Z", text) else new
    return Edit(Span(at, at), new.replace("\n", newline(text)))


def _pairs(table: Mapping[str, Any]) -> list[str]:
    return [f"{write_key(key)} = {inline(value)}" for key, value in table.items() if value is not None]


def _lines(table: Mapping[str, Any]) -> Iterator[str]:
    """A long list gets a line for each item."""
    for key, value in table.items():
        pairs = _pairs({key: value})
        if isinstance(value, list) and len(pairs[0]) > _WIDTH:
            yield from (f"{write_key(key)} = [", *(f"  {inline(x)}," for x in value if x is not None), "]")
        else:
            yield from pairs


def _visible(character: str) -> str:
    code = ord(character)
    if 0xD800 <= code <= 0xDFFF:  # half a pair, which TOML cannot hold
        return "\ufffd"
    return character if character.isprintable() else f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
