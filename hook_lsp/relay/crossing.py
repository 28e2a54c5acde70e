"""Puts one agent's event to another host's hooks. The relay and `hook-lsp test` both do it here."""

import os
from dataclasses import replace
from pathlib import Path

from hook_lsp.base.wire import Json
from hook_lsp.config.layers import Layers
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.output import Effect
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome, Verdict
from hook_lsp.relay.excuses import Excuses, never_relayed
from hook_lsp.relay.fired import Fired
from hook_lsp.relay.overlap import Overlap, selects
from hook_lsp.relay.translation import Translation, joined
from hook_lsp.runtime.session import Session
from hook_lsp.verdicts.merge import merge
from hook_lsp.verdicts.reply import reply

RELAYED = "HOOK_LSP_RELAYED"
"""The conversation for which a relay is running hooks. One of them may start a relay too."""


class Crossing:
    """`session` is a conversation of the run host."""

    def __init__(self, fired: Fired, session: Session, *, needs_trust: bool = False) -> None:
        self.fired, self.session = fired, session
        self._run, self._overlap = session.conversation.host, Overlap(fired)
        # An agent that cannot show a warning would go unguarded without a word.
        self._needs_trust = needs_trust or not can_warn(fired.caller)

    async def verdict(self) -> Verdict:
        """In the caller's terms."""
        fired, event = self.fired, self.fired.payload.event
        view = await self.session.current()
        files = (*view.layers.files, *view.held)
        matchers = tuple(group.matcher for file in files for group in file.groups)
        whole = Translation(fired.caller, self._run, fired.payload, fired.cwd, matchers)
        parts, verdicts = whole.parts(), list[Verdict]()
        for part in parts:
            verdicts.append(part.verdict(await self._put(part)))
            if event.block and event.block.is_gate and fired.caller.stops(event, verdicts[-1]):
                break
        verdict = joined(verdicts) if verdicts[1:] else verdicts[0]
        return self._with_lent_keys(whole, verdict) if parts == [whole] else verdict

    async def dispatch(self, given: Payload, excuse: Excuses) -> Verdict:
        return await self.session.dispatch(given.event.name, given.data, excuse)

    async def _put(self, part: Translation) -> Verdict:
        conversation, given = self.session.conversation, part.payload(Role.CWD)
        conversation.cwd = self._folder(part)
        conversation.env = {**self.fired.env, RELAYED: self.fired.session_id}
        # At home a hook starts in the project until the agent moves. Here any call may name a folder.
        conversation.anchors_paths = True
        excuses = Excuses(self.session, self._overlap, part)
        verdicts = [await self.dispatch(given, excuses)]
        fired = [given, *self.session.companions(given, verdicts[0])]
        verdicts += [await self.dispatch(each, excuses) for each in fired[1:]]
        if self._needs_trust and (refusal := self._untrusted(fired)):
            verdicts.append(Verdict(given.event.name, "block", refusal))
        verdict = merge(self._run, given.event, verdicts) if verdicts[1:] else verdicts[0]
        if verdict.updated_input is not None and self._is_rewritten_again(part, verdict):
            return replace(verdict, updated_input=None)
        return verdict

    def _folder(self, part: Translation) -> Path:
        """A patch's folder only completes its paths: a guard on `src/**` must hold for a patch from `src`.

        In another checkout, though, a guard may ask git about its folder.
        """
        project = self.fired.project
        if part.edit is None or not part.folder.is_relative_to(project):
            return part.folder
        below = [each for each in (part.folder, *part.folder.parents) if project in each.parents]
        return part.folder if any(os.path.exists(each / ".git") for each in below) else project

    def _is_rewritten_again(self, part: Translation, verdict: Verdict) -> bool:
        """Whether the caller's own run of the hooks makes the same rewrite, which must not apply twice."""
        if self.fired.kind is not EventKind.BEFORE_TOOL or not part.is_read_alike:
            return False
        keys = [each.field.name for each in part.payload().event.outputs_for(Effect.INPUT)]
        rewriters = {run.command for run in verdict.runs if any(key in run.stdout for key in keys)}
        return bool(rewriters) and rewriters <= self._overlap.labels

    def _untrusted(self, payloads: list[Payload]) -> str | None:
        """Why a call is refused that a guard would see, if only the project were trusted."""
        view = self.session.configuration.view()
        if view.distrust is None or self.fired.kind is not EventKind.BEFORE_TOOL:
            return None
        held = Layers(self._run, tuple(view.held)).hooks
        for payload in payloads:
            for hook, why_not in held.get(payload.event.name, ()):
                if hook.is_guard and not (why_not or never_relayed(hook)) and selects(hook, payload):
                    return (
                        f"A {self._run.title} hook guards this call, and cannot run. "
                        f"{view.distrust.warning} That is for the user to do, not the agent."
                    )
        return None

    def _with_lent_keys(self, whole: Translation, verdict: Verdict) -> Verdict:
        """Adds the keys that the run host's hooks read, for the caller's own run of those hooks.

        Without them a guard may crash, which some callers treat as a deny, and a formatter finds no file.
        """
        fired = self.fired
        if not (fired.caller.takes_extra_arguments and fired.kind is EventKind.BEFORE_TOOL):
            return verdict
        if verdict.decision == "block" or not whole.keeps_shape:
            return verdict
        given = fired.payload.but({Role.ARGUMENTS: verdict.updated_input})
        lent = self._overlap.missed_keys(replace(whole, given=given).payload().arguments)
        return replace(verdict, updated_input=given.arguments | lent) if lent else verdict


def can_warn(host: Host) -> bool:
    """Whether the host is known to show a hook's message about a call that goes ahead."""
    event = host.event_of(EventKind.BEFORE_TOOL)
    return bool(event and event.outputs_for(Effect.MESSAGE)) and not host.docs_only


def output_for(fired: Fired, verdict: Verdict) -> Json | None:
    """What the relay prints. Its entry fails closed, and to some agents silence is a failure."""
    caller, event = fired.caller, fired.payload.event
    output = reply(caller, fired.payload, verdict)
    if (
        fired.kind is not EventKind.BEFORE_TOOL
        or not caller.read_outcome(event, Outcome(0), fails_closed=True).failure
    ):
        return output
    if any(each.get(output) is not None for each in event.outputs_for(Effect.DECISION)):
        return output
    member, word = event.ways_to("none")[0]
    return member.put(output, word)
