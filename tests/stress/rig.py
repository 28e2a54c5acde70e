"""A server with few descriptors, and callers that keep many requests in flight."""

import asyncio
import json
import os
import signal
import subprocess
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.peer import Peer
from tests.support import COMMAND, needs, ps

PATIENCE = 120
"""Seconds after which an answer counts as lost."""


class Caller(Peer):
    """On stdio or on the socket. By default it says yes to every prompt, so only a hook or a rule refuses."""

    def __init__(self, reader, writer):
        super().__init__(reader, writer)
        self.answers, self.unexpected, self.notices = {}, [], []
        self.choice, self.trust_choice = "Allow once", "Trust"
        self.reading = asyncio.create_task(self._read())

    def expect(self):
        """The id for a new request."""
        self.answers[number := next(self._ids)] = asyncio.get_running_loop().create_future()
        return number

    def start(self, method, **params):
        self.send(id=(number := self.expect()), method=method, params=params)
        return number

    async def response(self, number):
        answer = self.answers[number]
        await asyncio.wait([answer, self.reading], timeout=PATIENCE, return_when=asyncio.FIRST_COMPLETED)
        assert answer.done(), f"request {number} got no answer"
        return self.answers.pop(number).result()

    def cancel(self, number):
        self.send(method="$/cancelRequest", params={"id": number})

    def hang_up(self):
        self.reading.cancel()
        self.writer.transport.abort()

    async def _read(self):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while header := await self.reader.readuntil(b"\r\n\r\n"):
                body = await self.reader.readexactly(int(header.split()[1]))
                self._take(json.loads(body.decode(), parse_constant=self.unexpected.append))

    def _take(self, message):
        if "method" not in message:
            answer = self.answers.get(message["id"])
            (self.unexpected.append if answer is None or answer.done() else answer.set_result)(message)
        elif "id" in message:
            offered = [each["title"] for each in message["params"].get("actions", ())]
            title = self.choice if self.choice in offered else self.trust_choice
            self.send(id=message["id"], result={"title": title})
        else:
            self.notices.append(message)


class Server:
    def __init__(self, box, process, editor, socket):
        self.box, self.process, self.editor, self.socket = box, process, editor, socket

    async def connect(self):
        return Caller(*await asyncio.open_unix_connection(self.socket))

    async def open(self, caller, **params):
        params = {"host": "abacus", "workspace": self.box.project.as_uri(), **params}
        return (await caller.call("hooks/session/open", **params))["sessionId"]

    @property
    def log(self):
        return (self.box.root / "stderr").read_text()

    def holdings(self):
        """How many descriptors and threads it has, on a system that tells."""
        folders = (Path(f"/proc/{self.process.pid}", name) for name in ("fd", "task"))
        return {each.name: len(os.listdir(each)) for each in folders if each.exists()}

    def processes(self):
        """Its children, zombies included, and the orphans that name a file of the project."""
        rows = (line.split(None, 2) for line in ps("-Aww", "-o", "pid=,ppid=,args=").splitlines())
        return {
            int(pid): command
            for pid, parent, command in rows
            if int(parent) == self.process.pid or f"{self.box.project}/" in command
        }


@asynccontextmanager
async def start_server(box):
    """With the soft limit of macOS."""
    needs("ps", "procps")  # to clean up
    command, pipe = ["sh", "-c", 'ulimit -S -n 256 && exec "$@"', "sh", *COMMAND, "serve"], subprocess.PIPE
    with open(box.root / "stderr", "ab") as log:
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, stderr=log)
    server = Server(box, process, Caller(process.stdout, process.stdin), None)
    try:
        await server.editor.call("initialize", capabilities={"window": {"workDoneProgress": True}})
        server.socket = (await server.editor.call("hooks/socket"))["path"]
        yield server
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        for pid in server.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        await process.wait()
