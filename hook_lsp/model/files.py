"""Where a host looks for hooks, and the settings that stand beside them."""

from collections.abc import Mapping
from enum import StrEnum, auto
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hook_lsp.base.frozen import frozen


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


@frozen
class KnownFile:
    scope: Scope
    path: str
    """Below the config root for USER, the managed folder for MANAGED, else the project. May hold `*`."""
    doc: str
    at_checkout: bool = False
    """It is also read at the root of the project's main checkout, and that file overrides the project's."""
    is_base: bool = False
    """A managed file that every other file overrides."""

    @property
    def is_known_by_name(self) -> bool:
        """A managed file whose name alone tells what it is, wherever an administrator drafts it."""
        return self.scope is Scope.MANAGED and self.path.startswith("managed")


Leniency = Literal[
    "comment", "trailing-comma", "byte-order-mark", "utf-16", "empty-file", "lone-group", "null-matcher"
]
"""What one host loads and another does not."""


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
