"""Claude Code's transcripts. Their format is not documented."""

from collections.abc import Iterable
from pathlib import Path

from hook_lsp.hosts.claude.transcripts.folders import find_transcripts
from hook_lsp.hosts.claude.transcripts.reader import ClaudeReader
from hook_lsp.model.transcript import Reader, Transcript, TranscriptFormat


class ClaudeTranscripts(TranscriptFormat):
    gaps = (
        "Claude Code records no run that succeeds in silence, but for Stop hooks, and none at the end of a "
        "conversation. It does not time a block, or name a background hook, a guard that blocks with JSON, "
        "or most failed HTTP and MCP hooks."
    )

    def find(self, root: Path, project: Path) -> Iterable[Transcript]:
        return find_transcripts(root / "projects", project)

    def reader(self) -> Reader:
        return ClaudeReader()
