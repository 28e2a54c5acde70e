"""The relay's entries in a settings file. Nothing here writes a file."""

import os
import shlex
import sys
from collections.abc import Mapping

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.config.additions import add_entries
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layouts import MATCHER, entries_for, handler_data
from hook_lsp.config.loader import load
from hook_lsp.model.counterparts import event_counterpart
from hook_lsp.model.event import EventKind
from hook_lsp.model.handler import Option
from hook_lsp.model.host import Host
from hook_lsp.relay.client import plain_options
from hook_lsp.relay.events import SETTLING, SHOWN
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.tree import Node

_PATIENCE = 24 * 60 * 60
"""The relay's timeout in seconds, wherever a person may be asked. The hooks behind it keep their own."""
_MODULE = ["-P", "-m", "hook_lsp"]
"""The arguments that start hook-lsp. Without -P, a json.py in the agent's folder would be imported."""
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


def entries(host: Host, run: Host | None) -> dict[str, Json]:
    """The relay's handler for each event that needs it."""
    words = [*_this_program(), "relay", "--host", host.name, *(["--run", run.name] if run else [])]
    # After a yes in the terminal, only a later event can take the editor's prompt away.
    needed = SHOWN + SETTLING if host.event_of(EventKind.PERMISSION_REQUEST) else SHOWN
    handlers = {}
    for name, event in host.events.items():
        if event.kind in needed or (run and event_counterpart(event, run)):
            waits = run or event.kind is EventKind.PERMISSION_REQUEST
            timeout = (event.max_timeout or _PATIENCE) if waits else None
            handlers[name] = handler_data(host, {Option.COMMAND: shlex.join(words), Option.TIMEOUT: timeout})
    return handlers


def proxy_entries(host: Host, run: Host, socket: str, key: str) -> dict[str, list[Json]]:
    """For each event, the entries by which an agent behind the ACP proxy reaches the proxy's socket."""
    words = [sys.executable, *_MODULE, "relay", "--host", host.name, "--socket", socket]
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
    """Finds the relay's hooks, wherever hook-lsp was installed.

    A command that does anything more is not one.
    """
    return [hook for hook in file.hooks if _is_relay(hook)]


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


def _this_program() -> list[str]:
    """Gives the command that starts hook-lsp.

    A symlink is not followed: it stays in place across upgrades.
    """
    return [os.path.abspath(sys.argv[0])] if _is_script(sys.argv[0]) else [sys.executable, *_MODULE]


def _is_script(word: str) -> bool:
    return os.path.basename(word) in ("hook-lsp", "hook-lsp.exe")


def _is_relay(hook: Hook) -> bool:
    if (command := hook.command) is None:
        return False
    line, arguments = command.line, command.args
    try:
        words = shlex.split(line) if arguments is None else [line, *arguments]
    except ValueError:
        return False
    if "relay" not in words[1:]:
        return False
    start = words.index("relay", 1)
    program, options = words[:start], plain_options(words[start + 1 :])
    is_ours = program[1:] in (_MODULE, _MODULE[1:]) or (len(program) == 1 and _is_script(program[0]))
    if not is_ours or options is None or "socket" in options:
        return False
    return all(name.isalnum() for name in options.values())


def _is_wanted(hook: Hook, wanted: Mapping[str, Json]) -> bool:
    return not hook.group.matcher and hook.node.data() == wanted.get(hook.event.name)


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
