"""Reads the hooks under a misspelt event as if it were spelt right, for checks and hover only."""

from dataclasses import replace
from difflib import SequenceMatcher

from hook_lsp.base.text import letters
from hook_lsp.config.entry_loader import EntryLoader
from hook_lsp.config.hooks import Document, HookFile
from hook_lsp.config.layouts import event_at
from hook_lsp.config.sources import Source
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.foreign import event_meant
from hook_lsp.model.event import Event
from hook_lsp.syntax.tree import Node

_SURE = 0.8
"""The similarity from which a name is taken for a typo. "Did you mean" asks for less."""


def intended_event(source: Source, key: str) -> Event | None:
    """The event of a key, or the one that it stands for beyond reasonable doubt."""
    if (event := event_at(source, key)) or source.dialect or key in source.host.dormant_events:
        return event
    if any(key in each.events for each in source.other_hosts if not replace(source, host=each).is_borrowed):
        return None  # it is there for that host
    if (meant := event_meant(key, source.host)) is None:
        return None
    written, right = letters(key), letters(meant)
    is_typo = sorted(written) == sorted(right) or SequenceMatcher(None, written, right).ratio() >= _SURE
    is_sure = is_typo or any(key in host.events for host in HOSTS.values())
    return event_at(source, meant) if is_sure else None


def misspelt_events(file: HookFile) -> dict[Node, Document]:
    """Each such event's list, with the document that it is read in."""
    reported = {each.span for each in file.findings if each.code == "unknown-event"}
    found = {}
    for lost in file.lost if reported else ():
        node = lost.node
        while node.parent and not (node.key and node.name_span in reported):
            node = node.parent
        if node.kind == "array" and node.name and intended_event(lost.document.source, node.name):
            found[node] = lost.document
    return found


def as_intended(file: HookFile) -> HookFile:
    """The file with those hooks too, and with what loading them finds. Never run its hooks."""
    for node, document in misspelt_events(file).items():
        more, inside = _Tentative(document).read(node), set(node.walk())
        file = replace(
            file,
            groups=tuple(sorted(file.groups + more.groups, key=lambda each: each.node.start)),
            hooks=tuple(sorted(file.hooks + more.hooks, key=lambda each: each.node.start)),
            lost=tuple(each for each in file.lost if each.node not in inside) + more.lost,
            findings=file.findings + more.findings,
        )
    return file


class _Tentative(EntryLoader):
    def read(self, entries: Node) -> HookFile:
        event = intended_event(self.document.source, entries.name or "")
        assert event
        self.depth = len(entries.path()) - 2
        for entry in entries.children:
            self._group(event, entry)
        return self.file()

    def _effect(self, code: str) -> str:
        return f"{super()._effect(code)} once the event is spelt right"
