"""Keys that the host never reads: repeated, invented, or in the wrong place."""

import shlex
from collections.abc import Iterator

from hook_lsp.base.shapes import STRING, mismatches
from hook_lsp.base.text import closest, did_you_mean, listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.fields import frontmatter
from hook_lsp.checks.handler_keys import option_key
from hook_lsp.checks.permissions.entries import permissions_node
from hook_lsp.config import edits
from hook_lsp.config.hooks import Group, Hook, HookFile
from hook_lsp.config.layouts import MATCHER, in_time_units, settings_of
from hook_lsp.config.manifests import declarations
from hook_lsp.hosts.foreign import FIELDS, SWITCHES, command_fields, command_keys, is_note
from hook_lsp.model.finding import Cost, Finding, Related, Severity
from hook_lsp.model.handler import Option
from hook_lsp.syntax.tree import Node, Tree

_IF_IGNORED = {
    Option.ARGS: "the command runs without them",
    Option.CONDITION: "the hook runs on every call that the matcher selects",
    Option.ASYNC: "the agent waits for the hook",
    Option.ONCE: "the hook runs every time",
    Option.ON_FAILURE: "it does not change what a failed hook does",
}


def check(context: Context) -> Iterator[Finding]:
    file, tree = context.file, context.tree
    if tree.root is None:
        return
    yield from frontmatter.check(file, tree.root)
    yield from _repeated(file, tree.root)
    yield from _misspelt_settings(file, tree.root)
    for group in file.groups:
        yield from _group_keys(group)
    for hook in file.hooks:
        yield from _handler_keys(hook)
        yield from _unused_arguments(hook)


def _repeated(file: HookFile, root: Node) -> Iterator[Finding]:
    ours = {"hooks", *(each.name for each in settings_of(file.source.host, file.source.scope))}
    tables = declarations(file.source.host, file.source.manifest, root)
    parents = [root, *(each for table in tables for each in table.walk())]
    if rules := permissions_node(file):
        ours.add(rules.name or "")
        parents.append(rules)
    told = {each.span for each in file.findings if each.code == "duplicate-key"}
    for parent in parents:
        winners = parent.members()
        for node in parent.children:
            winner = winners.get(node.name or "", node)
            if winner is node or (parent is root and node.name not in ours) or node.name_span in told:
                continue
            line = file.document.lines.position(node.name_span.start)[0]
            loses_hooks = any(each.get(key) for each in node.walk() for key in ("type", *command_keys()))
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
    if group.handler_list is None:
        return
    known = [MATCHER, group.handler_list.name or "", *(each.name for each in host.group_fields)]
    for name, node in group.node.members().items():
        if name in known or is_note(name) or node.key_is_damaged:
            continue
        if name not in (*handler_fields, "type"):
            yield from _unknown(group, node, "a group", known)
            continue
        is_condition = name == option_key(host, Option.CONDITION)
        effect = "its hooks run for every call that the matcher selects" if is_condition else "it is ignored"
        message = f"{host.title} reads {quoted(name)} on a handler. On a group, {effect}."
        handlers = group.handler_list.children
        fixes: edits.Fixes = ()
        field = handler_fields.get(name)
        fits = field and not field.required and not any(mismatches(field.shape, node.data()))
        if fits and all(each.kind == "object" and not each.get(name) for each in handlers):
            moves = [edits.add(tree, each, name, node.data(), "") for each in handlers]
            fixes = edits.together("Move to each handler", [*moves, edits.remove(tree, node, "")])
        yield Finding(node.name_span, "misplaced-field", "warning", message, None, fixes)


def _handler_keys(hook: Hook) -> Iterator[Finding]:
    known = ["type", *(field.name for field in hook.type.fields)]
    tree, handlers = hook.group.document.tree, hook.group.handler_list
    of_group = [MATCHER, *(each.name for each in hook.host.group_fields)]
    for name, node in hook.node.members().items():
        if name in known or (handlers is None and name in of_group):
            continue
        owners = [
            each.name for each in hook.host.handler_types.values() if any(f.name == name for f in each.fields)
        ]
        if handlers and name in of_group:
            effect = ", and filters nothing" if name == MATCHER else ""
            message = (
                f"{hook.host.title} reads {quoted(name)} on the group. On a handler it is ignored{effect}."
            )
            alone = len(handlers.children) == 1 and not hook.group.node.get(name)
            moves = [edits.add(tree, hook.group.node, name, node.data(), ""), edits.remove(tree, node, "")]
            fits = node.text if name == MATCHER else node.value is True
            fixes = edits.together("Move to the group", moves) if alone and fits else ()
            yield Finding(node.name_span, "misplaced-field", "warning", message, None, fixes)
        elif owners:
            message = (
                f"{quoted(name)} belongs to {listed(owners, 'and')} handlers. On this one it is ignored."
            )
            fixes = edits.remove(tree, node, f"Remove {quoted(name)}")
            yield Finding(node.name_span, "misplaced-field", "warning", message, None, fixes)
        else:
            yield from _unknown(hook.group, node, f"a {hook.type.name} handler", known)


def _unused_arguments(hook: Hook) -> Iterator[Finding]:
    """For a host that passes arguments to only one of its kinds of command."""
    field = hook.type.by_option.get(Option.ARGS)
    node, command = hook.node.get(field.name) if field else None, hook.handler.node_of(Option.COMMAND)
    if node and node.children and command and hook.command and hook.command.args is None:
        message = (
            f"{hook.host.title} ignores {quoted(node.name)} beside {quoted(command.name)}, "
            f"so {_IF_IGNORED[Option.ARGS]}."
        )
        yield Finding(
            node.name_span, "misplaced-field", "warning", message, "hook", _join_arguments(hook.group, node)
        )


def _unknown(group: Group, node: Node, where: str, known: list[str]) -> Iterator[Finding]:
    host, tree, name = group.document.source.host, group.document.tree, node.name or ""
    if is_note(name) or node.text == group.event.name:  # a label that repeats the event misleads nobody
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
    if owners := command_fields(name):
        role = next(iter(owners.values())).role
        effect = next((f", so {text}" for option, text in _IF_IGNORED.items() if option is role), "")
        message = f"{opening}{effect}. It works in {listed((each.title for each in owners), 'and')}."
        cost: Cost = "hook" if role is Option.ARGS and node.children else None
        fixes = _join_arguments(group, node) if cost else fixes
        yield Finding(node.name_span, "unknown-field", "warning", message, cost, fixes)
        return
    option = FIELDS.get(name)
    key = MATCHER if option is Option.MATCHER else option_key(host, option) if option else None
    meant = key if key in known else closest(name, known)
    message = f"{opening}.{did_you_mean(meant)}"
    yield Finding(
        node.name_span, "unknown-field", "warning", message, None, _respell(group, node, meant) or fixes
    )


def _join_arguments(group: Group, node: Node) -> edits.Fixes:
    tree, fields = (
        group.document.tree,
        group.document.source.host.handler_types["command"].fields_for(Option.COMMAND),
    )
    command, words = (
        next(filter(None, ((node.parent or node).get(x.name) for x in fields)), None),
        node.data(),
    )
    # Quotes would keep a variable from being filled in.
    if not (command and isinstance(words, list) and all(isinstance(w, str) and "$" not in w for w in words)):
        return ()
    line = edits.replace(tree, command, f"{command.text} {shlex.join(words)}", "")
    return edits.together("Move the arguments into the command", [line, edits.remove(tree, node, "")])


def _respell(group: Group, node: Node, meant: str | None) -> edits.Fixes:
    tree, host, name = group.document.tree, group.document.source.host, (node.name or "").lower()
    rename = edits.rename(tree, node, meant)
    unit = 0.001 if name.endswith("ms") else 1 if "sec" in name else host.time_unit
    is_timeout = meant == option_key(host, Option.TIMEOUT) and node.kind == "number" and 0 < node.value < 1e12
    if is_timeout and unit != host.time_unit:
        value = edits.replace(tree, node, in_time_units(host, node.value * unit), "")
        title = f"Write the timeout in {'seconds' if host.time_unit == 1 else 'milliseconds'}"
        return edits.together(title, [rename, value])
    shape = next((each.shape for each in host.handler_types["command"].fields if each.name == meant), STRING)
    return () if any(mismatches(shape, node.data())) else rename
