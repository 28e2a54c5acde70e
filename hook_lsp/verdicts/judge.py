"""Turns one hook's exit code and output into a verdict, by its host's rules."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, cast

from hook_lsp.base.shapes import Member, mismatches
from hook_lsp.base.text import backticked, complaint, quoted
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Role
from hook_lsp.model.output import Effect, Reading, unread_fields
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Decision, Entry, Outcome, Status, Verdict

IGNORED = "Ignored"
STDERR_MARK = " It said: "


@dataclass
class Answer:
    """One hook's share of the verdict."""

    verdict: Verdict
    status: Status = "completed"
    entries: list[Entry] = field(default_factory=list)
    rewake: str | None = None
    """The message that wakes the model."""


def judge(hook: Hook, outcome: Outcome, payload: Payload, *, hosted: bool = False) -> Answer:
    return _Judge(hook, payload).judge(outcome, hosted)


class _Judge:
    def __init__(self, hook: Hook, payload: Payload) -> None:
        self.hook, self.host, self.event, self.payload = hook, hook.host, hook.event, payload
        self.verdict = Verdict(hook.event.name)
        self.failure: str | None = None
        self.rewake: str | None = None
        block = hook.event.block
        self.block = None if block and block.unless and payload.get(Role.CAUSE) == block.unless else block
        self.printed: dict[str | None, list[tuple[Member, Any]]] = defaultdict(list)
        """The hook's output fields by their effect, the outermost first."""

    def judge(self, outcome: Outcome, hosted: bool) -> Answer:
        if outcome.stopped:
            if self.block and self.hook.is_guard:  # silence is not consent
                self._decide("block", f"The hook {self._name} was stopped before it answered.")
            return Answer(self.verdict, "stopped")
        reading = self.host.read_outcome(self.event, outcome, fails_closed=self.hook.fails_closed)
        if reading.fields is not None:
            self._fields(reading.fields)
        if reading.context:
            self.verdict.context.append(reading.context)
        if reading.message and Effect.MESSAGE not in self.event.ignores:
            self.verdict.messages.append(reading.message)
        for what, why in reading.ignored:
            self._ignore(what, why)
        if reading.refusal is not None:
            self._refused(outcome.exit_code, reading.refusal)
        if (
            self.block
            and self.block.keeps_working
            and self.verdict.context
            and self.verdict.decision != "block"
        ):
            self._decide("block", "")
        if reading.failure:
            self._failed(reading, outcome.stderr)
        if self.hook.is_async:
            self._in_background(outcome, reading)
        if hosted and self.event.hosted:
            self._hosted()
        return self._answer()

    def _refused(self, exit_code: int | None, reason: str) -> None:
        if not (self.block and self.block.by_exit):
            if self.event.shows_stderr and reason:
                self.verdict.messages.append(reason)
            ways = self.event.ways_to("block") if self.block else []
            how = f" It blocks only through {ways[0][0].path[0]}." if ways else ""
            self._ignore(f"exit {exit_code}", f"That does not block {self.event.name}.{how}")
        elif self.verdict.decision != "block":
            self._decide("block", reason)

    def _failed(self, reading: Reading, stderr: str) -> None:
        detail = complaint(stderr, 300)
        self.failure = f"{reading.failure}.{STDERR_MARK + detail if detail else ''}"
        self.verdict.warnings.append(f"Hook failed: {self._name} {self.failure}")
        if self.event.failure_ends_turn and self.hook.fails_closed:
            self.verdict.continue_ = False
            self.verdict.stop_reason = f"The hook {self._name} fails closed, and it {self.failure}"
        if self.block is None or self.verdict.decision == "block" or reading.fails_open:
            return
        if self.hook.fails_closed:
            self._decide("block", f"The hook {self._name} fails closed, and it {self.failure}")
        elif reading.ours and self.hook.is_guard:
            reason = f"The hook {self._name} might have refused this, but it {self.failure}"
            self._decide("ask" if self.event.on_tool else "block", reason)

    def _fields(self, fields: Json) -> None:
        verdict, shape = self.verdict, self.event.output_shape
        for sentence in unread_fields(shape, fields, self.host.title, self.event.name):
            self._ignore("a field", sentence)
        for member in shape.members:
            if (value := member.get(fields)) is not None:
                self.printed[member.field.role].append((member, value))
        self._decisions()
        if verdict.decision != "defer":
            self._changes()
        for member, _ in self.printed[Effect.TERMINAL]:
            self._ignore(member.field.name, "hook-lsp never passes terminal escapes on.")
        if (message := self._value(Effect.MESSAGE)) and self._is_honoured(Effect.MESSAGE):
            verdict.messages.append(message)
        if self._value(Effect.CONTINUE) is False and self._is_honoured(Effect.CONTINUE):
            verdict.continue_, verdict.stop_reason = False, self._value(Effect.STOP_REASON)
        if self._value(Effect.INTERRUPT):
            verdict.continue_ = False

    def _decisions(self) -> None:
        """Reads the decisions. The innermost field decides, but a block from any field stands."""
        reasons = {member.path[:-1]: text for member, text in self.printed[Effect.REASON]}
        self.verdict.reason = reasons.get(()) or None
        for member, word in reversed([*self.printed[Effect.DECISION], *self.printed[Effect.FORM_ACTION]]):
            meaning = member.field.terms.get(word)
            if meaning is None or (meaning == "block" and self.block is None):
                why = f"{self.host.title} does not act on it on {self.event.name}."
                self._ignore(f"{quoted(member.field.name)}: {quoted(word)}", why)
            elif self.verdict.decision == "none" or (meaning == "block" != self.verdict.decision):
                self._decide(cast(Decision, meaning), reasons.get(member.path[:-1]) or reasons.get((), ""))

    def _changes(self) -> None:
        verdict = self.verdict
        verdict.context += [text for _, text in reversed(self.printed[Effect.CONTEXT]) if text]
        if (title := self._value(Effect.TITLE)) and self._is_honoured(Effect.TITLE):
            verdict.session_title = title
        verdict.retry = bool(self._value(Effect.RETRY))
        verdict.updated_permissions = self._value(Effect.PERMISSIONS)
        extras = (*self.printed[Effect.FORM_ACTION], *self.printed[Effect.EXTRA])
        verdict.extra |= {member.field.name: value for member, value in extras}
        self._rewrites()

    def _rewrites(self) -> None:
        name = self.payload.tool
        tool = self.host.tool(name) if self.host.checks_rewrites else None
        for member, given in self.printed[Effect.INPUT]:
            value = self.host.coerce_input(tool, given) if tool else given
            if not (mismatch := tool and next(mismatches(tool.input, value), None)):
                self.verdict.updated_input = value
            elif self.verdict.decision != "block":
                self._decide("block", f"A hook's {member.field.name} is not valid for {name}: {mismatch}.")
        for member, value in (*self.printed[Effect.MCP_RESULT], *self.printed[Effect.RESULT]):
            if member.field.role is Effect.MCP_RESULT and not self.host.mcp.split(name):
                self._ignore(member.field.name, f"{name} is not an MCP tool.")
            elif tool and (mismatch := next(mismatches(tool.output, value), None)):
                self._ignore(member.field.name, f"It must have the shape of {name}'s result. {mismatch}.")
            else:
                self.verdict.updated_tool_output = value

    def _in_background(self, outcome: Outcome, reading: Reading) -> None:
        said = self.verdict
        context, messages = self.host.late_output(said)
        self.verdict = Verdict(said.event, context=context, messages=messages, warnings=said.warnings)
        if self.hook.handler.rewakes and reading.refusal is not None:
            self.rewake = (outcome.stderr.strip() or outcome.stdout.strip())[: self.host.text_limit]
            self.verdict.context.append(self.rewake)
        elif said.decision != "none" or not said.continue_ or said.updated_input is not None:
            self._ignore("the decision", "An async hook decides nothing.")

    def _hosted(self) -> None:
        verdict = self.verdict
        if verdict.context:
            self._ignore("context", f"On {self.host.title} models, {self.event.name} cannot reach the model.")
            verdict.context = []
        if self.event.hosted == "observes" and not verdict.goes_ahead:
            self._ignore("the decision", f"On {self.host.title} models, {self.event.name} only observes.")
            self._decide("none", "")
            verdict.continue_, verdict.stop_reason = True, None

    def _answer(self) -> Answer:
        verdict = self.verdict
        blocked = verdict.decision == "block"
        entries = [Entry("warning", text) for text in verdict.messages]
        if self.failure:
            entries.append(Entry("error", f"The hook {self.failure}"))
        if blocked and verdict.reason:
            entries.append(Entry("feedback", verdict.reason))
        if not verdict.continue_:
            entries.append(Entry("stop", verdict.stop_reason or ""))
        status: Status = "blocked" if blocked else "failed" if self.failure else "completed"
        return Answer(verdict, status, entries, self.rewake)

    def _value(self, effect: Effect) -> Any:
        return next((value for _, value in self.printed[effect]), None)

    def _is_honoured(self, effect: Effect) -> bool:
        keeps_title = effect is Effect.TITLE and self.payload.get(Role.CAUSE) in self.event.keeps_title_on
        if effect not in self.event.ignores and not keeps_title:
            return True
        name = self.printed[effect][0][0].field.name
        self._ignore(name, f"{self.host.title} does not read it on this {self.event.name}.")
        return False

    def _decide(self, decision: Decision, reason: str) -> None:
        self.verdict.decision, self.verdict.reason = decision, reason.strip() or None

    def _ignore(self, what: str, why: str) -> None:
        self.verdict.warnings.append(f"{IGNORED} {what} from {self._name}. {why}")

    @property
    def _name(self) -> str:
        return backticked(self.hook.label)
