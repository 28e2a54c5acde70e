"""What a hook reads, prints and exits with, as far as its text makes certain.

A reader for each language turns text into facts, which do not depend on the hook and are cached.
The checks then hold those facts against the hook's event and host.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from hook_lsp.checks.behaviour.approvals import approval_findings
from hook_lsp.checks.behaviour.comparisons import comparison_findings
from hook_lsp.checks.behaviour.decisions import computed_exit_findings, decision_findings
from hook_lsp.checks.behaviour.defects import defect_findings
from hook_lsp.checks.behaviour.failing import failure_findings, silence_findings
from hook_lsp.checks.behaviour.findings import ScriptFinding, finding
from hook_lsp.checks.behaviour.inputs import input_findings, variable_findings
from hook_lsp.checks.behaviour.needs import need_findings
from hook_lsp.checks.behaviour.outputs import output_findings
from hook_lsp.checks.behaviour.patches import patch_findings
from hook_lsp.checks.behaviour.plain_text import plain_text_findings
from hook_lsp.checks.behaviour.programs import Program, programs
from hook_lsp.checks.behaviour.responses import Response, responses
from hook_lsp.checks.behaviour.rewrites import conflict_findings, first_rewrite
from hook_lsp.checks.behaviour.routing import is_only_for_event
from hook_lsp.checks.behaviour.swallowed import swallowed_findings
from hook_lsp.checks.behaviour.unheard import unheard_findings
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Event
from hook_lsp.model.finding import Finding
from hook_lsp.scripts.facts import Place

_ONCE_FOR_A_PROGRAM = ("async-guard", "stop-loop", "unheard-output")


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
    uses: dict[str, dict[tuple[Event, str], Program]] = defaultdict(dict)
    rewriters: dict[Hook, Response] = {}
    for hook, own in by_hook.items():
        for program in own:
            uses[program.text].setdefault((hook.event, hook.group.matcher), program)
            if response := first_rewrite(program):
                rewriters.setdefault(hook, response)
    for hook in context.file.hooks:
        code = "\n".join(program.behaviour.code for program in by_hook[hook])
        for program in by_hook[hook]:
            causes: dict[tuple[str, str], list[ScriptFinding]] = defaultdict(list)
            for found in _findings(context, program, code, [*uses[program.text].values()]):
                causes[found.code, "" if found.code in _ONCE_FOR_A_PROGRAM else found.message].append(found)
            yield from (finding(context, program, findings) for findings in causes.values())
    groups = [group for file in (*others, context.file) for group in file.groups]
    for response, found in conflict_findings(rewriters.values(), groups):
        if response.program.hook.group.document is context.file.document:
            yield finding(context, response.program, [found])


def _findings(
    context: Context, program: Program, hook_code: str, uses: list[Program]
) -> Iterator[ScriptFinding]:
    """`uses` has the same text, once for each event and matcher that it serves."""
    by_event = {each.hook.event: each for each in uses}
    others = [each for event, each in by_event.items() if event is not program.hook.event and program.script]

    @cache
    def wrong_for(other: Program) -> set[tuple[str, Place]]:
        return {(each.code, each.fact.place) for each in _answer_findings(other, hook_code)}

    for found in _answer_findings(program, hook_code):
        # A script for several events may tell them apart by any test at all.
        tests = program.conditions(found.fact)
        if (
            not tests
            or found.code in ("exit-one", "reason-on-stdout")
            or is_only_for_event(tests, program.hook)
            or all((found.code, found.fact.place) in wrong_for(other) for other in others)
        ):
            yield found
    yield from defect_findings(context, program)
    yield from need_findings(context, program)
    yield from swallowed_findings(program)
    yield from failure_findings(program)
    yield from comparison_findings(program, len(uses) > 1)
    yield from input_findings(program, by_event, len(uses) > 1)
    yield from patch_findings(program)
    yield from variable_findings(context, program, hook_code, len(by_event) > 1)


def _answer_findings(program: Program, hook_code: str) -> Iterator[ScriptFinding]:
    """What is wrong with the program's output and exit codes. Each print has one finding at most."""
    invalid = [*output_findings(program), *plain_text_findings(program)]
    reported = {found.fact for found in invalid}
    invalid += [found for found in silence_findings(program) if found.fact not in reported]
    valid = [
        each
        for each in responses(program)
        if not reported.intersection((each.output, *(each.ending.said if each.ending else ())))
    ]
    decided = [found for response in valid for found in decision_findings(response, hook_code)]
    decided += [*computed_exit_findings(program), *approval_findings(program, valid)]
    yield from (*invalid, *decided)
    reported |= {found.fact for found in decided}
    yield from (found for found in unheard_findings(program) if found.fact not in reported)
