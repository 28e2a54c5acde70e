"""A script on disk, and what runs it."""

import re
from pathlib import Path

from hook_lsp.base.frozen import frozen
from hook_lsp.scripts.facts import LanguageName
from hook_lsp.scripts.invocations import Invocation
from hook_lsp.scripts.languages import language_of
from hook_lsp.shell.inline import SHELLS


@frozen
class ScriptFile:
    """A text file that a hook runs."""

    call: Invocation
    path: Path
    text: str

    @property
    def shebang(self) -> list[str]:
        return self.text[2:].partition("\n")[0].split() if self.text.startswith("#!") else []

    @property
    def interpreter(self) -> str:
        """Without its folder. A file that names none is read by the shell that started it."""
        names = [word.rpartition("/")[2] for word in self.shebang if not re.match(r"-|\w+=", word)]
        return self.call.interpreter or next((name for name in names if name != "env"), "sh")

    @property
    def minds_line_ends(self) -> bool:
        """Whether its interpreter takes the CR of a CRLF for part of a word."""
        return self.interpreter in (*SHELLS, "source", ".")

    @property
    def language(self) -> LanguageName | None:
        return language_of(self.interpreter, self.path)
