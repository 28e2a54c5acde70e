"""What a command will change, and what the user should know before and after."""

from abc import ABC, abstractmethod
from typing import Literal

from hook_lsp.base.changes import Change
from hook_lsp.base.frozen import frozen


@frozen
class Section:
    title: str
    lines: list[str]
    level: Literal["info", "warning", "error"] = "warning"


class Plan(ABC):
    """Making a plan writes nothing. The caller applies `changes`, to the disk or to open buffers."""

    changes: list[Change]
    warnings: list[str]
    sections: list[Section]

    @property
    def hook_changes(self) -> list[Change]:
        """Those to hook files, which the user is shown first."""
        return self.changes

    @abstractmethod
    def summary(self, *, done: bool) -> str: ...

    @abstractmethod
    def remarks(self, *, done: bool) -> list[str]:
        """The lines that follow the summary, such as what to do next."""

    def after_saving(self) -> list[str]:
        """Call it once the changes are on disk. Returns more warnings."""
        return []
