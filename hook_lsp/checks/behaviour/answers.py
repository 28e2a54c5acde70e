"""Each way in which a program answers, and what the host's own rules make of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.base.wire import Json
from hook_lsp.checks.behaviour.voices import Voice
from hook_lsp.hosts.claude_format.outputs import SPECIFIC
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome, Verdict
from hook_lsp.scripts.facts import Exit, Fact, Print
from hook_lsp.scripts.templates import write_json
from hook_lsp.verdicts.judge import judge


@dataclass(frozen=True, eq=False)
class Answer:
    """JSON on stdout, an exit code, or the two together."""

    voice: Voice
    fact: Fact
    output: Print | None
    ending: Exit | None

    @property
    def code(self) -> int:
        return (self.ending and self.ending.code) or 0

    @property
    def fields(self) -> Json:
        return (self.output and self.output.fields) or {}

    @property
    def specific(self) -> Json:
        specific = self.fields.get(SPECIFIC)
        return specific if isinstance(specific, dict) else {}

    @property
    def is_unconditional(self) -> bool:
        return not self.voice.conditions(self.fact)

    @cached_property
    def verdict(self) -> Verdict:
        """If the host waits for it."""
        return self.judged(self.code)

    def judged(self, code: int) -> Verdict:
        hook = self.voice.hook
        awaited = replace(hook, handler=replace(hook.handler, in_background=False, rewakes=False))
        stdout = write_json(_known(self.fields, hook.event.name)) if self.output else ""
        payload = (
            {hook.event.matches: hook.group.matcher} if hook.event.matches and not hook.event.on_tool else {}
        )
        return judge(awaited, Outcome(code, stdout), Payload(hook.event, payload)).verdict


def answers(voice: Voice) -> list[Answer]:
    outputs = [each for each in voice.prints if each.stream == "stdout" and each.fields is not None]
    endings = {said: ending for ending in voice.exits for said in ending.said}
    found = [Answer(voice, output, output, endings.get(output)) for output in outputs]
    paired = {answer.ending for answer in found}
    return found + [
        Answer(voice, each, None, each) for each in voice.exits if each.code and each not in paired
    ]


def decides(verdict: Verdict) -> bool:
    return verdict.decision != "none" or not verdict.continue_ or verdict.updated_input is not None


def _known(fields: Json, event: str) -> Json:
    """Without the unknown values, other than those whose presence alone tells."""
    stand_ins: dict[str, Any] = {"hookEventName": event, "updatedInput": {}, "additionalContext": "…"}
    return {
        name: stand_ins[name]
        if value is UNKNOWN
        else _known(value, event)
        if isinstance(value, dict)
        else value
        for name, value in fields.items()
        if value is not UNKNOWN or name in stand_ins
    }
