"""A plugin: a folder of hooks, skills and subagents that a host loads as one."""

import re
from collections.abc import Callable, Iterable
from enum import StrEnum, auto
from pathlib import Path
from typing import Literal, NamedTuple

from hook_lsp.base.frozen import frozen
from hook_lsp.base.shapes import KeyPath, Shape
from hook_lsp.base.wire import Json
from hook_lsp.model.files import Leniency, Scope


@frozen
class Plugin:
    root: Path
    name: str = ""
    """The name that it is installed under. Empty for one that is loaded from its folder."""
    marketplace: str = ""
    catalogue: Path | None = None
    """The marketplace's file, in which the entry called `name` may add hooks."""
    enabled_by: Scope | None = None
    """The scope of the settings that turn it on."""
    is_here: bool = True
    """False for one that a marketplace lists from elsewhere. `root` is then the marketplace's."""
    hook_files: tuple[Path, ...] | None = None
    """Where the host has worked them out as it found the plugin."""


ManifestKind = Literal["manifest", "catalogue"]
"""A plugin's own description, or a marketplace's list of plugins."""


class Key(StrEnum):
    """The role of a key in a manifest, in a catalogue or in one of its entries."""

    NAME = auto()
    HOOKS = auto()
    SKILLS = auto()
    COMMANDS = auto()
    AGENTS = auto()
    OPTIONS = auto()
    ENTRIES = auto()
    SOURCE = auto()
    SOURCE_BASE = auto()
    STRICT = auto()


class Refusal(NamedTuple):
    """A value that has the right type, and for which the host still does not load the plugin or entry."""

    path: KeyPath
    problem: str
    meant: str | None = None
    is_key: bool = False
    is_removable: bool = True
    """The entry still loads without this key."""


@frozen
class Manifests:
    """How a host's plugins describe themselves. A value that misfits a shape keeps a plugin from loading."""

    manifest: Shape
    catalogue: Shape
    entry: Shape
    manifest_refusals: Callable[[Json], Iterable[Refusal]]
    entry_refusals: Callable[[Json], Iterable[Refusal]]
    leniencies: tuple[Leniency, ...]
    opaque: tuple[str, ...]
    """The keys in which the host does not look for misplaced guards."""
    components: tuple[str, ...]
    """The keys that an entry which is not strict may have only if its plugin has no manifest."""
    option: re.Pattern[str]
    """How a handler refers to one of the plugin's options. The first group is the option's name."""

    def key(self, role: Key) -> str:
        return (self.entry.by_role.get(role) or self.catalogue.by_role[role]).field.name
