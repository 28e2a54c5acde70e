"""What a command changes in a file, as a unified diff."""

from difflib import unified_diff
from pathlib import Path

from hook_lsp.cli.terminal import say, shown

_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def show_diff(path: Path, old: str, new: str) -> None:
    for line in unified_diff(old.splitlines(), new.splitlines(), shown(path), shown(path), lineterm=""):
        say((line, _STYLES.get(line[0], "")))
