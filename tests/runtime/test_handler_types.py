import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from tests.support import (
    ABACUS,
    BASH,
    CLAUDE,
    CLAUDE_USER,
    command,
    hooks,
    needs,
)

DENY = {"decision": "block", "reason": "no"}


@pytest.fixture
def web():
    replies = {
        "/deny": (200, json.dumps(DENY)),
        "/empty": (204, ""),
        "/text": (200, "fine"),
        "/cut": (200, json.dumps(DENY)[:-2]),
        "/error": (500, json.dumps(DENY)),
        "/moved": (307, ""),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.seen.append(
                (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            )
            status, body = replies[urlsplit(self.path).path]
            self.send_response(status)
            self.send_header("Location", "/deny")
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/deny", "blocked"),
        ("/empty", "completed"),
        ("/text", "failed"),
        ("/cut", "failed"),
        ("/error", "failed"),
        ("/moved", "failed"),
    ],
)
def test_http_responses(box, web, path, status):
    box.write(CLAUDE, hooks("PreToolUse", {"type": "http", "url": web.url + path}))
    assert box.verdict("PreToolUse", BASH)["runs"][0]["status"] == status
    [(seen, headers, body)] = web.seen
    assert (seen, headers["Content-Type"], body["tool_input"]) == (
        path,
        "application/json",
        BASH["tool_input"],
    )


def test_http_without_a_server_can_fail_closed(box, web):
    web.shutdown()
    web.server_close()
    box.write(CLAUDE, hooks("PreToolUse", {"type": "http", "url": web.url, "onFailure": "block"}))
    assert "could not be reached" in box.verdict("PreToolUse", BASH)["reason"]


@pytest.mark.parametrize(
    ("settings", "expected"), [({}, "a,bX: y,"), ({"httpHookAllowedEnvVars": ["A", "C"]}, "a,,")]
)
def test_headers_get_only_the_allowed_variables(box, web, monkeypatch, settings, expected):
    for name, value in {"A": "a", "B": "b\r\nX: y", "C": "secret"}.items():
        monkeypatch.setenv(name, value)
    handler = {
        "type": "http",
        "url": web.url + "/empty",
        "headers": {"Key": "$A,${B},$C"},
        "allowedEnvVars": ["A", "B"],
    }
    box.write(CLAUDE, hooks("Stop", handler, **settings))
    box.verdict("Stop", {})
    assert web.seen[0][1]["Key"] == expected


@pytest.mark.parametrize(
    ("allowed", "called"),
    [
        ([], False),
        (["http://127.0.0.1:*"], True),
        (["HTTP://127.0.0.1:*/em*"], True),
        (["http://127.0.0.1:*/other"], False),
        (["http://*empty"], False),
        (["*"], True),
    ],
)
def test_the_url_allow_list(box, web, allowed, called):
    box.write(CLAUDE_USER, {"allowedHttpHookUrls": allowed})
    box.write(CLAUDE, hooks("Stop", {"type": "http", "url": web.url + "/empty"}))
    assert (bool(box.verdict("Stop", {})["warnings"]), bool(web.seen)) == (not called, called)


@pytest.mark.parametrize("name", [CLAUDE, ABACUS])
def test_powershell(box, name):
    needs("pwsh", "PowerShell")
    line = (
        '$e = [Console]::In.ReadToEnd() | ConvertFrom-Json; [Console]::Error.Write("$($e.tool_name) '
        '${CLAUDE_PROJECT_DIR}"); exit 2'
    )
    box.write(name, hooks("PreToolUse", command(line, shell="powershell")))
    assert box.verdict("PreToolUse", BASH)["reason"] == f"Bash {box.project}"


NO = {"ok": False, "reason": "no"}
PROMPT = {"type": "prompt", "prompt": r"Under \$5? $ARGUMENTS"}
TOOL = {"type": "mcp_tool", "server": "s", "tool": "t", "input": {"a": ["${tool_input.command}!"]}}


@pytest.mark.parametrize(
    ("event", "handler", "answer", "expected"),
    [
        ("PreToolUse", PROMPT, {"ok": True}, ("completed", True)),
        ("PreToolUse", PROMPT, NO, ("blocked", False)),
        ("PreToolUse", {**PROMPT, "continueOnBlock": True}, NO, ("blocked", True)),
        ("PreToolUse", {**PROMPT, "type": "agent"}, NO, ("blocked", True)),
        ("PermissionRequest", PROMPT, NO, ("completed", True)),
        ("Stop", PROMPT, NO, ("blocked", True)),
        ("Stop", PROMPT, {**NO, "impossible": True}, ("completed", True)),
        ("PreToolUse", PROMPT, {"okay": 1}, ("failed", True)),
        ("PreToolUse", TOOL, {"text": json.dumps(DENY)}, ("blocked", True)),
        ("PreToolUse", TOOL, {"text": "down", "isError": True}, ("failed", True)),
    ],
)
async def test_the_agent_evaluates(editor, start, event, handler, answer, expected):
    editor.evaluation = answer
    talk = await start(hooks(event, handler), "claude", evaluates=["prompt", "agent", "mcp_tool"])
    verdict = await talk.dispatch(event, BASH)
    assert (verdict["runs"][0]["status"], verdict["continue"]) == expected
    [request] = editor.evaluations
    if handler is TOOL:
        assert request["handler"]["input"] == {"a": ["touch x!"]}
    else:
        assert json.loads(request["handler"]["prompt"].removeprefix("Under $5? ")) == request["input"]


async def test_a_type_that_the_agent_does_not_offer_is_skipped_with_a_warning(editor, start):
    verdict = await (await start(hooks("Stop", PROMPT), "claude", evaluates=["agent"])).dispatch("Stop")
    assert (verdict["runs"], editor.evaluations, '"prompt"' in verdict["warnings"][0]) == ([], [], True)


@pytest.mark.parametrize(
    "env",
    [
        {"SSL_CERT_FILE": "/missing.pem"},
        {"ALL_PROXY": "socks5://127.0.0.1:1"},
        {"NO_PROXY": "localhost,fd00::/8,[::1]"},
        {"NO_PROXY": "fd00::/8,[::1],0x7f.1", "HTTP_PROXY": "http://127.0.0.1:1"},
    ],
    ids=str,
)
def test_an_http_guard_is_reached_whatever_the_proxy_and_certificate_variables(box, web, monkeypatch, env):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    url = f"http://0x7f.1:{web.server_port}/deny"  # loopback, under a name that is not exempt from proxies
    box.write(CLAUDE, hooks("PreToolUse", {"type": "http", "url": url}))
    assert box.process("run", "PreToolUse", "--trust").code == 2


@pytest.mark.parametrize(
    ("url", "env", "cause", "decision"),
    [
        ("http://127.0.0.1:1/", {}, "could not be reached", "none"),
        ("https://127.0.0.1:1/", {"SSL_CERT_FILE": "/missing.pem"}, "SSL_CERT_FILE", "ask"),
        ("https://127.0.0.1:1/", {"SSLKEYLOGFILE": "/missing/keys"}, "SSLKEYLOGFILE", "ask"),
        ("http://127.0.0.2:1/", {"HTTP_PROXY": "socks5://127.0.0.1:1"}, "SOCKS", "ask"),
    ],
)
def test_an_http_hook_that_cannot_be_called_fails_alone(box, monkeypatch, url, env, cause, decision):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    box.write(CLAUDE, hooks("PreToolUse", {"type": "http", "url": url}, "echo ran >> ran"))
    verdict = box.process("run", "PreToolUse", "--trust", "--format", "json").json
    assert (verdict["decision"], cause in verdict["warnings"][0], box.ran()) == (decision, True, ["ran"])


def test_a_guard_s_url_that_does_not_parse_drops_the_file(box):
    box.write(
        CLAUDE, hooks("PreToolUse", {"type": "http", "url": "http://127.0.0.1:99999/"}, "echo ran >> ran")
    )
    verdict = box.process("run", "PreToolUse", "--trust", "--format", "json").json
    assert ("its port is not a number" in verdict["warnings"][0], box.ran()) == (True, [])


def test_an_http_hook_goes_through_the_proxy(box, web, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", web.url)
    box.write(CLAUDE, hooks("PreToolUse", {"type": "http", "url": "http://127.0.0.2:1/deny"}))
    assert box.verdict("PreToolUse", BASH)["decision"] == "block"
