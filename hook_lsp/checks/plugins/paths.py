"""Paths that lead to no file, or out of the plugin."""

import os
from collections.abc import Iterator

from hook_lsp.base.files import absolute
from hook_lsp.base.text import quoted
from hook_lsp.checks.context import Context
from hook_lsp.config import edits, manifests
from hook_lsp.config.hooks import Hook
from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.model.finding import Finding
from hook_lsp.syntax.tree import Node


def named_files(context: Context) -> Iterator[Finding]:
    """The hook files that a manifest names."""
    root, title = context.file.source.root, context.host.title
    refused = {each.span for each in context.file.findings}
    for node in manifests.declarations(context.host, "manifest", context.tree.root):
        if node.kind != "string" or node.damaged or node.span in refused:
            continue
        if manifests.leaves(root, node.text):
            why = "has a backslash" if "\\" in node.text else "leads out of the plugin"
            message = f"This path {why}, so {title} does not read the file, and its hooks never run."
            yield Finding(node.span, "outside-plugin", "error", message, "hook")
        elif not context.exists(path := absolute(node.text, root)) or os.path.isdir(path):
            yield _missing(context, node)


def _missing(context: Context, node: Node) -> Finding:
    source = context.file.source
    message, fixes = f"The plugin has no file {quoted(node.text)}, so no hooks come from it.", edits.Fixes()
    if context.exists(beside := absolute(node.text, source.path.parent)):
        meant = "./" + os.path.relpath(beside, source.root).replace(os.sep, "/")
        message += f" A path starts at the plugin's root, not in {source.path.parent.name}."
        fixes = edits.replace(context.tree, node, meant, f"Write {quoted(meant)}")
    elif context.exists(source.root / PLUGIN_HOOKS):
        message += f" {PLUGIN_HOOKS.as_posix()} is read without being named."
    return Finding(node.span, "missing-hook-file", "error", message, "hook", fixes)


def outside_scripts(context: Context, hook: Hook) -> Iterator[Finding]:
    """Scripts that are reached from the plugin's root and lie outside it. A missing one has its finding."""
    root = hook.source.root
    for call in context.calls(hook):
        path = call.path
        if (
            path
            and call.name.startswith(f"{root}/")
            and not path.is_relative_to(root)
            and context.exists(path)
        ):
            message = (
                f"{path.name} is outside the plugin. Installing copies the plugin's folder alone, "
                "so in an installed copy this script is not found."
            )
            yield Finding(call.span, "outside-plugin", "warning", message)
