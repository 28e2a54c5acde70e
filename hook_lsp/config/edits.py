"""Fixes as edits of a hook file. Each gives no fix where it cannot be sure to leave valid text."""

import math
import re
from collections.abc import Iterable
from typing import Any

from hook_lsp.base.shapes import UNKNOWN, Mismatch
from hook_lsp.base.text import closest, letters, quoted
from hook_lsp.model.finding import Fix
from hook_lsp.syntax.formats import format_named, tables_of
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.tree import Edit, Node, Tree

Fixes = tuple[Fix, ...]


def same_letters(one: str, other: str) -> bool:
    """Whether two names differ in case and separators at most."""
    return letters(one) == letters(other)


def rename(tree: Tree, node: Node, name: str | None) -> Fixes:
    """Gives a member another key, unless its object already has that one."""
    if not (name and node.key and node.parent) or node.parent.get(name):
        return ()
    changes: tuple[Edit, ...] = (Edit(node.key.span, format_named(tree.format).write_key(name)),)
    if tables := tables_of(tree, node):
        changes = tables.rename(tree, node, name)
    return (Fix(f"Rename to {quoted(name)}", changes, same_letters(node.key.text, name)),) if changes else ()


def splice(
    tree: Tree, node: Node, start: int, end: int, text: str, title: str, *, safe: bool = False
) -> Fixes:
    """Replaces a part of a string."""
    if edit := format_named(tree.format).splice(node, start, end, text):
        return (Fix(title, (edit,), safe),)
    return replace(tree, node, node.text[:start] + text + node.text[end:], title, safe=safe)


def replace(tree: Tree, node: Node, value: Any, title: str, *, safe: bool = False) -> Fixes:
    if tables := tables_of(tree, node):
        return _fix(title, tables.replace(tree, node, value), safe)
    if not (_whole(tree, node) and _is_writable(value)):
        return ()
    return (Fix(title, (format_named(tree.format).replace(tree.text, node, value),), safe),)


def remove(tree: Tree, node: Node, title: str, *, safe: bool = False) -> Fixes:
    if node.parent and (tables := tables_of(tree, node.parent)):
        return _fix(title, tables.remove(tree, node), safe)
    sound = node.parent and _whole(tree, node.parent) and format_named(tree.format).can_remove(node)
    return (Fix(title, (edits.remove(node),), safe),) if sound else ()


def add(tree: Tree, parent: Node, key: str | None, value: Any, title: str, *, safe: bool = False) -> Fixes:
    if key and (tables := tables_of(tree, parent)):
        return _fix(title, tables.add(tree, parent, key, value), safe)
    if not (_whole(tree, parent) and _is_writable(value)):
        return ()
    return (Fix(title, (format_named(tree.format).append(tree.text, parent, value, key),), safe),)


def together(title: str, parts: Iterable[Fixes]) -> Fixes:
    """One fix out of several that touch different text."""
    parts = list(parts)
    return (Fix(title, tuple(edit for part in parts for edit in part[0].edits)),) if all(parts) else ()


def unsafe(fixes: Fixes) -> Fixes:
    return tuple(Fix(fix.title, fix.edits) for fix in fixes)


def seconds(milliseconds: float) -> float:
    return int(milliseconds // 1000) if milliseconds % 1000 == 0 else milliseconds / 1000


def retype(tree: Tree, node: Node, mismatch: Mismatch) -> Fixes:
    """Fixes a value that means the right thing, and has the wrong type or spelling."""
    found, shape = mismatch.found, mismatch.shape
    meant: Any = UNKNOWN
    safe = True
    if found is None and node.key:
        return remove(tree, node, f"Remove {quoted(node.name)}")
    if isinstance(found, str) and shape.choices:
        meant = closest(found, shape.choices) or UNKNOWN
        safe = meant is not UNKNOWN and same_letters(found, meant)
    elif isinstance(found, str) and "number" in shape.kinds and re.fullmatch(r"[1-9]\d{0,8}s?", found):
        meant = int(found.removesuffix("s"))
    elif isinstance(found, float) and shape.whole and 0 <= found < 2**53:
        meant, safe = math.ceil(found), found.is_integer()
    elif isinstance(found, str) and "boolean" in shape.kinds and found.lower() in ("true", "false"):
        meant = found.lower() == "true"
    elif (
        node.name == "matcher"
        and isinstance(found, list)
        and found
        and all(isinstance(x, str) for x in found)
    ):
        meant = "|".join(found)
    elif isinstance(found, str) and shape.kinds == ("array",):
        meant, safe = [found], False
    return () if meant is UNKNOWN else replace(tree, node, meant, f"Write {quoted(meant)}", safe=safe)


def _is_writable(value: Any) -> bool:
    """Whether the value can be written back: it has no half-typed part, and no number that was
    too large to read.
    """
    if isinstance(value, dict | list):
        return all(map(_is_writable, value.values() if isinstance(value, dict) else value))
    return value is not UNKNOWN and not (isinstance(value, float) and math.isinf(value))


def _whole(tree: Tree, node: Node) -> bool:
    return format_named(tree.format).is_editable(tree, node)


def _fix(title: str, edit: Edit | None, safe: bool) -> Fixes:
    return (Fix(title, (edit,), safe),) if edit else ()
