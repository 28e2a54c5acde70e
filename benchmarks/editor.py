"""From an edit to its diagnostics, and to a completion."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.client import Client, json_server, serving
from benchmarks.figures import Row, expect, medians, timed
from benchmarks.projects import MISTAKE, write_project
from benchmarks.sandbox import Sandbox
from hook_lsp.base.wire import Json
from hook_lsp.rpc.framing import frame

_PEER = "JSON server"
_INCREMENTAL = 2
_HALF_TYPED = '"time"'


class Buffer:
    """An open settings file. Every edit gives one handler a command that it has never had."""

    def __init__(self, client: Client, path: Path) -> None:
        self._client, self._uri, self._version = client, path.as_uri(), 0
        self._lines = path.read_text().splitlines(keepends=True)
        self._line = next(index for index, line in enumerate(self._lines) if MISTAKE in line)
        self._command = self._lines[self._line - 1].removesuffix('",\n')
        self._indent = self._lines[self._line].partition('"')[0]
        self.diagnostics: list[Json] = []
        document = {"uri": self._uri, "languageId": "json", "version": 0, "text": "".join(self._lines)}
        client.notify("textDocument/didOpen", textDocument=document)
        self.settle()

    def to_diagnostics(self) -> float:
        edit = self.edit(MISTAKE)

        def work() -> None:
            self._client.send(edit)
            self.settle()

        return timed(work)[0]

    def to_completion(self) -> float:
        """Of a half-typed key, so the JSON is broken, as it is while one types."""
        edit = self.edit(_HALF_TYPED)
        position = {"line": self._line, "character": len(self._indent + _HALF_TYPED) - 1}

        def work() -> list[str]:
            self._client.send(edit)
            found = self._client.call(
                "textDocument/completion", textDocument={"uri": self._uri}, position=position
            )
            return [item["label"] for item in found["items"]]

        milliseconds, labels = timed(work)
        expect("timeout" in labels, labels)
        return milliseconds

    def to_completion_at_rest(self) -> float:
        milliseconds = self.to_completion()
        self.settle()  # or its check would run in the other server's turn
        return milliseconds

    def edit(self, member: str) -> bytes:
        """The notification, with the whole text or only two lines, as the server has asked."""
        self._version += 1
        changed = [f'{self._command} --step {self._version}",\n', f"{self._indent}{member}\n"]
        self._lines[self._line - 1 : self._line + 1] = changed
        if self._client.capabilities["textDocumentSync"] == _INCREMENTAL:
            start, end = ({"line": self._line + each, "character": 0} for each in (-1, 1))
            change = {"range": {"start": start, "end": end}, "text": "".join(changed)}
        else:
            change = {"text": "".join(self._lines)}
        params = {"textDocument": {"uri": self._uri, "version": self._version}, "contentChanges": [change]}
        self._client.diagnostics.pop(self._uri, None)
        return frame({"method": "textDocument/didChange", "params": params})

    def settle(self) -> None:
        """Waits for the diagnostics of the newest version, which must point at the edit or just after it."""
        latest = self._client.diagnostics
        while not (self._uri in latest and latest[self._uri].get("version", self._version) == self._version):
            self._client.wait_for(lambda _message: True)
        found = self.diagnostics = latest.pop(self._uri)["diagnostics"]
        expect(any(each["range"]["start"]["line"] - self._line in (0, 1) for each in found), found)


def diagnostics(sandbox: Sandbox) -> Iterator[Row]:
    path = write_project(sandbox.project, 20)
    with serving(sandbox) as ours, json_server(sandbox) as peer:
        times = medians(Buffer(ours, path).to_diagnostics, Buffer(peer, path).to_diagnostics, 25, 5)
    yield Row("Edit to diagnostics, 20 handlers", *times, _PEER, 0.1)


def completion(sandbox: Sandbox, handlers: int) -> Iterator[Row]:
    path = write_project(sandbox.project, handlers)
    with serving(sandbox) as ours, json_server(sandbox) as peer:
        buffers = Buffer(ours, path), Buffer(peer, path)
        for buffer in buffers:  # V8 takes many rounds to reach its full speed
            for _ in range(100):
                buffer.to_completion()
            buffer.settle()
        times = medians(buffers[0].to_completion_at_rest, buffers[1].to_completion_at_rest, 30, 2)
    yield Row(f"Edit to completion, {handlers} handlers", *times, _PEER, 3)


def scaling(sandbox: Sandbox) -> Iterator[Row]:
    large, small = (write_project(sandbox.project / str(count), count) for count in (2000, 200))
    with serving(sandbox) as one, serving(sandbox) as other:
        times = medians(Buffer(one, large).to_diagnostics, Buffer(other, small).to_diagnostics, 11, 2)
    yield Row("Edit to diagnostics, 2,000 handlers", *times, "200 handlers", 12)
