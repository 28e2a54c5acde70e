"""Text, answers and tests that come to nothing. Each script is also run, to see that the finding is true."""

# A script reads best on few lines.
# ruff: noqa: E501

import json

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.syntax.json.edits import apply
from tests.support import CLAUDE, hooks, needs, script, together

PRE, POST = "PreToolUse", "PostToolUse"
GEMINI = "project/.gemini/settings.json"
RUN = '"$CLAUDE_PROJECT_DIR"/hook'
SH = '#!/bin/bash\ninput=$(cat)\ncmd=$(jq -r .tool_input.command <<<"$input")\n'
PY = '#!/usr/bin/env python3\nimport json, sys\nevent = json.load(sys.stdin)\ncmd = event["tool_input"]["command"]\n'
JS = '#!/usr/bin/env node\nconst event = JSON.parse(require("fs").readFileSync(0, "utf8"));\nconst cmd = event.tool_input.command;\n'
PROGRAMS = {SH: ("jq", "jq"), PY: ("python3", "Python"), JS: ("node", "Node")}


def answer(decision, **more):
    return json.dumps({"hookSpecificOutput": {"hookEventName": PRE, "permissionDecision": decision, **more}})


DENY, ALLOW = answer("deny"), answer("allow")
TOOL = 'tool=$(jq -r .tool_name <<<"$input")\n'
CONTEXT = json.dumps(
    {"hookSpecificOutput": {"hookEventName": PRE, "additionalContext": "Remember the SAID rule"}}
)


@pytest.fixture
def tried(box, alarms):
    """The errors and warnings for a script, and the verdict of a real run of it."""

    def tried(start, text, event=PRE, command='touch "x"', file=CLAUDE, tool="Bash", **given):
        needs(*PROGRAMS[start])
        box.write("project/hook", script(f"{start}{text}\n"))
        line = RUN if file == CLAUDE else "$GEMINI_PROJECT_DIR/hook"
        found = alarms(hooks(event, line, matcher=tool if "Tool" in event else None), file)
        call = {"tool_name": tool, "tool_input": {"command": command}} if "Tool" in event else {}
        return found, box.verdict(event, call | given, "--host", "claude" if file == CLAUDE else "gemini")

    return tried


def is_heard(verdict):
    return "SAID" in json.dumps([verdict["context"], verdict["messages"], verdict["reason"]])


def cases(*rows):
    names = {SH: "bash:", PY: "python:", JS: "node:"}
    return pytest.mark.parametrize(
        ("start", "text"), rows, ids=[f"{names[start]} {text[:70]}" for start, text in rows]
    )


@cases(
    (SH, 'echo "Remember the SAID rule"'),
    (SH, 'if [[ $cmd == touch* ]]; then echo "WARNING: SAID makes a file" >&2; exit 0; fi\nexit 2'),
    (SH, 'if [[ $cmd == touch* ]]; then echo "WARNING: SAID" >&2; fi\nif [[ $cmd == rm* ]]; then echo No >&2; exit 2; fi'),
    (SH, 'echo "WARNING: SAID makes a file" >&2; exit 2'),
    (SH, 'bad=0\nif [[ $cmd == touch* ]]; then echo "WARNING: SAID" >&2; bad=2; fi\nexit $bad'),
    (SH, f"echo 'Remember the SAID rule' >&2; echo '{CONTEXT}'"),
    (PY, 'issues = cmd.split()\nif issues:\n    print("SAID:", issues, file=sys.stderr)'),
    (PY, 'issues = cmd.split()\nif issues:\n    print("Warning: SAID", file=sys.stderr)\nif issues:\n    sys.exit(2)'),
    (PY, 'print("Consider the SAID rule", file=sys.stderr)\nprint(json.dumps({"continue": True}))'),
    (JS, 'if (cmd.includes("touch")) console.warn("Warning: SAID makes a file");'),
    (SH, 'need() { if command -v "$1" >/dev/null; then return 0; fi; exit 1; }\nneed jq\necho "Run the SAID tests first."'),
    (SH, 'if ! out=$(false); then echo "Type errors found: SAID $out" >&2; fi; exit 0'),
    (JS, 'console.error("[Hook] Review SAID before you push"); console.log(JSON.stringify(event));'),
    (JS, 'const mode = process.env.MODE || "lax", level = { lax: {}, strict: {} }[mode];\nif (!level) process.exit(0);\nif (mode !== "lax") console.log("Remember SAID");'),
    (JS, 'console.log("Make sure that SAID is tested");'),
    (SH, 'if [[ $cmd == touch* ]]; then echo "BLOCKED: SAID" >&2; fi'),
    (SH, 'echo "This project uses SAID."'),
    (PY, 'if "touch" in cmd:\n    print("SAID is in the command. Remove it.", file=sys.stderr)'),
    (JS, 'if (cmd.includes("touch")) console.log("New files must have SAID");'),
    (JS, 'console.log(JSON.stringify({ systemMessage: "Warning: SAID" }));'),
    (SH, 'echo "请先运行 SAID 测试"'),
    (SH, 'echo "警告: SAID ファイルを作成します" >&2'),
    (PY, 'print("SAID 테스트를 실행해 주세요", file=sys.stderr)'),
    (JS, 'if (/touch/.test(cmd)) console.error("检测到 SAID 命令");'),
)  # fmt: skip
def test_a_text_is_reported_unless_it_is_heard(tried, start, text):
    found, verdict = tried(start, text)
    assert found == ([] if is_heard(verdict) else ["unheard-output"])


@cases(
    (SH, 'echo "Checking $cmd..." >&2; echo "Formatted 3 files"'),
    (SH, 'command -v ruff >/dev/null || { echo "Warning: ruff is not installed" >&2; exit 0; }'),
    (SH, 'if [ ! -f rules.txt ]; then echo "Warning: no rules" >&2; exit 0; fi'),
    (SH, 'echo "[$(date)] WARNING: slow call" >&2'),
    (SH, 'echo "Remember: $cmd" >> log'),
    (SH, 'grep -qs role log || echo "⚠️ The transcript has no messages" >&2; exit 0'),
    (SH, 'if [[ $(cat state) != 1 ]]; then echo "⚠️ The state is corrupted" >&2; echo "Run the loop again." >&2; fi'),
    (SH, f"if [[ $cmd == touch* ]]; then echo 'Blocked a call' >&2; echo '{DENY}'; fi"),
    (SH, 'echo "Checking for warnings" >&2; echo "Running tests before committing..."; echo "Reminder sent"'),
    (SH, '[ -n "$HOOK_URL" ] || echo "Please set HOOK_URL" >&2; exit 0'),
    (PY, 'import os\nif os.environ.get("DEBUG"):\n    print("Warning: slow path", file=sys.stderr)'),
    (PY, 'try:\n    open("log")\nexcept OSError as error:\n    print(f"Validation failed: {error}", file=sys.stderr)'),
    (PY, 'try:\n    open("log")\nexcept OSError as error:\n    print(f"Warning: {error}", file=sys.stderr)'),
    (PY, 'issues = cmd.split()\nif not issues:\n    print("All clean")'),
    (JS, 'try { require("fs").statSync("log"); } catch (error) { console.error("Warning:", error.message); }'),
    (JS, 'console.error("[debug] warning level 2");'),
    (SH, '[ -n "$CHAT_URL" ] || echo "⚠️ To get messages, export CHAT_URL"'),
    (SH, 'git rev-parse 2>/dev/null || echo "⚠️ Not inside a git checkout"'),
    (SH, 'if command -v oxlint >/dev/null; then oxlint; else echo "No JS linter found"; fi'),
    (SH, 'if [[ $cmd == touch* ]]; then echo "Gate: review step passed, going on" >&2; fi'),
    (SH, 'echo "警告: 未找到 ruff, 请安装" >&2; echo "正在处理请求"'),
    (SH, 'echo "少々お待ちください"; echo "안녕하세요"; echo "잠시 기다려 주세요"'),
    (SH, 'if [ -n "$cmd" ]; then echo "已记录, 不阻止" >&2; exit 1; fi'),
    (SH, 'if [ -n "$cmd" ]; then echo "ブロックしません, 차단하지 않습니다" >&2; exit 1; fi'),
    (PY, 'print("警告: 設定が見つかりません", file=sys.stderr)'),
)  # fmt: skip
def test_logs_progress_and_the_hooks_own_trouble_are_no_fault(tried, start, text):
    assert tried(start, text)[0] == []


@pytest.mark.parametrize(
    ("file", "event", "text"),
    [
        (CLAUDE, "SessionStart", "echo 'Remember SAID'"),
        (CLAUDE, "SessionStart", "echo 'Remember SAID' >&2"),
        (CLAUDE, "Stop", "echo 'Remember SAID'"),
        (CLAUDE, "Stop", """echo '{"systemMessage": "SAID"}'"""),
        (CLAUDE, "SessionEnd", """echo '{"systemMessage": "SAID"}'"""),
        (GEMINI, "SessionEnd", """echo '{"systemMessage": "SAID"}'"""),
        (GEMINI, "AfterAgent", "echo 'Remember SAID'"),
        (GEMINI, "AfterAgent", "echo 'Remember SAID' >&2"),
        (GEMINI, "AfterAgent", "echo 'Remember SAID' >&2; echo '{}'"),
    ],
)
def test_who_hears_a_text_depends_on_the_event_and_the_host(box, alarms, file, event, text):
    found = alarms(hooks(event, text), file)
    verdict = box.verdict(event, {}, "--host", "claude" if file == CLAUDE else "gemini")
    assert found == ([] if is_heard(verdict) else ["unheard-output"])


@pytest.mark.parametrize(
    "output",
    [
        {"output": "SAID"},
        {"message": "SAID"},
        {"additionalContext": "SAID"},
        {"hookSpecificOutput": {"hookEventName": "SessionStart", "context": "SAID"}},
        {"message": "SAID", "hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "SAID"}},
    ],
    ids=json.dumps,
)  # fmt: skip
def test_context_under_another_key(box, alarms, output):
    found = alarms(hooks("SessionStart", f"echo '{json.dumps(output)}'"))
    assert found == (
        [] if is_heard(box.verdict("SessionStart", {}, "--host", "claude")) else ["invalid-output"]
    )


@cases(
    (SH, 'out=$(echo SAID; false) || { echo "Lint errors: $out" >&2; exit 1; }'),
    (SH, 'out=$(echo SAID; false) || { echo "Lint errors: $out" >&2; exit 2; }'),
    (SH, 'bad=0\nfor f in a b; do grep -qs x $f || { echo "Fix SAID in $f" >&2; bad=1; }; done\nexit $bad'),
    (SH, 'bad=0\nfor f in a b; do grep -qs x $f || { echo "Fix SAID in $f" >&2; bad=2; }; done\nexit $bad'),
    (PY, 'problems = cmd.split()\nif problems:\n    print("SAID", problems, file=sys.stderr)\n    sys.exit(1)'),
    (SH, 'out=$(env PATH= tsc)\nif [ $? -ne 0 ]; then echo "SAID $out" >&2; exit 1; fi'),
    (JS, 'if (cmd.length > 3) { console.error("Type errors in SAID"); process.exit(1); }'),
)  # fmt: skip
def test_feedback_is_reported_unless_the_model_gets_it(tried, start, text):
    found, verdict = tried(start, text, POST)
    assert found == ([] if is_heard(verdict) else ["exit-one"])


def test_a_failure_that_is_called_advisory_is_no_feedback(tried):
    text = 'out=$(env PATH= tsc)\nif [ $? -ne 0 ]; then echo "$out" >&2; echo "Only advisory" >&2; exit 1; fi'
    assert tried(SH, text, POST)[0] == []


PASTED = answer("deny", permissionDecisionReason="No: %s")


@cases(
    (SH, f"""printf '{PASTED}' "$cmd" """),
    (SH, f"""printf '{PASTED}' "$(jq -r .tool_name <<<"$input")" """),
    (SH, """jq -n --arg c "$cmd" '{decision: "block", reason: $c}'"""),
    (SH, 'cat <<END\n{"decision": "block", "reason": "Not in $HOME.\nAsk first."}\nEND'),
    (SH, 'cat <<END\n{"decision": "block",\n"reason": "Not in $HOME."}\nEND'),
    (SH, f"if [[ $cmd == touch* ]]; then echo '{DENY}'; fi\necho '{{}}'"),
    (SH, f"if [[ $cmd == touch* ]]; then echo '{DENY}'; exit 0; fi\necho '{{}}'"),
    (SH, f"echo '{CONTEXT}'; echo '{DENY}'"),
    (SH, f"if [[ $cmd == touch* ]]; then echo '{DENY}'; fi\necho done"),
    (SH, f"if [[ $cmd == touch* ]]; then echo '{DENY}'; exit 0; fi\necho done"),
    (SH, f"""printf '{PASTED}' "${{cmd:0:80}}" """),
    (PY, """print('{"decision": "block", "reason": "' + cmd + '"}')"""),
    (PY, 'print(json.dumps({"decision": "block", "reason": f"No: {cmd}"}))'),
    (PY, f'def main():\n    for word in ("touch", "rm"):\n        if word in cmd:\n            print(json.dumps({DENY}))\n            return\n    print("{{}}")\nmain()'),
    (JS, 'console.log(`{"decision": "block", "reason": "${cmd}"}`);'),
    (JS, f'if (/touch/.test(cmd)) console.log(JSON.stringify({DENY}));\nconsole.log("{{}}");'),
    (JS, f'function main() {{ if (/touch/.test(cmd)) return console.log(JSON.stringify({DENY}));\nconsole.log("{{}}"); }}\nmain();'),
)  # fmt: skip
def test_json_is_reported_unless_it_blocks(tried, start, text):
    found, verdict = tried(start, text)
    assert found == ([] if verdict["decision"] == "block" else ["invalid-output"])


@cases(
    (SH, f"if [[ $cmd == *sudo* ]]; then echo '{DENY}'; exit 0; fi\necho '{ALLOW}'"),
    (SH, f"[ -z \"$cmd\" ] && exit 0\ncase $cmd in *sudo*) echo No >&2; exit 2;; *) echo '{ALLOW}';; esac"),
    (SH, f"if [[ $cmd == *sudo* ]]; then echo '{DENY}'; fi"),
    (SH, f"if [[ $cmd != ls ]]; then echo '{DENY}'; exit 0; fi\necho '{ALLOW}'"),
    (SH, f"case $cmd in *sudo*) echo '{DENY}';; ls) echo '{ALLOW}';; esac"),
    (PY, f'for word in ("sudo", "mkfs"):\n    if word in cmd:\n        print(json.dumps({DENY}))\n        sys.exit(0)\nprint(json.dumps({ALLOW}))'),
    (PY, f'if cmd not in ("ls", "pwd"):\n    sys.exit(2)\nprint(json.dumps({ALLOW}))'),
    (PY, f'def why():\n    return None if cmd == "ls" else "unknown"\nreason = why()\nif reason:\n    sys.exit(2)\nprint(json.dumps({ALLOW}))'),
    (PY, f'def why():\n    if "sudo" in cmd:\n        return "root"\nreason = why()\nif reason:\n    sys.exit(2)\nprint(json.dumps({ALLOW}))'),
    (JS, f'function why() {{ for (const r of [/sudo/, /mkfs/]) if (r.test(cmd)) return "no"; return null }}\nif (why()) process.exit(2);\nconsole.log(JSON.stringify({ALLOW}));'),
    (JS, f'function why() {{ for (const r of [/^ls$/, /^pwd$/]) if (r.test(cmd)) return null; return "no" }}\nif (why()) process.exit(2);\nconsole.log(JSON.stringify({ALLOW}));'),
    (JS, f'const hit = [/sudo/].find(r => r.test(cmd));\nconsole.log(JSON.stringify(hit ? {DENY} : {ALLOW}));'),
    (JS, f'const hit = [/^ls$/].find(r => r.test(cmd));\nconsole.log(JSON.stringify(hit ? {ALLOW} : {DENY}));'),
    (JS, f'const hit = cmd.split(" ").some(word => word !== "ls");\nconsole.log(JSON.stringify(hit ? {DENY} : {ALLOW}));'),
    (SH, f"grep -qv '^ls$' <<<\"$cmd\" && exit 2\necho '{ALLOW}'"),
    (JS, f'if (/sudo/.test(cmd)) console.log(JSON.stringify({DENY}));\nelse console.log(JSON.stringify({ALLOW}));'),
    (JS, f'if (!/^ls$/.test(cmd)) console.log(JSON.stringify({DENY}));\nelse console.log(JSON.stringify({ALLOW}));'),
    (SH, f"{TOOL}if [ $tool = Bash ]; then if [[ $cmd == *sudo* ]]; then exit 2; fi; fi\necho '{ALLOW}'"),
    (SH, f"{TOOL}if [ $tool = Bash ]; then if [[ $cmd == *sudo* ]]; then exit 2; else exit 0; fi; fi\necho '{ALLOW}'"),
    (SH, f"{TOOL}if [ $tool = Write ]; then if [[ $input != *src/* ]]; then exit 2; fi; fi\n[[ $cmd == *sudo* ]] && exit 2\necho '{ALLOW}'"),
    (SH, f"if ! command -v jq >/dev/null; then echo '{ALLOW}'; exit 0; fi\nif [[ $cmd == *sudo* ]]; then exit 2; fi"),
    (SH, f"command -v jq >/dev/null || exit 0\nif [[ $cmd == *sudo* ]]; then exit 2; fi\necho '{ALLOW}'"),
    (SH, f"{TOOL}if [ $tool = Bash ]; then if [[ $cmd != ls ]]; then exit 2; fi; fi\necho '{ALLOW}'"),
    (PY, f'if event["tool_name"] == "Bash":\n    if "sudo" in cmd:\n        sys.exit(2)\nprint(json.dumps({ALLOW}))'),
    (PY, f'def main():\n    if event["tool_name"] == "Bash":\n        if "sudo" in cmd:\n            sys.exit(2)\n        if cmd != "ls":\n            return\n    print(json.dumps({ALLOW}))\nmain()'),
    (JS, f'if (event.tool_name === "Bash") {{ if (/sudo/.test(cmd)) process.exit(2); }}\nconsole.log(JSON.stringify({ALLOW}));'),
)  # fmt: skip
def test_a_guard_is_reported_if_it_approves_a_command_that_it_does_not_know(tried, start, text):
    found, verdict = tried(start, text)
    assert found == (["broad-approval"] if verdict["decision"] == "allow" else [])


@pytest.mark.parametrize(
    "text",
    [
        f"if [[ $file == *.env ]]; then exit 2; fi\necho '{ALLOW}'",
        f"if [[ $file != */docs/* ]]; then exit 2; fi\necho '{ALLOW}'",
        f"if [[ $file == *.env ]]; then exit 2; fi\nif [[ $file == *.md ]]; then echo '{ALLOW}'; fi",
    ],
)
def test_a_guard_is_reported_if_it_approves_a_write_that_it_does_not_know(box, alarms, text):
    needs("jq", "jq")
    box.write("project/hook", script(f"#!/bin/bash\nfile=$(jq -r .tool_input.file_path)\n{text}\n"))
    found = alarms(hooks(PRE, RUN, matcher="Edit|Write"))
    call = {"tool_name": "Write", "tool_input": {"file_path": "/elsewhere/x", "content": ""}}
    verdict = box.verdict(PRE, call, "--host", "claude")
    assert found == (["broad-approval"] if verdict["decision"] == "allow" else [])


@cases(
    (SH, '[ "$(jq -r .tool_name <<<"$input")" = bash ] || exit 0\necho No >&2; exit 2'),
    (SH, 'case $(jq -r .tool_name <<<"$input") in bash|Bash) echo No >&2; exit 2;; esac'),
    (PY, 'if event["tool_name"] == "run_shell_command":\n    sys.exit(2)'),
    (PY, 'if event["tool_name"].lower() == "bash":\n    sys.exit(2)'),
    (PY, 'if event["tool_name"] != "Write":\n    sys.exit(0)\nsys.exit(2)'),
    (PY, 'if event["tool_name"] == "Read":\n    sys.exit(0)\nsys.exit(2)'),
    (JS, 'if (event.tool_name === "Shell") process.exit(2);'),
    (JS, 'if (["Shell", "Bash"].includes(event.tool_name)) process.exit(2);'),
)  # fmt: skip
def test_a_test_of_the_tools_name_is_reported_unless_the_guard_blocks(tried, start, text):
    found, verdict = tried(start, text)
    assert found == ([] if verdict["decision"] == "block" else ["dead-comparison"])


@cases(
    (SH, 'jq -e .tool_response.exit_code <<<"$input" >/dev/null && exit 2'),
    (SH, """jq -e '.tool_response.output // .tool_response.stdout' <<<"$input" >/dev/null && exit 2"""),
    (PY, 'if event["tool_response"].get("output"):\n    sys.exit(2)'),
    (JS, 'if (event.tool_response.exitCode !== undefined) process.exit(2);'),
    (JS, 'if (event.tool_response.isImage !== undefined) process.exit(2);'),
)  # fmt: skip
def test_a_field_of_the_result_is_reported_unless_it_has_a_value(tried, start, text):
    result = {"stdout": "hi", "stderr": "", "interrupted": False, "isImage": False, "noOutputExpected": False}
    found, verdict = tried(start, text, POST, tool_response=result)
    assert found == ([] if verdict["decision"] == "block" else ["unknown-input"])


@cases(
    (PY, 'if event["tool_response"].get("exit_code") is not None:\n    print("No", file=sys.stderr)\n    sys.exit(2)'),
    (PY, 'if event["tool_response"].get("llmContent"):\n    print("No", file=sys.stderr)\n    sys.exit(2)'),
    (JS, 'if (event.tool_name === "Bash") { console.error("No"); process.exit(2); }'),
    (JS, 'if (cmd) { console.error("Lint errors in it"); process.exit(1); }'),
)  # fmt: skip
def test_gemini_has_its_own_names_results_and_exit_rule(tried, start, text):
    result = {"llmContent": "Output: hi", "returnDisplay": "hi"}
    found, verdict = tried(
        start, text, "AfterTool", file=GEMINI, tool="run_shell_command", tool_response=result
    )
    assert len(found) == (verdict["decision"] != "block")


@cases(
    (SH, 'if [ -n "$cmd" ]; then echo "此命令已被阻止" >&2; exit 1; fi\nexit 2'),
    (PY, 'if cmd:\n    print("このコマンドは禁止です", file=sys.stderr)\n    sys.exit(1)'),
    (JS, 'if (cmd) { console.error("명령이 차단되었습니다"); process.exit(1); }'),
)  # fmt: skip
def test_a_refusal_in_another_language_is_one_too(tried, start, text):
    found, verdict = tried(start, text)
    assert (found, verdict["decision"]) == (["exit-one"], "none")


@cases(
    (PY, f'if "touch" in cmd:\n    sys.exit(2)\nprint(json.dumps({CONTEXT}))'),
    (PY, f'if "touch" in cmd:\n    print(json.dumps({DENY}))\n    sys.exit(2)'),
    (PY, 'if "touch" in cmd:\n    print(json.dumps({"decision": "".join(reversed("kcolb")), "reason": "No"}))\n    sys.exit(2)'),
    (JS, 'if (/touch/.test(cmd)) process.exit(2);\nconsole.log(JSON.stringify({ suppressOutput: true }));'),
)  # fmt: skip
def test_a_swallowed_exit_is_reported_unless_json_blocks_too(box, alarms, start, text):
    needs(*PROGRAMS[start])
    box.write("project/hook", script(f"{start}{text}\n"))
    found = alarms(hooks(PRE, f"{RUN} || true", matcher="Bash"))
    verdict = box.verdict(
        PRE, {"tool_name": "Bash", "tool_input": {"command": "touch x"}}, "--host", "claude"
    )
    assert found == ([] if verdict["decision"] == "block" else ["swallowed-block"])


def test_a_rewrite_under_the_inputs_own_key(box, tried):
    found, verdict = tried(JS, "console.log(JSON.stringify({ tool_input: { command: `nice ${cmd}` } }));")
    assert (found, verdict["updatedInput"]) == (["invalid-output"], None)
    assert "updatedInput" in box.findings(CLAUDE)[0]["message"]


def test_a_first_line_that_sends_the_hook_to_the_background_is_no_second_answer(tried):
    assert tried(SH, """echo '{"async": true}'; echo '{"systemMessage": "Done"}'""", POST)[0] == []


def test_a_warning_under_a_key_of_the_scripts_own(tried):
    found, verdict = tried(SH, """echo '{"status": "ok", "message": "Warning: SAID is locked"}'""")
    assert (found, is_heard(verdict)) == (["invalid-output"], False)
    assert tried(SH, """echo '{"status": "ok", "message": "Warning: ruff is not installed"}'""")[0] == []


@cases(
    (SH, 'my-step; status=$?\nif [ "$status" -eq 2 ]; then exit 2; fi'),
    (PY, 'import subprocess\nif subprocess.run(["true"]).returncode == 2:\n    sys.exit(2)'),
    (JS, 'try { require("child_process").execSync("true"); } catch (error) { if (error.status === 2) process.exit(2); }'),
)  # fmt: skip
def test_passing_on_another_programs_exit_code_is_no_refusal(tried, start, text):
    assert "cannot-block" not in tried(start, text, "SessionEnd")[0]


@cases(
    (JS, 'const isPrompt = typeof event.prompt === "string";'),
    (PY, 'is_prompt = isinstance(event.get("prompt"), str)'),
)  # fmt: skip
def test_asking_whether_another_events_field_is_there_is_no_alarm(tried, start, text):
    assert tried(start, text)[0] == []


def test_another_events_field_is_no_misspelling_of_a_longer_name(box):
    [finding] = box.findings(CLAUDE, hooks(PRE, "jq -r .prompt >> log"))
    assert (finding["severity"], finding["fixes"]) == ("warning", [])


@pytest.mark.parametrize("output", [{"result": "continue"}, {"status": "ok", "message": "Prompt stored"}])
def test_a_status_is_no_context(alarms, output):
    assert alarms(hooks("UserPromptSubmit", f"echo '{json.dumps(output)}'")) == []


def test_an_invented_refusal_of_a_prompt(box):
    [finding] = box.findings(CLAUDE, hooks("UserPromptSubmit", """echo '{"result": "block"}'"""))
    assert "To block, print the reason on stderr" in finding["message"]
    assert box.verdict("UserPromptSubmit", {"prompt": "hi"}, "--host", "claude")["decision"] == "none"


def test_a_test_for_two_events_does_not_hide_the_next_one(box):
    text = f"""if (event.hook_event_name === "Stop" || event.hook_event_name === "{PRE}") {{
      if (event.hook_event_name === "Stop") process.exit(0);
      console.log(JSON.stringify({DENY}));
    }}"""
    box.write("project/hook", script(JS + text))
    findings = box.findings(CLAUDE, together(hooks("Stop", RUN), hooks(PRE, RUN)))
    assert [each["code"] for each in findings if each["severity"] == "warning"] == []


def test_a_part_for_an_option_is_judged_only_if_the_command_gives_it(box, alarms):
    text = 'import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument("--nag-me", action="store_true")\n'
    box.write(
        "project/hook",
        script(f'{PY}{text}args = parser.parse_args()\nif args.nag_me:\n    print("Remember the tests")\n'),
    )
    assert alarms(hooks(PRE, f"{RUN} --nag-me", matcher="Bash")) == ["unheard-output"]
    assert alarms(hooks(PRE, RUN, matcher="Bash")) == []


def test_a_loaded_file_may_read_the_fields_of_any_event(box, alarms):
    box.write("project/common.sh", "file=$(jq -r '.tool_input.file_path // empty')\n")
    box.write("project/hook", script('#!/bin/bash\n. "$(dirname "$0")/common.sh"\n'))
    assert alarms(hooks("Stop", RUN)) == []


def test_a_wrong_field_in_a_loaded_file_is_reported_for_the_event_that_it_is_meant_for(box, alarms):
    box.write("project/common.sh", "prompt=$(jq -r .user_prompt)\n")
    box.write("project/hook", script('#!/bin/bash\n. "$(dirname "$0")/common.sh"\n'))
    assert alarms(hooks("Stop", RUN)) == []
    assert alarms(hooks("UserPromptSubmit", RUN)) == ["unknown-input"]


@cases(
    (JS, 'const version = event.cli_version || event.release || "unknown";'),
    (JS, "const result = event.tool_response;\nif (result.exit_code) {} else if (result.exitCode) {} else if (result.stderr) {}"),
)  # fmt: skip
def test_trying_names_with_a_fallback_is_no_alarm(tried, start, text):
    assert tried(start, text, POST, tool_response={"stdout": "", "stderr": ""})[0] == []


def test_a_script_for_two_events_is_judged_for_each(box):
    text = (
        """#!/bin/bash\nif [ "$(jq -r .hook_event_name)" = %s ]; then echo '{"systemMessage": "Bye"}'; fi\n"""
    )
    config = together(hooks("Stop", RUN), hooks("SessionEnd", RUN))
    for event, expected in (("Stop", []), ("SessionEnd", ["unheard-output"])):
        box.write("project/hook", script(text % event))
        assert [
            each["code"] for each in box.findings(CLAUDE, config) if each["severity"] == "warning"
        ] == expected


@cases(
    (SH, """jq -n --arg c "$cmd" '{permissionDecision: "deny", permissionDecisionReason: ("SAID " + $c)}'"""),
    (SH, 'if [[ $cmd == touch* ]]; then echo "Blocked: SAID"; exit 1; fi'),
    (PY, """print(json.dumps({'permissionDecision': 'block', 'permissionDecisionReason': f"SAID, {cmd}"}))"""),
    (PY, 'if "touch" in cmd:\n    print(f"Blocked: SAID={cmd}")\n    sys.exit(1)'),
    (PY, 'if "touch" in event.get("input", {}).get("description", "touch") and event.get("tool"):\n    print("SAID", file=sys.stderr)\n    sys.exit(2)'),
    (JS, "const permissionDecisionReason = `SAID ${cmd}`;\nconsole.log(JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason }));"),
    (JS, 'if (cmd.includes("touch")) {\n  console.log("Blocked: SAID");\n  process.exit(1);\n}'),
    (JS, 'if (cmd.includes("touch")) {\n  console.error("Blocked: SAID");\n  process.exitCode = 1;\n}'),
    (JS, 'if (event.tool === "Bash") { console.error("SAID"); process.exit(2); }'),
    (JS, 'if (event.tool_name === "bash") { console.error("SAID"); process.exit(2); }'),
)  # fmt: skip
def test_the_fixes_make_a_guard_block_with_its_reason(box, tried, start, text):
    found, verdict = tried(start, text)
    assert found
    assert verdict["decision"] != "block"
    config, path = box.root / CLAUDE, box.project / "hook"
    for _ in found:
        findings = check(load(identify(config, config.read_text()), config.read_text())).findings
        fix = next(fix for each in findings for place in each.in_script for fix in place.fixes)
        path.write_text(apply(path.read_text(), fix.edits))
    found, verdict = tried(start, path.read_text().removeprefix(start))
    assert (found, verdict["decision"], is_heard(verdict)) == ([], "block", True)


@pytest.mark.parametrize(
    ("file", "matcher"),
    [
        *((CLAUDE, each) for each in ("Edit||Write", "Edit|", "^Edit$||^Write$", "Edit|mcp__.*|", "(Edit|)", "^(Edit|)$")),
        *((GEMINI, each) for each in ("replace||write_file", "replace|", "replace|write_file")),
    ],
)  # fmt: skip
def test_an_empty_alternative_is_reported_where_it_selects_other_tools(box, alarms, file, matcher):
    event, tool, host = (
        (PRE, "Bash", "claude") if file == CLAUDE else ("BeforeTool", "run_shell_command", "gemini")
    )
    found = alarms(hooks(event, "echo No >&2; exit 2", matcher=matcher), file)
    verdict = box.verdict(event, {"tool_name": tool, "tool_input": {"command": "true"}}, "--host", host)
    assert found == (["empty-alternative"] if verdict["decision"] == "block" else [])


@cases(
    (PY, 'if event.get("tool_imput", {}).get("command"):\n    print("No", file=sys.stderr)\n    sys.exit(2)'),
    (PY, 'if event.get("toolInput", {}).get("command") or cmd:\n    print("No", file=sys.stderr)\n    sys.exit(2)'),
    (JS, 'if (event.tool_inptu?.command) { console.error("No"); process.exit(2); }'),
)  # fmt: skip
def test_a_typo_is_reported_though_the_right_field_is_read_too(tried, start, text):
    found, verdict = tried(start, text)
    assert set(found) == (set() if verdict["decision"] == "block" else {"unknown-input"})


@cases(
    (SH, """echo '{"async": true}'; if [ -n "$cmd" ]; then echo 'Blocked: no' >&2; exit 2; fi"""),
    (SH, """echo '{"async": true}'; if [ -n "$cmd" ]; then echo '{"decision": "block", "reason": "No"}'; fi"""),
    (JS, 'console.log(JSON.stringify({ async: true })); if (cmd) { console.log("Found"); console.error("Blocked"); process.exit(2); }'),
)  # fmt: skip
def test_a_refusal_after_asking_for_the_background_comes_too_late(tried, start, text):
    found, verdict = tried(start, text)
    assert (found, verdict["decision"]) == (["async-guard"], "none")


def test_a_guard_that_fails_closed_is_waited_for_all_the_same(box, alarms):
    box.write(
        "project/hook",
        script(
            """#!/bin/sh\necho '{"async": true}'\nif grep -q rm; then echo 'Blocked: no' >&2; exit 2; fi\n"""
        ),
    )
    assert alarms(hooks(PRE, RUN)) == ["async-guard"]
    assert alarms(hooks(PRE, {"type": "command", "command": RUN, "onFailure": "block"})) == []
