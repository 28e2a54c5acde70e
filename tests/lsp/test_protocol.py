"""Raw bytes on the server's stdin."""

import json
import random
import subprocess
import sys

import pytest

from hook_lsp.rpc.framing import Frames
from tests.support import COMMAND


def frame(body):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def request(number, method, params=None):
    return frame({"jsonrpc": "2.0", "id": number, "method": method, "params": params})


START = request("start", "initialize", {"capabilities": {}, "processId": None, "rootUri": None})
EXIT = frame({"jsonrpc": "2.0", "method": "exit"})


def converse(data):
    done = subprocess.run([*COMMAND, "serve"], input=data, capture_output=True, timeout=60)
    assert b"Traceback" not in done.stderr + done.stdout
    return done.returncode, list(Frames().feed(done.stdout))


@pytest.mark.parametrize(
    ("data", "number", "code", "cause"),
    [
        (frame(b"{nope"), None, -32700, "not valid JSON"),
        (frame(b"\xff\xff\xff\xff"), None, -32700, "not valid JSON"),
        (frame(b"[" * 100_000), None, -32700, "not valid JSON"),
        (b"Content-Length: many\r\n\r\n{}", None, -32700, "Content-Length"),
        (b"Content-Length: 5\r\n\r\n" + b'{"jsonrpc": "2.0"}', None, -32700, "not valid JSON"),
        (frame([1]), None, -32600, "one object"),
        (frame({"id": 1, "method": "hooks/list"}), 1, -32600, "jsonrpc"),
        (request(1, "hooks/nope"), 1, -32601, "hooks/nope"),
        (request(1, "textDocument/hover", {"textDocument": {"uri": "file:///a"}}), 1, -32602, "position"),
        (request(1, "hooks/dispatch", []), 1, -32602, "params"),
        (request(1, "hooks/dispatch", {"sessionId": "a", "event": 5}), 1, -32602, "event"),
        (request(1, "hooks/dispatch", {"sessionId": "a", "event": "Stop"}), 1, -32602, "sessionId"),
        (
            request(1, "hooks/session/open", {"host": "windsurf", "workspace": "file:///"}),
            1,
            -32602,
            "host: must be abacus",
        ),
        (request(1, "hooks/session/open", {"host": "claude", "workspace": "/"}), 1, -32602, "workspace"),
        (
            request(1, "hooks/session/open", {"host": "claude", "workspace": "file:///gone"}),
            1,
            -32602,
            "not a folder",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_answered_and_the_server_goes_on(data, number, code, cause):
    _, replies = converse(START + data + request("after", "hooks/history"))
    by_id = {each["id"]: each for each in replies}
    assert (by_id[number]["error"]["code"], cause in by_id[number]["error"]["message"]) == (code, True)
    assert by_id["after"]["result"] == {"runs": [], "skips": []}


def test_requests_outside_the_servers_life_are_answered(box):
    code, replies = converse(request(1, "hooks/history") + START + EXIT)
    assert (code, replies[0]["error"]["code"]) == (1, -32002)
    with subprocess.Popen(
        [*COMMAND, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as server:
        server.stdin.write(START + request(2, "shutdown"))
        frames, seen = Frames(), []
        while len(seen) < 2:
            seen += frames.feed(server.stdout.read(1 << 16))
        rest, _ = server.communicate(request(3, "hooks/history") + EXIT, 60)
    assert seen[1] == {"jsonrpc": "2.0", "id": 2, "result": None}
    assert (server.returncode, next(frames.feed(rest))["error"]["code"]) == (0, -32600)


@pytest.mark.parametrize("seed", range(5))
def test_frames_survive_any_chunking_and_junk_between_them(seed):
    rng = random.Random(seed)
    bodies = [
        {"id": each, "result": rng.randbytes(rng.randrange(200)).decode("latin-1")} for each in range(50)
    ]
    data = b"".join(rng.randbytes(rng.randrange(20)) + frame(body) for body in bodies)
    frames, found = Frames(), []
    while data:
        size = rng.randint(1, 64)
        found, data = [*found, *frames.feed(data[:size])], data[size:]
    assert [each for each in found if isinstance(each, dict)] == bodies


def test_the_server_starts_without_what_only_calls_need():
    program = "import sys, hook_lsp.cli as c; c.main(['serve']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run(
        [sys.executable, "-c", program], input=START + EXIT, capture_output=True, timeout=60
    )
    loaded = set(done.stderr.decode().split())
    assert (b'"capabilities"' in done.stdout, "pygls" in loaded) == (True, True)
    assert not loaded & {"pydantic", "httpx", "hook_lsp.runtime.session", "hook_lsp.checks.topics"}
