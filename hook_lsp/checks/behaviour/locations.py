"""Maps a place in a program's text to the script that contains it."""

import re
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.context import Context
from hook_lsp.scripts.facts import Place
from hook_lsp.syntax.tree import Span


@frozen
class ScriptLocation:
    path: Path
    text: str
    """The script as it was read, line ends included."""
    span: Span
    is_exact: bool
    """The span holds just the place's source, so an edit may replace it."""

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.span.start)


def locate(context: Context, program: Program, place: Place) -> ScriptLocation | None:
    """None for a place in the hook's own command."""
    if place.path:
        text = context.text(place.path)
        return None if text is None else in_file(place.path, text, place)
    if program.inside and program.caller:
        launch = locate(context, program.caller, program.launches[-1].place)
        return launch and _in_inner_program(launch, program.text, place)
    return in_file(program.script.path, program.script.text, place) if program.script else None


def in_file(path: Path, text: str, place: Place) -> ScriptLocation:
    """`place` is one in the whole of `text`."""
    span, is_exact = _find(_with_lf(text), place)
    return ScriptLocation(path, text, _with_line_ends(text, span), is_exact)


def _in_inner_program(launch: ScriptLocation, inner: str, place: Place) -> ScriptLocation:
    """For a program in a here-document or after `-c`. Where its source is not found, the launch will do."""
    text = _with_lf(launch.text)
    launch_start = len(_with_lf(launch.text[: launch.span.start]))
    # The text starts on one of the launch's own lines, or on the next.
    first_lines = range(launch.line, launch.text.count("\n", 0, launch.span.end) + 2)
    start = text.find(inner, launch_start)
    if start < 0 or text.count("\n", 0, start) not in first_lines:
        start = text.find(inner) if text.count(inner) == 1 else -1  # it may come from a variable
    if start >= 0:
        span, is_exact = _find(inner, place)
        span = Span(start + span.start, start + span.end)
        return replace(launch, span=_with_line_ends(launch.text, span), is_exact=is_exact)
    for line in first_lines:  # the shell has expanded or unquoted some of it
        span, is_found = _find(text, Place(line + place.line, place.source))
        if is_found:
            return replace(launch, span=_with_line_ends(launch.text, span), is_exact=False)
    return replace(launch, is_exact=False)


def _find(text: str, place: Place) -> tuple[Span, bool]:
    """The place's own span, or else its source on its line, or else that line."""
    source = _with_lf(place.source)
    if place.span and text[place.span.start : place.span.end] == source and source:
        return place.span, True
    rest = text.split("\n", place.line)[-1]
    start, line = len(text) - len(rest), rest.partition("\n")[0]
    column = rest.find(source)
    if source and 0 <= column < len(line):
        return Span(start + column, start + column + len(source)), line.count(source) < 2
    indent = len(line) - len(line.lstrip())
    return Span(start + indent, start + indent + len(line.strip())), False


def _with_lf(text: str) -> str:
    return text.replace("\r\n", "\n")


def _with_line_ends(text: str, span: Span) -> Span:
    """Moves a span from the text as a reader gets it to the text with its CRLFs."""
    start, end = span
    for line_end in re.finditer("\r\n", text):
        if line_end.start() >= end:
            break
        start, end = start + (line_end.start() < start), end + 1
    return Span(start, end)
