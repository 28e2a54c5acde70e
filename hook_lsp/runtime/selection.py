"""Which hooks an event runs, and why each of the others stays out."""

from dataclasses import dataclass, field
from pathlib import Path

import anyio.to_thread

from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.hosts.model import Event, Host
from hook_lsp.matching.conditions import condition_holds
from hook_lsp.matching.matchers import RunawayMatcher, read_matcher, subject_of
from hook_lsp.matching.regex import regex_error
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.evaluated import needs_agent
from hook_lsp.runtime.once import Once
from hook_lsp.text import quoted
from hook_lsp.wire import Json


@dataclass
class Selection:
    chosen: list[Hook] = field(default_factory=list)
    undecided: dict[Hook, str] = field(default_factory=dict)
    """Chosen hooks whose matcher gave no answer. They fail without being started."""
    skipped: dict[Hook, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def claim(self, once: Once) -> None:
        """Spends the `once` hooks, and skips those that are spent already."""
        for hook in [each for each in self.chosen if each.is_once and not once.claim(each.identity)]:
            self.chosen.remove(hook)
            self.skipped[hook] = "It runs once in a conversation, and has run."


async def select(conversation: Conversation, layers: Layers, event: Event, payload: Json) -> Selection:
    selection = Selection()
    latest: dict[str, Hook] = {}
    for hook, reason in layers.hooks.get(event.name, ()):
        if reason is None and (reason := never_runs(hook)):
            selection.warnings.append(f"Skipped the hook at {hook.place}. {reason}")
        try:
            reason = reason or await mismatch(
                conversation, event, hook.group.matcher, hook.condition, payload
            )
        except RunawayMatcher as error:
            selection.undecided[hook] = f"was not started: {error}"
        if reason is None and (reason := _out_of_reach(conversation, hook, payload)):
            selection.warnings.append(f"Skipped the hook at {hook.place}. {reason}")
        if reason:
            selection.skipped[hook] = reason
        elif hook in selection.undecided:
            selection.chosen.append(hook)
        else:
            # The first of equal handlers keeps its place in the order, and the last supplies the fields.
            if earlier := latest.get(hook.identity):
                selection.skipped[earlier] = f"The same handler is at {hook.place}, and runs once."
                selection.chosen[selection.chosen.index(earlier)] = hook
            else:
                selection.chosen.append(hook)
            latest[hook.identity] = hook
    return selection


def never_runs(hook: Hook) -> str | None:
    """Why no event at all would select the hook."""
    if read_matcher(hook.host, hook.event, hook.group.matcher).kind == "invalid":
        return f"JavaScript rejects its matcher: {regex_error(hook.group.matcher)}."
    if hook.condition and not hook.event.on_tool:
        return f'A hook with "if" never runs on {hook.event.name}, which is not about a tool call.'
    return None


async def mismatch(
    conversation: Conversation, event: Event, text: str, condition: str, payload: Json
) -> str | None:
    """Why the matcher or the `if` does not select this event. May raise `RunawayMatcher`."""
    host, subject = conversation.host, subject_of(event, payload)
    matcher = read_matcher(host, event, text)
    if conversation.hosted and event.hosted == "observes" and matcher.kind != "everything":
        return f"On {host.title} models, only * matches a subagent."
    slow = matcher.may_be_slow(subject)
    if not (await anyio.to_thread.run_sync(matcher.selects, subject) if slow else matcher.selects(subject)):
        return f"The matcher {quoted(text)} does not select {quoted(subject)}."
    if condition and not condition_holds(
        host, condition, payload, Path(str(payload["cwd"])), conversation.project
    ):
        return f"The call does not match {quoted(condition)}."
    return None


async def held_guard(conversation: Conversation, view: View, event: Event, payload: Json) -> bool:
    """Whether a guard that was trusted once, and is held back now, would have seen this call."""
    if event.name != "PreToolUse" or view.distrust is None or conversation.safe_mode:
        return False
    try:
        for guard in view.distrust.held_guards:
            if not await mismatch(conversation, event, guard["matcher"], guard["if"], payload):
                return True
    except RunawayMatcher:
        return True
    return False


def _out_of_reach(conversation: Conversation, hook: Hook, payload: Json) -> str | None:
    if needs_agent(hook) and hook.type.name not in conversation.evaluates:
        return f"It needs an agent that evaluates {quoted(hook.type.name)} handlers."
    if conversation.hosted and hook.event.on_tool and _runs_on_server(hook.host, payload["tool_name"]):
        return f"On {hook.host.title} models, the server runs {payload['tool_name']} and no hook fires."
    return None


def _runs_on_server(host: Host, name: str) -> bool:
    tool = host.tool(name)
    return tool is not None and not tool.hooked_when_hosted
