"""A hook file's place, and whose file a path is."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import field, replace
from fnmatch import fnmatch
from functools import cache, lru_cache
from pathlib import Path

from hook_lsp.base.files import absolute, glob
from hook_lsp.base.frozen import frozen
from hook_lsp.base.lazy import cached_property
from hook_lsp.config import plugin_files
from hook_lsp.config.manifests import listed_plugin, manifest_kind, saved
from hook_lsp.config.plugins import PLUGIN_HOOKS, plugin_hosts
from hook_lsp.config.roots import config_root, home_folder
from hook_lsp.hosts import HOSTS
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.files import Dialect, KnownFile, LayoutName, Leniency, Scope
from hook_lsp.model.host import Host
from hook_lsp.model.plugin import ManifestKind, Plugin
from hook_lsp.syntax.tree import FormatName, Node

SUFFIXES = (".json", ".md", ".toml")
"""The suffixes of the files that may contain hooks."""
_GUESSED_NAME = re.compile(r"(?:hooks?|config|settings?)(?:[-._](?:local|config))?\.json", re.IGNORECASE)


@frozen
class Source:
    host: Host
    path: Path
    scope: Scope
    project: Path | None = None
    """None where the file serves any project."""
    is_read: bool = True
    """False for a file that only looks like one of the host's."""
    other_hosts: tuple[Host, ...] = field(default=(), compare=False)
    """The other hosts that read the same file."""
    plugin: Plugin | None = None
    """The plugin that the file comes with, where that is known."""
    is_ignored: bool = False
    """The file lies in a plugin, at a place from which the host takes no hooks."""
    replaced: tuple[str, ...] = ()
    """The events for which the host takes the hooks of the plugin's marketplace entry instead."""

    @cached_property
    def location(self) -> KnownFile | None:
        """The host's own description of this file, if it lies where the host looks."""
        bases = _bases(self.host, self.path)
        return next((each for each, base in bases if base and each.scope is self.scope), None)

    @property
    def is_borrowed(self) -> bool:
        return bool(self.location and self.location.is_borrowed)

    @property
    def hook_folder(self) -> Path | None:
        """The file's folder, if the host loads it for lying there and not for its name."""
        return self.path.parent if self.location and "*" in self.location.path else None

    @property
    def dialect(self) -> Dialect | None:
        return self.location.dialect if self.location else None

    @property
    def layout(self) -> LayoutName:
        return self.dialect.layout if self.dialect else self.host.layout

    @property
    def leniencies(self) -> tuple[Leniency, ...]:
        return (*self.host.leniencies(self.scope), *(self.location.forgives if self.location else ()))

    @property
    def manifest(self) -> ManifestKind | None:
        return manifest_kind(self.host, self.path) if self.scope is Scope.PLUGIN else None

    @property
    def entry(self) -> str:
        """The name of the one plugin that counts, of those that a marketplace's file lists."""
        return self.plugin.name if self.plugin and self.manifest == "catalogue" else ""

    @property
    def has_root(self) -> bool:
        """Whether `root` is on this machine."""
        return self.plugin is None or self.plugin.is_here

    @property
    def root(self) -> Path:
        """The folder of the plugin or skill."""
        if self.plugin:
            return self.plugin.root
        return self.path.parent.parent if self.scope is Scope.PLUGIN else self.path.parent

    @property
    def runs_in_root(self) -> bool:
        return self.scope is Scope.PLUGIN and self.host.plugins_run_in_root

    @property
    def format(self) -> FormatName:
        if self.scope in (Scope.SKILL, Scope.AGENT):
            return "frontmatter"
        return "toml" if self.path.suffix == ".toml" else "json"

    @property
    def is_vital(self) -> bool:
        """Whether the host refuses to start if the file does not load."""
        return self.host.stops_for_broken(self.scope) or bool(self.location and self.location.is_vital)


def location_path(host: Host, location: KnownFile, project: Path | None) -> Path | None:
    if location.scope is Scope.USER:
        return (home_folder(host) if location.in_home else config_root(host)) / location.path
    if location.scope is Scope.MANAGED:
        folder = os.environ.get("HOOK_LSP_MANAGED_DIR") or host.managed_folders.get(sys.platform)
        return absolute(folder) / location.path if folder else None
    return project / location.path if project else None


def files_at(host: Host, location: KnownFile, project: Path | None) -> list[Path]:
    """The one path of a location, or else the files that its pattern finds, in the host's order."""
    path = location_path(host, location, project)
    if path is None or "*" not in location.path:
        return [path] if path else []
    base = path.parents[location.path.count("/")]
    return host.folder_order(each for each in glob(base, location.path) if location.base_of(each) == base)


def identify(path: Path, text: str, host: Host | None = None) -> Source | None:
    """Tells which host's hook file this is, if any. With `host`, any file is read as that host's."""
    if (own := _in_plugin(path, host)) and (host or plugin_files.bears_on_hooks(own.host, path, text)):
        return own
    unread = _unread(path)
    if unread and host in (None, unread.host) and _names_event(unread.host, text):
        return unread
    if host:
        return next(_readings(host, path), None) or loose_source(host, path)
    readings = (source for each in HOSTS.values() for source in _readings(each, path))
    if attachment_scope(path) is Scope.PLUGIN:
        if in_folder := next((each for each in readings if each.hook_folder), None):
            return in_folder
        hosts = plugin_hosts(path.parent.parent, text)
        return Source(hosts[0], path, Scope.PLUGIN, other_hosts=tuple(hosts[1:])) if hosts else None
    found = list(readings)
    owner = next((each for each in found if not each.is_borrowed), None)
    if owner is None:
        return None
    # The user's file is not also a project's, though it lies where one in the home folder would.
    borrowers = [
        each.host for each in found if each.is_borrowed and each.project and each.scope is owner.scope
    ]
    return replace(owner, other_hosts=tuple(dict.fromkeys(borrowers))) if borrowers else owner


def entry_source(source: Source, node: Node) -> Source:
    """In a marketplace's file, the source with the plugin whose entry holds the node."""
    if source.manifest != "catalogue":
        return source
    root = node
    while root.parent:
        root = root.parent
    entry = root.follow(node.path()[:2])
    if entry is root or entry.kind != "object":
        return source
    # While a file is typed in, the parts far from the cursor are not parsed.
    return replace(source, plugin=listed_plugin(source.host, source.path, saved(source.path), entry.data()))


def may_hold_hooks(path: Path) -> bool:
    """Whether the path alone makes the file worth opening."""
    if path.suffix not in SUFFIXES:
        return False
    return any(any(_readings(host, path)) for host in HOSTS.values()) or bool(
        _unread(path) or _in_plugin(path)
    )


def why_unread(host: Host) -> str:
    if host.knows_all("files"):
        return f"{host.title} never reads this file, so none of its hooks run."
    return f"Whether {host.title} reads this file is undocumented, and hook-lsp runs none of its hooks."


def _names_event(host: Host, text: str) -> bool:
    """An event that is a plain word, such as `stop`, counts only as the key of a list."""
    return any(
        re.search(rf'"{name}"\s*:\s*\[', text) if name.islower() else f'"{name}"' in text
        for name in host.events
    )


def _unread(path: Path) -> Source | None:
    """A file in a host's folder with a name that people guess, and that is none of its locations."""
    folder = path.parent.parent if path.parent.name == "hooks" else path.parent
    host = _hosts_by_folder().get(folder.name)
    if host is None or path.suffix == ".md" or _is_plugin(host, folder):
        return None
    scopes = {each.scope for each in _readings(host, path)} - {Scope.PLUGIN}
    # A copy of the user's folder, for a host that keeps a project's files elsewhere.
    is_copy = scopes == {Scope.USER} and not _is_in_projects(host) and _is_in_repository(host, folder)
    # Other tools keep their files in a folder such as .github too.
    is_guess = _GUESSED_NAME.fullmatch(path.name) if folder.name == host.folder else path.stem == "hooks"
    is_unread = is_copy or (is_guess and not scopes)
    return Source(host, path, Scope.FLAG, folder.parent, is_read=False) if is_unread else None


@cache
def _hosts_by_folder() -> dict[str, Host]:
    """By each folder that holds files of the host's own, in a project or in the home folder."""
    own = (
        (x, host)
        for host in HOSTS.values()
        for x in host.locations
        if x.scope.in_project and not x.is_borrowed
    )
    return {x.path.partition("/")[0]: host for x, host in own} | {
        host.folder: host for host in HOSTS.values()
    }


def _is_in_projects(host: Host) -> bool:
    return any(each.scope.in_project and each.path.startswith(f"{host.folder}/") for each in host.locations)


def _is_in_repository(host: Host, folder: Path) -> bool:
    return os.path.exists(folder.parent / ".git") and os.path.realpath(folder) != os.path.realpath(
        config_root(host)
    )


def _in_plugin(path: Path, only: Host | None = None) -> Source | None:
    """A manifest, a hook file that one names, or a hook file that a plugin has in a wrong place.

    A file that is said to be the host `only`'s is in no wrong place.
    """
    for host in (each for each in FILES if only in (None, each)):
        if manifest_kind(host, path):
            return Source(host, path, Scope.PLUGIN)
        if path.suffix != ".json" or not (root := plugin_files.root_of(host, path)):
            continue
        is_named = plugin_files.is_named_hook_file(host, root, path)
        if not (is_named or (only is None and plugin_files.is_in_unread_place(host, root, path))):
            continue
        if all(each.scope is Scope.PLUGIN for each in _readings(host, path)):
            return Source(host, path, Scope.PLUGIN, plugin=Plugin(root), is_ignored=not is_named)
    return None


@lru_cache(maxsize=256)
def _bases(host: Host, path: Path) -> list[tuple[KnownFile, Path | None]]:
    """The locations that the path may be, with `base_of` it. An open file is identified at each keystroke."""
    # Its names rule out nearly every file of a large tree, much sooner than `base_of` does.
    likely = (each for each, folders in _locations_named(host, path.name) if folders.issubset(path.parts))
    return [(each, each.base_of(path)) for each in likely]


@lru_cache(maxsize=4096)
def _locations_named(host: Host, name: str) -> list[tuple[KnownFile, set[str]]]:
    """Each with the folders that its path names."""
    split = ((each, each.path.split("/")) for each in host.locations)
    return [(each, set(parts[:-1]) - {"**"}) for each, parts in split if fnmatch(name, parts[-1])]


def _readings(host: Host, path: Path) -> Iterator[Source]:
    bases = _bases(host, path)
    for location, base in bases:
        root_of = home_folder if location.in_home else config_root
        if location.scope is Scope.USER and base and base == root_of(host):
            yield Source(host, path, Scope.USER)
    for location, base in bases:
        if location.scope.in_project and base:
            yield Source(host, path, location.scope, base)
    for location, base in bases:
        if location.scope is Scope.USER and base and base.name == host.folder:
            yield Source(host, path, Scope.USER)
        elif (location.is_known_by_name and path.match(location.path)) or (
            location.scope is Scope.MANAGED and path == location_path(host, location, None)
        ):
            yield Source(host, path, Scope.MANAGED)
    scope = attachment_scope(path) if host.attachments else None
    if scope is Scope.PLUGIN and scope in host.attachments:
        yield Source(host, path, scope)
    elif path.suffix == ".md" and Scope.SKILL in host.attachments:
        yield from _frontmatter_readings(host, path)


def _frontmatter_readings(host: Host, path: Path) -> Iterator[Source]:
    """Those of a skill, a command or a subagent, the likeliest first."""
    root = plugin_files.root_of(host, path)
    if root and (part := plugin_files.part_at(host, root, path)):
        # A manifest may name the project's own folder, where the hooks count whatever a plugin's do.
        project = root if path.is_relative_to(root / host.folder) else None
        if part.has_hooks or not project:
            yield Source(host, path, part.scope, project, plugin=Plugin(root), is_ignored=not part.has_hooks)
    by_name = attachment_scope(path)
    if not (by_name or "commands" in path.parts):
        return
    own = config_root(host)

    def is_own_folder(folder: Path) -> bool:
        return folder == own or folder.name == host.folder

    for folder in path.parents:
        if is_own_folder(folder):
            if scope := Scope.SKILL if path.is_relative_to(folder / "commands") else by_name:
                project = None if folder == own else folder.parent
                yield Source(host, path, scope, project, plugin=_bare_plugin(path, folder / "plugins"))
        elif by_name and _is_plugin(host, folder):
            yield Source(host, path, by_name, plugin=_bare_plugin(path, folder))
        elif folder.name.startswith(".") and not any(map(is_own_folder, folder.parents)):
            return  # another tool's, even inside a plugin


def _bare_plugin(path: Path, folder: Path) -> Plugin | None:
    """A plugin needs no manifest, so a skill in a folder of plugins belongs to the one that holds it."""
    is_inside = path.parts[-3::2] == ("skills", "SKILL.md") and path.parents[2].is_relative_to(folder)
    return Plugin(path.parents[2]) if is_inside else None


def attachment_scope(path: Path) -> Scope | None:
    if path.parts[-2:] == PLUGIN_HOOKS.parts:
        return Scope.PLUGIN
    if path.name == "SKILL.md" or (path.suffix == ".md" and path.parts[-2:-1] == ("commands",)):
        return Scope.SKILL
    return Scope.AGENT if path.suffix == ".md" and "agents" in path.parts else None


def loose_source(host: Host, path: Path) -> Source:
    """What a file is taken for by its name alone."""
    scope = attachment_scope(path) or (Scope.AGENT if path.suffix == ".md" else Scope.FLAG)
    in_config_folder = any(path.parent.name == each.folder for each in HOSTS.values())
    return Source(host, path, scope, path.parent.parent if in_config_folder else None)


def _is_plugin(host: Host, folder: Path) -> bool:
    return host.plugin_manifest is not None and os.path.exists(folder / host.plugin_manifest)
