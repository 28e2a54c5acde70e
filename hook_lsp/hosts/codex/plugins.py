"""The plugins that Codex has installed and enabled, and their hook files."""

import re
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.base.json_values import members
from hook_lsp.model.files import Scope
from hook_lsp.model.installed import PluginSearch
from hook_lsp.model.plugin import Plugin

_CACHE = ("plugins", "cache")
_MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json")
_KEY = re.compile(r"([\w-][\w.-]*)@([\w-][\w.-]*)")


def enabled_plugins(search: PluginSearch) -> Iterator[Plugin]:
    switches: dict[str, tuple[object, Scope]] = {}
    is_on: object = True
    for file in search.settings:
        is_on = members(file.values.get("features")).get("plugins", is_on)
        for key, table in members(file.values.get("plugins")).items():
            if "enabled" in members(table) or key not in switches:
                switches[key] = members(table).get("enabled", True), file.scope
    for key, (enabled, scope) in sorted(switches.items()) if is_on else ():
        if not (enabled and (parts := _KEY.fullmatch(key))):
            continue
        name, marketplace = parts.groups()
        if versions := search.subfolders(search.root.joinpath(*_CACHE, marketplace, name)):
            root = max(versions, key=_precedence)
            yield Plugin(root, name, marketplace, enabled_by=scope, hook_files=_hook_files(search, root, key))
        else:
            search.warnings.append(f"Codex's plugin {key} is enabled, but it is not installed.")


def approval_name(path: Path) -> str | None:
    """What the record of approvals calls a hook file in the cache: `NAME@MARKETPLACE:FILE`."""
    for cache in (each for each in path.parents if each.parts[-2:] == _CACHE):
        match path.relative_to(cache).parts:
            case marketplace, name, _version, *rest:
                return f"{name}@{marketplace}:{'/'.join(rest)}"
    return None


def _precedence(version: Path) -> tuple[bool, list[int], str]:
    return version.name == "local", list(map(int, re.findall(r"\d+", version.name)[:3])), version.name


def _hook_files(search: PluginSearch, root: Path, key: str) -> tuple[Path, ...]:
    """A manifest's files replace the usual one. A path must start with `./`, and stay inside."""
    path, manifest = search.first_of(root / each for each in _MANIFESTS)
    given = manifest.get("hooks")
    values = given if isinstance(given, list) else [given]
    if any("hooks" in members(each) for each in values):
        search.warnings.append(f"Codex runs the hooks of {key} in {path}. hook-lsp does not read them there.")
        return ()
    names = (each for each in values if isinstance(each, str) and each.startswith("./") and "\0" not in each)
    named = tuple(root / each for each in names if ".." not in Path(each).parts)
    return named or ((root / "hooks/hooks.json",) if path else ())
