"""Edits of tables that have headings. Such a table may lie in several pieces, so each edit is tried first."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from hook_lsp.base.shapes import KeyPath
from hook_lsp.syntax.json.edits import apply, newline
from hook_lsp.syntax.lines import indent_at, line_start
from hook_lsp.syntax.toml import edits
from hook_lsp.syntax.toml.parser import has_heading, heading, parse_toml
from hook_lsp.syntax.toml.places import key_spans
from hook_lsp.syntax.tree import Edit, Node, Span, Tree


def remove(tree: Tree, node: Node) -> Edit | None:
    """Takes out the lines of a key and its value, or of a table."""
    start = line_start(tree.text, min(node.start, (node.key or node).start))
    edit = Edit(Span(start, _next_line(tree.text, max(each.end for each in node.walk()))), "")
    *outer, last = node.path()
    return _first_that(tree, [edit], tuple(outer), lambda holder: holder.pop(last))


def add(tree: Tree, table: Node, key: str, value: Any) -> Edit | None:
    """Adds a line after the table's last one."""
    text = tree.text
    own = [each for each in table.children if edits.is_editable(tree, each)]
    last = max(own, key=lambda each: each.end, default=None)
    at = _next_line(text, last.end if last else heading(text, table).end)
    indent = indent_at(text, (last.key or last).start if last else table.start)
    edit = _lines_at(text, at, [f"{indent}{edits.write_key(key)} = {edits.inline(value)}"])
    return _first_that(tree, [edit], table.path(), lambda holder: holder.update({key: value}))


def replace(tree: Tree, table: Node, value: Any) -> Edit | None:
    """Only where a heading is all that is wrong: it has single brackets, or one is missing."""
    if not has_heading(tree.text, table):
        return None
    text, span, (*outer, last) = tree.text, heading(tree.text, table), table.path()
    name, indent = _dotted(table.path()), indent_at(text, table.start)
    inner = value if isinstance(value, dict) else {}
    tries = [
        Edit(span, f"[[{name}]]"),
        _lines_at(text, line_start(text, span.start), [f"{indent}[[{name}]]"]),
    ]
    tries += [
        _lines_at(text, line_start(text, child.name_span.start), [f"{indent}[[{name}.{key}]]"])
        for key in inner.keys() - table.members().keys()
        for child in table.children
    ]
    return _first_that(tree, tries, tuple(outer), lambda holder: holder.__setitem__(last, value))


def rename(tree: Tree, node: Node, name: str) -> tuple[Edit, ...]:
    """A table's key is repeated in each heading and dotted key below it."""
    spans = [] if tree.parse_errors else key_spans(tree.text, node.path())
    return tuple(Edit(each, edits.write_key(name)) for each in spans)


def extend(tree: Tree, path: tuple[str, ...], tables: Sequence[Mapping[str, Any]]) -> str | None:
    """The text with more tables in the list at `path`. None if something else is there."""
    assert tree.root
    text, node = tree.text, tree.root.follow(path)
    rest = path[len(node.path()) :]
    lines = [line for table in tables for line in ("", *_block(path, table))]
    is_spaced = not text.strip() or re.search(r"\n[ \t]*\r?\n\Z", text)
    tries = [_lines_at(text, len(text), lines[1:] if is_spaced else lines)]
    if edits.is_editable(tree, node) and node.kind == "object" and len(rest) == 1:
        tries.append(edits.append(text, node, list(tables), rest[0]))
    elif edits.is_editable(tree, node) and node.kind == "array" and not rest:
        more = ", ".join(map(edits.inline, tables))
        end = max((each.end for each in node.children), default=node.start + 1)
        tries.append(Edit(Span(end, end), f", {more}" if node.children else more))

    def change(data: Any) -> None:
        for key in path[:-1]:
            data = data.setdefault(key, {})
        data[path[-1]] = [*data.get(path[-1], ()), *tables]

    is_free = node.kind == ("object" if rest else "array")
    edit = _first_that(tree, tries, (), change) if is_free else None
    return apply(text, [edit]) if edit else None


def _block(path: tuple[str, ...], table: Mapping[str, Any]) -> Iterator[str]:
    lists = {k: v for k, v in table.items() if isinstance(v, list) and v and isinstance(v[0], dict)}
    yield f"[[{_dotted(path)}]]"
    yield from (f"{edits.write_key(k)} = {edits.inline(v)}" for k, v in table.items() if k not in lists)
    for key, items in lists.items():
        for item in items:
            yield from ("", *_block((*path, key), item))


def _first_that(
    tree: Tree, tries: Iterable[Edit], path: KeyPath, change: Callable[[Any], object]
) -> Edit | None:
    """The first edit that does what `change` does to the value at `path`, and nothing else."""
    if tree.root is None or tree.parse_errors:
        return None
    wanted = holder = tree.root.data()
    for step in path:
        holder = holder[step]
    change(holder)
    for edit in tries:
        edited = parse_toml(apply(tree.text, [edit]))
        if edited.root and not edited.parse_errors and edited.root.data() == wanted:
            return edit
    return None


def _dotted(path: KeyPath) -> str:
    return ".".join(edits.write_key(step) for step in path if isinstance(step, str))


def _next_line(text: str, offset: int) -> int:
    return text.find("\n", offset) + 1 or len(text)


def _lines_at(text: str, at: int, lines: Sequence[str]) -> Edit:
    opening = [""] if at and text[at - 1] not in "\n\ufeff" else []
    return Edit(Span(at, at), "".join(line + newline(text) for line in (*opening, *lines)))
