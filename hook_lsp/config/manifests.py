"""What a plugin's manifest and a marketplace's catalogue say. `manifest_loader` tells whether they load."""

import json
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import TypeGuard

from hook_lsp.base.errors import InputError
from hook_lsp.base.files import Stamp, absolute, read_text, stamp
from hook_lsp.base.wire import Json
from hook_lsp.hosts.manifests import FILES, manifests_of
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import Key, ManifestKind, Plugin
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.tree import Node


def manifest_kind(host: Host, path: Path) -> ManifestKind | None:
    kind = next((kind for kind, name in FILES.get(host, {}).items() if name == path.name), None)
    return kind if kind and path.parent.name == host.plugin_manifest else None


def manifest_path(host: Host, root: Path, kind: ManifestKind = "manifest") -> Path:
    return root / (host.plugin_manifest or "") / FILES[host][kind]


def parsed(text: str) -> Json:
    """The object in a text. Of a broken one, what can be made out."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        root = parse_json(text).root
        data = root and root.data()
    return data if isinstance(data, dict) else {}


def saved(path: Path) -> Json:
    """The object in a file, which callers share and must not change. Empty if there is none."""
    return _saved(path, stamp(path))


@lru_cache(maxsize=64)
def _saved(path: Path, _version: Stamp) -> Json:
    try:
        return parsed(read_text(path))
    except InputError:
        return {}


def plugin_name(host: Host, plugin: Plugin) -> str:
    """What it is installed as, or else what its manifest or its folder calls it."""
    if plugin.name or host not in FILES:
        return plugin.name or plugin.root.name
    name = saved(manifest_path(host, plugin.root)).get(manifests_of(host).key(Key.NAME))
    return name if isinstance(name, str) and name else plugin.root.name


def _is_path(value: object) -> TypeGuard[str]:
    """JSON can spell characters that no file's name has."""
    return isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value)


def named_paths(host: Host, data: Json, role: Key, root: Path) -> list[Path]:
    """The paths that a manifest or an entry gives for one kind of part."""
    value = data.get(manifests_of(host).key(role))
    items = value if isinstance(value, list) else [value]
    return [absolute(each, root) for each in items if _is_path(each)]


def leaves(root: Path, name: str) -> bool:
    """Whether the host refuses to follow a path from a manifest, as one that may end outside the plugin."""
    if not _is_path(name) or ("\\" in name and os.sep == "/"):
        return True
    return not Path(os.path.realpath(absolute(name, root))).is_relative_to(os.path.realpath(root))


def entries(host: Host, catalogue: Json) -> list[Json]:
    listed = catalogue.get(manifests_of(host).key(Key.ENTRIES))
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def entry_folder(host: Host, catalogue: Json, entry: Json) -> str | None:
    """The plugin's folder, from the marketplace's root. None if it is fetched from elsewhere."""
    tables = manifests_of(host)
    source, base = entry.get(tables.key(Key.SOURCE)), tables.catalogue.by_role[Key.SOURCE_BASE].get(catalogue)
    if not _is_path(source):
        return None
    is_bare = _is_path(base) and "/" not in source and source != "."
    return f"./{base.removeprefix('./') or '.'}/{source}" if is_bare else source


def listed_plugin(host: Host, path: Path, catalogue: Json, entry: Json) -> Plugin:
    """The plugin of an entry, as it lies beside the catalogue at `path`."""
    market, folder = path.parent.parent, entry_folder(host, catalogue, entry)
    root = absolute(folder, market) if folder else None
    name, marketplace = (each.get(manifests_of(host).key(Key.NAME)) for each in (entry, catalogue))
    is_here = root is not None and os.path.isdir(root)
    return Plugin(
        root if root and is_here else market,
        name if isinstance(name, str) else "",
        marketplace if isinstance(marketplace, str) else "",
        path,
        is_here=is_here,
    )


def declarations(host: Host, kind: ManifestKind | None, root: Node | None) -> list[Node]:
    """The values of `hooks` in any hook file, and in place of a manifest's list its items."""
    holders = [root] if root else []
    if root and kind == "catalogue":
        listed = root.get(manifests_of(host).key(Key.ENTRIES))
        holders = listed.children if listed else []
    values = filter(None, (each.get("hooks") for each in holders))
    return [
        each for value in values for each in (value.children if kind and value.kind == "array" else [value])
    ]
