"""The vendors' tables of events, row by row, against both `hook-lsp run` and a live conversation."""

import json
from contextlib import nullcontext

import pytest
from anyio.from_thread import start_blocking_portal

from hook_lsp.hosts import HOSTS
from tests.client import start_editor
from tests.support import ABACUS_USER, BASH, command, hooks, prints, says

COMMON = "session_id transcript_path cwd permission_mode hook_event_name"
CALL, STOP = "tool_name tool_input tool_use_id", "stop_hook_active last_assistant_message background_tasks"
ABACUS = {
    # Its own fields, what the matcher sees, whether exit 2 blocks, and what becomes context.
    "PreToolUse": (CALL, "tool_name=Bash", True, "json"),
    "PermissionRequest": (f"{CALL} permission_suggestions", "tool_name=Bash", False, None),
    "PermissionDenied": (f"{CALL} reason", "tool_name=Bash", False, None),
    "PostToolUse": (f"{CALL} tool_response duration_ms", "tool_name=Bash", True, "json"),
    "PostToolUseFailure": (f"{CALL} error is_interrupt", "tool_name=Bash", True, "json"),
    "UserPromptSubmit": ("prompt", None, True, "text"),
    "Stop": (STOP, None, True, "json"),
    "StopFailure": ("error error_details last_assistant_message", "error=rate_limit", False, None),
    "SubagentStart": ("agent_id agent_type", "agent_type=Explore", False, "json"),
    "SubagentStop": (f"{STOP} agent_id agent_type", "agent_type=Explore", True, "json"),
    "SessionStart": ("source model", "source=fork", False, "text"),
    "SessionEnd": ("reason", "reason=logout", False, None),
    "Notification": ("message title notification_type", "notification_type=agent_needs_input", False, None),
    "PreCompact": ("trigger", "trigger=manual", True, None),
    "PostCompact": ("trigger compact_summary", "trigger=auto", False, None),
    "CwdChanged": ("old_cwd new_cwd", None, False, None),
    "ConfigChange": ("source file_path", "source=user_settings", False, None),
    "PostModelSwitch": ("from_model to_model requested_model source", "to_model=large", False, "text"),
}
HIPMMCODE_BLOCKS = {
    "SessionStart": False,
    "UserPromptSubmit": True,
    "PreToolUse": True,
    "PostToolUse": False,
    "Stop": False,
    "SessionEnd": False,
}
ONLY_THE_AGENT_KNOWS = (
    "permission_suggestions duration_ms last_assistant_message error_details model title file_path"
)


@pytest.fixture(params=["run", "conversation"])
def route(request):
    return request.param


@pytest.fixture
def fire(box, route):
    """Gives an event these handlers, and fires it."""

    async def converse(host, event, given):
        conversation = await editor.conversation(host)
        verdict = await conversation.dispatch(event, given)
        await conversation.call("session/close")
        return verdict

    def fire(event, *handlers, matcher=None, host="abacus"):
        subject = ABACUS[event][1]
        given = BASH if subject == "tool_name=Bash" else dict([subject.split("=")] if subject else [])
        path = ABACUS_USER if host == "abacus" else "home/.hipmmcode/config.json"
        box.write(path, hooks(event, *handlers, matcher=matcher))
        return (
            portal.call(converse, host, event, given) if editor else box.verdict(event, given, "--host", host)
        )

    with (
        start_blocking_portal() as portal,
        nullcontext() if route == "run" else portal.wrap_async_context_manager(start_editor(box)) as editor,
    ):
        yield fire


def test_the_tables_here_have_every_event():
    assert (HOSTS["abacus"].events.keys(), HOSTS["hipmmcode"].events.keys()) == (
        ABACUS.keys(),
        HIPMMCODE_BLOCKS.keys(),
    )


def test_abacus_input_fields(fire, route):
    left_out = set() if route == "run" else set(ONLY_THE_AGENT_KNOWS.split())
    for event, (own, *_) in ABACUS.items():
        payload = json.loads((fire(event, "cat >&2"))["runs"][0]["stderr"])
        assert (event, set(payload)) == (event, {*COMMON.split(), *own.split()} - left_out)


def test_abacus_matchers(fire):
    for event, (_, subject, *_) in ABACUS.items():
        ran = [
            bool((fire(event, "true", matcher=matcher))["runs"])
            for matcher in (f"Other, {(subject or 'Any').split('=')[-1]}", "Other")
        ]
        assert (event, ran) == (event, [True, subject is None])


def test_abacus_blocks(fire):
    ways = ("echo No >&2; exit 2", prints({"decision": "block", "reason": "No"}))
    for event, (_, _, blocks, _) in ABACUS.items():
        by_exit, by_json = [fire(event, each) for each in ways]
        expected = ("block", "No") if blocks else ("none", None)
        assert (event, [(each["decision"], each["reason"]) for each in (by_exit, by_json)]) == (
            event,
            [expected] * 2,
        )
        assert blocks or "No" in "".join(by_exit["messages"])
        assert (fire(event, command("exit 2", async_=True)))["decision"] == "none"


def test_abacus_context(fire):
    for event, (*_, source) in ABACUS.items():
        verdict = fire(event, "echo text", says(event, additionalContext="json"))
        expected = {"text": ["text", "json"], "json": ["json"], None: []}[source]
        assert (event, verdict["context"]) == (event, expected)


def test_abacus_fields_for_every_event(fire):
    long = "x" * 10_001
    for event in ABACUS:
        verdict = fire(event, prints({"continue": False, "stopReason": long, "systemMessage": long}))
        assert (event, verdict["continue"], verdict["context"]) == (event, False, [])
        assert all(9_000 < len(each) <= 10_000 for each in (verdict["stopReason"], *verdict["messages"]))
        assert len(verdict["messages"]) == 1


def test_abacus_continue_false_lets_the_agent_stop(fire):
    for event in ("Stop", "SubagentStop"):
        assert (fire(event, "exit 2", prints({"continue": False})))["decision"] == "none"


def test_hipmmcode_blocks_and_context(fire):
    ways = ("echo No >&2; exit 2", prints({"decision": "block", "reason": "No"}))
    for event, blocks in HIPMMCODE_BLOCKS.items():
        for way in ways:
            verdict = fire(event, way, host="hipmmcode")
            assert (event, verdict["reason"]) == (event, "No" if blocks else None)
    for event in ("UserPromptSubmit", "PostToolUse"):
        assert (fire(event, prints({"additionalContext": "A"}), host="hipmmcode"))["context"] == ["A"]
