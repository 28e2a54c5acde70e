"""Streams the records of a project's conversations, a line at a time."""

import json
import os
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from hook_lsp.base.buffers import real_path
from hook_lsp.config.roots import config_root
from hook_lsp.model.host import Host
from hook_lsp.model.transcript import Reader, Record, Transcript, UnknownShape, Unreadable

MAX_LINE = 4 * 1024 * 1024


@dataclass
class Tally:
    conversations: int = 0
    unknown_lines: int = 0
    long_lines: int = 0
    unreadable: dict[Path, str] = field(default_factory=dict)
    """With the cause."""


def find(host: Host, project: Path, since: float, tally: Tally) -> Iterator[Transcript]:
    """The conversations that have been written to since then."""
    assert host.transcripts
    try:
        found = host.transcripts.find(config_root(host), real_path(project))
        yield from (each for each in found if not since or last_written(each) >= since)
    except Unreadable as error:
        tally.unreadable[error.path] = error.cause


def last_written(transcript: Transcript) -> float:
    latest = 0.0
    for path in transcript.files:
        with suppress(OSError):
            latest = max(latest, path.stat().st_mtime)
    return latest


class Cursor:
    """A place in one conversation, from which reading can go on when its files have grown."""

    def __init__(self, reader: Reader, tally: Tally) -> None:
        self.reader, self._tally = reader, tally
        self.is_foreign: bool | None = None
        """It is another project's, whose folder has the same name. None until a line tells."""
        self._offsets: dict[Path, int] = {}

    def advance(self, transcript: Transcript, *, is_over: bool) -> Iterator[list[Record]]:
        """The records of each new line. Unless the conversation `is_over`, an unfinished line waits."""
        for path in transcript.files:
            try:
                # Opening a FIFO would wait for ever.
                if (
                    not self.is_foreign
                    and path.is_file()
                    and path.stat().st_size > self._offsets.get(path, 0)
                ):
                    with path.open("rb") as file:
                        yield from self._read(file, path, transcript.start, is_over)
            except OSError as error:
                self._tally.unreadable[path] = error.strerror or str(error)
        if is_over:
            yield list(self.reader.flush())

    def _read(self, file: BinaryIO, path: Path, start: Path, is_over: bool) -> Iterator[list[Record]]:
        offset = file.seek(self._offsets.get(path, 0))
        while not self.is_foreign and (line := file.readline(MAX_LINE)):
            size, is_long = len(line), False
            while len(line) == MAX_LINE and not line.endswith(b"\n"):
                line, is_long = file.readline(MAX_LINE), True
                size += len(line)
            if not (line.endswith(b"\n") or is_over):
                return
            offset = self._offsets[path] = offset + size
            self._tally.long_lines += is_long
            yield [] if is_long or line.isspace() else self._records(line, start)

    def _records(self, text: bytes, start: Path) -> list[Record]:
        try:
            line = json.loads(text.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            line = None
        records: list[Record] = []
        try:
            if not isinstance(line, dict):
                raise UnknownShape
            if self.is_foreign is None and (folder := self.reader.folder(line)):
                self.is_foreign = not _comparable(folder).is_relative_to(_comparable(start))
            if not self.is_foreign:
                records.extend(self.reader.read(line))
        except UnknownShape:
            self._tally.unknown_lines += 1
        return records


def read(host: Host, transcript: Transcript, since: float, tally: Tally) -> Iterator[Record]:
    """A forked conversation repeats the records of its origin: `in_order` drops those."""
    assert host.transcripts
    cursor = Cursor(host.transcripts.reader(), tally)
    for records in cursor.advance(transcript, is_over=True):
        yield from (each for each in records if each.time >= since)
    tally.conversations += not cursor.is_foreign


def _comparable(folder: str | Path) -> Path:
    return Path(unicodedata.normalize("NFC", os.path.normpath(folder)))
