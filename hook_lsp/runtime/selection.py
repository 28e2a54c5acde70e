"""Which hooks an event runs, and why each of the others stays out."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from pathlib import Path
from weakref import WeakKeyDictionary

import anyio.to_thread

from hook_lsp.base.text import quoted
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.matching.conditions import condition_holds
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.handlers.agent import needs_agent
from hook_lsp.runtime.once import Once

Excuse = Callable[[Hook], str | None]
"""Says why a hook that an event selects is not to run, or gives None."""


@dataclass
class Selection:
    chosen: list[Hook] = field(default_factory=list)
    undecided: dict[Hook, str] = field(default_factory=dict)
    """Chosen hooks whose matcher or condition gave no answer. They fail without being started."""
    skipped: dict[Hook, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def skip_aloud(self, hook: Hook, reason: str) -> None:
        self.skipped[hook] = reason
        self.warnings.append(f"Skipped the hook at {hook.place}. {reason}")

    def merge_equal(self, first: Hook, last: Hook) -> Hook:
        """Of two equal handlers, returns the one that runs. It takes the first one's place in the order."""
        winner, loser = (first, last) if first.host.duplicates == "first" else (last, first)
        self.chosen[self.chosen.index(first)] = winner
        reason = f"The same handler is at {winner.place}, and runs once."
        if winner.weakens(loser):
            self.skip_aloud(loser, f"{reason} That copy may not block where this one would.")
        else:
            self.skipped[loser] = reason
        return winner

    def claim(self, once: Once) -> None:
        """Spends the `once` hooks, and skips those that are spent already."""
        for hook in [each for each in self.chosen if each.is_once and not once.claim(each.identity)]:
            self.chosen.remove(hook)
            self.skipped[hook] = "It runs once in a conversation, and has run."


_MATCHED = WeakKeyDictionary[Layers, dict[tuple[Event, str, bool], Selection]]()
_REMEMBERED = 64


async def select(
    conversation: Conversation, layers: Layers, payload: Payload, excuse: Excuse | None = None
) -> Selection:
    payload = layers.host.payload_for(layers.host.spellings(payload.event)[0], payload)
    matched = await _matched(layers, payload.event, payload.subject, conversation.hosted)
    selection = Selection([], dict(matched.undecided), dict(matched.skipped), list(matched.warnings))
    cwd, kept = Path(str(payload.get(Role.CWD))), dict[str, Hook]()
    for hook in matched.chosen:
        try:
            is_met = hook in matched.undecided or _meets(conversation, hook.condition, payload, cwd)
        except Exception as error:  # one hook must not cost the others their verdict
            logging.getLogger("hook_lsp").exception("A condition could not be tested")
            is_met, selection.undecided[hook] = True, f"met an error in hook-lsp: {error!r}"
        is_decided = hook not in selection.undecided
        if not is_met:
            selection.skipped[hook] = _unmet(hook.condition)
        elif excuse and (reason := excuse(hook)):
            selection.skipped[hook] = reason
        elif reason := _out_of_reach(conversation, hook, payload):
            selection.skip_aloud(hook, reason)
        elif is_decided and (twin := kept.get(hook.identity)):
            kept[hook.identity] = selection.merge_equal(twin, hook)
        else:
            selection.chosen.append(hook)
            kept |= {hook.identity: hook} if is_decided else {}
    return selection


async def _matched(layers: Layers, event: Event, subject: str, hosted: bool) -> Selection:
    """Selects hooks by the matchers alone, whose answer holds for every call of the same tool."""
    known, key = _MATCHED.setdefault(layers, {}), (event, subject, hosted)
    if key in known:
        return known[key]
    selection = Selection()
    for hook, reason in layers.fired_by(event):
        if reason is None and (why := never_runs(hook)):
            selection.skip_aloud(hook, why)
            continue
        try:
            reason = reason or await _mismatch(layers.host, hook.event, hook.group.matcher, subject, hosted)
        except RunawayMatcher as error:
            selection.undecided[hook] = f"was not started: {error}"
        if reason:
            selection.skipped[hook] = reason
        else:
            selection.chosen.append(hook)
    if len(known) >= _REMEMBERED:
        del known[next(iter(known))]
    known[key] = selection
    return selection


def never_runs(hook: Hook) -> str | None:
    """Why no event at all would select the hook."""
    if error := read_matcher(hook.host, hook.event, hook.group.matcher).error:
        return f"{hook.host.regex.NAME} rejects its matcher: {error}."
    if hook.condition and not hook.event.on_tool:
        return f'A hook with "if" never runs on {hook.event.name}, which is not about a tool call.'
    return None


async def _mismatch(host: Host, event: Event, text: str, subject: str, hosted: bool) -> str | None:
    """Why the matcher does not select this event. May raise `RunawayMatcher`."""
    matcher = read_matcher(host, event, text)
    if hosted and event.hosted == "observes" and matcher.kind != "everything":
        return f"On {host.title} models, only * matches a subagent."
    slow = matcher.may_be_slow(subject)
    if not (await anyio.to_thread.run_sync(matcher.selects, subject) if slow else matcher.selects(subject)):
        return f"The matcher {quoted(text)} does not select {quoted(subject)}."
    return None


def _meets(conversation: Conversation, condition: str, payload: Payload, cwd: Path) -> bool:
    return not condition or condition_holds(conversation.host, condition, payload, cwd, conversation.project)


@lru_cache(maxsize=4096)
def _unmet(condition: str) -> str:
    return f"The call does not match {quoted(condition)}."


async def held_guard(conversation: Conversation, view: View, payload: Payload) -> bool:
    """Whether a guard that was trusted once, and is held back now, would have seen this call."""
    event = payload.event
    if event.kind is not EventKind.BEFORE_TOOL or view.distrust is None or conversation.safe_mode:
        return False
    subject, cwd = payload.subject, Path(str(payload.get(Role.CWD)))
    try:
        for guard, spelling in product(view.distrust.held_guards, conversation.host.spellings(event)):
            missed = await _mismatch(
                conversation.host, spelling, guard["matcher"], subject, conversation.hosted
            )
            if not missed and _meets(conversation, guard["if"], payload, cwd):
                return True
    except RunawayMatcher:
        return True
    return False


def _out_of_reach(conversation: Conversation, hook: Hook, payload: Payload) -> str | None:
    if needs_agent(hook) and hook.type.name not in conversation.evaluates:
        return f"It needs an agent that evaluates {quoted(hook.type.name)} handlers."
    if conversation.hosted and hook.event.on_tool and _runs_on_server(hook.host, payload.tool):
        return f"On {hook.host.title} models, the server runs {payload.tool} and no hook fires."
    return None


def _runs_on_server(host: Host, name: str) -> bool:
    tool = host.tool(name)
    return tool is not None and not tool.hooked_when_hosted
