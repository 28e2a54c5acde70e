"""Applies `updatedPermissions` and "Always allow", to the conversation or to a settings file."""

import os
from collections.abc import Callable
from typing import Any

import anyio.to_thread

from hook_lsp.config.files import decode, read_bytes
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, settings_sources
from hook_lsp.errors import InputError
from hook_lsp.hosts.model import Scope
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.permissions.grants import DIRECTORIES, Grants
from hook_lsp.runtime.storage import encode_like, locked, write_whole
from hook_lsp.runtime.trust import carry_over, needs_trust
from hook_lsp.syntax.edits import assign
from hook_lsp.wire import Json

# A host without a personal project file saves to the shared one. In the home folder, that is the user's.
_DESTINATIONS = {
    "userSettings": (Scope.USER,),
    "projectSettings": (Scope.PROJECT, Scope.USER),
    "localSettings": (Scope.LOCAL, Scope.PROJECT, Scope.USER),
}


def allow_entry(rules: list[Rule]) -> Json:
    named = [
        {"toolName": each.tool, **({"ruleContent": each.content} if each.content else {})} for each in rules
    ]
    return {"type": "addRules", "rules": named, "behavior": "allow", "destination": "localSettings"}


async def apply_update(entry: Json, conversation: Conversation, grants: Grants, *, trusted: bool) -> None:
    """Raises `InputError` for what could not be done. The conversation gets the change even so."""
    source = _destination(entry["destination"], conversation)
    if entry["type"] == "setMode":
        mode = "default" if entry["mode"] == "manual" else entry["mode"]
        if mode == "bypassPermissions" and not grants.may_bypass:
            raise InputError("A hook cannot turn on bypassPermissions in a conversation that never had it.")
        conversation.mode = mode
        if source and mode != "bypassPermissions":
            await anyio.to_thread.run_sync(_save, source, "defaultMode", lambda _: mode)
        return
    name = DIRECTORIES if entry["type"].endswith("Directories") else entry["behavior"]
    before = grants.lists.get(name, [])
    grants.lists[name] = _changed(entry, before)
    if source:
        await anyio.to_thread.run_sync(_save, source, name, lambda old: _changed(entry, old))
        if (trusted or not needs_trust(source)) and not entry["type"].startswith("remove"):
            grants.lists[name] = before  # the file speaks for it now, so deleting it there takes it back


def _destination(name: str, conversation: Conversation) -> Source | None:
    sources = settings_sources(conversation.host, conversation.project)
    return next(
        (each for scope in _DESTINATIONS.get(name, ()) for each in sources if each.scope is scope), None
    )


def _changed(entry: Json, old: Any) -> list[Any]:
    if not isinstance(old, list | None):
        raise InputError("the list to change is not a list")
    rules = (str(Rule(each["toolName"], each.get("ruleContent") or None)) for each in entry.get("rules", ()))
    items = list(dict.fromkeys(entry["directories"] if entry["type"].endswith("Directories") else rules))
    if entry["type"] == "replaceRules":
        return items
    if entry["type"].startswith("remove"):
        return [each for each in old or () if _meaning(each) not in map(_meaning, items)]
    return [*(old or ()), *(each for each in items if _meaning(each) not in map(_meaning, old or ()))]


def _meaning(item: object) -> object:
    return read_rule(item) if isinstance(item, str) else item


def _save(source: Source, name: str, change: Callable[[Any], Any]) -> None:
    try:
        with locked(source.path):
            original = read_bytes(source.path) if os.path.exists(source.path) else b""
            text = decode(original)
            before = load(source, text)
            if before.dropped or encode_like(original, text) != original:
                raise InputError(before.dropped or "some of its bytes are not valid text")
            permissions = before.settings.get("permissions", {})
            if not isinstance(permissions, dict):
                raise InputError('its "permissions" is not an object')
            value = change(permissions.get(name))
            if value != permissions.get(name, []):
                text = assign(text, ("permissions", name), value)
                write_whole(source.path, encode_like(original, text))
                carry_over(before, load(source, text))
    except InputError as error:
        raise InputError(
            f"{source.path} was left as it is, and the change holds for this conversation only: {error}"
        ) from None
