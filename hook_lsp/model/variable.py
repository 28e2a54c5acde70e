"""A variable that a host gives its hooks."""

from dataclasses import replace
from typing import Literal

from hook_lsp.base.frozen import frozen
from hook_lsp.model.files import Scope

REPOSITORY = "$(git rev-parse --show-toplevel 2>/dev/null || pwd)"
"""The project's folder in a shell line, on a host that has no variable for it."""


@frozen
class Variable:
    name: str
    doc: str
    holds: Literal[
        "project", "session", "turn", "one", "effort", "env-file", "root", "data", "folder", "beside"
    ]
    """`root` is the folder of a plugin or skill, and `beside` that of a file in a folder of hook files."""
    events: tuple[str, ...] = ()
    """Empty where every event has it."""
    scopes: tuple[Scope, ...] = ()
    """Empty where hooks from every file have it."""
    folder: str = ""
    """For `data`, which is created, and `folder`: below the config root. May hold `{root}`, `{project}`."""
    exported: bool = True
    """False for a placeholder that the host only fills into the command."""

    @property
    def is_path(self) -> bool:
        return self.holds in ("project", "root", "data", "folder", "beside")


def plugin_variables(roots: tuple[str, ...], data: tuple[str, ...], folder: str) -> tuple[Variable, ...]:
    """For a host that has several names for a plugin's root, and for its data folder below `folder`."""
    only = (Scope.PLUGIN,)
    kept = Variable(
        "", "A folder that outlasts plugin updates.", "data", scopes=only, folder=f"{folder}/{{root}}"
    )
    return (
        *(Variable(name, "The plugin's own folder.", "root", scopes=only) for name in roots),
        *(replace(kept, name=name) for name in data),
    )
