"""Values that JSON or Python can hold and most code does not expect, in every param and in hooks' output."""

import json

import pytest

from tests.stress.rig import start_server
from tests.support import ABACUS_USER, CLAUDE_USER, hooks, together

HOLE = "<odd>"
TEXTS = [
    json.dumps(each)
    for each in ("\ud800", "a\0b", "", "file:///\ud800", "file:///%00", "file:///" + "a" * 5000)
]
NUMBERS = ["NaN", "-Infinity", "1e999", "9" * 400, "9" * 5000, "-1"]
NESTED = ["[" * depth + "]" * depth for depth in (90, 900)]
ODD = [*TEXTS, *NUMBERS, *NESTED, "null", "true", "{}", '{"\\ud800=": "\\u0000"}']


def requests(box, session):
    """Each is valid as it stands."""
    workspace, own = box.project.as_uri(), {"sessionId": session}
    call = {"tool_name": "Bash", "tool_input": {"command": "a", "more": 1}}
    opening = {"host": "claude", "workspace": workspace, "sessionId": None, "idleSeconds": 1}
    yield "session/open", {**opening, "settings": [str(box.root / CLAUDE_USER)], "transcriptPath": "t"}
    yield (
        "dispatch",
        {**own, "event": "PreToolUse", "input": {**call, "cwd": "/", "effort": {"level": "low"}}},
    )
    yield "dispatch", {**own, "event": "Stop", "input": {"agent_id": "a", "last_assistant_message": "a"}}
    yield "dispatch", {**own, "event": "Notification", "input": {"message": "a", "notification_type": "a"}}
    yield "authorize", {**own, "toolName": "Bash", "toolInput": call["tool_input"], "toolUseId": "a"}
    yield "authorize", {**own, "toolName": "Write", "toolInput": {"file_path": "a", "content": "a"}}
    yield "toolCall", {**own, "action": "delete", "arguments": {"path": "a"}}
    yield "toolCall", {**own, "action": "mcp", "arguments": {"server": "a", "tool": "b", "input": {}}}
    yield "list", {"workspace": workspace, "sessionId": None}
    yield "history", {"workspace": workspace}
    for event in ("PreToolUse", "PermissionRequest"):
        fired = {"hook_event_name": event, "session_id": "r", "cwd": str(box.project), **call}
        yield "relay", {"run": "abacus", "input": fired, "env": {"CLAUDE_PROJECT_DIR": str(box.project)}}
    yield "session/update", {**own, "attach": ["a"], "detach": ["a"], "cwd": "."}
    yield "dispatch", {**own, "event": "CwdChanged", "input": {"new_cwd": "."}}


def with_holes(value):
    """A copy for each value inside it, with the hole in that one's place."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        for inner in (HOLE, *with_holes(value[key])):
            copy = value.copy()
            copy[key] = inner
            yield copy


async def ask(caller, method, params, odd):
    number = caller.expect()
    body = json.dumps({"jsonrpc": "2.0", "id": number, "method": f"hooks/{method}", "params": params})
    data = body.replace(json.dumps(HOLE), odd).encode()
    caller.writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(data), data))
    return await caller.response(number)


@pytest.mark.parametrize("route", ["stdio", "socket"])
async def test_an_odd_param_is_served_or_refused_by_name_and_never_gets_round_a_guard(box, route):
    for name in (ABACUS_USER, CLAUDE_USER):
        box.write(name, hooks("PreToolUse", "exit 2", matcher="Bash"))
    async with start_server(box) as server:
        caller = server.editor if route == "stdio" else await server.connect()
        session, faults = await server.open(caller, host="claude"), []
        for method, valid in requests(box, session):
            assert "result" in await ask(caller, method, valid, "")
            for params in with_holes(valid):
                for odd in ODD:
                    response = await ask(caller, method, params, odd)
                    result, code = response.get("result") or {}, response.get("error", {}).get("code", -32602)
                    passed = result.get("allowed") and params["toolName"] == "Bash"
                    if code != -32602 or passed or "could not start" in str(result.get("warnings")):
                        faults.append((method, str(params)[-150:], odd[:20], len(odd), str(response)[:150]))
            if method == "session/update":
                await caller.call("hooks/session/update", sessionId=session, cwd=".")
        assert (faults, caller.unexpected, server.log) == ([], [], "")


async def test_a_deny_holds_beside_any_odd_value_that_a_hook_prints(box):
    box.write(CLAUDE_USER, together(hooks("PreToolUse", "cat output")))
    async with start_server(box) as server:
        caller = await server.connect()
        session = await server.open(caller, host="claude")
        for odd in [*TEXTS, NESTED[0], "1e999", "9" * 5000]:
            for decision in ("deny", "allow"):
                fields = {"permissionDecision": decision, "updatedInput": {"command": "a", "more": HOLE}}
                output = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}})
                box.write("project/output", output.replace(json.dumps(HOLE), odd).encode())
                call = {"toolName": "Bash", "toolInput": {"command": "a"}}
                answer = await caller.call("hooks/authorize", sessionId=session, **call)
                assert answer.get("allowed") == (decision == "allow"), (odd[:20], len(odd), str(answer)[:200])
        assert (caller.unexpected, server.log) == ([], "")
