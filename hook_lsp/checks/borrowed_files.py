"""What a second host makes of a file that was written for another: only what costs a hook or a guard."""

import json
import re
from dataclasses import replace

from hook_lsp.base.wire import Json
from hook_lsp.checks.context import Context
from hook_lsp.config import edits
from hook_lsp.config.hooks import Group
from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.config.relay_command import relay_command
from hook_lsp.model.event import EventKind
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host

_DEAD_GUARD = ("cannot-block", "dead-comparison", "dead-matcher", "invalid-output", "invalid-regex")
_NO_INPUT, _FAILS = "unknown-input", "blocks-by-accident"


def with_borrower(known: list[Finding], owner: Host, context: Context, found: list[Finding]) -> list[Finding]:
    """`known` are the owner's findings. `context` has the file as the borrower loads it, and `found` its."""
    faults = [each for each in known if each.severity in ("error", "warning")]
    own_events = {each.span for each in faults if each.code.endswith("-event")}
    groups = {group.node.path()[1]: group for group in context.file.groups}
    events = {node.name_span for group in groups.values() if (node := group.node.parent) and node.name}
    # An event that only the borrower knows is there for the borrower.
    result = [each for each in known if each.span not in own_events & events]
    relayed = _relayed(context, owner)
    ours = [hook.handler.node for hook in context.file.hooks if relay_command(hook)]
    for each in found:
        if each.disables != "file" and any(node.start <= each.span.start < node.end for node in ours):
            continue
        if each.severity not in ("error", "warning") or any(_is_same_cause(each, other) for other in faults):
            continue
        group = next((x for x in context.file.groups if x.node.start <= each.span.start < x.node.end), None)
        if kept := _rated(each, owner, group, relayed):
            kept = _reworded(kept, owner, context.host)
            is_curable = EventKind.BEFORE_TOOL in relayed and can_opt_out(context.host)
            result.append(_with_opt_out(kept, owner, context, group) if group and is_curable else kept)
    return result


def can_opt_out(borrower: Host) -> bool:
    """Whether it skips a whole file for `opt_out`, which leaves all the hooks there to the relay."""
    return any(each.is_borrowed and each.is_strict for each in borrower.locations)


def opt_out(owner: Host) -> Json:
    """A group for the event before a tool call, which does nothing on the owner."""
    [entry] = entries_for(owner, [handler_data(owner, {Option.COMMAND: "true"})], {MATCHER: ""})
    return entry


def _with_opt_out(found: Finding, owner: Host, context: Context, group: Group) -> Finding:
    if group.event.kind is not EventKind.BEFORE_TOOL or group.node.parent is None:
        return found
    title, entry = context.host.title, opt_out(owner)
    advice = f"To make {title} skip this file and leave it to the relay, add the group {json.dumps(entry)}."
    fixes = edits.add(group.document.tree, group.node.parent, None, entry, "Leave this file to the relay")
    return replace(found, message=f"{found.message} {advice}", fixes=fixes)


def _is_same_cause(one: Finding, other: Finding) -> bool:
    return one.span == other.span and (one.code, one.related) == (other.code, other.related)


def _relayed(context: Context, owner: Host) -> set[EventKind | None]:
    """The events for which the borrower's own files start the relay, which runs the owner's hooks itself."""
    hooks = (hook for entries in context.layers.hooks.values() for hook, why_not in entries if not why_not)
    own = (hook for hook in hooks if hook.source.scope.in_project and not hook.source.is_borrowed)
    return {hook.event.kind for hook in own if (relay := relay_command(hook)) and relay.run == owner.name}


def _rated(
    found: Finding, owner: Host, group: Group | None, relayed: set[EventKind | None]
) -> Finding | None:
    """None for what the file's author need not hear, such as a key that the borrower ignores."""
    if found.disables == "file":
        return None if EventKind.BEFORE_TOOL in relayed else found
    if group is None:
        return None
    is_guard = bool(group.event.block and group.event.block.is_gate)
    if is_guard and (found.code == _FAILS or _is_lost_option(found, owner, group)):  # relay or not
        return replace(found, severity="warning")
    if group.event.kind in relayed:
        return None
    # A matcher may well name a tool that only the owner has. The names of MCP tools differ, though.
    if found.code == "dead-matcher" and found.severity != "error" and owner.mcp.prefix not in group.matcher:
        return None
    if is_guard and (found.code in (*_DEAD_GUARD, _NO_INPUT) or found.disables):
        return replace(found, severity="warning")
    return replace(found, severity="information") if found.code == _NO_INPUT else None


def _is_lost_option(found: Finding, owner: Host, group: Group) -> bool:
    """Whether it is about a field without which a guard refuses calls that it was never meant to see."""
    fields = owner.handler_types["command"].by_option
    keys = [fields[option].name for option in (Option.ARGS, Option.CONDITION) if option in fields]
    return any(node.name in keys and node.name_span == found.span for node in group.node.walk())


def _reworded(found: Finding, owner: Host, borrower: Host) -> Finding:
    """Advice for the borrower would break the hook for the owner, so the relay is offered in its place."""

    def told(message: str) -> str:
        cause = re.sub(r" (?:Did you mean|Read|Compare with|Write) [^ ].*$", "", message)
        advice = f"`hook-lsp connect {borrower.name} --run {owner.name}` makes it work there."
        is_helped = found.code not in ("unknown-field", "misplaced-field", _FAILS)
        return f"{borrower.title} runs this file too. {cause}{f' {advice}' if is_helped else ''}"

    return replace(
        found,
        message=told(found.message),
        fixes=found.fixes if (found.code, found.disables) == ("invalid-value", "file") else (),
        in_script=tuple(replace(each, message=told(each.message), fixes=()) for each in found.in_script),
    )
