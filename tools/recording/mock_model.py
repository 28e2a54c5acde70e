"""A scripted model on loopback. It implements Anthropic's, Google's and OpenAI's APIs.

    with MockModel({"tool_name": "Bash", "tool_input": {"command": "touch x"}}, "Finished.") as model:
        ...
    assert "blocked" in model.told

Each step of the script is a tool call, a text, or an HTTP error status. When the script has run out,
the answer is "done".
"""

import json
import threading
import uuid
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Self

from hook_lsp.base.wire import Json

Step = Json | str | int


class MockModel(ThreadingHTTPServer):
    def __init__(self, *script: Step) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = list(script)
        self.requests: list[Json] = []
        """Their bodies. An agent's side requests, which offer no tools, are left out."""
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    @property
    def told(self) -> str:
        """The conversation as the model last got it, as JSON text."""
        last = self.requests[-1] if self.requests else {}
        if "input" in last:  # a subagent's requests come between the others
            return json.dumps([each["input"] for each in self.requests], ensure_ascii=False)
        return json.dumps(last.get("messages") or last.get("contents") or [], ensure_ascii=False)

    def step(self, request: Json) -> Step:
        # Codex offers its newer models their tools in the input.
        if not any(each.get("tools") for each in (request, *request.get("input", ()))):
            return "done"
        self.requests.append(request)
        return self.script.pop(0) if self.script else "done"


class _Handler(BaseHTTPRequestHandler):
    server: MockModel

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path or "countTokens" in self.path:
            self._send("application/json", json.dumps({"input_tokens": 1, "totalTokens": 1}))
        elif isinstance(step := self.server.step(request), int):
            self.send_error(step)
        elif self.path.endswith("/chat/completions"):
            self._send("application/json", json.dumps(_chat(step)))
        elif ":generateContent" in self.path:
            self._send("application/json", json.dumps(_gemini(step)))
        elif ":streamGenerateContent" in self.path:
            chunk = _gemini(step)
            self._send("text/event-stream", f"data: {json.dumps(chunk)}\n\n")
        else:
            is_openai = self.path.endswith("/responses")
            events = _responses(step) if is_openai else _anthropic(step, request.get("model"))
            lines = (
                f"event: {name}\ndata: {json.dumps({'type': name, **body})}\n\n" for name, body in events
            )
            self._send("text/event-stream", "".join(lines))

    def _send(self, content_type: str, text: str) -> None:
        body = text.encode()
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *_: object) -> None:
        pass


def _anthropic(step: Json | str, model: object) -> Iterator[tuple[str, Json]]:
    start: Json
    unique, usage = uuid.uuid4().hex, {"input_tokens": 1, "output_tokens": 1}
    if isinstance(step, str):
        start, delta, why = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    else:
        start = {"type": "tool_use", "id": f"toolu_{unique}", "name": step["tool_name"], "input": {}}
        delta, why = {"type": "input_json_delta", "partial_json": json.dumps(step["tool_input"])}, "tool_use"
    message = {"id": f"msg_{unique}", "type": "message", "role": "assistant", "model": model}
    yield "message_start", {"message": {**message, "content": [], "usage": usage}}
    yield "content_block_start", {"index": 0, "content_block": start}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": why}, "usage": usage}
    yield "message_stop", {}


def _responses(step: Json | str) -> Iterator[tuple[str, Json]]:
    """A call whose input is a string goes to a tool that takes free text. A call may have a `namespace`."""
    item: Json
    unique = uuid.uuid4().hex
    if isinstance(step, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step}]}
    else:
        item = {"call_id": f"call_{unique}", "name": step["tool_name"], "namespace": step.get("namespace")}
        if isinstance(given := step["tool_input"], str):
            item |= {"type": "custom_tool_call", "input": given}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(given)}
    response = {"id": f"resp_{unique}", "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
    yield "response.created", {"response": response}
    yield "response.output_item.done", {"item": item}
    yield "response.completed", {"response": response}


def _chat(step: Json | str) -> Json:
    """A call may have a list of others `beside` it, which the model makes at the same time."""
    unique = uuid.uuid4().hex
    message: Json = {"role": "assistant", "content": step if isinstance(step, str) else None}
    if not isinstance(step, str):
        message["tool_calls"] = [_chat_call(each) for each in (step, *step.get("beside", ()))]
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": "stop" if isinstance(step, str) else "tool_calls",
    }
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return {"id": f"chat_{unique}", "object": "chat.completion", "choices": [choice], "usage": usage}


def _chat_call(call: Json) -> Json:
    """As in `_responses`, a string is the input of a tool that takes free text."""
    key, name, given = f"call_{uuid.uuid4().hex}", call["tool_name"], call["tool_input"]
    if isinstance(given, str):
        return {"id": key, "type": "custom", "custom": {"name": name, "input": given}}
    return {"id": key, "type": "function", "function": {"name": name, "arguments": json.dumps(given)}}


def _gemini(step: Json | str) -> Json:
    part: Json
    if isinstance(step, str):
        part = {"text": step}
    else:
        part = {"functionCall": {"name": step["tool_name"], "args": step["tool_input"]}}
    return {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
