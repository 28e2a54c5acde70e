"""What is wrong with a file, what that costs, and how to mend it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from hook_lsp.syntax.tree import Edit, Span

Severity = Literal["error", "warning", "information", "hint"]
Cost = Literal["file", "hook"] | None


@dataclass(frozen=True)
class FileChange:
    """Makes a script executable, after creating it if `content` is given."""

    path: Path
    content: str | None = None


@dataclass(frozen=True)
class Fix:
    title: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False
    """The intent is beyond doubt, so the fix may be applied unasked."""
    file: FileChange | None = None


@dataclass(frozen=True)
class Related:
    """A line in another file."""

    path: Path
    line: int
    """From 0."""
    message: str


@dataclass(frozen=True)
class Finding:
    span: Span
    code: str
    severity: Severity
    message: str
    disables: Cost = None
    fixes: tuple[Fix, ...] = ()
    related: tuple[Related, ...] = ()
