"""What a project or an editor may say about checking."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from hook_lsp.findings import Severity


@dataclass(frozen=True)
class Options:
    severity: Mapping[str, Severity | Literal["off"]] = field(default_factory=dict)
    """By code."""
    tools: tuple[str, ...] = ()
    """Tool names beyond the host's own."""
