"""One line of ACP."""

import json
from typing import Any

from hook_lsp.base.frozen import frozen
from hook_lsp.base.json_limits import MAX_OUTER_NESTING, broken_limit
from hook_lsp.base.wire import Json
from hook_lsp.rpc.framing import INVALID_REQUEST, PARSE_ERROR, Refusal

Id = int | float | str | None


@frozen
class Message:
    line: bytes
    """The raw line, so that an unchanged message is passed on byte for byte."""
    data: Json
    """Empty for a line that is no message, such as a banner."""

    @staticmethod
    def of(**fields: object) -> "Message":
        data = {"jsonrpc": "2.0", **fields}
        return Message(json.dumps(data, separators=(",", ":")).encode() + b"\n", data)

    @staticmethod
    def read(line: bytes) -> "Message":
        """Parses a line. Refuses one that cannot be judged here, and that the other side might act on."""
        text = (
            line.decode("utf-8", "replace").replace("\ufeff", " ", line.startswith(b"\xef\xbb\xbf")).strip()
        )
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            if text.lstrip("[ \t").startswith("{"):
                raise Refusal(PARSE_ERROR, f"A message is not valid JSON: {error}") from None
            return Message(line, {})
        if isinstance(data, list) and any(isinstance(each, dict) for each in data):
            raise Refusal(INVALID_REQUEST, "ACP version 1 has no batches.")
        if isinstance(data, dict) and (not isinstance(data.get("id"), Id) or broken_limit(data.get("id"))):
            raise Refusal(INVALID_REQUEST, "An id must be a number or a string.")
        return Message(line, data if isinstance(data, dict) else {})._fit_for_hooks()

    def _fit_for_hooks(self) -> "Message":
        """A response that no hook could read becomes an error, as its request is still waiting."""
        if (cause := broken_limit(self.data, MAX_OUTER_NESTING)) is None:
            return self
        reason = f"hook-lsp refused a message: {cause}."
        if self.is_response:
            return self.refuse(INVALID_REQUEST, reason)
        raise Refusal(INVALID_REQUEST, reason, self.id)

    @property
    def id(self) -> Id:
        return self.data.get("id")

    @property
    def method(self) -> str:
        return text_at(self.data, "method")

    @property
    def params(self) -> Json:
        return object_at(self.data, "params")

    @property
    def result(self) -> Json:
        return object_at(self.data, "result")

    @property
    def error(self) -> str | None:
        if self.data.get("error") is None:
            return None
        return text_at(self.data, "error", "message") or "An error without a message."

    @property
    def is_request(self) -> bool:
        return "method" in self.data and "id" in self.data

    @property
    def is_response(self) -> bool:
        return "method" not in self.data and "id" in self.data

    def with_params(self, **changes: object) -> "Message":
        params = self.params | changes
        return self if params == self.params else Message.of(**self.data | {"params": params})

    def answer(self, **result: object) -> "Message":
        return Message.of(id=self.id, result=result)

    def refuse(self, code: int, reason: str) -> "Message":
        return Message.of(id=self.id, error={"code": code, "message": reason})


def value_at(data: object, *keys: str) -> Any:
    """Gets a nested value. Either side may send anything, so a field of the wrong type counts as absent."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def text_at(data: object, *keys: str) -> str:
    return value if isinstance(value := value_at(data, *keys), str) else ""


def object_at(data: object, *keys: str) -> Json:
    return value if isinstance(value := value_at(data, *keys), dict) else {}


def list_at(data: object, *keys: str) -> list[Any]:
    return value if isinstance(value := value_at(data, *keys), list) else []
