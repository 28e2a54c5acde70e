"""Permission rules that do not do what they say."""

from collections.abc import Iterator

from hook_lsp.checks.context import Context
from hook_lsp.checks.permissions import keys
from hook_lsp.checks.permissions.entries import entries
from hook_lsp.model.finding import Finding
from hook_lsp.model.permissions import ANSWERS


def check(context: Context) -> Iterator[Finding]:
    root, permissions = context.tree.root, context.host.permissions
    if root is None or permissions is None or context.file.source.scope.attached:
        return
    yield from keys.check(context, permissions, root)
    for answer in ANSWERS:
        if nodes := list(entries(context.file, answer)):
            from hook_lsp.checks.permissions.lists import check_list  # many files have no rules

            yield from check_list(context, answer, nodes)
