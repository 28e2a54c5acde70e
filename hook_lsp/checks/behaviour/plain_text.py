"""Text that fails the hook, because the event takes only JSON or because it starts like a list."""

from collections.abc import Iterator

from hook_lsp.checks.behaviour import exit_rules
from hook_lsp.checks.behaviour.exit_rules import SOME_TEXT
from hook_lsp.checks.behaviour.findings import ScriptFinding
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.scripts.templates import HOLE


def plain_text_findings(program: Program) -> Iterator[ScriptFinding]:
    if not program.owns_stdout or program.behaviour.unread:
        return
    hook, exits = program.hook, program.behaviour.exits
    prints = [each for each in program.prints if program.destination(each.stream) == "stdout"]
    if any(each.text.lstrip()[:1] in ("{", HOLE) for each in prints if each.text.strip()):
        return  # it has its own finding beside JSON, or may be a piece of that
    for text in (each for each in prints if not any(x.stream == each.stream for x in each.after)):
        reading = exit_rules.read(hook, 0, text.text.replace(HOLE, SOME_TEXT))
        is_rejected = reading.failure and reading.refusal is None and program.is_for_event(text)
        if is_rejected and not any(each.code != 0 and text in each.said for each in exits):
            yield ScriptFinding(text, "invalid-output", f"The hook fails here, as it has {reading.failure}.")
