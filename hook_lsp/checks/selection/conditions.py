"""An `if` that never matches, or that undoes its matcher."""

from collections import defaultdict
from collections.abc import Iterator

from hook_lsp.base.text import listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.selection import matchers
from hook_lsp.checks.selection.rules import BadRule, check_rule
from hook_lsp.config import edits
from hook_lsp.config.hooks import Group, Hook
from hook_lsp.matching.matchers import read_matcher
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.model.tool import Tool
from hook_lsp.syntax.tree import Node

_FEW = 5
"""A matcher that selects more tools than this was not written with each of them in mind."""


def check(context: Context) -> Iterator[Finding]:
    by_group: dict[Group, list[Hook]] = defaultdict(list)
    for hook in context.file.hooks:
        by_group[hook.group].append(hook)
    for group, hooks in by_group.items():
        nodes = {
            hook: node
            for hook in hooks
            if hook.condition and (node := hook.handler.node_of(Option.CONDITION)) and not node.damaged
        }
        findings = [each for hook, node in nodes.items() if (each := _rule_finding(context, hook, node))]
        yield from findings
        if nodes and not findings and not matchers.group_findings(context, group):
            yield from _against_matcher(context, group, hooks, nodes)


def _rule_finding(context: Context, hook: Hook, node: Node) -> Finding | None:
    if not hook.event.on_tool:
        message = f'{hook.event.name} is not about a tool call, so a hook with "if" never runs on it.'
        return Finding(
            node.name_span,
            "dead-if",
            "error",
            message,
            "hook",
            edits.remove(context.tree, node, 'Remove "if"'),
        )
    if bad := check_rule(context, hook.event, hook.condition):
        opening = (
            "This hook never runs."
            if bad.severity == "error"
            else "This misses the calls that it is meant for."
        )
        fixes = _rewrite(context, hook, node, bad)
        return Finding(node.span, bad.code, bad.severity, f"{opening} {bad.why}", "hook", fixes)
    return None


def _rewrite(context: Context, hook: Hook, node: Node, bad: BadRule) -> edits.Fixes:
    if not bad.meant or any(check_rule(context, hook.event, each) for each in bad.meant):
        return ()
    first, *others = bad.meant
    safe = edits.same_letters(first, node.text)
    own = edits.replace(context.tree, node, first, f"Write {quoted(first)}", safe=safe)
    return (
        edits.together("Split into a handler for each rule", [own, *_copies(context, hook, others)])
        if others
        else own
    )


def _copies(context: Context, hook: Hook, rules: list[str]) -> list[edits.Fixes]:
    handlers = hook.group.handler_list or hook.node.parent or hook.node
    key = hook.type.by_option[Option.CONDITION].name
    return [edits.add(context.tree, handlers, None, {**hook.node.data(), key: rule}, "") for rule in rules]


def _against_matcher(
    context: Context, group: Group, hooks: list[Hook], nodes: dict[Hook, Node]
) -> Iterator[Finding]:
    host, matcher = context.host, read_matcher(context.host, group.event, group.matcher)
    tools = {hook: host.names_of(read_rule(hook.condition).tool)[0] for hook in nodes}
    contradicted = [hook for hook in nodes if not matcher.selects(tools[hook])]
    for hook in contradicted:
        message = f"This hook never runs: the matcher {quoted(group.matcher)} does not select {tools[hook]}."
        yield Finding(nodes[hook].span, "dead-if", "error", message, "hook")
    selected = [host.tools[name] for name in matcher.select(host.tools)]
    if contradicted or matcher.kind == "everything" or len(selected) > _FEW:
        return
    hook, covered = next(iter(nodes)), [tool for tool in selected if tool.name in tools.values()]
    left = [tool for tool in selected if tool not in covered]
    alike = [tool for tool in left if any(_alike(tool, each) for each in covered)]
    # Other tools may be there for a handler without a rule, or one that its author knows to be different.
    if left := left if len(nodes) == len(hooks) and len(covered) == 1 and matcher.kind == "names" else alike:
        names = listed((tool.name for tool in left), "and")
        message = (
            f'The matcher also selects {names}, but an "if" names one tool, '
            f"so this hook runs for {tools[hook]} alone."
        )
        rules = [str(Rule(tool.name, read_rule(hook.condition).content)) for tool in left]
        fixes = (
            edits.together(f"Add a handler for {names}", _copies(context, hook, rules))
            if left == alike
            else ()
        )
        yield Finding(nodes[hook].span, "partial-if", "warning", message, None, fixes)


def _alike(one: Tool, other: Tool) -> bool:
    return one.access == other.access == "edit" and one.subject == other.subject
