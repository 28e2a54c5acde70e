"""What inline commands say and read."""

# A command reads best on one line.
# ruff: noqa: E501

import json

import pytest

from hook_lsp.checks import check
from hook_lsp.checks.codes import TOPICS
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_sources
from hook_lsp.hosts import HOSTS
from hook_lsp.syntax.json import edits
from tests.support import ABACUS, CLAUDE, CLAUDE_USER, command, hooks, prints, says, together

CODES = next(codes for codes in TOPICS.values() if any(code.name == "exit-one" for code in codes))
NAMES = {code.name for code in CODES}
PRE = "PreToolUse"
RM = "jq -r .tool_input.command | grep -q 'rm -rf'"
DENY = says(PRE, permissionDecision="deny")
ALLOW = says(PRE, permissionDecision="allow")
BLOCK = """echo '{"decision": "block", "reason": "no"}'"""
REWRITE = """jq '{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: (.tool_input + {timeout: %d})}}'"""


def found(box, config, name=CLAUDE):
    return [each for each in box.findings(name, config) if each["code"] in NAMES]


def codes(box, config, name=CLAUDE):
    return " ".join(each["code"] for each in found(box, config, name))


CASES = [
    (PRE, f"{RM} && exit 1 || exit 0", "exit-one"),
    (PRE, f"{RM} || exit 0; exit 1", "exit-one"),
    (PRE, f"{RM} && echo 'no' >&2 && exit 1", "exit-one"),
    (PRE, f"{RM} && (echo 'Blocked' >&2; exit 3)", "exit-one"),
    (PRE, "case $(jq -r .tool_input.command) in *sudo*) exit 1;; esac", "exit-one"),
    (PRE, "bash -c 'grep -q sudo && { echo Not allowed >&2; exit 1; }; exit 0'", "exit-one"),
    (PRE, "grep -q 'psql --host' && exit 1", "exit-one"),
    (PRE, "npm test >&2 || exit 1", "exit-one"),
    (PRE, "echo 'Use pnpm' >&2; exit 1", "exit-one"),
    (PRE, """python3 -c "import json,sys; c=json.load(sys.stdin)['tool_input']['command']; sys.exit(1 if 'rm' in c else 0)" """, "exit-one"),
    (PRE, "command -v jq >/dev/null || { echo 'jq is required' >&2; exit 1; }", ""),
    (PRE, "cd /srv || exit 1; ls", ""),
    (PRE, f"{RM} && {{ echo 'Warning: careful' >&2; exit 1; }}", ""),
    (PRE, f"({RM} && exit 1) || exit 2", ""),
    (PRE, "bash -c 'echo Blocked >&2; exit 1' || exit 2", ""),
    (PRE, f"{DENY}\nexit 1", ""),
    ("PostToolUse", "npm test || exit 1", ""),
    ("WorktreeCreate", "echo Blocked >&2; exit 1", ""),
    (PRE, f"{RM} && echo 'No' && exit 2", "reason-on-stdout"),
    (PRE, 'out=$(make lint 2>&1) || { echo "$out"; exit 2; }', "reason-on-stdout"),
    (PRE, "cat <<END\nNot here\nEND\nexit 2", "reason-on-stdout"),
    (PRE, "cat <<END >&2\nNot here\nEND\nexit 2", ""),
    (PRE, "cat >&2 <<END\nNot here\nEND\nexit 2", ""),
    (PRE, f"{RM} && echo 'No' >&2 && exit 2", ""),
    (PRE, f"{RM} && {{ echo a; echo b; }} >&2 && exit 2", ""),
    (PRE, ">&2 echo No; exit 2", ""),
    (PRE, "echo No > /dev/stderr; exit 2", ""),
    (PRE, "exec 1>&2; echo No; exit 2", ""),
    (PRE, "echo No | tee /dev/stderr; exit 2", ""),
    (PRE, "echo No >> log; exit 2", ""),
    (PRE, "echo Checking; make lint >&2 || exit 2", ""),
    (PRE, f"{BLOCK}; exit 2", ""),
    ("SessionStart", "echo no >&2; exit 2", "cannot-block"),
    ("Notification", BLOCK, "cannot-block"),
    ("PermissionRequest", BLOCK, "cannot-block"),
    ("PermissionRequest", prints({"decision": "approve"}), "cannot-block"),
    ("SessionEnd", prints({"continue": False}), "cannot-block"),
    ("SessionStart", "test -f .env || { echo 'Warning: no .env' >&2; exit 2; }", ""),
    ("PostToolUse", "make lint >&2 || exit 2", ""),
    (PRE, prints({"permissionDecision": "deny"}), "invalid-output"),
    (PRE, prints({"decision": "deny"}), "invalid-output"),
    (PRE, prints({"ok": False, "reason": "no"}), "invalid-output"),
    (PRE, prints({"status": "blocked", "reason": "no"}), "invalid-output"),
    (PRE, prints({"block": True, "message": "no"}), "invalid-output"),
    (PRE, prints({"hookSpecificOutput": {"permissionDecision": "deny"}}), "invalid-output"),
    (PRE, says(PRE, permissionDecision="block"), "invalid-output"),
    (PRE, says(PRE, permission_decision="deny"), "invalid-output"),
    (PRE, says(PRE, updatedInput={"timeout": 5}), "invalid-output"),
    ("PostToolUse", says("PostToolUse", permissionDecision="deny"), "invalid-output"),
    ("Stop", says("Stop", decision="block"), "invalid-output"),
    ("SessionStart", """echo "{\\"additionalContext\\": \\"$(git status)\\"}" """, "invalid-output"),
    (PRE, """jq -n --arg r "$why" '{permissionDecision: "deny", permissionDecisionReason: $r}'""", "invalid-output"),
    (PRE, """printf '{"decision": "%s", "reason": "%s"}\\n' deny "$why" """, "invalid-output"),
    (PRE, """printf '{"decision": "block", "reason": "a\\nb"}'""", "invalid-output"),
    (PRE, """echo "{"decision": "block"}" """, "invalid-output"),
    (PRE, """echo '{"decision": "block",}'""", "invalid-output"),
    (PRE, """echo '{"decision": "block"'""", "invalid-output"),
    (PRE, """out='{"continue": "false"}'; echo "$out" """, "invalid-output"),
    (PRE, f"echo Checking; {BLOCK}", "invalid-output"),
    (PRE, f"{BLOCK} >&2", "invalid-output"),
    (PRE, """python3 -c 'print({"decision": "block"})'""", "invalid-output"),
    (PRE, """printf '{"decision": "%s", "reason": %s}' "$what" "$why" """, ""),
    (PRE, """printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse"}'; printf '}'""", ""),
    (PRE, """echo '{"decision": "deny"}' >> log""", ""),
    (PRE, """echo '{"decision": "deny"}' | curl -d @- localhost""", ""),
    (PRE, """f() { echo '{"decision": "deny"}'; }; x=$(f)""", ""),
    (PRE, prints({"status": "ok", "time": 3}), ""),
    (PRE, f"if {RM}; then {BLOCK}; else echo fine; fi", ""),
    (PRE, f"{RM} && {BLOCK} || echo '{{}}'", ""),
    (PRE, "jq -r .command", "unknown-input"),
    (PRE, """i=$(cat); c=$(echo "$i" | jq -r '.input.command // empty')""", "unknown-input"),
    (PRE, """read -r i; jq -r '"ran \\(.toolName)"' <<<"$i" """, "unknown-input"),
    (PRE, "jq -r '.tool_input | .file_path'", "unknown-input"),
    (PRE, "jq -r .tool_response.stdout", "unknown-input"),
    ("Stop", "jq -c '{tool_name, cwd}' >> log", "unknown-input"),
    ("UserPromptSubmit", """python3 -c 'import json,sys; json.load(sys.stdin)["user_prompt"]'""", "unknown-input"),
    (PRE, "jq -r '.command // .tool_input.command'", ""),
    (PRE, "jq -r '.tool_input | .command'", ""),
    (PRE, "jq -r '.tool_input.description'", ""),
    (PRE, """jq -r 'select(.tool_name == "Bash") | .tool_input["command"] | split(" ")[0]'""", ""),
    (PRE, "jq -c '.time = now | .time'", ""),
    (PRE, "jq -r .version < package.json; cat package.json | jq .name; npm ls --json | jq .a", ""),
    (PRE, """jq -r .transcript_path | xargs jq .message""", ""),
    (PRE, """while read -r line; do echo "$line" | jq .message; done < log""", ""),
    ("Stop", BLOCK, "stop-loop"),
    ("SubagentStop", "make test >&2 || exit 2", "stop-loop"),
    ("Stop", "grep -q 'stop_hook_active.:true' || exit 2", ""),
    ("Stop", "[ -e /tmp/once ] && exit 0; touch /tmp/once; exit 2", ""),
]  # fmt: skip


@pytest.mark.parametrize(("event", "line", "expected"), CASES)
def test_inline_commands(box, event, line, expected):
    assert codes(box, hooks(event, line, matcher="Bash" if "Tool" in event else None)) == expected


@pytest.mark.parametrize(
    ("event", "line", "expected"),
    [
        (PRE, f"{DENY}\nexit 1", "cannot-block"),
        (PRE, f"{DENY}\nexit 2", "cannot-block"),
        (PRE, f"echo no >&2; {DENY}\nexit 2", ""),
        (PRE, says(PRE, permissionDecision="defer"), "cannot-block"),
        ("ConfigChange", "echo no >&2; exit 2", "cannot-block"),
    ],
)
def test_the_files_host_decides(box, event, line, expected):
    assert codes(box, hooks(event, line), ABACUS) == expected
    assert codes(box, hooks(event, line)) == ""


@pytest.mark.parametrize(
    ("event", "handler", "expected"),
    [
        (PRE, command("echo Blocked >&2; exit 1", onFailure="block"), ""),
        (PRE, command("echo Blocked; exit 2", async_=True), "async-guard"),
        (PRE, command(DENY, async_=True), "async-guard"),
        ("PostToolUse", command("make test >&2 || exit 2", asyncRewake=True), ""),
        ("PostToolUse", command(says("PostToolUse", additionalContext="x"), async_=True), ""),
        (PRE, command("bash", args=["-c", "echo Blocked >&2; exit 1"]), "exit-one"),
        (PRE, command("echo Blocked; exit 1", shell="powershell"), ""),
        (PRE, command(ALLOW), "broad-approval"),
        (PRE, command(f"set -e; grep -q safe; {ALLOW}"), ""),
        (PRE, command("trap 'exit 2' EXIT; echo Blocked >&2; exit 1"), ""),
        (PRE, command(ALLOW, if_="Bash(ls *)"), ""),
        (PRE, command(f"grep -q safe || exit 0; {ALLOW}"), ""),
    ],
)
def test_the_handlers_fields_count(box, event, handler, expected):
    assert codes(box, hooks(event, handler)) == expected


@pytest.mark.parametrize(
    ("matcher", "severities"), [(".*", ["warning"]), ("Bash", ["information"]), ("Read|Glob", [])]
)
def test_an_approval_is_as_broad_as_its_matcher(box, matcher, severities):
    assert [each["severity"] for each in found(box, hooks(PRE, ALLOW, matcher=matcher))] == severities


def test_conflicting_rewrites_need_a_call_in_common(box):
    one, other = REWRITE % 1, REWRITE % 2
    assert codes(box, hooks(PRE, one, other, matcher="Bash")) == "rival-rewrites"
    assert codes(box, hooks(PRE, one, one, matcher="Bash")) == ""
    assert codes(box, together(hooks(PRE, one, matcher="Bash"), hooks(PRE, other, matcher="Edit"))) == ""
    assert codes(box, hooks(PRE, command(one, if_="Bash(a *)"), command(other, if_="Bash(b *)"))) == ""
    box.write(CLAUDE_USER, hooks(PRE, other))
    assert codes(box, hooks(PRE, one, matcher="Bash")) == "rival-rewrites"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{RM} && echo Blocked && exit 1", f"{RM} && echo Blocked >&2 && exit 2"),
        ("bash -c 'echo No; exit 2'", "bash -c 'echo No >&2; exit 2'"),
        ("""python3 -c 'import sys; print("é"); sys.exit(2)'""", """python3 -c 'import sys; print("é", file=sys.stderr); sys.exit(2)'"""),
        ("jq -r '.command // empty'", "jq -r '.tool_input.command // empty'"),
        ("""echo '{"decision": "deny"}'""", """echo '{"decision": "block"}'"""),
        ("""echo '{"permissionDecision": "block"}'""", """echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}}'"""),
        (command(DENY, async_=True), DENY),
    ],
)  # fmt: skip
def test_a_fix_writes_what_was_meant(box, before, after):
    source = next(each for each in settings_sources(HOSTS["claude"], box.project) if each.scope == "project")
    text = json.dumps(hooks(PRE, before, matcher="Bash"))
    (fix,) = (fix for each in check(load(source, text)).findings if each.code in NAMES for fix in each.fixes)
    after_fix = json.loads(edits.apply(text, fix.edits))
    assert after_fix == hooks(PRE, after, matcher="Bash")
    assert codes(box, after_fix) == ""


@pytest.mark.parametrize(
    "code", [x for x in CODES if ".claude/settings.json" in x.wrong], ids=lambda x: x.name
)
def test_each_codes_example(box, code):
    assert codes(box, *code.wrong.values()) == code.name
    assert codes(box, *code.right.values()) == ""


@pytest.mark.parametrize(
    "line",
    ["a=xx; " + 'a="$a$a"; ' * 80 + 'echo "$a"', "f() { f; f; f; f; f; f; f; f; }; f", "(" * 900 + "x" + " )" * 900, "jq '" + "(" * 3000 + "'"],
    ids=["doubling", "recursion", "nesting", "jq"],
)  # fmt: skip
def test_runaway_text_is_skipped(box, line):
    assert codes(box, hooks(PRE, line)) == ""
