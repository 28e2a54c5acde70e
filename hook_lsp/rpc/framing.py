"""JSON-RPC messages in LSP's frames. The relay needs this, so it imports nothing slow."""

import json
import re
from collections.abc import Iterator

from hook_lsp.base.json_limits import integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hook_lsp.base.wire import Json

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
CANCELLED = -32800

MAX_BODY = 64 * 1024 * 1024
TOO_LARGE = f"A message is past the limit of {MAX_BODY >> 20} MiB."
_MAX_HEADER = 8 * 1024
_HEADER_END = re.compile(rb"\n\r?\n")
_LENGTH = re.compile(rb"content-length:[ \t]*([0-9]+)[ \t]*\r?$", re.IGNORECASE | re.MULTILINE)


class Refusal(Exception):
    """A message that is answered with a JSON-RPC error."""

    def __init__(self, code: int, message: str, request_id: float | str | None = None) -> None:
        super().__init__(message)
        self.code, self.request_id = code, request_id

    def response(self, request_id: int | str | None = None) -> "Json":
        error = {"code": self.code, "message": str(self)}
        return {"jsonrpc": "2.0", "id": self.request_id if request_id is None else request_id, "error": error}


def frame(message: "Json") -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


def is_response(message: "Json") -> bool:
    return "method" not in message and ("result" in message or "error" in message)


def error_of(response: "Json") -> str | None:
    error = response.get("error")
    return None if error is None else str(error.get("message") if isinstance(error, dict) else error)


class Frames:
    """Cuts a byte stream into messages, and finds the next one again after a bad one."""

    def __init__(self) -> None:
        self._buffer = bytearray()
        self._length: int | None = None
        self._unwanted = 0
        """Bytes still to come of a body that was refused. They may look like messages."""

    def feed(self, data: bytes) -> Iterator["Json | Refusal"]:
        """Each message that is now complete."""
        self._buffer += data
        while True:
            self._unwanted -= len(self._take(self._unwanted))
            if self._length is None:
                end = _HEADER_END.search(self._buffer)
                if end is None:
                    del self._buffer[: -_MAX_HEADER - len(b"\r\n\r\n")]
                    return
                if refusal := self._expect(self._take(end.end())[: end.start()][-_MAX_HEADER:]):
                    yield refusal
            elif len(self._buffer) >= self._length:
                body, self._length = self._take(self._length), None
                yield _message(body)
            else:
                return

    def _take(self, size: int) -> bytearray:
        taken = self._buffer[:size]
        del self._buffer[:size]
        return taken

    def _expect(self, header: bytearray) -> Refusal | None:
        # Whatever stands before the last Content-Length is left over from a bad frame.
        if not (lengths := _LENGTH.findall(header)):
            cause = "A message has no valid Content-Length header."
            return Refusal(PARSE_ERROR, cause) if header.strip() else None
        length = int(lengths[-1].lstrip(b"0")[:18] or 0)
        if length > MAX_BODY:
            self._unwanted = length
            return Refusal(PARSE_ERROR, TOO_LARGE)
        self._length = length
        return None


def _message(body: bytearray) -> "Json | Refusal":
    try:
        data = json.loads(body, parse_int=integer)
    except (ValueError, RecursionError) as error:
        return Refusal(PARSE_ERROR, f"A message is not valid JSON: {error}")
    if not isinstance(data, dict) or type(data.get("id")) not in (int, str, type(None)):
        return Refusal(INVALID_REQUEST, "A message must be one object, with a number or string as id.")
    if is_response(data) or (data.get("jsonrpc") == "2.0" and isinstance(data.get("method"), str)):
        return data
    return Refusal(INVALID_REQUEST, 'A message needs "jsonrpc": "2.0" and a method.', data.get("id"))
