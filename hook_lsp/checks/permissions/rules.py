"""Permission rules that do not do what they say."""

from collections.abc import Iterator, Sequence

from hook_lsp.base.text import listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.permissions import keys
from hook_lsp.checks.permissions.entries import Fault, entries
from hook_lsp.config import edits
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding, Fix, Severity
from hook_lsp.model.permissions import ANSWERS, Answer
from hook_lsp.syntax.json.edits import inline, newline
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, Node

_EFFECTS: dict[Answer, str] = {"deny": "denies", "ask": "asks about", "allow": "allows"}


def check(context: Context) -> Iterator[Finding]:
    root, permissions = context.tree.root, context.host.permissions
    if root is None or permissions is None or context.file.source.scope.attached:
        return
    yield from keys.check(context, permissions, root)
    for answer in ANSWERS:
        if nodes := list(entries(context.file, answer)):
            yield from _check_list(context, answer, nodes)


def _check_list(context: Context, answer: Answer, nodes: Sequence[Node]) -> Iterator[Finding]:
    from hook_lsp.checks.permissions import shadows  # a file without rules needs neither
    from hook_lsp.checks.permissions.faults import fault_of

    written, sound = {node.text for node in nodes}, []
    for node in nodes:
        if node.kind != "string":
            fault: Fault | None = _no_string(context)
        else:
            fault = fault_of(context, answer, node.text)
        if fault is None:
            sound.append(node)
        elif not context.tree.is_broken_at(node.span):
            yield _finding(context, answer, node, fault, written)
    if answer == "allow":
        yield from shadows.check(context, sound)


def _no_string(context: Context) -> Fault | None:
    is_known = context.host.permissions and context.host.permissions.is_recorded
    return Fault("invalid-rule", "A rule is a string.") if is_known else None


def _finding(context: Context, answer: Answer, node: Node, fault: Fault, written: set[str]) -> Finding:
    meant = _mended(context, answer, fault.meant)
    if fault.code == "narrow-rule":
        opening = f"This rule {_EFFECTS[answer]} less than it seems to."
    elif fault.code == "dead-pattern":
        opening = "This rule misses what it is meant for."
    else:
        opening = f"This rule {_EFFECTS[answer]} nothing."
    missing = [each for each in meant if each not in written]
    if meant and not missing:
        message = f"{opening} {fault.why} The list already has {listed(map(quoted, meant), 'and')}."
        return Finding(
            node.span, fault.code, "hint", message, fixes=edits.remove(context.tree, node, "Remove the rule")
        )
    severity = _severity(context, answer, fault)
    return Finding(
        node.span,
        fault.code,
        severity,
        f"{opening} {fault.why}",
        fixes=_rewrite(context, answer, node, missing),
    )


def _severity(context: Context, answer: Answer, fault: Fault) -> Severity:
    if answer == "allow":
        # The host fills this list itself, and its older versions wrote patterns that it no longer reads.
        is_gathered = context.file.source.scope is Scope.LOCAL and fault.code == "dead-pattern"
        return "hint" if is_gathered else "warning"
    is_known = context.host.permissions and context.host.permissions.is_recorded
    return "error" if fault.is_certain and is_known else "warning"


def _mended(context: Context, answer: Answer, rules: Sequence[str], tries: int = 3) -> list[str]:
    """The rules with their further faults mended too. Empty if one cannot be."""
    from hook_lsp.checks.permissions.faults import fault_of

    mended = []
    for text in rules:
        fault = fault_of(context, answer, text)
        better = (
            [text] if fault is None else _mended(context, answer, fault.meant, tries - 1) if tries else []
        )
        if not better:
            return []
        mended += better
    return list(dict.fromkeys(mended))


def _rewrite(context: Context, answer: Answer, node: Node, rules: Sequence[str]) -> edits.Fixes:
    if len(rules) == 1:
        # Only a deny cannot widen what is allowed: an ask rule for one exact command overrides a wider deny.
        safe = answer == "deny" and _differs_in_name_only(node.text, rules[0])
        return edits.replace(context.tree, node, rules[0], f"Write {quoted(rules[0])}", safe=safe)
    text = context.tree.text
    before = text[line_start(text, node.start) : node.start]
    gap = ", " if before.strip() else f",{newline(text)}{before}"
    return (
        (Fix("Split into a rule for each", (Edit(node.span, gap.join(map(inline, rules))),)),)
        if rules
        else ()
    )


def _differs_in_name_only(old: str, new: str) -> bool:
    (old_name, _, old_rest), (new_name, _, new_rest) = old.strip().partition("("), new.partition("(")
    return old_rest == new_rest and edits.same_letters(old_name, new_name)
