"""JSON-RPC messages in LSP's frames. The relay needs this, so it imports nothing slow."""

import json
import re
from collections.abc import Iterator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hook_lsp.wire import Json

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
NO_METHOD = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
CANCELLED = -32800

MAX_BODY = 64 * 1024 * 1024
_MAX_HEADER = 8 * 1024
_HEADER_END = re.compile(rb"\r?\n\r?\n")
_LENGTH = re.compile(rb"content-length:[ \t]*([0-9]{1,18})[ \t]*\r?$", re.IGNORECASE | re.MULTILINE)


class Refusal(Exception):
    """What is answered with an error."""

    def __init__(self, code: int, message: str, request_id: int | str | None = None) -> None:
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

    def feed(self, data: bytes) -> Iterator["Json | Refusal"]:
        """Each message that is now complete."""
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
                    yield Refusal(PARSE_ERROR, f"A message is past the limit of {MAX_BODY >> 20} MiB.")
                elif not blank:
                    yield Refusal(PARSE_ERROR, "A message has no valid Content-Length header.")
            elif len(self._buffer) >= self._length:
                body = bytes(self._buffer[: self._length])
                del self._buffer[: self._length]
                self._length = None
                yield _message(body)
            else:
                return


def _message(body: bytes) -> "Json | Refusal":
    try:
        data = json.loads(body)
    except (ValueError, RecursionError) as error:
        return Refusal(PARSE_ERROR, f"A message is not valid JSON: {error}")
    if not isinstance(data, dict) or type(data.get("id")) not in (int, str, type(None)):
        return Refusal(INVALID_REQUEST, "A message must be one object, with a number or string as id.")
    if is_response(data) or (data.get("jsonrpc") == "2.0" and isinstance(data.get("method"), str)):
        return data
    return Refusal(INVALID_REQUEST, 'A message needs "jsonrpc": "2.0" and a method.', data.get("id"))
