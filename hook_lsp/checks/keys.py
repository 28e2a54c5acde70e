"""Keys that the host never reads: repeated, invented, or in the wrong place."""

from collections.abc import Iterator

from hook_lsp.base.shapes import STRING, mismatches
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.config import edits
from hook_lsp.config.hooks import Group, Hook, HookFile
from hook_lsp.config.layouts import settings_of
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.foreign import FIELDS, SWITCHES, is_note
from hook_lsp.model.finding import Cost, Finding, Related, Severity
from hook_lsp.syntax.tree import Node, Tree


def check(context: Context) -> Iterator[Finding]:
    file, tree = context.file, context.tree
    if tree.root is None:
        return
    yield from _repeated(file, tree.root)
    yield from _misspelt_settings(file, tree.root)
    for group in file.groups:
        yield from _group_keys(group)
    for hook in file.hooks:
        yield from _handler_keys(hook)


def _repeated(file: HookFile, root: Node) -> Iterator[Finding]:
    ours = {"hooks", *(each.name for each in settings_of(file.source.host, file.source.scope))}
    hooks = root.get("hooks")
    for parent in (root, *(hooks.walk() if hooks else ())):
        winners = parent.members()
        for node in parent.children:
            winner = winners.get(node.name or "", node)
            if winner is node or (parent is root and node.name not in ours):
                continue
            line = file.document.lines.position(node.name_span.start)[0]
            loses_hooks = any(each.get("command") or each.get("type") for each in node.walk())
            cost: Cost = "hook" if loses_hooks and node.data() != winner.data() else None
            effect = "so the hooks there never run" if cost else "and ignores that one"
            message = (
                f"{quoted(node.name)} is also given on line {line + 1}. "
                f"{file.source.host.title} keeps this one, {effect}."
            )
            fixes = _merge(file.document.tree, node, winner)
            related = (Related(file.source.path, line, "The one that is ignored."),)
            severity: Severity = "error" if cost else "warning"
            yield Finding(winner.name_span, "duplicate-key", severity, message, cost, fixes, related)


def _merge(tree: Tree, node: Node, winner: Node) -> edits.Fixes:
    first, second = node.data(), winner.data()
    removal = edits.remove(tree, node, "Remove the earlier one", safe=first == second)
    if first != second and isinstance(first, list) and isinstance(second, list):
        return edits.together(
            "Merge the two lists", [removal, edits.replace(tree, winner, first + second, "")]
        )
    if isinstance(first, dict) and isinstance(second, dict) and not first.keys() & second.keys():
        return edits.together("Merge the two", [removal, edits.replace(tree, winner, first | second, "")])
    return removal


def _misspelt_settings(file: HookFile, root: Node) -> Iterator[Finding]:
    """Only near misses: the file's other settings are not ours to judge."""
    host = file.source.host
    names = [each.name for each in settings_of(host, file.source.scope) if len(each.name) > 10]
    for name, node in root.members().items():
        meant = closest(name, names, cutoff=0.9)
        if meant and name not in names and name not in host.strict_settings and not node.key_is_damaged:
            message = f"{host.title} has no setting {quoted(name)}, and ignores it.{did_you_mean(meant)}"
            fixes = edits.unsafe(edits.rename(file.document.tree, node, meant))
            yield Finding(node.name_span, "unknown-field", "warning", message, None, fixes)


def _group_keys(group: Group) -> Iterator[Finding]:
    host, tree = group.document.source.host, group.document.tree
    handler_fields = {field.name: field for each in host.handler_types.values() for field in each.fields}
    for name, node in group.node.members().items():
        if name in ("matcher", "hooks") or node.key_is_damaged:
            continue
        if name not in (*handler_fields, "type"):
            yield from _unknown(group, node, "a group", ["matcher", "hooks"])
            continue
        effect = "its hooks run for every call that the matcher selects" if name == "if" else "it is ignored"
        message = f"{host.title} reads {quoted(name)} on a handler. On a group, {effect}."
        handlers = group.node.follow(("hooks",)).children
        fixes: edits.Fixes = ()
        field = handler_fields.get(name)
        fits = field and not field.required and not any(mismatches(field.shape, node.data()))
        if fits and all(each.kind == "object" and not each.get(name) for each in handlers):
            moves = [edits.add(tree, each, name, node.data(), "") for each in handlers]
            fixes = edits.together("Move to each handler", [*moves, edits.remove(tree, node, "")])
        yield Finding(node.name_span, "misplaced-field", "warning", message, None, fixes)


def _handler_keys(hook: Hook) -> Iterator[Finding]:
    known = ["type", *(field.name for field in hook.type.fields)]
    tree = hook.group.document.tree
    for name, node in hook.node.members().items():
        if name in known:
            continue
        owners = [
            each.name for each in hook.host.handler_types.values() if any(f.name == name for f in each.fields)
        ]
        if name == "matcher":
            message = (
                f'{hook.host.title} reads "matcher" on the group. '
                "On a handler it is ignored, and filters nothing."
            )
            alone = len(hook.group.node.follow(("hooks",)).children) == 1 and not hook.group.node.get(name)
            moves = [edits.add(tree, hook.group.node, name, node.text, ""), edits.remove(tree, node, "")]
            fixes = edits.together("Move to the group", moves) if alone and node.text else ()
            yield Finding(node.name_span, "misplaced-field", "warning", message, None, fixes)
        elif owners:
            message = (
                f"{quoted(name)} belongs to {listed(owners, 'and')} handlers. On this one it is ignored."
            )
            fixes = edits.remove(tree, node, f"Remove {quoted(name)}")
            yield Finding(node.name_span, "misplaced-field", "warning", message, None, fixes)
        else:
            yield from _unknown(hook.group, node, f"a {hook.type.name} handler", known)


def _unknown(group: Group, node: Node, where: str, known: list[str]) -> Iterator[Finding]:
    host, tree, name = group.document.source.host, group.document.tree, node.name or ""
    if is_note(name):
        return
    opening = f"{host.title} ignores {quoted(name)} on {where}"
    fixes = edits.remove(tree, node, f"Remove {quoted(name)}")
    if name in SWITCHES:
        means_off = node.value is (name == "disabled")
        message = (
            f"{opening}{', so the hook still runs' if means_off else ''}. To turn one hook off, remove it."
        )
        yield Finding(
            node.name_span, "unknown-field", "warning" if means_off else "hint", message, None, fixes
        )
        return
    owners = [
        each.title
        for each in HOSTS.values()
        if any(f.name == name for f in each.handler_types["command"].fields)
    ]
    meant = None if owners else FIELDS[name] if FIELDS.get(name) in known else closest(name, known)
    message = f"{opening}.{did_you_mean(meant)}" + (
        f" It works in {listed(owners, 'and')}." if owners else ""
    )
    yield Finding(
        node.name_span, "unknown-field", "warning", message, None, _respell(group, node, meant) or fixes
    )


def _respell(group: Group, node: Node, meant: str | None) -> edits.Fixes:
    tree, fields = group.document.tree, group.document.source.host.handler_types["command"].fields
    rename = edits.rename(tree, node, meant)
    if (
        meant == "timeout"
        and (node.name or "").lower().endswith("ms")
        and node.kind == "number"
        and node.value > 0
    ):
        seconds = edits.replace(tree, node, edits.seconds(node.value), "")
        return edits.together("Write the timeout in seconds", [rename, seconds])
    shape = next((each.shape for each in fields if each.name == meant), STRING)
    return () if any(mismatches(shape, node.data())) else rename
