"""What scripts print and exit with under Gemini CLI. Each case is also run, to confirm the finding."""

import json

import pytest

from hook_lsp.checks.codes import TOPICS
from tests.support import hooks, needs, script

GEMINI = "project/.gemini/settings.json"
NAMES = next(names for each in TOPICS.values() if "exit-one" in (names := {code.name for code in each}))
TOOL, SHELL = "BeforeTool", "run_shell_command"
CALL = {"tool_name": SHELL, "tool_input": {"command": "touch x"}}
RUN = "$GEMINI_PROJECT_DIR/guard"
NO = "echo Blocked >&2; exit 2"


def echo(output):
    return f"echo '{json.dumps(output)}'"


def specific(**fields):
    return echo({"hookSpecificOutput": fields})


DENY = echo({"decision": "deny", "reason": "no"})


def codes(box, event, *lines, matcher=None):
    found = box.findings(GEMINI, hooks(event, *lines, matcher=matcher))
    return " ".join(each["code"] for each in found if each["code"] in NAMES)


def run(box, event, given=None):
    return box.verdict(event, given or (CALL if event == TOOL else {}), "--host", "gemini")


GUARDS = [
    (NO, ""),
    ("grep -q touch && exit 2", "cannot-block"),
    ("if grep -q touch; then exit 2; fi", "cannot-block"),
    ("grep -o touch && exit 2", ""),
    ("ls /no/such/folder || exit 2", ""),
    ("echo Blocked >/dev/null; exit 2", "cannot-block"),
    ("echo '{}'; exit 2", "cannot-block"),
    (f"echo '{{}}'; if grep -q touch; then {NO}; fi", "cannot-block"),
    (f"{echo({'error': 'no'})} >&2; exit 2", "cannot-block"),
    ("echo Blocked; echo '{}'; exit 2", ""),
    ("""what=$(echo deny | tr a a); echo "{\\"decision\\": \\"$what\\"}"; exit 2""", ""),
    ("echo Blocked; exit 2", ""),
    ("echo Blocked >&2; exit 3", ""),
    ("grep -q touch && exit 3", "exit-one"),
    ("echo Blocked >&2; exit 1", "exit-one"),
    ("grep -q '.gemini/\\|touch' && { echo Blocked >&2; exit 1; }", "exit-one"),
    ("bash -euo pipefail -c 'echo Blocked >&2; exit 1'", "exit-one"),
    ("(echo Blocked >&2; exit 3) || true", "swallowed-block"),
    (DENY, ""),
    (f"{DENY}; exit 1", ""),
    (f"{DENY} >&2", ""),
    (f"echo Checking; {DENY} >&2", "invalid-output"),
    (f"echo Checking >&2; {DENY} >&2", "invalid-output"),
    (f"echo Checking; {DENY}", "invalid-output"),
    (echo({"decision": "reject"}), "invalid-output"),
    (echo({"permissionDecision": "deny"}), "invalid-output"),
    (specific(hookEventName="PreToolUse", permissionDecision="deny"), "invalid-output"),
    (specific(permissionDecision="deny") + "; exit 2", "invalid-output"),
    (echo({"systemMessage": "no", "hookSpecificOutput": {"permissionDecision": "deny"}}), "invalid-output"),
    (echo({"decision": "deny", "hookSpecificOutput": {"permissionDecision": "deny"}}), ""),
    (f'if [ -n "${{GEMINI_CWD}}" ]; then {DENY}; else {specific(permissionDecision="deny")}; fi', ""),
]


@pytest.mark.parametrize(("line", "expected"), GUARDS)
def test_a_guard_is_reported_unless_it_blocks(box, line, expected):
    assert codes(box, TOOL, line) == expected
    assert (run(box, TOOL)["decision"] == "block") == (not expected)


@pytest.mark.parametrize(
    ("line", "text", "expected"),
    [
        (f"{RUN} 2>&1", f"#!/bin/sh\n{NO}", ""),
        (f"{RUN} 2>/dev/null", f"#!/bin/sh\n{NO}", "cannot-block"),
        (f"echo Blocked; {RUN}", "#!/bin/sh\nexit 2", ""),
        (RUN, "#!/usr/bin/env python3\nimport sys\nif 'touch' in input():\n    sys.exit(2)", "cannot-block"),
        (RUN, "#!/usr/bin/env python3\nimport sys\nprint('No')\nsys.exit(2)", ""),
        ("${NO_SUCH_FOLDER:-.}/guard", "#!/bin/sh\nexit 2", "cannot-block"),
    ],
)
def test_a_script_is_reported_unless_it_blocks(box, line, text, expected):
    needs("python3", "Python")
    box.write("project/guard", script(text))
    assert codes(box, TOOL, line) == expected
    assert (run(box, TOOL)["decision"] == "block") == (not expected)


@pytest.mark.parametrize("event", ["SessionStart", "BeforeAgent"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("echo Use pnpm", "invalid-output"),
        ("cat notes.md", "invalid-output"),
        (echo({"additionalContext": "Use pnpm"}), "invalid-output"),
        (specific(additionalContext="Use pnpm"), ""),
    ],
)
def test_context_is_reported_unless_the_model_gets_it(box, event, line, expected):
    box.write("project/notes.md", "Use pnpm")
    assert codes(box, event, line) == expected
    assert run(box, event)["context"] == ([] if expected else ["Use pnpm"])


@pytest.mark.parametrize(
    ("event", "line", "code", "key", "value"),
    [
        (TOOL, "grep -q touch && exit 2", "cannot-block", "decision", "block"),
        (TOOL, "grep -q touch && exit 1", "exit-one", "decision", "block"),
        (
            TOOL,
            specific(hookEventName="PreToolUse", permissionDecision="deny", permissionDecisionReason="why"),
            "invalid-output",
            "reason",
            "why",
        ),
        (TOOL, specific(updatedInput={"command": "ls"}), "invalid-output", "updatedInput", {"command": "ls"}),
        ("BeforeAgent", echo({"additionalContext": "x"}), "invalid-output", "context", ["x"]),
    ],
)
def test_a_fix_makes_the_hook_work(box, after_fix, event, line, code, key, value):
    box.write(GEMINI, hooks(event, line))
    assert run(box, event).get(key) != value
    box.write(GEMINI, {"hooks": {event: [after_fix(hooks(event, line), code, GEMINI)]}})
    assert run(box, event)[key] == value


@pytest.mark.parametrize(
    ("event", "field", "expected"),
    [
        (TOOL, ".tool_input.command", ""),
        (TOOL, ".timestamp", ""),
        (TOOL, ".tool_use_id", "unknown-input"),
        (TOOL, ".permission_mode", "unknown-input"),
        (TOOL, ".tool_input.cmd", "unknown-input"),
        ("AfterTool", ".tool_response.llmContent", ""),
        ("AfterTool", ".tool_response.stdout", "unknown-input"),
        ("AfterAgent", ".prompt_response", ""),
        ("AfterAgent", ".last_assistant_message", "unknown-input"),
    ],
)
def test_a_field_is_reported_unless_it_is_sent(box, event, field, expected):
    needs("jq", "jq")
    on_tool = "Tool" in event
    assert codes(box, event, f"jq {field} > gemini.log", matcher=SHELL if on_tool else None) == expected
    run(box, event, CALL if on_tool else {})
    assert ((box.project / "gemini.log").read_text() == "null\n") == bool(expected)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (DENY, "stop-loop"),
        ("echo Again; exit 3", "stop-loop"),
        (f"grep -q 'stop_hook_active.: *true' && exit 0; {DENY}", ""),
    ],
)
def test_a_stop_hook_is_reported_if_it_blocks_again(box, line, expected):
    assert codes(box, "AfterAgent", line) == expected
    assert (run(box, "AfterAgent", {"stop_hook_active": True})["decision"] == "block") == bool(expected)


def test_rewrites_conflict_unless_the_hooks_run_in_order(box):
    config = hooks(TOOL, *(specific(tool_input={"command": each}) for each in "ab"), matcher=SHELL)
    assert "rival-rewrites" in [each["code"] for each in box.findings(GEMINI, config)]
    config["hooks"][TOOL][0]["sequential"] = True
    assert "rival-rewrites" not in [each["code"] for each in box.findings(GEMINI, config)]
