"""What the scripts that a hook names say and read."""

# A command reads best on one line.
# ruff: noqa: E501

from textwrap import dedent

import pytest

from hook_lsp.checks import check
from hook_lsp.checks.codes import TOPICS
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_sources
from hook_lsp.hosts import HOSTS
from tests.support import CLAUDE, hooks, script, together

CODES = next(codes for codes in TOPICS.values() if any(code.name == "exit-one" for code in codes))
NAMES = {"unset-variable", *(code.name for code in CODES)}
PRE = "PreToolUse"
RUN = '"$CLAUDE_PROJECT_DIR"/hook'
SHELL = '#!/bin/bash\nset -eu\ninput=$(cat)\ncmd=$(jq -r .tool_input.command <<<"$input")\n'
PYTHON = "#!/usr/bin/env python3\nimport json, os, sys\ndata = json.load(sys.stdin)\n"


def codes(box, text, config=None):
    box.write("project/hook", script(text))
    findings = box.findings(CLAUDE, config or hooks(PRE, RUN, matcher="Bash"))
    return " ".join(each["code"] for each in findings if each["code"] in NAMES)


SHELL_CASES = {
    "helper that exits": ("exit-one", """
        die() { echo "$1" >&2; exit 1; }
        command -v jq >/dev/null || die "jq is not installed"
        [[ $cmd == *sudo* ]] && die "sudo is not allowed"
        [[ $cmd == *rm* ]] && die "rm is not allowed"
        """),
    "return from main": ("exit-one", """
        main() {
          for p in a b; do
            if echo "$cmd" | grep -q "$p"; then return 1; fi
          done
        }
        main "$@"
        """),
    "return as a truth value": ("", """
        is_safe() { if [[ $cmd == *rm* ]]; then return 1; fi; }
        is_safe || { echo no >&2; exit 2; }
        """),
    "empty input": ("", 'if [ -z "$cmd" ]; then echo "No command" >&2; exit 1; fi'),
    "helper that logs to stderr": ("", 'log() { echo "$*"; } >&2\nlog no\nexit 2'),
    "value through a helper": ("invalid-output", """
        answer() {
          local what="$1"
          cat <<END
        {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "$what", "x": ${n:-1}}}
        END
        }
        [[ $cmd == *rm* ]] && answer block
        """),
    "value from a branch": ("", """
        what=none
        if [[ $cmd == *rm* ]]; then what=block; fi
        [ "$what" = none ] || echo "{\\"decision\\": \\"$what\\"}"
        """),
    "branch for another event": ("", """
        event=$(jq -r .hook_event_name <<<"$input")
        case "$event" in
          Stop) echo '{"hookSpecificOutput": {"hookEventName": "Stop"}}'; jq .stop_hook_active <<<"$input" ;;
        esac
        """),
    "branch for this event": ("invalid-output", """
        event=$(jq -r .hook_event_name <<<"$input")
        if [ "$event" = PreToolUse ]; then echo '{"permissionDecision": "deny"}'; fi
        """),
    "branch for another agent": ("", """if [ -n "${CURSOR_VERSION:-}" ]; then echo '{"permission": "deny"}'; fi"""),
    "field through a helper": ("unknown-input", 'get() { echo "$input" | jq -r "$1"; }\nx=$(get .params.x)'),
    "fallback in a later statement": ("", '[ -n "$cmd" ] || cmd=$(jq -r .command <<<"$input")'),
    "Python inside": ("unknown-input", """echo "$input" | python3 -c 'import json,sys; json.load(sys.stdin)["tool"]'"""),
    "invented variable": ("unset-variable", 'prettier "$CLAUDE_FILE_PATH" "$CLAUDE_FILE_PATH"'),
    "variable with a default": ("", 'echo "${CLAUDE_SESSION_ID:-none}" >> log'),
    "variable that is tested": ("", 'if [ -n "$CLAUDE_ENV_FILE" ]; then echo a >> "$CLAUDE_ENV_FILE"; fi'),
    "variable that is read": ("", 'read -r TOOL_NAME < f; echo "$TOOL_NAME" >> log'),
    "variable from a library": ("", '. ./lib.sh; echo "$TOOL_NAME" >> log'),
}  # fmt: skip

PYTHON_CASES = {
    "exit with a message": ("exit-one", 'if data["cwd"]:\n    raise SystemExit("Blocked: not here")'),
    "return from main": ("exit-one", """
        def main():
            command = data.get("tool_input", {}).get("command", "")
            if "sudo" in command:
                return 1
            return 0
        if __name__ == "__main__":
            sys.exit(main())
        """),
    "exit for what a check found": ("exit-one", """
        issues = validate(data["tool_input"])
        if issues:
            print(issues, file=sys.stderr)
            sys.exit(1)
        """),
    "unreadable input": ("", """
        try:
            other = json.loads(data["cwd"])
        except ValueError as error:
            print(f"Error: {error}", file=sys.stderr)
            sys.exit(1)
        """),
    "reasons in a loop": ("reason-on-stdout", """
        if issues := find(data):
            for issue in issues:
                print(f"- {issue}")
            sys.exit(2)
        """),
    "reason through a logger": ("", 'print("checked")\nlog.error("no")\nsys.exit(2)'),
    "dict in a variable": ("invalid-output", 'out = {"decision": "deny"}\njson.dump(out, sys.stdout)'),
    "dict filled in later": ("", """
        out = {"hookSpecificOutput": {}}
        out["hookSpecificOutput"]["hookEventName"] = "PreToolUse"
        print(json.dumps(out))
        """),
    "dict changed through an alias": ("", """
        inner = {"permissionDecision": "deny"}
        out = {"hookSpecificOutput": inner}
        inner.update(hookEventName="PreToolUse")
        print(json.dumps(out))
        """),
    "dict changed in a function": ("", """
        def name(output):
            output["hookSpecificOutput"]["hookEventName"] = "PreToolUse"
        out = {"hookSpecificOutput": {"permissionDecision": "deny"}}
        name(out)
        print(json.dumps(out))
        """),
    "one of several results": ("invalid-output", """
        def decide(event):
            if event["cwd"] == "/":
                return {"permissionDecision": "deny"}
            return {}
        print(json.dumps(decide(data)))
        """),
    "value through a helper": ("invalid-output", """
        def answer(what, why="no"):
            print(json.dumps({"hookSpecificOutput": dict(hookEventName="PreToolUse", permissionDecision=what)}))
            sys.exit(0)
        if data["cwd"]:
            answer("block")
        """),
    "branch that the argument rules out": ("", """
        def answer(what):
            if what == "block":
                print(json.dumps({"decision": what}))
        answer("pass")
        """),
    "input through a helper": ("unknown-input", """
        def read():
            try:
                return json.loads(sys.stdin.read())
            except ValueError:
                return {}
        read().get("params", {}).get("command")
        """),
    "argument of another tool": ("unknown-input", 'args = data.get("tool_input") or {}\nargs.get("file_path")'),
    "fallbacks": ("", 'data.get("tool") or data.get("tool_name")\ndata.get("dir", data.get("cwd"))'),
    "key of its own": ("", 'data["time"] = 1\nlog(data["time"])'),
    "another file": ("", 'data = json.load(open("package.json"))\ndata["version"]'),
    "branch for another event": ("", 'if data["hook_event_name"] == "UserPromptSubmit":\n    data["prompt"]'),
    "invented variable": ("unset-variable", 'os.environ["CLAUDE_FILE_PATH"]'),
    "variable as a fallback": ("", 'os.getenv("CLAUDE_TOOL_NAME") or data["tool_name"]'),
    "variable with a default": ("", 'os.getenv("CLAUDE_SESSION_ID", "none")'),
    "syntax error": ("", "print(Blocked\nsys.exit(1)"),
}  # fmt: skip


@pytest.mark.parametrize(("expected", "text"), SHELL_CASES.values(), ids=SHELL_CASES)
def test_shell(box, expected, text):
    assert codes(box, SHELL + dedent(text)) == expected


@pytest.mark.parametrize(("expected", "text"), PYTHON_CASES.values(), ids=PYTHON_CASES)
def test_python(box, expected, text):
    assert codes(box, PYTHON + dedent(text)) == expected


@pytest.mark.parametrize(
    ("line", "text", "expected"),
    [
        (f"{RUN} || exit 2", "echo Blocked >&2; exit 1", ""),
        (f"cd /srv && bash {RUN}", "echo Blocked >&2; exit 1", "exit-one"),
        (f"{RUN} >&2", "echo No; exit 2", ""),
        (f"{RUN} 2>&1", "echo No >&2; exit 2", "reason-on-stdout"),
        (f"{RUN} < other.json", "jq .version <<<$input", ""),
        (f"TOOL_NAME=a {RUN}", 'echo "$TOOL_NAME" >> log', ""),
        (f"{RUN} pre", '[ "$1" = post ] && jq .tool_response <<<$input', ""),
    ],
)
def test_how_the_command_runs_a_script_counts(box, line, text, expected):
    assert codes(box, SHELL + text, hooks(PRE, line, matcher="Bash")) == expected


def test_a_script_for_two_events_may_read_the_fields_of_both(box):
    text = PYTHON + 'data.get("prompt")'
    assert codes(box, text) == "unknown-input"
    assert codes(box, text, together(hooks(PRE, RUN), hooks("UserPromptSubmit", RUN))) == ""


def test_a_finding_stands_on_the_scripts_name_and_points_at_its_lines(box):
    path = box.write(
        "project/hook", script(SHELL + "a && { echo Blocked; exit 1; }\nb && { echo Blocked; exit 1; }")
    )
    text = box.write(CLAUDE, hooks(PRE, f"bash {RUN}")).read_text()
    source = next(each for each in settings_sources(HOSTS["claude"], box.project) if each.scope == "project")
    (finding,) = (each for each in check(load(source, text)).findings if each.code in NAMES)
    assert text[slice(*finding.span)] == RUN.replace('"', '\\"')
    assert finding.message.startswith("hook:5: Exit 1 does not block")
    assert [(each.path, each.line) for each in finding.related] == [(path, 4), (path, 5)]
