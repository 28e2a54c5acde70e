"""A plugin: a folder of hooks, skills and subagents that a host loads as one."""

from dataclasses import dataclass
from pathlib import Path

from hook_lsp.model.files import Scope


@dataclass(frozen=True)
class Plugin:
    root: Path
    name: str = ""
    """The name that it is installed under. Empty for one that is loaded from its folder."""
    marketplace: str = ""
    catalogue: Path | None = None
    """The marketplace's file, in which the entry called `name` may add hooks."""
    enabled_by: Scope | None = None
    """The scope of the settings that turn it on."""
