"""What is wrong with a file, what that disables, and how to fix it."""

from dataclasses import field
from pathlib import Path
from typing import Literal

from hook_lsp.base.frozen import frozen
from hook_lsp.syntax.tree import Edit, Span

Severity = Literal["error", "warning", "information", "hint"]
Cost = Literal["file", "hook"] | None


@frozen
class FileChange:
    """Makes a script executable, after creating it if `content` is given."""

    path: Path
    content: str | None = None


@frozen
class Fix:
    title: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False
    """The intent is unambiguous, so `--fix` may apply it."""
    file: FileChange | None = None


@frozen
class Related:
    """A line in another file."""

    path: Path
    line: int
    """From 0."""
    message: str


@frozen
class InScript:
    """A finding as it is shown in the script that has the fault."""

    path: Path
    span: Span
    """In the script's text as it was read, line ends included."""
    line: int
    """From 0."""
    message: str
    fixes: tuple[Fix, ...] = ()
    """Their edits are to the script."""
    text: str = field(kw_only=True, repr=False)
    """The whole script, as it was read."""


@frozen
class Unchecked:
    """A handler or a script that could not be judged."""

    span: Span
    """The span of the handler's command, in the hook file."""
    reason: str


@frozen
class Finding:
    span: Span
    code: str
    severity: Severity
    message: str
    disables: Cost = None
    fixes: tuple[Fix, ...] = ()
    related: tuple[Related, ...] = ()
    in_script: tuple[InScript, ...] = ()
    """Each place of a fault that lies in a script. `span` is then the word that names the script."""
