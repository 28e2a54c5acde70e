"""Where a host looks for hooks, and the settings beside them."""

from collections.abc import Mapping
from enum import StrEnum, auto
from pathlib import Path, PurePosixPath
from typing import Any, Literal, NamedTuple

from hook_lsp.base.frozen import frozen, frozen_by_identity
from hook_lsp.base.shapes import UNKNOWN
from hook_lsp.syntax.tree import Node, Span


class Scope(StrEnum):
    """Where a file comes from. Among settings files, a later scope overrides an earlier one."""

    USER = "user"
    PROJECT = "project"
    LOCAL = "local"
    FLAG = "settings"
    MANAGED = "managed"
    PLUGIN = "plugin"
    SKILL = "skill"
    AGENT = "agent"

    @property
    def in_project(self) -> bool:
        return self in (Scope.PROJECT, Scope.LOCAL)

    @property
    def attached(self) -> bool:
        """The file comes with a plugin, skill or subagent, and holds no settings."""
        return self in (Scope.PLUGIN, Scope.SKILL, Scope.AGENT)


Leniency = Literal[
    "comment",
    "trailing-comma",
    "byte-order-mark",
    "utf-16",
    "empty-file",
    "lone-group",
    "null-matcher",
    "null-event",
]
"""What one host loads and another does not."""


LayoutName = Literal["grouped", "flat", "mixed"]


@frozen_by_identity
class Dialect:
    """How a host reads another's file."""

    layout: LayoutName
    events: Mapping[str, str]
    """Its own event for each one that it takes from there."""
    tools: Mapping[str, str]
    """Its own name for a word in a matcher."""


@frozen
class KnownFile:
    scope: Scope
    path: str
    """Below the config root for USER, the managed folder for MANAGED, else the project.

    Its name may hold `*`, which matches no hidden file. A `**` before the name takes in subfolders.
    """
    doc: str
    at_checkout: bool = False
    """It is also read at the root of the project's main checkout, and that file overrides the project's."""
    is_inherited: bool = False
    """It is read in each folder from the repository's root down. A linked worktree gets the main one's."""
    is_vital: bool = False
    """The host does not start while this file is broken."""
    is_base: bool = False
    """A file that every other file overrides."""
    ranks_as: Scope | None = None
    """The scope among whose files it is loaded, where that is not its own."""
    is_borrowed: bool = False
    """It is another host's file, and so no sign that this host is in use."""
    is_strict: bool = False
    """One malformed entry costs every hook in it."""
    forgives: tuple[Leniency, ...] = ()
    """Beside what the host forgives in every file of the scope."""
    in_home: bool = False
    """For USER: the path starts at the home folder."""
    starts_hooks: bool = False
    """Its hooks start in its own folder."""
    dialect: Dialect | None = None
    """For a borrowed file that is written otherwise than the host's own."""
    ignored_settings: tuple[str, ...] = ()
    """Those of the host's settings that it does not read here."""

    @property
    def new_path(self) -> str:
        """Where a hook is added. In a folder of hook files, that is a file of our own."""
        return self.path.replace("**/", "").replace("*", "hook-lsp")

    def base_of(self, path: Path) -> Path | None:
        """The folder below which `path` is this file, if there is one."""
        *folders, name = PurePosixPath(self.path).parts
        is_deep = folders[-1:] == ["**"]
        fixed = tuple(folders[:-1] if is_deep else folders)
        if not path.match(name):
            return None
        for depth, holder in enumerate(path.parents if is_deep else [path.parent]):
            if "*" in name and path.parts[-1 - depth].startswith("."):
                return None
            if holder.parts[len(holder.parts) - len(fixed) :] == fixed:
                return holder.parents[len(fixed) - 1] if fixed else holder
        return None

    @property
    def is_known_by_name(self) -> bool:
        """A managed file whose name alone tells what it is, wherever an administrator drafts it."""
        return self.scope is Scope.MANAGED and self.path.startswith("managed")


class Setting(StrEnum):
    """The role of a top-level key that bears on hooks."""

    SWITCH = auto()
    """Turns hooks off."""
    MANAGED_ONLY = auto()
    ALLOWED_URLS = auto()
    HEADER_VARIABLES = auto()
    ENV = auto()


class Settings(NamedTuple):
    """The top-level keys of one file."""

    path: Path
    scope: Scope
    values: Mapping[str, Any]


class Rejection(NamedTuple):
    """A value for which the host drops the whole file."""

    node: Node
    span: Span
    code: str
    problem: str
    meant: Any = UNKNOWN
    """The value to write in its place. None if it is to be removed."""


class Review(NamedTuple):
    """Why the host skips a hook on this machine, by its own record of what the user has approved."""

    reason: str
    is_off: bool = False
    """The user has declined. Otherwise they have not answered yet, and hook-lsp still runs the hook."""
