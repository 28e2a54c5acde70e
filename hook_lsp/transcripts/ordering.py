"""Sorts any number of records in a fixed amount of memory."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TypeVar

from hook_lsp.base.errors import InputError

_Value = TypeVar("_Value")
_CACHE_KIB = 12_000


def in_order(entries: Iterable[tuple[float, str, _Value]]) -> Iterator[_Value]:
    """The values by their time, and only the first of those that share a time and an id."""
    rows = ((time, ascii(key), pickle.dumps(value)) for time, key, value in entries)
    try:
        # Without a name it stays in memory, and what does not fit goes to a file that has none either.
        with closing(sqlite3.connect("")) as database:
            database.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("CREATE TABLE entries (time, id, value, UNIQUE (time, id))")
            database.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?, ?)", rows)
            for (value,) in database.execute("SELECT value FROM entries ORDER BY time, rowid"):
                yield pickle.loads(value)
    except sqlite3.OperationalError as error:
        raise InputError(f"Cannot sort so many records: {error}. Try a shorter --since.") from None
