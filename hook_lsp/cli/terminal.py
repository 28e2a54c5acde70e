"""Output for the user. Whatever came from a file or a hook is shown as plain text."""

import os
import sys
from pathlib import Path

from hook_lsp.base.files import path_of
from hook_lsp.base.text import printable
from hook_lsp.model.verdict import Location

Styled = str | tuple[str, str]
# Not through rich, whose import would be a tenth of a check.
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "blue": "34", "cyan": "36"}


def say(*parts: Styled, indent: int = 0) -> None:
    """Prints one line from texts and (text, style) pairs. A text of several lines keeps the indent."""
    line, has_styles = " " * indent, _has_styles()
    for text, style in (part if isinstance(part, tuple) else (part, "") for part in parts):
        plain = printable(text.replace("\r\n", "\n")).expandtabs().replace("\n", "\n" + " " * indent)
        codes = ";".join(_STYLES[each] for each in style.split())
        line += f"\x1b[{codes}m{plain}\x1b[0m" if has_styles and codes and plain else plain
    print(line, flush=True)


def _has_styles() -> bool:
    env = os.environ
    if env.get("NO_COLOR") or env.get("TERM") == "dumb":
        return False
    # Of the consoles on Windows, only the newer ones take escapes unasked.
    takes_escapes = os.name != "nt" or "WT_SESSION" in env or "TERM_PROGRAM" in env
    return bool(env.get("FORCE_COLOR")) or (takes_escapes and sys.stdout.isatty())


def section(title: str, texts: list[str], style: str = "") -> None:
    if texts:
        say()
        say((title, "bold"))
        for text in texts:
            say((short_paths(text), style), indent=2)


def shown(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def short_paths(text: str) -> str:
    here = os.path.join(Path.cwd(), "")
    return text.replace(here, "") if len(here) > 1 else text


def place(location: Location) -> str:
    return short_paths(f"{path_of(location.uri)}:{location.range.start.line + 1}")


def note_if_typed(text: str) -> None:
    """For a command that waits for a program's messages, and would seem to hang."""
    if sys.stdin.isatty():
        print(f"hook-lsp: {text} Ctrl-C ends it.", file=sys.stderr)
