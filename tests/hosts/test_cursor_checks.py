"""Findings in Cursor's file: only what its docs state plainly."""

import json

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.syntax.json.edits import apply
from tests.hosts.test_cursor import CURSOR, flat
from tests.support import CLAUDE, hooks

NO = """echo '{"permission": "deny", "agent_message": "No."}'"""
YES = """echo '{"continue": true, "permission": "allow"}'"""
GUARD = f"if grep -q rm; then {NO}; else {YES}; fi"


def codes(box, config, name=CURSOR):
    return [each["code"] for each in box.findings(name, config) if each["severity"] != "hint"]


@pytest.mark.parametrize(
    ("event", "handler"),
    [
        ("beforeShellExecution", {"command": GUARD, "matcher": "curl|wget|nc ", "failClosed": True}),
        ("beforeShellExecution", {"type": "prompt", "prompt": "Is it safe?", "model": "m", "timeout": 9}),
        ("beforeMCPExecution", {"command": GUARD, "matcher": "linear"}),
        ("preToolUse", {"command": GUARD, "matcher": "Write|Delete|StrReplace|MCP:query"}),
        ("preToolUse", {"command": GUARD, "matcher": "MCP:.*"}),
        ("preToolUse", {"command": "jq -r .tool_input.path >> log", "matcher": "Write"}),
        ("sessionEnd", {"command": "test -e log; [ $? -eq 2 ] && exit 2; exit 0"}),
        ("preToolUse", {"command": """echo '{"decision": "allow"}'"""}),
        ("afterFileEdit", {"command": "true", "event": "afterFileEdit"}),
        ("afterFileEdit", {"command": "echo Formatted. >&2", "matcher": "Write|TabWrite"}),
        ("beforeSubmitPrompt", {"command": """grep -q key && echo '{"continue": false}'"""}),
        ("stop", {"command": """make || echo '{"followup_message": "Fix it."}'""", "loop_limit": None}),
        ("sessionEnd", {"command": 'echo "$CURSOR_VERSION $CURSOR_TRANSCRIPT_PATH" >> log'}),
    ],
)
def test_a_sound_hook(box, event, handler):
    assert codes(box, flat(**{event: handler})) == []


@pytest.mark.parametrize(
    ("event", "handler", "code"),
    [
        ("preToolUse", {"command": GUARD, "matcher": "Bash"}, "dead-matcher"),
        ("beforeReadFile", {"command": "echo No. >&2; exit 2", "matcher": r"\.env$"}, "dead-matcher"),
        ("preToolUse", """grep -q rm && echo '{"permission": "ask"}'""", "cannot-block"),
        ("afterFileEdit", "grep -q key && { echo No. >&2; exit 2; }", "cannot-block"),
        ("beforeShellExecution", "echo Checking.", "blocks-by-accident"),
        ("beforeShellExecution", """grep -q rm && echo '{"permission": "block"}'""", "invalid-output"),
        (
            "beforeShellExecution",
            {"command": f"if grep -q rm; then {NO}; fi", "failClosed": True},
            "blocks-by-accident",
        ),
        (
            "beforeShellExecution",
            {"command": f"grep -q rm || exit 0; {NO}", "failClosed": True},
            "blocks-by-accident",
        ),
        ("beforeShellExecution", "jq -r .tool_input.command >> log", "unknown-input"),
        ("beforeShellExecution", "jq -r .input.command >> log", "unknown-input"),
        ("preToolUse", """if [ "$(jq -r .tool_name)" = Bash ]; then exit 2; fi""", "dead-comparison"),
        ("stop", {"command": "true", "timeout": 30000}, "timeout-unit"),
        ("PreToolUse", "true", "unknown-event"),
    ],
)
def test_a_faulty_hook(box, event, handler, code):
    assert codes(box, flat(**{event: handler})) == [code]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"hooks": {"stop": [{"command": "true"}]}}, flat(stop="true")),
        (
            flat(preToolUse={"matcher": "Shell", "hooks": [{"command": "true"}, {"command": ":"}]}),
            flat(preToolUse=[{"matcher": "Shell", "command": each} for each in ("true", ":")]),
        ),
        (
            flat(preToolUse={"matcher": "mcp__db__query", "command": "true"}),
            flat(preToolUse={"matcher": "MCP:query", "command": "true"}),
        ),
        (
            flat(afterFileEdit="jq -r .tool_input.file_path >> log"),
            flat(afterFileEdit="jq -r .file_path >> log"),
        ),
    ],
)
def test_a_fix(box, before, after):
    path = box.write(CURSOR, before)
    [finding] = check(load(identify(path, text := path.read_text()), text)).findings
    assert json.loads(apply(text, finding.fixes[0].edits)) == after


def test_claude_codes_file_may_use_its_variable(box):
    assert codes(box, hooks("Stop", 'echo "$CURSOR_PROJECT_DIR" >> log'), CLAUDE) == []


def test_a_scripts_own_config_is_no_hook_file(box):
    box.write("project/.cursor/hooks/config.json", {"stop": True})
    box.write("project/.cursor/hooks/hooks.json", flat(stop="true"))
    found = box.cli("check", "--format", "json").json["findings"]
    assert [(each["path"], each["code"]) for each in found] == [(".cursor/hooks/hooks.json", "unread-file")]
