"""The files in which a plugin declares hooks."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, absolute, read_text, stamp
from hook_lsp.config import manifests
from hook_lsp.config.hooks import HookFile
from hook_lsp.config.loader import load
from hook_lsp.config.misplaced import costs_plugin
from hook_lsp.config.plugins import PLUGIN_HOOKS
from hook_lsp.config.sources import Source, identify, loose_source
from hook_lsp.hosts.manifests import FILES, manifests_of
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Key, Plugin


def plugin_sources(host: Host, plugin: Plugin, project: Path | None) -> list[Source]:
    """The hook files that the host loads for the plugin, in its order. One may not exist.

    Of a plugin that does not load, only the file at fault: it is dropped, and so says why.
    """
    usual = Source(host, plugin.root / PLUGIN_HOOKS, Scope.PLUGIN, project, plugin=plugin)
    if host not in FILES:
        return [replace(usual, path=each) for each in _hook_files(plugin)]
    own = replace(usual, path=manifests.manifest_path(host, plugin.root))
    entry = _loaded(replace(usual, path=plugin.catalogue)) if plugin.catalogue else None
    manifest = _loaded(own)
    named = [replace(usual, path=each) for each in _named_files(host, plugin)]
    for file in (entry, manifest, *map(_loaded, (usual, *named))):
        if file and stops_plugin(file):
            return [file.source]
    sources = [usual, *named, *([own] if manifest and (manifest.hooks or manifest.lost) else [])]
    events = tuple(_entry_events(entry.source)) if entry else ()
    return [
        *(replace(each, replaced=events) for each in sources),
        *([entry.source] if entry and events else []),
    ]


def loaded_files(host: Host, plugin: Plugin, project: Path | None) -> list[HookFile]:
    """Those of `plugin_sources` that can be read."""
    return list(filter(None, map(_loaded, plugin_sources(host, plugin, project))))


def plugin_paths(host: Host, plugin: Plugin) -> list[Path]:
    """The paths that `plugin_sources` depends on."""
    paths = [*_hook_files(plugin), *filter(None, [plugin.catalogue])]
    if host in FILES:
        paths += [manifests.manifest_path(host, plugin.root), *_named_files(host, plugin)]
    return paths


def attached_sources(host: Host, path: Path, project: Path) -> list[Source]:
    """The hook files of a plugin folder, a skill or a subagent. They all exist."""
    if os.path.isdir(path):
        sources = plugin_sources(host, Plugin(path), project) if Scope.PLUGIN in host.attachments else []
        if found := [each for each in sources if os.path.exists(each.path)]:
            return found
        path /= "SKILL.md" if (path / "SKILL.md").exists() else PLUGIN_HOOKS
    if loose_source(host, path).scope not in host.attachments:
        raise InputError(f"{host.title} loads no hooks from a plugin, skill or subagent such as {path}.")
    source = identify(path, read_text(path), host)
    return [replace(source if source and source.is_read else loose_source(host, path), project=project)]


def stops_plugin(file: HookFile) -> bool:
    """Whether a fault in this file costs the hooks of the plugin's other files too."""
    codes = {each.code for each in file.findings if each.disables == "file"}
    return "not-checked" not in codes and any(costs_plugin(file.document, code) for code in codes)


def _hook_files(plugin: Plugin) -> tuple[Path, ...]:
    return (plugin.root / PLUGIN_HOOKS,) if plugin.hook_files is None else plugin.hook_files


def _named_files(host: Host, plugin: Plugin) -> list[Path]:
    """Each once, and without the usual one."""
    root = plugin.root
    value = manifests.saved(manifests.manifest_path(host, root)).get("hooks")
    names = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    paths = (absolute(each, root) for each in names if not manifests.leaves(root, each))
    return [each for each in dict.fromkeys(paths) if each != root / PLUGIN_HOOKS]


def _entry_events(source: Source) -> Iterator[str]:
    name = manifests_of(source.host).key(Key.NAME)
    listed = manifests.entries(source.host, manifests.saved(source.path))
    hooks = next((each.get("hooks") for each in listed if each.get(name) == source.entry), None)
    yield from hooks if isinstance(hooks, dict) else ()


def _loaded(source: Source) -> HookFile | None:
    # Whether an entry loads depends on the plugin's manifest too.
    manifest = manifests.manifest_path(source.host, source.root)
    return _load(source, stamp(source.path), stamp(manifest))


@lru_cache(maxsize=256)
def _load(source: Source, *_versions: Stamp) -> HookFile | None:
    try:
        return load(source, read_text(source.path))
    except InputError:
        return None
