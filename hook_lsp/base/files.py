"""Reading the files that hooks are made of."""

import codecs
import json
import os
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlsplit

from hook_lsp.base.errors import InputError

MAX_BYTES = 2 * 1024 * 1024

Stamp = tuple[int, ...] | None


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # opening a FIFO would wait for ever
            raise InputError(f"Cannot read {path}: it is not a regular file.")
        if status.st_size > limit:
            raise InputError(f"Cannot read {path}: it is larger than the limit of {limit >> 20} MiB.")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def decode(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace")


def read_text(path: Path) -> str:
    return decode(read_bytes(path))


def marked_encoding(path: Path) -> str | None:
    """`utf-8` or `utf-16`, if the file starts with a byte order mark."""
    try:
        data = read_bytes(path)
    except InputError:
        return None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8" if data.startswith(codecs.BOM_UTF8) else None


def stamp(path: Path | str) -> Stamp:
    """Gives a value that differs once the file has changed, and is None while there is no file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mode, status.st_mtime_ns, status.st_ctime_ns


class Snapshot:
    """The stamps of the files that a result is derived from. Take it before reading them."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._stamps = {name: stamp(name) for name in map(str, paths)}

    @classmethod
    def of(cls, stamps: Mapping[Path, Stamp]) -> "Snapshot":
        """From stamps that were taken earlier."""
        snapshot = cls(())
        snapshot._stamps = {str(path): version for path, version in stamps.items()}
        return snapshot

    def add(self, path: Path) -> Stamp:
        return self._stamps.setdefault(str(path), stamp(path))

    def include(self, other: "Snapshot") -> None:
        self._stamps = other._stamps | self._stamps

    @property
    def is_current(self) -> bool:
        return all(stamp(name) == version for name, version in self._stamps.items())


def glob(folder: Path, pattern: str) -> Iterator[Path]:
    """`Path.glob`, which would raise for a path that is too long to exist."""
    with suppress(OSError):
        yield from folder.glob(pattern)


def absolute(path: str | Path, base: Path | None = None) -> Path:
    """Makes a path absolute and removes `..`, but keeps symlinks: a linked config still belongs
    where the link is.
    """
    return Path(os.path.abspath(os.path.join(base or "", path)))


def path_of(uri: str) -> Path | None:
    """Converts a `file:` URI to a path. Returns None for any other URI."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    path = unquote(parts.path, errors="surrogateescape")
    if parts.scheme != "file" or not path or "\0" in path:
        return None
    if parts.netloc not in ("", "localhost"):
        return absolute(f"//{parts.netloc}{path}")
    return absolute(path[1:] if os.name == "nt" and re.match(r"/[A-Za-z]:", path) else path)
