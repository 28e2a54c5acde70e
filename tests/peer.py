"""An agent on an editor's socket, with framing of its own, and the relay as a real process."""

import asyncio
import itertools
import json
from contextlib import asynccontextmanager

from tests.support import COMMAND, Done


class Peer:
    def __init__(self, reader, writer):
        self.reader, self.writer, self.heard, self._ids = reader, writer, [], itertools.count(1)

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def start(self, method, **params):
        self.send(id=(number := next(self._ids)), method=method, params=params)
        return number

    async def receive(self):
        async with asyncio.timeout(60):
            header = await self.reader.readuntil(b"\r\n\r\n")
            return json.loads(await self.reader.readexactly(int(header.split(b":")[1])))

    async def response(self, number):
        while "method" in (message := await self.receive()) or message["id"] != number:
            self.heard.append(message)
        return message

    async def call(self, method, **params):
        response = await self.response(self.start(method, **params))
        return response.get("error") or response["result"]


async def socket_of(editor):
    return (await editor.call("hooks/socket"))["path"]


@asynccontextmanager
async def connect_peer(editor):
    reader, writer = await asyncio.open_unix_connection(await socket_of(editor))
    try:
        yield Peer(reader, writer)
    finally:
        writer.close()


async def start_relay(box, event, fields=None, *flags, env=None):
    """As Claude Code starts it."""
    payload = {"session_id": "s1", "cwd": str(box.project), "hook_event_name": event, **(fields or {})}
    env = {**box.env, "CLAUDECODE": "1", "CLAUDE_PROJECT_DIR": str(box.project), **(env or {})}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(*COMMAND, "relay", *flags, env=env, **pipes)
    process.stdin.write(json.dumps(payload).encode())
    process.stdin.close()
    return process


async def outcome(process):
    out, err = await asyncio.wait_for(process.communicate(), 60)
    return Done(process.returncode, out.decode(), err.decode())


async def relay(box, event, fields=None, *flags, env=None):
    """What it printed, or None."""
    done = await outcome(await start_relay(box, event, fields, *flags, env=env))
    assert (done.code, done.err) == (0, "")
    return done.json if done.out else None
