"""Changes to a program's source, in the spelling of its language."""

from collections.abc import Sequence

from hook_lsp.checks.behaviour.findings import ScriptFix
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.scripts.facts import Exit, Fact, Place, Print
from hook_lsp.scripts.languages.advice import ADVICE, Advice, with_code

Changes = tuple[tuple[Place, str], ...]


def advice_for(program: Program) -> Advice:
    return ADVICE[program.language]


def script_fix(title: str, fact: Fact, source: str | None) -> ScriptFix | None:
    return ScriptFix(title, ((fact.place, source),)) if source else None


def exit_with(ending: Exit, code: int) -> Changes:
    source = with_code(ending.place.source, code)
    return ((ending.place, source),) if source else ()


def exit_with_reason(program: Program, ending: Exit, code: int) -> Changes:
    place, source = ending.place, with_code(ending.place.source, code)
    if program.inside or not source:  # inside, the quotes around the text are unknown
        return ()
    before = program.text[: place.span.start] if place.span and not place.path else ""
    source = advice_for(program).with_reason(source, before)
    return ((place, source),) if source else ()


def to_stderr(program: Program, prints: Sequence[Print]) -> Changes:
    advice, code = advice_for(program), program.behaviour.code
    sources = {each.place: advice.on_stderr(each.place.source, code) for each in prints}
    return tuple((place, source) for place, source in sources.items() if source)
