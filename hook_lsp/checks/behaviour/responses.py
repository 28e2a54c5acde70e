"""Each way in which a program can end, and the verdict that the host's own rules give it."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from hook_lsp.base.frozen import frozen_by_identity
from hook_lsp.base.shapes import UNKNOWN, Member, Shape
from hook_lsp.base.wire import Json
from hook_lsp.checks.behaviour.exit_rules import SOME_TEXT
from hook_lsp.checks.behaviour.programs import Program
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome, Verdict
from hook_lsp.scripts.facts import Exit, Fact, Print, Stream
from hook_lsp.scripts.templates import write_json
from hook_lsp.verdicts.judge import judge


@frozen_by_identity
class Response:
    """JSON output, an exit code, or the two together."""

    program: Program
    fact: Fact
    output: Print | None
    ending: Exit | None

    @property
    def code(self) -> int:
        return (self.ending and self.ending.code) or 0

    @property
    def fields(self) -> Json:
        return (self.output and self.output.fields) or {}

    def values(self, effect: Effect) -> list[tuple[Member, Any]]:
        """The printed fields that have this role, whether or not the host acts on them."""
        members = (each for each in self.program.hook.event.output_shape.members if each.field.role is effect)
        return [(each, value) for each in members if (value := each.get(self.fields)) is not None]

    @property
    def is_unconditional(self) -> bool:
        return not self.program.conditions(self.fact)

    @property
    def has_text(self) -> bool:
        """Whether its JSON has words for the model or the user, in the right place or not."""
        return _has_text(self.fields, self.program.hook.event.output_shape)

    @cached_property
    def is_silent(self) -> bool:
        """Whether it is certain that no text reaches the host before the exit."""
        program, ending = self.program, self.ending
        return bool(ending and not any(map(program.destination, ending.streams)) and program.is_quiet)

    @cached_property
    def verdict(self) -> Verdict:
        """The verdict if the host waits for the hook."""
        return self.judged(self.code)

    def judged(self, code: int) -> Verdict:
        hook, event = self.program.hook, self.program.hook.event
        awaited = replace(hook, handler=replace(hook.handler, in_background=False, rewakes=False))
        texts: dict[Stream, str] = {"stdout": "", "stderr": "" if self.is_silent else SOME_TEXT}
        if self.output:
            texts[self.output.stream] = write_json(_known(self.fields, event.output_shape, event.name))
        payload = {event.matches: hook.group.matcher} if event.matches and not event.on_tool else {}
        return judge(
            awaited, Outcome(code, texts["stdout"], texts["stderr"]), Payload(event, payload)
        ).verdict


def responses(program: Program) -> list[Response]:
    outputs = [each for each in program.prints if each.fields is not None and program.is_parsed(each)]
    endings = {said: ending for ending in program.exits for said in ending.said}
    found = [Response(program, output, output, endings.get(output)) for output in outputs]
    paired = {each.ending for each in found}
    return found + [
        Response(program, each, None, each) for each in program.exits if each.code and each not in paired
    ]


def decides(verdict: Verdict) -> bool:
    return verdict.decision != "none" or not verdict.continue_ or verdict.updated_input is not None


def _has_text(fields: Json, shape: Shape) -> bool:
    words = {each.field.name for each in shape.members if each.field.shape.choices}
    return any(
        _has_text(value, shape) if isinstance(value, dict) else value is UNKNOWN or isinstance(value, str)
        for name, value in fields.items()
        if value and name not in words
    )


def _known(fields: Json, shape: Shape | None, event: str) -> Json:
    """Drops the unknown values. Those whose presence alone has an effect get a stand-in."""
    stand_ins: dict[str | None, Any] = {Effect.EVENT: event, Effect.INPUT: {}, Effect.CONTEXT: SOME_TEXT}
    stand_ins[Effect.REASON] = SOME_TEXT  # some hosts drop a block that has none
    own = {each.field.name: each.field for each in shape.members if not each.path[1:]} if shape else {}
    known: Json = {}
    for name, value in fields.items():
        field = own.get(name)
        if isinstance(value, dict):
            known[name] = _known(value, field.shape if field else None, event)
        elif value is not UNKNOWN:
            known[name] = value
        elif field and field.role in stand_ins:
            known[name] = stand_ins[field.role]
    return known
