"""The relay's entries in a settings file. Nothing here writes a file."""

import os
import shlex
import sys
from collections.abc import Mapping

from hook_lsp.base.errors import InputError
from hook_lsp.base.text import quoted
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.loader import load
from hook_lsp.model.event import Event
from hook_lsp.model.host import Host
from hook_lsp.relay.client import plain_options
from hook_lsp.relay.events import SETTLING, SHOWN
from hook_lsp.syntax.json import edits
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.tree import Node

_ASKED = "PermissionRequest"
_PATIENCE = 24 * 60 * 60
"""Seconds, wherever a person may be asked. The hooks behind the relay keep their own timeouts."""
_MODULE = ["-P", "-m", "hook_lsp"]
"""Without -P, a json.py in the agent's folder would be imported."""
_MEND = "Mend that first: nothing was changed."


def entries(host: Host, run: Host | None) -> dict[str, Json]:
    """The relay's handler for each event that needs it."""
    words = [*_this_program(), "relay", "--host", host.name, *(["--run", run.name] if run else [])]
    handler = {"type": "command", "command": shlex.join(words)}
    # After a yes in the terminal, only a later event can take the editor's prompt away.
    needed = SHOWN + SETTLING if _ASKED in host.events else SHOWN
    return {
        name: handler | (_timeout(event) if run or name == _ASKED else {})
        for name, event in host.events.items()
        if name in needed or (run and name in run.events)
    }


def relays(file: HookFile) -> list[Hook]:
    """Wherever hook-lsp was installed at the time. A command that does more than that is not ours."""
    return [hook for hook in file.hooks if _is_relay(hook)]


def with_entries(file: HookFile, wanted: Mapping[str, Json]) -> HookFile:
    """The file with these relays and no others. One that is right stays where it is."""
    if file.dropped:
        raise InputError(f"{file.dropped} {_MEND}")
    present = {hook.event.name for hook in relays(file) if _is_wanted(hook, wanted)}
    text = file.document.tree.text
    for event, handler in wanted.items():
        if event not in present:
            text = _add(file, text, event, {"hooks": [handler]})
    file = load(file.source, text)
    while surplus := _surplus(file, wanted):
        removal = edits.remove(_with_emptied_parents(surplus.node))
        file = load(file.source, edits.apply(file.document.tree.text, [removal]))
    if file.dropped or len(relays(file)) != len(wanted):
        raise InputError(f"{file.source.host.title} would not load the result: nothing was changed.")
    return file


def _this_program() -> list[str]:
    """A symlink is not followed: it is what stays in place across upgrades."""
    return [os.path.abspath(sys.argv[0])] if _is_script(sys.argv[0]) else [sys.executable, *_MODULE]


def _is_script(word: str) -> bool:
    return os.path.basename(word) in ("hook-lsp", "hook-lsp.exe")


def _timeout(event: Event) -> Json:
    return {"timeout": int(event.max_timeout or _PATIENCE)}


def _is_relay(hook: Hook) -> bool:
    line, arguments = hook.options.get("command", ""), hook.options.get("args")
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


def _add(file: HookFile, text: str, event: str, group: Json) -> str:
    node = parse_json(text).root
    for key, kind in (("hooks", "object"), (event, "array")):
        node = node.get(key) if node else None
        if node and node.kind not in (kind, "null"):
            raise InputError(f"{file.source.path}: {quoted(key)} is not an {kind}. {_MEND}")
    if node is None:
        return edits.assign(text, ("hooks", event), [group])
    return edits.apply(text, [edits.append(text, node, group)])


def _with_emptied_parents(handler: Node) -> Node:
    """The handler, or else its group, its event or `hooks`, where it is all that they hold."""
    assert handler.parent and handler.parent.parent
    if len(handler.parent.children) > 1:
        return handler
    node = handler.parent.parent
    while (parent := node.parent) and parent.parent and len(parent.children) == 1:
        if [each.name for each in parent.parent.children].count(parent.name) > 1:
            break  # an earlier key of that name would come into force
        node = parent
    return node
