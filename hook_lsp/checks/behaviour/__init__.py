"""What a hook says and reads, as far as its text makes certain.

A reader for each language turns text into facts, which do not depend on the hook and are cached.
The checks then hold those facts against the hook's event and host.
"""

from collections import defaultdict
from collections.abc import Iterator

from hook_lsp.checks.behaviour.answers import Answer, answers
from hook_lsp.checks.behaviour.decisions import decision_faults
from hook_lsp.checks.behaviour.faults import Fault, finding
from hook_lsp.checks.behaviour.inputs import input_faults, variable_faults
from hook_lsp.checks.behaviour.outputs import output_faults
from hook_lsp.checks.behaviour.rivals import rewrites, rival_faults
from hook_lsp.checks.behaviour.swallowed import swallowed_faults
from hook_lsp.checks.behaviour.voices import Voice, voices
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
    # This file's hooks come last, as a rival is reported on the later of the two.
    spoken = {hook: voices(context, hook) for file in (*others, context.file) for hook in file.hooks}
    uses: dict[str, _Uses] = defaultdict(set)
    rewriters: dict[Hook, Answer] = {}
    for hook, own in spoken.items():
        for voice in own:
            uses[voice.text].add((hook.event, hook.group.matcher))
            if "updatedInput" in voice.text and (answer := next(filter(rewrites, answers(voice)), None)):
                rewriters.setdefault(hook, answer)
    for hook in context.file.hooks:
        text = "\n".join(voice.text for voice in spoken[hook])
        for voice in spoken[hook]:
            causes: dict[tuple[str, str], list[Fault]] = defaultdict(list)
            for fault in _faults(context, voice, text, uses[voice.text]):
                causes[
                    fault.code, "" if fault.code in ("async-guard", "stop-loop") else fault.message
                ].append(fault)
            yield from (finding(voice, faults) for faults in causes.values())
    for answer, fault in rival_faults(rewriters.values()):
        if answer.voice.hook.group.document is context.file.document:
            yield finding(answer.voice, [fault])


def _faults(context: Context, voice: Voice, hook_text: str, uses: _Uses) -> Iterator[Fault]:
    events = {event for event, _ in uses}
    invalid = list(output_faults(voice))
    spoken_for = {fault.fact for fault in invalid}
    decided = [
        fault
        for answer in answers(voice)
        if not spoken_for.intersection((answer.output, *(answer.ending.said if answer.ending else ())))
        for fault in decision_faults(answer, hook_text)
    ]
    for fault in (*invalid, *decided):
        # A script for several events may tell them apart by any test at all.
        may_be_for_another = len(events) > 1 and voice.script and voice.conditions(fault.fact)
        if not may_be_for_another or fault.code in ("exit-one", "reason-on-stdout"):
            yield fault
    yield from swallowed_faults(voice)
    yield from input_faults(voice, events, len(uses) > 1)
    yield from variable_faults(context, voice, hook_text, len(events) > 1)
