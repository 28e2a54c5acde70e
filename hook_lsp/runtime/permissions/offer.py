"""Whether a prompt offers "Always allow", and what that choice would save."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from hook_lsp.base.errors import InputError
from hook_lsp.base.frozen import frozen
from hook_lsp.base.text import listed
from hook_lsp.base.wire import Json
from hook_lsp.matching.rules import Rule
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.permissions.policy import Policy
from hook_lsp.runtime.permissions.updates import allow_entry, check_savable, destination, rule_texts


@frozen
class Offer:
    entries: list[Json]
    """As in `updatedPermissions`."""
    text: str
    """The rules and where they go, as in "Bash(make) to /app/.claude/settings.local.json"."""


def offer_of(entries: Sequence[Json], conversation: Conversation) -> Offer | None:
    parts = []
    for entry in entries:
        source = destination(entry, conversation)
        rules = listed(rule_texts(entry), "and")  # never cut: their end could be what matters
        parts.append(f"{rules} to {source.path if source else 'this conversation'}")
    return Offer(list(entries), ", and ".join(parts)) if entries else None


def savable_offer(entries: Sequence[Json], conversation: Conversation) -> Offer | None:
    """The offer for entries that hook-lsp saves itself. It is None if they could not be saved."""
    try:
        for source in filter(None, (destination(entry, conversation) for entry in entries)):
            check_savable(source)
    except InputError:
        return None
    return offer_of(entries, conversation)


def covering_entries(policy: Policy) -> list[Json]:
    """The narrowest update after which the rules allow the call. It is empty if there is none."""
    rules = policy.suggestions()
    return [allow_entry(rules)] if rules and would_allow(policy, rules) else []


def would_allow(policy: Policy, rules: Iterable[Rule] = ()) -> bool:
    """Whether the rules would let the call through with no question, with these allow rules added."""
    lists = policy.grants.lists
    grants = replace(policy.grants, lists=lists | {"allow": [*lists.get("allow", ()), *map(str, rules)]})
    extended = Policy(policy.conversation, policy.view, grants, policy.call)
    return not (extended.refusal() or extended.objection()) and extended.allowance(edits=False) == "rule"
