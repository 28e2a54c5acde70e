"""A fault in a program's text, and where it is shown in the hook file."""

from dataclasses import dataclass

from hook_lsp.base.text import printable, shorten
from hook_lsp.checks.behaviour.voices import Voice
from hook_lsp.config import edits as mending
from hook_lsp.model.finding import Finding, Related, Severity
from hook_lsp.scripts.facts import Fact, Place
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.tree import Edit, Node, Span


@dataclass(frozen=True)
class Mend:
    title: str
    changes: tuple[tuple[Place, str], ...]
    """The new source for each place."""


@dataclass(frozen=True)
class Fault:
    fact: Fact
    code: str
    message: str
    mend: Mend | None = None
    fixes: mending.Fixes = ()
    """Those that change the handler, and not the program."""
    severity: Severity = "warning"
    related: tuple[Related, ...] = ()


def finding(voice: Voice, faults: list[Fault]) -> Finding:
    """For the faults that have one cause."""
    fault, command = faults[0], voice.hook.node.members()["command"]
    message, fixes, related = fault.message, fault.fixes, fault.related
    if script := voice.script:
        places = {place.line: place for place in (_place(voice, each.fact) for each in faults)}
        related += tuple(
            Related(script.path, line, printable(shorten(places[line].source))) for line in places
        )
        span, message = script.call.span, f"{script.path.name}:{next(iter(places)) + 1}: {message}"
    else:
        inner = _span(voice, command, fault.fact.place) or _span(voice, command, _place(voice, fault.fact))
        span = command.part(*inner) if inner else command.span
        fixes += _fixes(voice, command, [each.mend for each in faults if each.mend])
    return Finding(span, fault.code, fault.severity, printable(message), fixes=fixes, related=related)


def _place(voice: Voice, fact: Fact) -> Place:
    return (voice.inside or fact).place


def _span(voice: Voice, command: Node, place: Place) -> Span | None:
    """Text that has been through a layer of quoting is found again only if it reads the same."""
    if place.span and voice.text == command.text:
        return place.span
    start = command.text.find(place.source)
    return Span(start, start + len(place.source)) if command.text.count(place.source) == 1 else None


def _fixes(voice: Voice, command: Node, mends: list[Mend]) -> mending.Fixes:
    changes = {_span(voice, command, place): text for mend in mends for place, text in mend.changes}
    if not changes or None in changes:
        return ()
    old = command.text
    new = edits.apply(old, [Edit(span, text) for span, text in changes.items() if span])
    start = _in_common(old, new)
    kept = _in_common(old[start:][::-1], new[start:][::-1])
    tree = voice.hook.group.document.tree
    return mending.splice(tree, command, start, len(old) - kept, new[start : len(new) - kept], mends[0].title)


def _in_common(one: str, other: str) -> int:
    """The length of the start that they share."""
    pairs = list(zip(one, other, strict=False))
    return next((index for index, (left, right) in enumerate(pairs) if left != right), len(pairs))
