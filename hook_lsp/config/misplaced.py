"""Hooks in the wrong place. Rather than run unguarded, Claude Code drops a file that has such a guard."""

from hook_lsp.base.text import quoted
from hook_lsp.config import edits
from hook_lsp.config.hooks import Document
from hook_lsp.config.layouts import settings_of
from hook_lsp.config.manifests import saved
from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.config.sources import Source
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding
from hook_lsp.model.host import Host
from hook_lsp.syntax.tree import Node, Span, Tree

_DEPTH = 4


def misplaced_guard(host: Host, node: Node, *, groups_too: bool = True, depth: int = 0) -> Node | None:
    """Finds a node in or at `node` that looks like a guard. With `groups_too`, any nameless group counts."""
    if not host.has_strict_events or depth > _DEPTH:
        return None
    event = host.events.get(node.name or "")
    if event and event.is_strict and node.kind != "null" and (node.kind != "array" or node.children):
        return node
    groups_too = groups_too and not event
    if groups_too and is_group(node):
        return node
    found = (misplaced_guard(host, child, groups_too=groups_too, depth=depth + 1) for child in node.children)
    return next(filter(None, found), None)


def costs_plugin(document: Document, code: str) -> bool:
    """Whether a fault that drops a plugin's file costs the hooks of its other files too."""
    source, tree = document.source, document.tree
    if source.manifest:
        return True
    root = None if tree.parse_errors or code == "syntax-error" else tree.root
    if not (source.scope is Scope.PLUGIN and source.host in FILES and root and root.kind == "object"):
        return False
    # Rather than run it without a guard that it can see, the host leaves the plugin out.
    return code != "invalid-setting" or misplaced_guard(source.host, root) is not None


def is_group(node: Node) -> bool:
    handlers = node.get("hooks")
    return bool(handlers and handlers.kind == "array" and handlers.children)


def ignored(source: Source, span: Span) -> Finding:
    """For a plugin's file from which the host takes no hooks."""
    title, usual = source.host.title, PLUGIN_HOOKS.as_posix()
    if source.scope is Scope.PLUGIN and saved(source.path) == saved(source.root / PLUGIN_HOOKS) != {}:
        message = f"{title} reads {usual}, and never this copy of it."
        return Finding(span, "unread-file", "information", message, "file")
    if source.scope is Scope.PLUGIN:
        path = source.path.relative_to(source.root).as_posix()
        message = (
            f"Nothing names this file, so {title} never reads it. "
            f'Move its hooks to {usual}, or add "./{path}" to "hooks" in the manifest.'
        )
        return Finding(span, "unread-file", "warning", message, "file")
    what, advice = (
        ("subagent", f"Move them to {usual}, or the subagent into {source.host.folder}/agents.")
        if source.scope is Scope.AGENT
        else ("command", "Make it a skill, in skills/NAME/SKILL.md.")
    )
    message = f"{title} ignores the hooks of a plugin's {what}, so these never run. {advice}"
    return Finding(span, "ignored-hooks", "warning", message, "file")


def missing_settings(document: Document, root: Node, hooks: Node) -> list[Finding]:
    """For the keys that the host wants beside `hooks`."""
    source, findings = document.source, []
    for field in () if source.is_borrowed else settings_of(source.host, source.scope):
        if field.required and not root.get(field.name) and not document.tree.parse_errors:
            pair = f"{quoted(field.name)}: {quoted(field.default)}"
            message = f"{source.host.title} requires {pair}, and may load no hook from a file without it."
            fixes = edits.add(document.tree, root, field.name, field.default, f"Add {pair}", safe=True)
            findings.append(Finding(hooks.name_span, "missing-field", "warning", message, None, fixes))
    return findings


def ungroup(tree: Tree, group: Node) -> edits.Fixes:
    """Puts a group's handlers in its place, each with the group's other keys."""
    selectors = group.data()
    handlers = selectors.pop("hooks")
    if not (group.parent and all(isinstance(each, dict) for each in handlers)):
        return ()
    first, *others = ({**selectors, **each} for each in handlers)
    if not others:
        return edits.replace(tree, group, first, "Take the handler out of its group")
    entries = [
        x for each in group.parent.children for x in ([first, *others] if each is group else [each.data()])
    ]
    return edits.replace(tree, group.parent, entries, "Take the handlers out of their group")
