"""Text on stdout that a host takes for broken JSON, so that the hook fails or the action is blocked."""

from collections.abc import Iterator

from hook_lsp.checks.behaviour import exit_rules
from hook_lsp.checks.behaviour.conditions import are_exclusive
from hook_lsp.checks.behaviour.exit_rules import SOME_TEXT
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.scripts.facts import Print
from hook_lsp.scripts.templates import HOLE


def plain_text_findings(program: Program) -> Iterator[ScriptFinding]:
    if not program.owns_stdout or program.behaviour.unread:
        return
    prints = [x for x in program.prints if program.destination(x.stream) == "stdout" and x.text.strip()]
    blocks = exit_rules.read(program.hook, 0, SOME_TEXT).refusal is not None
    texts = [each for each in prints if each.fields is None] if blocks else prints
    # Text beside JSON has a finding of its own, and this may be a piece of that JSON.
    if not any(each.text.lstrip()[:1] in ("{", HOLE) for each in texts):
        yield from (_blocking if blocks else _failing)(program, texts)


def _blocking(program: Program, texts: list[Print]) -> Iterator[ScriptFinding]:
    hook = program.hook
    message = (
        f"On {hook.event.name}, {hook.host.title} blocks the action when stdout is not valid JSON, "
        "even after exit 0. Print this on stderr."
    )
    for text in texts:
        if all(each.code == 0 or are_exclusive(text, each) for each in program.behaviour.exits):
            yield ScriptFinding(text, "blocks-by-accident", message)


def _failing(program: Program, texts: list[Print]) -> Iterator[ScriptFinding]:
    """The event takes only JSON, or the text starts like a list."""
    for text in (each for each in texts if not any(x.stream == each.stream for x in each.after)):
        reading = exit_rules.read(program.hook, 0, text.text.replace(HOLE, SOME_TEXT))
        is_rejected = reading.failure and reading.refusal is None and program.is_for_event(text)
        if is_rejected and not any(each.code != 0 and text in each.said for each in program.behaviour.exits):
            yield ScriptFinding(text, "invalid-output", f"The hook fails here, as it has {reading.failure}.")
