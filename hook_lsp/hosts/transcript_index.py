"""Finds a project's transcripts where an agent keeps those of all projects together, and indexes them."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from functools import lru_cache
from pathlib import Path

from hook_lsp.base.files import Stamp, stamp
from hook_lsp.model.transcript import Unreadable, belongs_to


def indexed(index: Path, table: str, column: str, project: Path, folder: str) -> Iterator[tuple[Path, str]]:
    """The start folder and `column` of each conversation. `folder` is the host's own in a project."""
    query = f"SELECT cwd, {column} FROM {table} WHERE substr(cwd, 1, length(?1)) = ?1 ORDER BY {column}"
    real = os.path.realpath(index)
    # Without the log's own index, an agent is just starting, or has copied the log in and ended.
    log = stamp(f"{real}-wal") if os.path.exists(f"{real}-shm") else None
    for start, value in _rows(index, query, str(project), stamp(index), log):
        if isinstance(start, str) and isinstance(value, str) and belongs_to(Path(start), project, folder):
            yield Path(start), value


@lru_cache(maxsize=16)
def _rows(index: Path, query: str, project: str, _version: Stamp, log: Stamp) -> list[tuple[object, object]]:
    if not os.path.isfile(index):
        raise Unreadable(index, "this index of the conversations is missing")
    # Read-only is not enough: SQLite would still create its log, and write to the log's own index.
    options = "mode=ro&readonly_shm=1" if log else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{index.as_uri()}?{options}", uri=True, timeout=0.1)) as database:
            return database.execute(query, (project,)).fetchall()
    except (sqlite3.Error, UnicodeError) as error:
        raise Unreadable(index, str(error)) from None
