"""Every hook and permission rule that an agent knows of, and what the agent does with each."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from hook_lsp.base.files import Snapshot
from hook_lsp.base.frozen import frozen
from hook_lsp.runtime.configuration import Configuration, View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.listing.faults import Faults
from hook_lsp.runtime.listing.hooks import ListedHook, listed_hooks
from hook_lsp.runtime.listing.rules import ListedRule, listed_rules


@frozen
class Listing:
    hooks: list[ListedHook]
    warnings: list[str]
    rules: list[ListedRule]


def list_projects(
    conversations: Iterable[Conversation], encoding: str = "utf-16"
) -> tuple[Listing, Snapshot]:
    """Lists what each host would do by itself, which hook-lsp's trust has no say in.

    The snapshot tells when the listing is out of date.
    """
    views, faults = [], Faults()
    for conversation in conversations:
        configuration = Configuration(conversation)
        ours = configuration.view()
        faults.disk.include(configuration.disk)
        agents = Configuration(replace(conversation, trusted=True)).view() if ours.distrust else ours
        views.append((agents, ours))
    return _listing(views, faults, encoding, by_agent=True), faults.disk


def list_conversation(view: View, encoding: str) -> Listing:
    """Lists what hook-lsp does in a conversation that it runs the hooks of."""
    return _listing([(view, view)], Faults(), encoding, by_agent=False)


def _listing(views: list[tuple[View, View]], faults: Faults, encoding: str, *, by_agent: bool) -> Listing:
    hooks = [
        each
        for agents, ours in views
        for each in listed_hooks(agents, ours, faults, encoding, by_agent=by_agent)
    ]
    rules = [each for agents, _ in views for each in listed_rules(agents, faults, encoding)]
    warnings = [each for agents, ours in views for each in _warnings(agents, ours)]
    return Listing(hooks, list(dict.fromkeys([*warnings, *faults.warnings])), rules)


def _warnings(agents: View, ours: View) -> Iterator[str]:
    yield from agents.problems
    if agents.layers.hooks and (caveat := agents.layers.host.caveat):
        yield caveat
    if agents.distrust:
        yield agents.distrust.warning
    elif trust := ours.distrust:
        yield trust.warning if trust.broken else f"{trust.warning} This affects only hook-lsp's own runs."
