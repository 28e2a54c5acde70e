"""Permissions under a key that the host does not read."""

import re
from collections.abc import Iterator

from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.selection.names import misspelt
from hook_lsp.config import edits
from hook_lsp.hosts.foreign import is_note
from hook_lsp.matching.rules import read_rule
from hook_lsp.model.finding import Finding, Severity
from hook_lsp.model.permissions import ANSWERS, Answer, Permissions
from hook_lsp.syntax.tree import Node

_GUESSES: dict[Answer, Regex] = {
    "deny": Regex(r"den(?:y|ied)|disallow|block|forbid|reject", re.IGNORECASE),
    "ask": Regex(r"ask|confirm|prompt|require", re.IGNORECASE),
    "allow": Regex(r"allow|approve|permit", re.IGNORECASE),
}


def check(context: Context, permissions: Permissions, root: Node) -> Iterator[Finding]:
    holder = root.get(permissions.setting.name)
    for name, node in root.members().items():
        if node is not holder and _is_meant(node) and name not in context.host.strict_settings:
            yield from _outside(context, permissions, root, node)
    for name, node in holder.members().items() if holder else ():
        if name not in permissions.setting.shape.by_name and _is_meant(node):
            yield from _inside(context, permissions, node)


def _is_meant(node: Node) -> bool:
    return not (node.key_is_damaged or is_note(node.name or ""))


def _outside(context: Context, permissions: Permissions, root: Node, node: Node) -> Iterator[Finding]:
    setting, name = permissions.setting, node.name or ""
    keys = setting.shape.by_name
    if any(each in keys for each in node.members()) and closest(name, [setting.name], cutoff=0.85):
        fixes = edits.unsafe(edits.rename(context.tree, node, setting.name))
        yield _finding(context, node, did_you_mean(setting.name), fixes, restricts=_restricts(node))
        return
    # Hosts whose settings are not all known keep some of these at the top level.
    is_misplaced = (name in ANSWERS and node.kind == "array") or (name in keys and permissions.is_recorded)
    guess = _list_meant(context, node) if permissions.is_recorded else None
    if meant := name if is_misplaced else guess:
        advice = f" It belongs in {quoted(setting.name)}" + (
            "." if meant == name else f", as {quoted(meant)}."
        )
        fixes = _move(context, root, node, setting.name, meant)
        yield _finding(context, node, advice, fixes, restricts=meant in ("deny", "ask"))


def _inside(context: Context, permissions: Permissions, node: Node) -> Iterator[Finding]:
    """Only near misses and lists of rules: a newer host has keys that we do not know."""
    name, keys = node.name or "", permissions.setting.shape.by_name
    shuffled = next((each for each in keys if sorted(each) == sorted(name)), None)
    near = shuffled or misspelt(name, keys) or closest(name, keys, cutoff=0.85)
    meant = near or (_list_meant(context, node) if permissions.is_recorded else None)
    if meant:
        fixes = edits.rename(context.tree, node, meant) or _join(context, node, node.parent, meant)
        fixes = fixes if meant == "deny" else edits.unsafe(fixes)
        yield _finding(context, node, did_you_mean(meant), fixes, restricts=meant in ("deny", "ask"))
    elif permissions.is_recorded and (_holds_rules(context, node) or _restricts(node)):
        advice = f" Rules go directly in {listed(map(quoted, ANSWERS))}."
        yield _finding(context, node, advice, (), restricts=False)


def _finding(context: Context, node: Node, advice: str, fixes: edits.Fixes, *, restricts: bool) -> Finding:
    host, loses = context.host, restricts and bool(node.children)
    is_sure = host.permissions and host.permissions.is_recorded
    message = (
        f"{host.title} {'ignores' if is_sure else 'is not known to read'} {quoted(node.name)} here"
        f"{', so these rules stop nothing' if loses and is_sure else ''}.{advice}"
    )
    severity: Severity = "error" if loses and is_sure else "warning"
    return Finding(node.name_span, "unread-permissions", severity, message, fixes=fixes)


def _restricts(node: Node) -> bool:
    return any(each.children for name in ("deny", "ask") if (each := node.get(name)))


def _holds_rules(context: Context, node: Node) -> bool:
    items = node.children if node.kind == "array" else ()
    return any(context.host.tool(read_rule(each.text).tool) for each in items)


def _list_meant(context: Context, node: Node) -> Answer | None:
    guesses = (answer for answer, words in _GUESSES.items() if words.search(node.name or ""))
    return next(guesses, None) if _holds_rules(context, node) else None


def _move(context: Context, root: Node, node: Node, setting: str, key: str) -> edits.Fixes:
    tree, holder, title = context.tree, root.get(setting), f"Move into {quoted(setting)}"
    if holder is None:
        parts = [edits.rename(tree, node, setting), edits.replace(tree, node, {key: node.data()}, "")]
        return edits.together(title, parts)
    if holder.kind == "object" and not holder.get(key):
        return edits.together(
            title, [edits.add(tree, holder, key, node.data(), ""), edits.remove(tree, node, "")]
        )
    return _join(context, node, holder, key)


def _join(context: Context, node: Node, holder: Node | None, key: str) -> edits.Fixes:
    """Adds the node's items to the list that is read."""
    target = holder.get(key) if holder else None
    if not (target and target.kind == node.kind == "array"):
        return ()
    both = edits.replace(context.tree, target, target.data() + node.data(), "")
    return edits.together(f"Move into {quoted(key)}", [both, edits.remove(context.tree, node, "")])
