"""A finding in a program's text, and where it is shown in the hook file and in the script."""

import re
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import Regex
from hook_lsp.base.text import printable, shorten
from hook_lsp.checks.behaviour.locations import locate
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.context import Context
from hook_lsp.config.edits import Fixes, splice
from hook_lsp.model.finding import Cost, Finding, Fix, InScript, Related, Severity
from hook_lsp.model.handler import Option
from hook_lsp.scripts.facts import Fact, Place
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.tree import Edit, Node, Span

_QUOTING = Regex(r"""['"`$\\]""")


@frozen
class ScriptFix:
    title: str
    changes: tuple[tuple[Place, str], ...]
    """The new source for each place."""


@frozen
class ScriptFinding:
    fact: Fact
    code: str
    message: str
    fix: ScriptFix | None = None
    fixes: Fixes = ()
    """Those that change the handler, and not the program."""
    severity: Severity = "warning"
    related: tuple[Related, ...] = ()
    disables: Cost = None


def finding(context: Context, program: Program, findings: list[ScriptFinding]) -> Finding:
    """Merges the findings that have one cause into one finding in the hook file."""
    first, command = findings[0], program.hook.handler.node_of(Option.COMMAND) or program.hook.node
    message, fixes, span = first.message, first.fixes, command.span
    places = (_place(program, each.fact) for each in findings)
    script_path = program.script.path if program.script else None
    lines = {(path, place.line): place.source for place in places if (path := place.path or script_path)}
    related = tuple(Related(*line, printable(shorten(source))) for line, source in lines.items())
    if related:
        span = program.script.call.span if program.script else span
        message = f"{related[0].path.name}:{related[0].line + 1}: {message}"
    else:
        inner = _span(program, command, first.fact.place) or _span(
            program, command, _place(program, first.fact)
        )
        span = command.part(*inner) if inner else span
        fixes += _fixes(program, command, [each.fix for each in findings if each.fix])
    shown = filter(None, (_in_script(context, program, each) for each in findings))
    return Finding(
        span,
        first.code,
        first.severity,
        printable(message),
        first.disables,
        fixes=fixes,
        related=first.related + related,
        in_script=tuple({(each.path, each.span): each for each in shown}.values()),
    )


def _in_script(context: Context, program: Program, found: ScriptFinding) -> InScript | None:
    at = locate(context, program, found.fact.place)
    if at is None:
        return None
    fixes = _script_fixes(context, program, found.fix, at.path) if found.fix else ()
    return InScript(at.path, at.span, at.line, printable(found.message), fixes, text=at.text)


def _script_fixes(context: Context, program: Program, fix: ScriptFix, path: Path) -> Fixes:
    """A fix is offered whole or not at all, and is never safe: it changes what the script does."""
    changes = []
    for place, new in dict(fix.changes).items():
        at = locate(context, program, place)
        if not (at and at.is_exact and at.path == path):
            return ()
        if program.inside and not place.path and _QUOTING.findall(new) != _QUOTING.findall(place.source):
            return ()  # the shell around the text would read these too
        changes.append(Edit(at.span, re.sub(r"\r?\n", "\r\n", new) if "\r\n" in at.text else new))
    return (Fix(fix.title, tuple(changes)),) if changes else ()


def _place(program: Program, fact: Fact) -> Place:
    """The place that the finding in the hook file names."""
    return fact.place if fact.place.path else (program.inside or fact).place


def _span(program: Program, command: Node, place: Place) -> Span | None:
    """Text that has been through a layer of quoting is found again only if it reads the same."""
    if place.path:
        return None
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
