"""Cuts a byte stream into LSP frames, and finds the next frame again after a bad one."""

import re
from collections.abc import Iterator

MAX_BODY = 64 * 1024 * 1024
_MAX_HEADER = 8 * 1024
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_LENGTH = re.compile(rb"content-length:[ \t]*([0-9]{1,18})[ \t]*\r?$", re.IGNORECASE | re.MULTILINE)


class BadFrame(Exception):
    pass


class Frames:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._length: int | None = None

    def feed(self, data: bytes) -> Iterator[bytes | BadFrame]:
        """Each body that is now complete."""
        self._buffer += data
        while True:
            if self._length is None:
                end = _HEADER_END.search(self._buffer)
                if end is None:
                    del self._buffer[:-_MAX_HEADER]
                    return
                # Whatever stands before the last Content-Length is left over from a bad frame.
                lengths = _LENGTH.findall(self._buffer, 0, end.start())
                blank = not self._buffer[: end.start()].strip()
                del self._buffer[: end.end()]
                if lengths and int(lengths[-1]) <= MAX_BODY:
                    self._length = int(lengths[-1])
                elif lengths:
                    yield BadFrame(f"A message is past the limit of {MAX_BODY >> 20} MiB.")
                elif not blank:
                    yield BadFrame("A message has no valid Content-Length header.")
            elif len(self._buffer) >= self._length:
                body = bytes(self._buffer[: self._length])
                del self._buffer[: self._length]
                self._length = None
                yield body
            else:
                return
