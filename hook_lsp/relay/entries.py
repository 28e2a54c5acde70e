"""The relay's entries in a settings file. Nothing here writes a file."""

import shlex
import sys
from collections.abc import Mapping

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.config.additions import add_entries
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.config.loader import load
from hook_lsp.config.relay_command import MODULE, local_line, relay_command, shared_line
from hook_lsp.hosts import FIRST_CHOICES
from hook_lsp.model.counterparts import event_counterpart
from hook_lsp.model.event import Event, EventKind, Role
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Verdict
from hook_lsp.relay.client import EVENT_KEY
from hook_lsp.relay.events import SETTLING, SHOWN, asks_in_editor
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.tree import Node
from hook_lsp.verdicts.reply import reply

_PATIENCE = 24 * 60 * 60
"""The relay's timeout in seconds, wherever a person may be asked. The hooks behind it keep their own."""
_PROXY_PATIENCE = 7 * _PATIENCE
_THROUGH_PROXY = {
    EventKind.BEFORE_TOOL: (),
    EventKind.AFTER_TOOL: (),
    EventKind.TOOL_FAILURE: (),
    EventKind.PERMISSION_DENIED: (),
    EventKind.SUBAGENT_START: (),
    EventKind.SUBAGENT_STOP: (),
    EventKind.BEFORE_COMPACT: (),
    EventKind.AFTER_COMPACT: (),
    EventKind.MODEL_SWITCH: (),
    EventKind.SESSION_START: ("clear", "compact"),
}
"""The events relayed under the ACP proxy, each with its causes, if not all.

The proxy fires the other events itself, so none fires twice.
"""
KEY_VARIABLE = "HOOK_LSP_CONVERSATION"
"""Tells the proxy whose relay it is. The agent's own id for a conversation changes when that is cleared."""


def relayed_events(host: Host, run: Host | None) -> list[Event]:
    """One for each kind. A host may have another spelling of an event, or narrower ones beside it."""
    # After an approval in the terminal, only a later event can take the editor's prompt away.
    needed = SHOWN + SETTLING if asks_in_editor(host) else (EventKind.NOTIFICATION,)
    return [
        event
        for event in host.events.values()
        if event is (host.event_of(event.kind) if event.kind else event) and not event.accompanies
        if event.kind in needed or (run and event_counterpart(event, run))
    ]


def entries(host: Host, run: Host | None, *, shared: bool = False) -> dict[str, Json]:
    """The relay's handler for each event that needs it."""
    handlers = {}
    for event in relayed_events(host, run):
        guards = run is not None and event.kind is EventKind.BEFORE_TOOL
        options = {"host": host.name} | ({"run": run.name} if run else {})
        if Role.EVENT not in event.roles or event.roles[Role.EVENT].path != (EVENT_KEY,):
            options["event"] = event.name
        if shared and guards:
            options["untrusted"] = "block"
        waits = run or event.kind is EventKind.PERMISSION_REQUEST
        or_block = guards and not _can_fail_closed(host, event)
        if shared:
            line = shared_line(options, _if_missing(host, run, event), or_block=or_block)
        else:
            line = local_line(options, or_block=or_block)
        values = {
            Option.COMMAND: line,
            Option.TIMEOUT: (event.max_timeout or _PATIENCE) if waits else None,
            Option.ON_FAILURE: "block" if guards else None,
        }
        handlers[event.name] = handler_data(host, values)
    return handlers


def _can_fail_closed(host: Host, event: Event) -> bool:
    has_setting = Option.ON_FAILURE in host.handler_types["command"].by_option
    return has_setting or bool(event.block and event.block.by_any_failure)


def _if_missing(host: Host, run: Host | None, event: Event) -> Json | None:
    """What a shared entry answers for a colleague who has no hook-lsp."""
    if run is None or event.kind not in (EventKind.BEFORE_TOOL, EventKind.SESSION_START):
        return None
    text = (
        f"This project runs its {run.title} hooks through hook-lsp, which is not on the PATH. "
        "Tool calls are refused until the user installs it and runs: hook-lsp trust"
    )
    if event.kind is EventKind.BEFORE_TOOL:
        return reply(host, Payload(event, {}), Verdict(event.name, "block", text))
    return reply(host, Payload(event, {}), Verdict(event.name, messages=[text]))


def proxy_entries(host: Host, run: Host, socket: str, key: str) -> dict[str, list[Json]]:
    """For each event, the entries by which an agent behind the ACP proxy reaches the proxy's socket."""
    words = [sys.executable, *MODULE, "relay", "--host", host.name, "--socket", socket]
    values = {Option.COMMAND: f"{KEY_VARIABLE}={key} {shlex.join(words)}", Option.TIMEOUT: _PROXY_PATIENCE}
    found = {}
    for kind, causes in _THROUGH_PROXY.items():
        if (event := host.event_of(kind)) and run.event_of(kind):
            on_failure = "block" if kind is EventKind.BEFORE_TOOL else None
            handler = handler_data(host, {**values, Option.ON_FAILURE: on_failure})
            matcher = "|".join(filter(None, map(event.word_for, causes)))
            found[event.name] = entries_for(host, [handler], {MATCHER: matcher})
    return found


def relays(file: HookFile) -> list[Hook]:
    return [hook for hook in file.hooks if relay_command(hook)]


def blank_file(host: Host) -> Json:
    """The keys that the host wants in every file."""
    return {each.name: each.default for each in host.settings if each.required}


def with_entries(file: HookFile, wanted: Mapping[str, Json]) -> HookFile:
    """The file with these relays and no others. One that is right stays where it is."""
    if file.dropped:
        raise InputError(f"{file.dropped} Fix that first: nothing was changed.")
    present = {hook.event.name for hook in relays(file) if _is_wanted(hook, wanted)}
    text = file.document.tree.text
    for event, handler in wanted.items():
        if event not in present:
            text = add_entries(file.source, text, event, entries_for(file.source.host, [handler], {}))
    file = load(file.source, text)
    while surplus := _surplus(file, wanted):
        removal = edits.remove(_with_emptied_parents(surplus))
        file = load(file.source, edits.apply(file.document.tree.text, [removal]))
    if file.dropped or len(relays(file)) != len(wanted):
        raise InputError(f"{file.source.host.title} would not load the result: nothing was changed.")
    return file


def _is_wanted(hook: Hook, wanted: Mapping[str, Json]) -> bool:
    """The first release's entries did not fail closed. They are left as they are."""
    handler, on_failure = wanted.get(hook.event.name, {}), hook.type.by_option.get(Option.ON_FAILURE)
    released = {key: value for key, value in handler.items() if not on_failure or key != on_failure.name}
    forms = (handler, released) if hook.host in FIRST_CHOICES else (handler,)
    return not hook.group.matcher and hook.node.data() in forms


def _surplus(file: HookFile, wanted: Mapping[str, Json]) -> Hook | None:
    served = set()
    for hook in relays(file):
        if hook.event in served or not _is_wanted(hook, wanted):
            return hook
        served.add(hook.event)
    return None


def _with_emptied_parents(hook: Hook) -> Node:
    """The handler, or else its group, its event or `hooks`, where it is all that they hold."""
    if (handlers := hook.group.handler_list) and len(handlers.children) > 1:
        return hook.node
    node = hook.group.node
    while (parent := node.parent) and parent.parent and len(parent.children) == 1:
        if [each.name for each in parent.parent.children].count(parent.name) > 1:
            break  # an earlier key of that name would come into force
        node = parent
    return node
