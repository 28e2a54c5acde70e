"""The formats that a hook file can have. Each parses to the same tree, and has edits of its own."""

from typing import Any, Protocol

from hook_lsp.syntax.json import edits as json_edits
from hook_lsp.syntax.tree import Edit, FormatName, Node, Tree


class Format(Protocol):
    """The functions that a format's module must have."""

    def parse(self, text: str) -> Tree: ...

    def is_editable(self, tree: Tree, node: Node) -> bool:
        """Whether an edit of the node is sure to leave valid text."""

    def can_remove(self, node: Node) -> bool: ...

    def write_key(self, name: str) -> str: ...

    def replace(self, text: str, node: Node, value: Any) -> Edit: ...

    def append(self, text: str, parent: Node, value: Any, key: str | None = None) -> Edit: ...

    def splice(self, node: Node, start: int, end: int, text: str) -> Edit | None:
        """Replaces a part of a string in place. None where the whole string has to be written again."""


class Tables(Protocol):
    """The edits of a node that is not written in one piece. Each gives nothing where it cannot be sure."""

    def rename(self, tree: Tree, node: Node, name: str) -> tuple[Edit, ...]: ...

    def replace(self, tree: Tree, table: Node, value: Any) -> Edit | None: ...

    def remove(self, tree: Tree, node: Node) -> Edit | None: ...

    def add(self, tree: Tree, table: Node, key: str, value: Any) -> Edit | None: ...


def tables_of(tree: Tree, node: Node) -> Tables | None:
    """None for a node that its `Format` edits. Only TOML has others: tables with headings."""
    if tree.format != "toml" or format_named("toml").is_editable(tree, node):
        return None
    from hook_lsp.syntax.toml import tables

    return tables


def format_named(name: FormatName) -> Format:
    if name == "json":
        return json_edits
    if name == "toml":
        from hook_lsp.syntax.toml import edits as toml_edits  # few projects have any

        return toml_edits
    from hook_lsp.syntax.yaml import edits as yaml_edits  # PyYAML is slow to import

    return yaml_edits
