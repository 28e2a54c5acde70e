"""A conversation's settings, and the state that it keeps between events."""

import os
import tempfile
import uuid
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from hook_lsp.config.hooks import Hook
from hook_lsp.model.host import Host
from hook_lsp.model.payload import Payload
from hook_lsp.model.verdict import Outcome
from hook_lsp.runtime.once import Once
from hook_lsp.runtime.ports import OpenFiles
from hook_lsp.runtime.scratch import make_scratch


def new_id() -> str:
    return str(uuid.uuid4())


@dataclass(eq=False)
class Conversation:
    host: Host
    project: Path
    id: str = field(default_factory=new_id)
    settings: tuple[Path, ...] = ()
    plugins: tuple[Path, ...] = ()
    """Folders of plugins that count beside the installed ones."""
    personal: bool = True
    """Whether the user's own files count: user and local settings, and the plugins that they enable."""
    mode: str = "default"
    takes_saved_mode: bool = False
    """The agent has named no mode, so the settings do."""
    transcript: Path | None = None
    """The agent's own transcript. Without one, the runtime keeps a private transcript."""
    hosted: bool = False
    safe_mode: bool = False
    idle_seconds: float = 60
    evaluates: frozenset[str] = frozenset()
    trusted: bool = False
    """The user at the command line has vouched for the project, for this run."""
    restricted: bool = False
    """The editor does not trust its workspace, which outweighs any trust of ours."""
    encoding: str = "utf-16"
    """The unit of the columns in a run's source position."""
    env: Mapping[str, str] = field(default_factory=lambda: dict(os.environ))
    """The environment that hooks inherit."""
    in_view: bool = False
    """Messages appear in the conversation itself, so the user is told of every block."""
    shows_notifications: bool = True
    anchors_paths: bool = False
    """A hook that names a file by its path from the project starts there, wherever the call acts."""
    stand_in: Callable[[Hook, Payload], Awaitable[Outcome | None]] | None = None
    """Answers for a hook, which is then not started. A test follows the relay so."""
    open_files: OpenFiles | None = None

    cwd: Path = field(init=False)
    turn: int = 0
    title: str | None = None
    ended: bool = False
    """SessionEnd has fired."""
    spent: Once = field(default_factory=Once)
    """The `once` hooks that have had their run."""
    continuations: Counter[str] = field(default_factory=Counter)
    """How often in a row hooks have kept each agent working."""
    late_context: list[str] = field(default_factory=list)
    """Context from async hooks, waiting for the next verdict."""

    def __post_init__(self) -> None:
        self.cwd = self.project

    @property
    def scratch(self) -> Path:
        """A folder that only this user can read, and that goes with the conversation."""
        return Path(self._scratch.name)

    @property
    def transcript_path(self) -> Path:
        return self.transcript or self.scratch / "transcript.jsonl"

    @property
    def env_file(self) -> Path:
        return self.scratch / "env.sh"

    def keep(self, text: str) -> str | None:
        path = self.scratch / f"{new_id()}.txt"
        try:
            path.write_text(text, encoding="utf-8", errors="replace")
        except OSError:  # a full disk, or a cleaner of temporary files, must not cost a verdict
            return None
        return str(path)

    def forget(self) -> None:
        self._scratch.cleanup()

    @cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        folder = make_scratch()
        Path(folder.name, "transcript.jsonl").touch(0o600)
        return folder
