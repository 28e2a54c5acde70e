"""The places where a program says no."""

from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.checks.behaviour.responses import responses
from hook_lsp.scripts.facts import Fact


def refusals(program: Program) -> list[Fact]:
    """The prints and exits that make the host block, or ask the person."""
    return [each.fact for each in responses(program) if each.verdict.decision in ("block", "ask")]
