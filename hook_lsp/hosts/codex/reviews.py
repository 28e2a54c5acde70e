"""Codex runs a hook only once the user has reviewed it. The record is in the user's config.toml."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hook_lsp.base.wire import Json
from hook_lsp.hosts.codex.handlers import CONTEXT_LIMIT
from hook_lsp.hosts.codex.plugins import approval_name
from hook_lsp.model.event import Event
from hook_lsp.model.files import Review, Scope, Settings
from hook_lsp.model.handler import Command, Handler
from hook_lsp.model.output import Effect

_HOW = "Approve it with /hooks in Codex."


def review(files: Sequence[Settings], file: Settings, event: Event, handler: Handler) -> Review | None:
    if file.scope is Scope.MANAGED:
        return None
    own = next((each for each in files if each.scope is Scope.USER and each.path.suffix == ".toml"), None)
    config = own.values if own else {}
    _, _, group, _, index = handler.node.path()
    names = [approval_name(file.path)] if file.scope is Scope.PLUGIN else _spellings(file.path)
    keys = (f"{name}:{_snake(event.name)}:{group}:{index}" for name in names)
    record = next(filter(None, (_table(config, "hooks", "state", key) for key in keys)), {})
    if own and record.get("enabled") is False:
        return Review(f"It is switched off under hooks.state in {own.path}.", is_off=True)
    if file.scope.in_project and not _is_trusted(_table(config, "projects"), file.path.parent.parent):
        return Review(
            "Codex has not approved this hook, and will skip it. Trust the project in Codex, then use /hooks."
        )
    if "trusted_hash" not in record:
        return Review(f"Codex has not approved this hook, and will skip it. {_HOW}")
    if record["trusted_hash"] != fingerprint(event, handler):
        return Review(f"Codex has not approved this hook as it is now, and will skip it. {_HOW}")
    return None


def fingerprint(event: Event, handler: Handler) -> str:
    """Hashes what the handler means, so that a default counts the same whether or not it is written."""
    written = handler.written
    timeout = written.get("timeout") or event.timeout or handler.type.timeout
    meaning = {key: written[key] for key in (*handler.type.identity, "statusMessage") if key in written}
    meaning |= {"type": handler.type.name, "timeout": int(min(timeout, event.max_timeout or timeout))}
    meaning |= {"onFailure": written["onFailure"]} if "onFailure" in written else {}
    if isinstance(handler.action, Command):
        meaning["async"] = (node := handler.node.get("async")) is not None and node.value is True
    else:
        meaning["input"] = _as_hashed(written.get("input", {}))
    limit = written.get("additionalContextLimit", CONTEXT_LIMIT)
    if limit != CONTEXT_LIMIT and event.outputs_for(Effect.CONTEXT):
        meaning["additionalContextLimit"] = limit
    whole: Json = {"event_name": _snake(event.name), "hooks": [meaning]}
    group = handler.node.parent and handler.node.parent.parent
    if event.matches and group and (matcher := group.get("matcher")) and matcher.kind == "string":
        whole["matcher"] = matcher.value
    text = json.dumps(whole, ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=str)
    return f"sha256:{hashlib.sha256(text.encode(errors='replace')).hexdigest()}"


def _as_hashed(value: Any) -> Any:
    """Codex passes a tool's input through TOML, where its JSON library writes each number as a table."""
    if isinstance(value, dict):
        return {key: _as_hashed(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_hashed, value))
    return {"$serde_json::private::Number": str(value)} if type(value) in (int, float) else value


def _is_trusted(projects: Json, folder: Path) -> bool:
    """The folder's own entry decides, and else that of its repository's root."""
    top = next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), folder)
    names = (*_spellings(folder), *_spellings(top))
    return next(filter(None, (_table(projects, name).get("trust_level") for name in names)), "") == "trusted"


def _spellings(path: Path) -> tuple[str, str]:
    return str(path), os.path.realpath(path)


def _table(value: Any, *keys: str) -> Json:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _snake(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower()
