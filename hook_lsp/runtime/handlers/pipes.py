"""A hook's stdin, stdout and stderr, served by the event loop with no task of their own."""

import asyncio
import threading
from typing import IO, Self

from hook_lsp.base import posix

MAX_OUTPUT = 8 * 1024 * 1024
"""Bytes kept of each stream. The rest is read and thrown away."""
_CHUNK = 64 * 1024
_WATCH_AFTER = 0.02
"""Seconds. A quick hook is read once it has ended, which spares the event loop two wake-ups for each pipe."""


class Feeder:
    def __init__(self, pipe: IO[bytes], data: bytes) -> None:
        self._pipe, self._rest, self._loop = pipe, memoryview(data), asyncio.get_running_loop()

    def __enter__(self) -> None:
        posix.set_blocking(self._pipe.fileno(), False)
        self._write()
        if self._rest:
            self._loop.add_writer(self._pipe.fileno(), self._write)

    def __exit__(self, *_: object) -> None:
        if not self._pipe.closed:
            self._loop.remove_writer(self._pipe.fileno())
            self._pipe.close()

    def _write(self) -> None:
        try:
            self._rest = self._rest[self._pipe.write(self._rest) or 0 :]
        except BrokenPipeError:  # a hook need not read its input
            self._rest = self._rest[:0]
        if not self._rest:
            self.__exit__()


class Collector:
    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe, self._loop = pipe, asyncio.get_running_loop()
        self.data, self.ended, self._is_watched = bytearray(), asyncio.Event(), False

    def __enter__(self) -> Self:
        posix.set_blocking(self._pipe.fileno(), False)
        self._timer = self._loop.call_later(_WATCH_AFTER, self._watch)
        return self

    def __exit__(self, *_: object) -> None:
        """Keeps the pipe open for a child that still holds it, which a write would otherwise kill."""
        if not self.take():
            self._unwatch()
            threading.Thread(target=self._discard, daemon=True).start()

    def take(self) -> bool:
        """Reads what is there. True at the end of the stream."""
        if self._read():
            self._read()  # the end usually follows at once
        return self._pipe.closed

    def _read(self) -> bool:
        """Whether there was any output."""
        chunk = None if self._pipe.closed else self._pipe.read(_CHUNK)  # None while there is nothing
        if chunk == b"":
            self._unwatch()
            self._pipe.close()
            self.ended.set()
        elif chunk and len(self.data) <= MAX_OUTPUT:
            self.data += chunk
        return bool(chunk)

    def _watch(self) -> None:
        self._loop.add_reader(self._pipe.fileno(), self.take)
        self._is_watched = True

    def _unwatch(self) -> None:
        self._timer.cancel()
        if self._is_watched:
            self._loop.remove_reader(self._pipe.fileno())

    def _discard(self) -> None:
        posix.set_blocking(self._pipe.fileno(), True)
        with self._pipe:
            while self._pipe.read(_CHUNK):
                pass
