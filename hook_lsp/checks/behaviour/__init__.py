"""What a hook reads, prints and exits with, as far as its text makes certain.

A reader for each language turns text into facts, which do not depend on the hook and are cached.
The checks then hold those facts against the hook's event and host.
"""

from collections import defaultdict
from collections.abc import Iterator

from hook_lsp.checks.behaviour.decisions import decision_findings
from hook_lsp.checks.behaviour.findings import ScriptFinding, finding
from hook_lsp.checks.behaviour.inputs import input_findings, variable_findings
from hook_lsp.checks.behaviour.outputs import output_findings
from hook_lsp.checks.behaviour.programs import Program, programs
from hook_lsp.checks.behaviour.responses import Response, responses
from hook_lsp.checks.behaviour.rewrites import conflict_findings, first_rewrite
from hook_lsp.checks.behaviour.swallowed import swallowed_findings
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Event
from hook_lsp.model.finding import Finding

_Uses = set[tuple[Event, str]]
"""The events and matchers that one text serves."""


def check(context: Context) -> Iterator[Finding]:
    if not context.file.hooks:
        return
    layers = context.layers
    others = [
        file
        for file in layers.files
        if file is not context.file and not (file.dropped or layers.switched_off(file))
    ]
    # This file's hooks come last, as a conflict is reported on the later of the two.
    by_hook = {hook: programs(context, hook) for file in (*others, context.file) for hook in file.hooks}
    uses: dict[str, _Uses] = defaultdict(set)
    rewriters: dict[Hook, Response] = {}
    for hook, own in by_hook.items():
        for program in own:
            uses[program.text].add((hook.event, hook.group.matcher))
            if response := first_rewrite(program):
                rewriters.setdefault(hook, response)
    for hook in context.file.hooks:
        text = "\n".join(program.text for program in by_hook[hook])
        for program in by_hook[hook]:
            causes: dict[tuple[str, str], list[ScriptFinding]] = defaultdict(list)
            for found in _findings(context, program, text, uses[program.text]):
                causes[
                    found.code, "" if found.code in ("async-guard", "stop-loop") else found.message
                ].append(found)
            yield from (finding(context, program, findings) for findings in causes.values())
    groups = [group for file in (*others, context.file) for group in file.groups]
    for response, found in conflict_findings(rewriters.values(), groups):
        if response.program.hook.group.document is context.file.document:
            yield finding(context, response.program, [found])


def _findings(context: Context, program: Program, hook_text: str, uses: _Uses) -> Iterator[ScriptFinding]:
    events = {event for event, _ in uses}
    invalid = list(output_findings(program))
    reported = {found.fact for found in invalid}
    decided = [
        found
        for response in responses(program)
        if not reported.intersection((response.output, *(response.ending.said if response.ending else ())))
        for found in decision_findings(response, hook_text)
    ]
    for found in (*invalid, *decided):
        # A script for several events may tell them apart by any test at all.
        may_be_for_another = len(events) > 1 and program.script and program.conditions(found.fact)
        if not may_be_for_another or found.code in ("exit-one", "reason-on-stdout"):
            yield found
    yield from swallowed_findings(program)
    yield from input_findings(program, events, len(uses) > 1)
    yield from variable_findings(context, program, hook_text, len(events) > 1)
