"""Allow rules that a deny or ask rule leaves nothing to do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hook_lsp.base.text import quoted
from hook_lsp.checks.context import Context
from hook_lsp.checks.permissions.entries import entries
from hook_lsp.checks.permissions.faults import fault_of
from hook_lsp.config import edits
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.sources import Source
from hook_lsp.matching.coverage import Restrictions
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding, Related, Severity
from hook_lsp.model.permissions import Answer
from hook_lsp.syntax.tree import Node


class Shadow(NamedTuple):
    answer: Answer
    file: HookFile
    node: Node


class Shadows:
    """The deny and ask rules that hold wherever the file under check does."""

    def __init__(self, context: Context) -> None:
        self._context = context
        own = context.file
        others = [each for each in context.layers.files if each is not own and not each.dropped]
        if not own.source.scope.in_project:  # its rules also serve in other projects
            others = [each for each in others if each.source.scope is Scope.MANAGED]
        # What the team shares comes first, so that the finding is the same on every machine.
        shared = [own, *(each for each in others if each.source.scope is Scope.PROJECT)]
        self._groups = [
            Restrictions(context.host, self._rules(files, answer))
            for files in (shared, [each for each in others if each not in shared])
            for answer in ("deny", "ask")
            if any(next(entries(file, answer), None) for file in files)
        ]

    def over(self, text: str) -> Shadow | None:
        rule, source = read_rule(text), self._context.file.source
        return next(filter(None, (each.covering(rule, source) for each in self._groups)), None)

    def _rules(self, files: Sequence[HookFile], answer: Answer) -> Iterator[tuple[Rule, Source, Shadow]]:
        for file in files:
            for node in entries(file, answer):
                if node.text and not fault_of(self._context, answer, node.text):
                    yield read_rule(node.text), file.source, Shadow(answer, file, node)


def check(context: Context, allowed: Sequence[Node]) -> Iterator[Finding]:
    shadows = Shadows(context)
    for node in allowed:
        if shadow := shadows.over(node.text):
            other = shadow.file
            place = "" if other is context.file else f" in the {other.source.scope} settings"
            message = (
                f"This rule has no effect. The {shadow.answer} rule {quoted(shadow.node.text)}{place} "
                "matches all that it does, and comes first."
            )
            line = other.document.lines.position(shadow.node.start)[0]
            yield Finding(
                node.span,
                "shadowed-rule",
                _severity(context.file, node, other),
                message,
                fixes=edits.remove(context.tree, node, "Remove the rule"),
                related=(Related(other.source.path, line, f"The {shadow.answer} rule."),),
            )


def _severity(file: HookFile, node: Node, other: HookFile) -> Severity:
    if file.source.scope is Scope.LOCAL and "*" not in node.text and " " in node.text:
        return "hint"  # the answer to one question, long ago
    is_personal = other is not file and other.source.scope is not Scope.PROJECT
    return "information" if is_personal and file.source.scope is Scope.PROJECT else "warning"
