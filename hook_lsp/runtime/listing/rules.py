"""The permission rules of a listing."""

from collections.abc import Iterator

from hook_lsp.base.frozen import frozen
from hook_lsp.checks.permissions import DEAD_RULE_CODES
from hook_lsp.checks.permissions.entries import entries
from hook_lsp.config.hooks import HookFile
from hook_lsp.model.permissions import ANSWERS, Answer
from hook_lsp.model.verdict import Location
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.history import locate
from hook_lsp.runtime.listing.faults import Faults
from hook_lsp.runtime.listing.hooks import State
from hook_lsp.runtime.permissions.rule_files import rule_files
from hook_lsp.syntax.tree import Node


@frozen
class ListedRule:
    host: str
    decision: Answer
    rule: str
    scope: str
    source: Location
    state: State
    reason: str | None
    """Why it is not `active`."""


def listed_rules(view: View, faults: Faults, encoding: str) -> Iterator[ListedRule]:
    host = view.layers.host
    for decision in ANSWERS:
        for file in (*view.layers.files, *view.held):
            for node in (each for each in entries(file, decision) if each.kind == "string"):
                state, reason = _status(view, faults, file, decision, node)
                place = locate(file.document, node, encoding)
                yield ListedRule(
                    host.name, decision, node.text, file.source.scope.value, place, state, reason
                )


def _status(
    view: View, faults: Faults, file: HookFile, decision: str, node: Node
) -> tuple[State, str | None]:
    if file.dropped:
        return "dead", f"Its file is dropped: {file.dropped}"
    if file not in rule_files(view, decision):
        return "skipped", view.held_reason if file in view.held else "Only managed rules count."
    found = faults.within(file, node, silenced=True)
    fatal = next((each.message for each in found if each.code in DEAD_RULE_CODES), None)
    return "dead" if fatal else "active", fatal
