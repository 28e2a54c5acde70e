"""A finding in a program's text, and where it is shown in the hook file."""

from dataclasses import dataclass

from hook_lsp.base.text import printable, shorten
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.config.edits import Fixes, splice
from hook_lsp.model.finding import Finding, Related, Severity
from hook_lsp.model.handler import Option
from hook_lsp.scripts.facts import Fact, Place
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.tree import Edit, Node, Span


@dataclass(frozen=True)
class ScriptFix:
    title: str
    changes: tuple[tuple[Place, str], ...]
    """The new source for each place."""


@dataclass(frozen=True)
class ScriptFinding:
    fact: Fact
    code: str
    message: str
    fix: ScriptFix | None = None
    fixes: Fixes = ()
    """Those that change the handler, and not the program."""
    severity: Severity = "warning"
    related: tuple[Related, ...] = ()


def finding(program: Program, findings: list[ScriptFinding]) -> Finding:
    """Merges the findings that have one cause into one finding in the hook file."""
    first, command = findings[0], program.hook.handler.node_of(Option.COMMAND) or program.hook.node
    message, fixes, related = first.message, first.fixes, first.related
    if script := program.script:
        places = {place.line: place for place in (_place(program, each.fact) for each in findings)}
        related += tuple(
            Related(script.path, line, printable(shorten(places[line].source))) for line in places
        )
        span, message = script.call.span, f"{script.path.name}:{next(iter(places)) + 1}: {message}"
    else:
        inner = _span(program, command, first.fact.place) or _span(
            program, command, _place(program, first.fact)
        )
        span = command.part(*inner) if inner else command.span
        fixes += _fixes(program, command, [each.fix for each in findings if each.fix])
    return Finding(span, first.code, first.severity, printable(message), fixes=fixes, related=related)


def _place(program: Program, fact: Fact) -> Place:
    return (program.inside or fact).place


def _span(program: Program, command: Node, place: Place) -> Span | None:
    """Text that has been through a layer of quoting is found again only if it reads the same."""
    if place.span and program.text == command.text:
        return place.span
    start = command.text.find(place.source)
    return Span(start, start + len(place.source)) if command.text.count(place.source) == 1 else None


def _fixes(program: Program, command: Node, fixes: list[ScriptFix]) -> Fixes:
    changes = {_span(program, command, place): text for fix in fixes for place, text in fix.changes}
    if not changes or None in changes:
        return ()
    old = command.text
    new = edits.apply(old, [Edit(span, text) for span, text in changes.items() if span])
    start = _in_common(old, new)
    kept = _in_common(old[start:][::-1], new[start:][::-1])
    tree = program.hook.group.document.tree
    return splice(tree, command, start, len(old) - kept, new[start : len(new) - kept], fixes[0].title)


def _in_common(one: str, other: str) -> int:
    """The length of the start that they share."""
    pairs = list(zip(one, other, strict=False))
    return next((index for index, (left, right) in enumerate(pairs) if left != right), len(pairs))
