"""The rules of a file, and what can be wrong with one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hook_lsp.config.hooks import HookFile
from hook_lsp.model.permissions import Answer
from hook_lsp.syntax.tree import Node


class Fault(NamedTuple):
    code: str
    why: str
    meant: Sequence[str] = ()
    """The rules to write instead."""
    is_certain: bool = True
    """False where the rule may match something, though hardly what it was written for."""


def permissions_node(file: HookFile) -> Node | None:
    root, permissions = file.document.tree.root, file.source.host.permissions
    return (
        root.get(permissions.setting.name)
        if root and permissions and not file.source.scope.attached
        else None
    )


def entries(file: HookFile, answer: Answer) -> Iterator[Node]:
    """The items of one list, other than those that are half typed."""
    permissions = permissions_node(file)
    node = permissions.get(answer) if permissions else None
    if node and node.kind == "array":
        yield from (each for each in node.children if not each.damaged and each.kind != "missing")
