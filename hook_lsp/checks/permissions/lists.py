"""One list of rules: how much each fault matters there, and its fix."""

import re
from collections.abc import Iterator, Mapping, Sequence

from hook_lsp.base.text import listed, quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.permissions import shadows
from hook_lsp.checks.permissions.entries import Fault
from hook_lsp.checks.permissions.faults import fault_of
from hook_lsp.config import edits
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding, Fix, Severity
from hook_lsp.model.permissions import Answer
from hook_lsp.syntax.json.edits import inline, newline
from hook_lsp.syntax.lines import line_start
from hook_lsp.syntax.tree import Edit, Node

_EFFECTS: dict[Answer, str] = {"deny": "denies", "ask": "asks about", "allow": "allows"}
_PARTLY = {"narrow-rule": "{} less than it seems to", "dead-pattern": "misses what it is meant for"}


def check_list(context: Context, answer: Answer, nodes: Sequence[Node]) -> Iterator[Finding]:
    written, sound = {_plain(node.text): node.text for node in nodes}, []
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


def _finding(
    context: Context, answer: Answer, node: Node, fault: Fault, written: Mapping[str, str]
) -> Finding:
    effect = _PARTLY.get(fault.code, "{} nothing").format(_EFFECTS[answer])
    message, meant = f"This rule {effect}. {fault.why}", _corrected(context, answer, fault.meant)
    twins = {each: twin for each in meant if (twin := _twin(context, answer, each, written))}
    missing = [each for each in meant if each not in twins]
    if twins and not missing:
        message += f" The list already has {listed(map(quoted, twins.values()), 'and')}."
        removal = edits.remove(context.tree, node, "Remove the rule")
        return Finding(node.span, fault.code, "hint", message, fixes=removal)
    fixes = _rewrite(context, answer, node, missing) if missing else ()
    return Finding(node.span, fault.code, _severity(context, answer, node.text, fault), message, fixes=fixes)


def _plain(text: str) -> str:
    """One of the ways to write the same rule."""
    return re.sub(r":\*\)$", " *)", text.replace("(./", "(", 1))


def _twin(context: Context, answer: Answer, text: str, written: Mapping[str, str]) -> str | None:
    """A rule in the list that does the same. What may not be read may not be written either."""
    key, permissions = _plain(text), context.host.permissions
    if key not in written and answer == "deny" and permissions and key.startswith(f"{permissions.edit}("):
        key = permissions.read + key.removeprefix(permissions.edit)
    return written.get(key)


def _severity(context: Context, answer: Answer, text: str, fault: Fault) -> Severity:
    permissions = context.host.permissions
    assert permissions
    if answer != "allow":
        return "error" if fault.is_certain and permissions.is_recorded else "warning"
    # The host fills the personal list itself, and its older versions saved rules that it no longer reads.
    is_command = text.startswith(f"{permissions.shell}(") and text.endswith(")")
    may_be_saved = context.file.source.scope is Scope.LOCAL and (is_command or fault.code == "dead-pattern")
    return "hint" if may_be_saved else "warning"


def _corrected(context: Context, answer: Answer, rules: Sequence[str], tries: int = 3) -> list[str]:
    """Returns the rules with their other mistakes corrected too, or none if one cannot be."""
    corrected = []
    for text in rules:
        fault = fault_of(context, answer, text)
        better = (
            [text] if fault is None else _corrected(context, answer, fault.meant, tries - 1) if tries else []
        )
        if not better:
            return []
        corrected += better
    return list(dict.fromkeys(corrected))


def _rewrite(context: Context, answer: Answer, node: Node, rules: Sequence[str]) -> edits.Fixes:
    if len(rules) == 1:
        # Only a deny cannot widen what is allowed: an ask rule for one exact command overrides a wider deny.
        safe = answer == "deny" and _differs_in_name_only(node.text, rules[0])
        return edits.replace(context.tree, node, rules[0], f"Write {quoted(rules[0])}", safe=safe)
    text = context.tree.text
    before = text[line_start(text, node.start) : node.start]
    gap = ", " if before.strip() else f",{newline(text)}{before}"
    return (Fix("Split into a rule for each", (Edit(node.span, gap.join(map(inline, rules))),)),)


def _differs_in_name_only(old: str, new: str) -> bool:
    (old_name, _, old_rest), (new_name, _, new_rest) = old.strip().partition("("), new.partition("(")
    return old_rest == new_rest and edits.same_letters(old_name, new_name)
