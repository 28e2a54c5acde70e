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


def format_named(name: FormatName) -> Format:
    if name == "json":
        return json_edits
    if name == "toml":
        from hook_lsp.syntax.toml import edits as toml_edits  # few projects have any

        return toml_edits
    from hook_lsp.syntax.yaml import edits as yaml_edits  # PyYAML is slow to import

    return yaml_edits
