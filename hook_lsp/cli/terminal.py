"""Output for a person. Whatever came from a file or a hook is shown as plain text."""

import os
from pathlib import Path

from rich.console import Console
from rich.text import Text

from hook_lsp.config.files import path_of
from hook_lsp.text import printable
from hook_lsp.verdicts.model import Location

Styled = str | tuple[str, str]
_console = Console(highlight=False, soft_wrap=True)


def say(*parts: Styled, indent: int = 0) -> None:
    """Prints one line from texts and (text, style) pairs. A text of several lines keeps the indent."""
    line = Text(" " * indent)
    for text, style in (part if isinstance(part, tuple) else (part, "") for part in parts):
        line.append(printable(text.replace("\r\n", "\n")).replace("\n", "\n" + " " * indent), style)
    _console.print(line)


def section(title: str, texts: list[str], style: str = "") -> None:
    if texts:
        say()
        say((title, "bold"))
        for text in texts:
            say((short_paths(text), style), indent=2)


def short_paths(text: str) -> str:
    here = os.path.join(Path.cwd(), "")
    return text.replace(here, "") if len(here) > 1 else text


def place(location: Location) -> str:
    return short_paths(f"{path_of(location.uri)}:{location.range.start.line + 1}")
