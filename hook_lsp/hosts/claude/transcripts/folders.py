"""Where Claude Code keeps a project's transcripts: in a folder that is named after its path."""

import os
import re
import struct
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from hook_lsp.model.transcript import Transcript, belongs_to

_LONGEST = 200
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def find_transcripts(projects: Path, project: Path) -> Iterator[Transcript]:
    for start in _starts(project, _names(projects)):
        folder = projects / folder_name(start)
        for name in sorted(_names(folder)):
            if name.endswith(".jsonl"):
                stem = name.removesuffix(".jsonl")
                subagents = sorted((folder / stem / "subagents").rglob("agent-*.jsonl"))
                yield Transcript(stem, start, (folder / name, *subagents))


def folder_name(path: Path) -> str:
    """Two paths can have one name, such as `/a/b-c` and `/a/b/c`."""
    name = _dashed(path)
    return name if len(name) <= _LONGEST else f"{name[:_LONGEST]}-{_hash(path)}"


def _starts(folder: Path, names: list[str]) -> Iterator[Path]:
    """The folder, and those in it that may have transcripts and are no projects of their own.

    A name alone does not tell `app/web` from the neighbour `app-web`, so this goes by the folders that exist.
    """
    yield folder
    prefix = f"{_dashed(folder)}-"[:_LONGEST]
    below = [each for each in names if each.startswith(prefix)]
    if not below:
        return
    for child in (folder / name for name in sorted(_names(folder))):
        prefix = _dashed(child)[:_LONGEST]
        if any(each.startswith(prefix) for each in below) and _is_plain_folder(child):
            yield from _starts(child, below)


def _is_plain_folder(path: Path) -> bool:
    return os.path.isdir(path) and not os.path.islink(path) and belongs_to(path, path.parent, ".claude")


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _dashed(path: Path) -> str:
    return re.sub("[^a-zA-Z0-9]", "-", "".join(map(chr, _code_units(path))))


def _code_units(path: Path) -> list[int]:
    """As JavaScript counts characters."""
    data = unicodedata.normalize("NFC", str(path)).encode("utf-16-le", "replace")
    return [unit for (unit,) in struct.iter_unpack("<H", data)]


def _hash(path: Path) -> str:
    """The size of a signed 32-bit hash, in base 36."""
    number = 0
    for unit in _code_units(path):
        number = (number * 31 + unit) % 2**32
    number, text = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        text = _DIGITS[digit] + text
    return text or "0"
