"""A blocking LSP client, which adds as little to a round trip as it can."""

import json
import os
import select
import subprocess
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.figures import expect
from benchmarks.sandbox import HERE, HOOK_LSP, JSON_SERVER, Sandbox
from hook_lsp.base.wire import Json
from hook_lsp.rpc.framing import Frames, frame, is_response

_PATIENCE = 120
_CAPABILITIES = {
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}}
    }
}


class Client:
    def __init__(self, process: subprocess.Popen[bytes], sandbox: Sandbox) -> None:
        assert process.stdin and process.stdout
        self.pid, self._input, self._output = process.pid, process.stdin, process.stdout
        self._frames = Frames()
        self._inbox: deque[Json] = deque()
        self.diagnostics: dict[str, Json] = {}
        """The latest of each file, unless it has been taken."""
        self.capabilities: Json = self.call(
            "initialize", processId=os.getpid(), rootUri=sandbox.project.as_uri(), capabilities=_CAPABILITIES
        )["capabilities"]

    def send(self, data: bytes) -> None:
        self._input.write(data)
        self._input.flush()

    def notify(self, method: str, **params: object) -> None:
        self.send(frame({"method": method, "params": params}))

    def call(self, method: str, **params: object) -> Any:
        self.send(frame({"id": 1, "method": method, "params": params}))
        response = self.wait_for(is_response)
        expect("result" in response, response)
        return response["result"]

    def wait_for(self, is_wanted: Callable[[Json], object]) -> Json:
        while True:
            while not self._inbox:
                self._read()
            message = self._inbox.popleft()
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]
            if is_wanted(message):
                return message

    def _read(self) -> None:
        expect(select.select([self._output], [], [], _PATIENCE)[0], "none in time")
        expect(data := os.read(self._output.fileno(), 1 << 20), "the server has gone")
        for message in self._frames.feed(data):
            if isinstance(message, Exception):
                raise message
            self._inbox.append(message)


@contextmanager
def serving(sandbox: Sandbox, *argv: str) -> Iterator[Client]:
    """A server that has answered `initialize`: hook-lsp, unless another is named."""
    pipe, argv = subprocess.PIPE, argv or (HOOK_LSP, "serve")
    with subprocess.Popen(argv, stdin=pipe, stdout=pipe, cwd=sandbox.project, env=sandbox.env) as process:
        try:
            client = Client(process, sandbox)
            client.notify("initialized")
            yield client
        finally:
            process.terminate()


@contextmanager
def json_server(sandbox: Sandbox) -> Iterator[Client]:
    """VS Code's JSON server. Without our schema it would have nothing to check or to offer."""
    schema = json.loads((HERE.parent / "schemas/claude/config.json").read_text())
    del schema["$schema"]  # it gives up on a draft newer than itself, though it knows every keyword used
    with serving(sandbox, JSON_SERVER, "--stdio") as client:
        settings = {"json": {"schemas": [{"fileMatch": ["settings.json"], "schema": schema}]}}
        client.notify("workspace/didChangeConfiguration", settings=settings)
        yield client
