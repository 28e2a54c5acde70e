"""Applies `updatedPermissions` and "Always allow", to the conversation or to a settings file."""

import os
from collections.abc import Callable
from typing import Any

import anyio.to_thread

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import decode, read_bytes
from hook_lsp.base.storage import check_writable, encode_like, locked, write_whole
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_files
from hook_lsp.config.sources import Source
from hook_lsp.matching.rules import Rule, read_rule
from hook_lsp.model.files import Scope
from hook_lsp.runtime.conversation import Conversation
from hook_lsp.runtime.permissions.grants import DIRECTORIES, Grants
from hook_lsp.runtime.trust.assessment import carry_over, expect_rules, needs_trust
from hook_lsp.runtime.trust.store import store_path, trusted_versions
from hook_lsp.syntax.json.edits import assign

# A host without a personal project file saves to the shared one. In the home folder, that is the user's.
_DESTINATIONS = {
    "userSettings": (Scope.USER,),
    "projectSettings": (Scope.PROJECT, Scope.USER),
    "localSettings": (Scope.LOCAL, Scope.PROJECT, Scope.USER),
}
_UNCHANGED = "was left as it is, and the change applies to this conversation only"


def allow_entry(rules: list[Rule]) -> Json:
    named = [
        {"toolName": each.tool, **({"ruleContent": each.content} if each.content else {})} for each in rules
    ]
    return {"type": "addRules", "rules": named, "behavior": "allow", "destination": "localSettings"}


async def apply_update(entry: Json, conversation: Conversation, grants: Grants, *, trusted: bool) -> None:
    """Applies one update. If that raises `InputError`, the conversation still gets the change."""
    source = destination(entry, conversation)
    if entry["type"] == "setMode":
        mode = "default" if entry["mode"] == "manual" else entry["mode"]
        if mode == "bypassPermissions" and not grants.may_bypass:
            raise InputError("A hook cannot turn on bypassPermissions in a conversation that never had it.")
        conversation.mode = mode
        if source and mode != "bypassPermissions":
            await _write(conversation, source, "defaultMode", lambda _: mode)
        return
    name = DIRECTORIES if entry["type"].endswith("Directories") else entry["behavior"]
    before = grants.lists.get(name, [])
    grants.lists[name] = _changed(entry, before)
    if source:
        is_saved = await _write(conversation, source, name, lambda old: _changed(entry, old))
        if is_saved and (trusted or not needs_trust(source)) and not entry["type"].startswith("remove"):
            grants.lists[name] = before  # the file has it now, so deleting it there revokes it


def destination(entry: Json, conversation: Conversation) -> Source | None:
    """The file that an entry changes. It is None for a change to the conversation alone."""
    sources = settings_files(conversation.host, conversation.project)
    scopes = _DESTINATIONS.get(str(entry.get("destination")), ())
    # Of two files in one scope, the one with the higher precedence is the one that the host writes.
    return next((each for scope in scopes for each in reversed(sources) if each.scope is scope), None)


def rule_texts(entry: Json) -> list[str]:
    return [str(Rule(each["toolName"], each.get("ruleContent") or None)) for each in entry.get("rules", ())]


def check_savable(source: Source) -> None:
    """Raises `InputError` if a rule could not be saved to the file, or trust could not follow it."""
    _changed(allow_entry([]), _read(source)[1].settings.get("permissions", {}).get("allow"))
    check_writable(source.path)
    check_writable(store_path())  # the lock is kept beside it
    if source.project and needs_trust(source):
        trusted_versions(source.project, source.host.name)


def expect_update(entry: Json, source: Source) -> None:
    """Keeps a file trusted when an agent writes the allow rules of `entry` to it."""
    expect_rules(_read(source)[1], rule_texts(entry))


def _changed(entry: Json, old: Any) -> list[Any]:
    if not isinstance(old, list | None):
        raise InputError("the list to change is not a list")
    is_folders = entry["type"].endswith("Directories")
    items = list(dict.fromkeys(entry["directories"] if is_folders else rule_texts(entry)))
    if entry["type"] == "replaceRules":
        return items
    if entry["type"].startswith("remove"):
        return [each for each in old or () if _meaning(each) not in map(_meaning, items)]
    return [*(old or ()), *(each for each in items if _meaning(each) not in map(_meaning, old or ()))]


def _meaning(item: object) -> object:
    return read_rule(item) if isinstance(item, str) else item


def _read(source: Source) -> tuple[bytes, HookFile]:
    original = read_bytes(source.path) if os.path.exists(source.path) else b""
    file = _load(source, text := decode(original))
    if encode_like(original, text) != original:
        raise InputError("some of its bytes are not valid text")
    return original, file


def _load(source: Source, text: str) -> HookFile:
    file = load(source, text)
    if file.dropped:
        raise InputError(file.dropped)
    if not isinstance(file.settings.get("permissions", {}), dict):
        raise InputError('its "permissions" is not an object')
    return file


async def _write(conversation: Conversation, source: Source, name: str, change: Callable[[Any], Any]) -> bool:
    """Changes the file, or its buffer if that has unsaved changes. Returns whether it is saved."""
    files = conversation.open_files
    if files is None or (typed := files.unsaved_text(source.path)) is None:
        await anyio.to_thread.run_sync(_save, source, name, change)
        return True
    try:
        if after := _with_change(before := _load(source, typed), name, change):
            rules = _new_allow_rules(before, after)
            await anyio.to_thread.run_sync(lambda: expect_rules(_read(source)[1], rules))
            await files.edit(source.path, typed, after.document.tree.text)
    except InputError as error:
        raise InputError(f"{source.path} {_UNCHANGED}: {error}") from None
    return False


def _with_change(file: HookFile, name: str, change: Callable[[Any], Any]) -> HookFile | None:
    """None if the file has that value already."""
    permissions = file.settings.get("permissions", {})
    if (value := change(permissions.get(name))) == permissions.get(name, []):
        return None
    return load(file.source, assign(file.document.tree.text, ("permissions", name), value))


def _new_allow_rules(before: HookFile, after: HookFile) -> list[str]:
    return sorted({*after.permissions("allow")} - {*before.permissions("allow")})


def _save(source: Source, name: str, change: Callable[[Any], Any]) -> None:
    outcome = _UNCHANGED
    try:
        with locked(source.path):
            original, before = _read(source)
            if (after := _with_change(before, name, change)) is None:
                return
            check_writable(source.path)
            # Trust goes first, so that a store that cannot be written leaves the file as it is.
            expect_rules(before, _new_allow_rules(before, after))
            write_whole(source.path, encode_like(original, after.document.tree.text))
            outcome = "was changed, but that could not be recorded, so you may be asked to trust it again"
            carry_over(before, after)
    except InputError as error:
        raise InputError(f"{source.path} {outcome}: {error}") from None
