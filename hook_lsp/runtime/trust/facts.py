"""The facts of a file: a line for each thing in it that can run something or let something through.

The lines are stored and compared, so their wording is part of the store's format.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from hook_lsp.base.files import Stamp, stamp
from hook_lsp.base.wire import Json
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source

NOTHING: Json = {"facts": [], "guards": []}
IN_ENTRY = ", plugin "
"""Stands between the name of a marketplace's file and that of one of its entries."""
PLUGINS = "Plugins"
"""The name of the entry that stands for no file, but for what the project decides about plugins."""
GRANTING = ("allow", "additionalDirectories")
"""The lists under `permissions` that let something through."""


def name_of(source: Source) -> str:
    name = _relative(source.path, source)
    return f"{name}{IN_ENTRY}{source.entry}" if source.entry else name


def _relative(path: Path, source: Source) -> str:
    return Path(os.path.relpath(path, source.project)).as_posix()


def guards_of(file: HookFile) -> list[Json]:
    guards = (each for each in file.hooks if each.event.guards_calls and not each.is_async)
    return [
        {"matcher": each.event.tool_matcher or each.group.matcher, "if": each.condition} for each in guards
    ]


def entry_of(file: HookFile | None) -> Json:
    if file is None or file.dropped:
        return NOTHING
    scripts = (
        f"script {_relative(path, file.source)} {_digest(path, version)}"
        for path in scripts_of(file)
        if (version := stamp(path))
    )
    return {
        "facts": [*definitions(file), *scripts],
        "guards": guards_of(file),
        **({"mode": file.mode} if file.mode else {}),
    }


@lru_cache(maxsize=64)
def definitions(file: HookFile) -> tuple[str, ...]:
    return () if file.dropped else (*_hook_facts(file), *_setting_facts(file))


def hook_fact(hook: Hook) -> str:
    matcher = f" {fact_json(hook.group.matcher)}" if hook.group.matcher else ""
    # As written, not as understood: a later release may understand more of the fields.
    return f"{hook.event.name}{matcher} {fact_json(hook.node.data())}"


def script_in(fact: str) -> tuple[str, str] | None:
    """The path and the digest, if the fact is about a script."""
    kind, _, rest = fact.partition(" ")
    name, _, digest = rest.rpartition(" ")
    return (name, digest) if kind == "script" else None


def _hook_facts(file: HookFile) -> Iterator[str]:
    yield from map(hook_fact, sorted(file.hooks, key=lambda each: each.event.name))
    yield from sorted({f"no {each.event} hook runs" for each in file.lost if each.takes_event})


def _setting_facts(file: HookFile) -> Iterator[str]:
    for name in file.source.host.trusted_settings:
        outer, _, key = name.rpartition(".")
        holder = file.settings.get(outer) if outer else file.settings
        if isinstance(holder, dict) and key in holder:
            yield f"{name} {fact_json(holder[key])}"
    for name in GRANTING:
        yield from sorted({f"{name} {fact_json(item)}" for item in file.permissions(name)})


def fact_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=str)


@lru_cache(maxsize=64)
def scripts_of(file: HookFile) -> list[Path]:
    from hook_lsp.scripts.trusted import project_scripts  # tree-sitter is slow to import

    scripts, source = {path for hook in file.hooks for path in project_scripts(hook)}, file.source
    if source.project and source.scope.in_project and file.hooks:  # a variable can make a shell run anything
        scripts |= {source.project / name for name in source.host.env_files}
    is_installed = source.plugin and source.plugin.enabled_by
    if is_installed and source.project and not source.root.is_relative_to(source.project):
        # The plugin is reached through a link, so its scripts do not look like the project's.
        linked = load(replace(source, project=source.root), file.document.tree)
        scripts |= {path for hook in linked.hooks for path in project_scripts(hook)}
    return sorted(scripts)


@lru_cache(maxsize=1024)
def _digest(path: Path, _version: Stamp) -> str:
    if not os.path.isfile(path):
        return "special"
    try:
        with path.open("rb") as file:
            return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"
    except OSError:
        return "unreadable"
