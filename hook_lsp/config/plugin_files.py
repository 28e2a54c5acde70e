"""Which plugin a file lies in, and what the file is to that plugin."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, absolute, read_text, stamp
from hook_lsp.base.lazy import Regex
from hook_lsp.base.wire import Json
from hook_lsp.config import manifests
from hook_lsp.config.manifests import manifest_kind, manifest_path, named_paths, saved
from hook_lsp.config.plugins import PLUGIN_HOOKS, is_for_others_too
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.files import Scope
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Key

_FRONTMATTER_HOOKS = Regex(r"---\s*\n(?:(?!---).*\n)*?hooks:")
_SAMPLE = Regex(r"example|sample|template|snippet|settings|schema", re.IGNORECASE)


class Part(NamedTuple):
    """A skill, a command or a subagent."""

    scope: Scope
    has_hooks: bool
    """Whether the host takes hooks from it."""


class _Home(NamedTuple):
    """A folder that has a manifest or a marketplace's file, with their stamps."""

    folder: str
    manifest: Stamp
    catalogue: Stamp


def root_of(host: Host, path: Path) -> Path | None:
    """The nearest folder above the file that has a manifest, or that a marketplace lists."""
    homes = _homes(host, os.path.dirname(path)) if host in FILES else ()
    return _root(host, path.parent, homes) if homes else None


def descriptions(host: Host, root: Path) -> dict[Path, list[Json]]:
    """By file, the plugin's manifest and its entries in the marketplaces that it lies in."""
    return _descriptions(host, root, _homes(host, str(root)))


def is_named_hook_file(host: Host, root: Path, path: Path) -> bool:
    """Other than the usual one, which needs no naming."""
    named = named_paths(host, saved(manifest_path(host, root)), Key.HOOKS, root)
    return path in named and path != root / PLUGIN_HOOKS


def is_in_unread_place(host: Host, root: Path, path: Path) -> bool:
    """Whether it is at one of the places where people expect the host to find a plugin's hook file."""
    beside = manifest_path(host, root).parent
    if path in (beside / PLUGIN_HOOKS.name, beside / PLUGIN_HOOKS):
        return True
    usual = root / PLUGIN_HOOKS
    is_misnamed = path.parent == usual.parent and path != usual and not _SAMPLE.search(path.name)
    # There it may be another agent's, or a sample to copy into one's settings.
    return (is_misnamed or path == root / PLUGIN_HOOKS.name) and not (
        is_for_others_too(root) or any(_declares_hooks(root, each) for each in _described(host, root))
    )


def part_at(host: Host, root: Path, path: Path) -> Part | None:
    """What the host loads a Markdown file of the plugin as."""
    places, name = _places(host, root, _homes(host, str(root))), os.path.join(path, "")

    def is_among(role: Key) -> bool:
        return name.startswith(places[role])

    if path.name == "SKILL.md" and (
        root in path.parents[:2] or is_among(Key.SKILLS) or is_among(Key.COMMANDS)
    ):
        return Part(Scope.SKILL, has_hooks=True)
    if path.name != "SKILL.md" and is_among(Key.AGENTS):
        return Part(Scope.AGENT, has_hooks=False)
    return Part(Scope.SKILL, has_hooks=False) if is_among(Key.COMMANDS) else None


def bears_on_hooks(host: Host, path: Path, text: str) -> bool:
    """For a plugin's JSON file. Most manifests are of plugins without hooks, and are not ours to judge."""
    kind, root = manifest_kind(host, path), path.parent.parent
    has_event = any(f'"{name}"' in text for name in host.events)
    if kind is None:
        owner = root_of(host, path)
        return has_event or bool(owner and is_named_hook_file(host, owner, path))
    if has_event or re.search(r'"hooks"\s*:', text):
        return True
    if kind == "manifest":
        return has_hooks(host, root, {}) or any("hooks" in each for each in _described(host, root))
    data = manifests.parsed(text)
    plugins = (manifests.listed_plugin(host, path, data, each) for each in manifests.entries(host, data))
    return any(each.is_here and has_hooks(host, each.root, {}) for each in plugins)


def has_hooks(host: Host, root: Path, entry: Json) -> bool:
    """Whether any are lost if the plugin does not load."""
    if any(_declares_hooks(root, each) for each in (entry, saved(manifest_path(host, root)))):
        return True
    return any(_is_skill_with_hooks(each, stamp(each)) for each in root.glob("skills/*/SKILL.md"))


def _declares_hooks(root: Path, data: Json) -> bool:
    return bool(data.get("hooks")) or os.path.exists(root / PLUGIN_HOOKS)


@lru_cache(maxsize=4096)
def _is_skill_with_hooks(path: Path, _version: Stamp) -> bool:
    try:
        return _FRONTMATTER_HOOKS.match(read_text(path)) is not None
    except InputError:
        return False


def _described(host: Host, root: Path) -> list[Json]:
    return [each for in_file in descriptions(host, root).values() for each in in_file]


# What follows is asked for each JSON and Markdown file of a tree, so it uses strings and keeps its answers.


def _homes(host: Host, folder: str) -> tuple[_Home, ...]:
    """Those at the folder and above it, nearest first."""
    found, names, child = [], FILES[host], ""
    while folder != child:
        if os.access(mark := f"{folder}/{host.plugin_manifest}/", os.F_OK):
            found.append(_Home(folder, stamp(mark + names["manifest"]), stamp(mark + names["catalogue"])))
        folder, child = os.path.dirname(folder), folder
    return tuple(found)


@lru_cache(maxsize=64)
def _root(host: Host, folder: Path, homes: tuple[_Home, ...]) -> Path | None:
    for home in homes:
        listed = _listed(host, home)
        if root := next((each for each in (folder, *folder.parents) if each in listed), None):
            return root
        if home.manifest:
            return Path(home.folder)
    return None


@lru_cache(maxsize=64)
def _descriptions(host: Host, root: Path, homes: tuple[_Home, ...]) -> dict[Path, list[Json]]:
    own = manifest_path(host, root)
    listed = {manifest_path(host, Path(each.folder), "catalogue"): _listed(host, each) for each in homes}
    return {own: [saved(own)]} | {path: by_root.get(root, []) for path, by_root in listed.items()}


@lru_cache(maxsize=64)
def _places(host: Host, root: Path, homes: tuple[_Home, ...]) -> dict[Key, tuple[str, ...]]:
    """For each kind of part, its usual folder and the paths that are named for it, each ending in a slash."""
    described = [each for in_file in _descriptions(host, root, homes).values() for each in in_file]
    places = {}
    for role in (Key.SKILLS, Key.COMMANDS, Key.AGENTS):
        named = (each for data in described for each in named_paths(host, data, role, root) if each != root)
        places[role] = tuple(os.path.join(each, "") for each in (root / role, *named))
    return places


@lru_cache(maxsize=16)
def _listed(host: Host, home: _Home) -> dict[Path, list[Json]]:
    """The entries of the marketplace there, by their plugin's root."""
    catalogue, found = saved(manifest_path(host, Path(home.folder), "catalogue")), dict[Path, list[Json]]()
    for entry in manifests.entries(host, catalogue):
        if folder := manifests.entry_folder(host, catalogue, entry):
            found.setdefault(absolute(folder, Path(home.folder)), []).append(entry)
    return found
