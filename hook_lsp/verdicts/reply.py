"""A verdict as the output of one hook, for the agent that started that hook."""

import json
from dataclasses import replace

from hook_lsp.base.shapes import Member
from hook_lsp.base.text import listed, well_formed
from hook_lsp.base.wire import Json
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict


def reply(caller: Host, payload: Payload, verdict: Verdict) -> Json | None:
    """Builds the output, or None if there is nothing to say.

    The user is told of each field that the caller does not read.
    """
    if verdict.updated_tool_output is not None:
        verdict = caller.fit_result(payload, verdict)
    return _well_formed(caller.fit_output(_Reply(caller, payload).write(verdict))) or None


def _well_formed(output: Json) -> Json:
    """A hook may cut its reason inside a surrogate pair, for which some hosts discard the whole output."""
    return dict(json.loads(well_formed(json.dumps(output, ensure_ascii=False))))


class _Reply:
    def __init__(self, caller: Host, payload: Payload) -> None:
        self.title, self.payload, self.event = caller.title, payload, payload.event
        self.output: Json = {}
        self.messages: list[str] = []
        self.unread: list[str] = []

    def write(self, verdict: Verdict) -> Json:
        verdict = self._made_safe(verdict)
        block, reason, context = self.event.block, verdict.reason, _joined(*verdict.context)
        if verdict.decision == "block" and block and block.keeps_working:
            reason, context = _joined(reason, context), None
        self._decide(verdict.decision, reason, context)
        self._put(Effect.CONTEXT, context, "context")
        self._put(Effect.INPUT, verdict.updated_input, "updatedInput")
        self._put(Effect.RESULT, verdict.updated_tool_output, "updatedToolOutput")
        self._put(Effect.PERMISSIONS, verdict.updated_permissions, "updatedPermissions")
        self._put(Effect.TITLE, verdict.session_title, "sessionTitle")
        self._put(Effect.RETRY, verdict.retry or None, "retry")
        for name, value in verdict.extra.items():
            self._put_at([each for each in self._extras if each.field.name == name], value, name)
        if not verdict.continue_:
            interrupts = self._put(Effect.INTERRUPT, True)
            has_reason = verdict.stop_reason and self.event.outputs_for(Effect.CONTINUE)
            if has_reason or not interrupts:  # an interrupt has no room for the reason
                self._put(Effect.CONTINUE, False, "continue")
                self._put(Effect.STOP_REASON, verdict.stop_reason)
        if self.unread:
            fields = listed(self.unread, "and")
            self.messages.append(
                f"A hook set {fields}, which {self.title} ignores on this {self.event.name}."
            )
        self._put(Effect.MESSAGE, _joined(*verdict.messages, *self.messages))
        tags = self.event.outputs_for(Effect.EVENT)
        self._put_at([each for each in tags if each.path[0] in self.output], self.event.name)
        return self.output

    def _made_safe(self, verdict: Verdict) -> Verdict:
        """Blocks an action that would otherwise go on unchanged, against a hook's will."""
        event = self.event
        if verdict.decision == "block" or not (event.block and event.block.is_gate):
            return verdict
        if not (verdict.continue_ or event.outputs_for(Effect.CONTINUE)):
            return replace(verdict, decision="block", reason=verdict.stop_reason or "A hook ends the turn.")
        if verdict.updated_input is not None and not event.outputs_for(Effect.INPUT):
            reason = f"A hook rewrites this call, which {self.title} cannot do on {event.name}."
            return replace(verdict, decision="block", reason=reason, updated_input=None)
        return verdict

    def _decide(self, decision: str, reason: str | None, context: str | None) -> None:
        """Writes the decision.

        One that the caller lacks becomes the next safest, as silence would let the action go on.
        """
        ways = {member.path: (member, word) for member, word in reversed(self.event.ways_to(decision))}
        if ways and decision != "none":
            # A block is said in every way that works, and anything else in the event's own way.
            for member, word in list(ways.values())[: None if decision == "block" else 1]:
                self._put_at([member], word)
                reasons = self.event.outputs_for(Effect.REASON)
                self._put_at([each for each in reasons if each.path[:-1] == member.path[:-1]], reason)
        elif decision == "defer":
            self.messages.append(f"{self.title} cannot defer a call as a hook wants, so it asks you.")
            self._decide("ask", reason, context)
        elif decision == "ask" and self.event.kind is not EventKind.PERMISSION_REQUEST:
            self._decide(
                "block", _joined(f"A hook asks about this, which {self.title} cannot do.", reason), context
            )
        elif decision == "block":
            why = _joined(reason, context) or "it gave no reason"
            self.messages.append(f"A hook would block {self.event.name}, which {self.title} cannot: {why}")

    @property
    def _extras(self) -> list[Member]:
        return [*self.event.outputs_for(Effect.EXTRA), *self.event.outputs_for(Effect.FORM_ACTION)]

    def _put(self, effect: Effect, value: object, name: str | None = None) -> bool:
        keeps_title = effect is Effect.TITLE and self.payload.get(Role.CAUSE) in self.event.keeps_title_on
        return self._put_at([] if keeps_title else self.event.outputs_for(effect), value, name)

    def _put_at(self, places: list[Member], value: object, name: str | None = None) -> bool:
        """Writes to the first place that counts beside the decision. With `name`, a loss is reported."""
        if value is None:  # one null makes Claude Code discard the whole output, a deny included
            return False
        for member in places:
            if member.get(output := member.put(self.output, value)) is not None:
                self.output = output
                return True
        self.unread += [name] if name else []
        return False


def _joined(*texts: str | None) -> str | None:
    return "\n".join(filter(None, texts)) or None
