"""Which files' permission rules count."""

from hook_lsp.config.hooks import Document, HookFile
from hook_lsp.model.files import Scope
from hook_lsp.runtime.configuration import View
from hook_lsp.syntax.tree import Node


def rule_files(view: View, decision: str) -> list[HookFile]:
    if is_managed_only(view):
        return [file for file in view.layers.files if file.source.scope is Scope.MANAGED]
    # A change to a trusted project must not lift its restrictions.
    keeps_held = decision != "allow" and view.distrust and view.distrust.agreed
    return [*view.layers.files, *(view.held if keeps_held else ())]


def written_at(view: View, decision: str, text: str) -> tuple[Document, Node] | None:
    """Where a rule is first written."""
    for file in rule_files(view, decision):
        if text in file.permissions(decision) and (root := file.document.tree.root):
            index = file.permission(decision).index(text)
            return file.document, root.follow(("permissions", decision, index))
    return None


def is_managed_only(view: View) -> bool:
    managed = (file for file in view.layers.files if file.source.scope is Scope.MANAGED)
    return any(file.settings.get("allowManagedPermissionRulesOnly") is True for file in managed)
