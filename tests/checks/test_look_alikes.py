"""Dead guards, beside sound ones that look like them. Each is also run, to see which it is."""

# A program reads best on one line.
# ruff: noqa: E501

import pytest

from tests.support import CLAUDE, hooks, needs

CALL = {"tool_name": "Bash", "tool_input": {"command": "touch a"}}
NO = "echo Blocked >&2; exit 2"
READ = "cmd=$(jq -r .tool_input.command)\n"
TEST = f'case "$cmd" in *touch*) {NO};; esac\n'
PY = "import io, json, sys\n"
NO_PY = "print('Blocked', file=sys.stderr); sys.exit(2)"
IF_PY = "if 'touch' in json.load(sys.stdin)['tool_input']['command']: "
STDIN_JS = "require('fs').readFileSync(0, 'utf8')"
NO_JS = "{ console.error('Blocked'); process.exit(2) }"
IF_JS = f"if (JSON.parse({STDIN_JS}).tool_input.command.includes('touch')) "
RUNNERS = {"sh": "bash", "py": "python3", "js": "node", "cjs": "node"}


@pytest.fixture
def judge(box, alarms):
    """The codes of a guard's alarms, and whether it really blocks."""

    def judge(suffix, text):
        needs("jq", "jq")
        needs(RUNNERS[suffix], RUNNERS[suffix])
        box.write(f"project/guard.{suffix}", text)
        line = f'{RUNNERS[suffix]} "$CLAUDE_PROJECT_DIR"/guard.{suffix}'
        found = alarms(hooks("PreToolUse", line, matcher="Bash"), CLAUDE)
        return found, box.verdict("PreToolUse", CALL, "--host", "claude")["decision"] == "block"

    return judge


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("sh", f'event=$(cat)\nexec <<<"$event"\n{READ}{TEST}'),
        ("sh", f"shopt -s nocasematch\ntool=$(jq -r .tool_name)\nif [[ $tool == bash ]]; then {NO}; fi"),
        ("sh", f"declare -l tool\ntool=$(jq -r .tool_name)\nif [[ $tool == bash ]]; then {NO}; fi"),
        ("sh", f"trap '[ $? -eq 0 ] || exit 2' EXIT\n{READ}" + TEST.replace(NO, "echo 'Blocked: no touch' >&2; exit 1")),
        ("sh", f"end() {{ [ $? -eq 0 ] || exit 2; }}\ntrap end EXIT\n{READ}" + TEST.replace("exit 2", "exit 1")),
        ("py", f"{PY}sys.stdin = io.StringIO(sys.stdin.read())\n{IF_PY}{NO_PY}"),
        ("py", f"{PY}try:\n    {IF_PY}sys.exit('Blocked')\nexcept SystemExit as e:\n    sys.exit(2 if e.code else 0)"),
        ("py", f"{PY}e = json.load(sys.stdin, object_hook=lambda o: {{k.upper(): v for k, v in o.items()}})\nif e['TOOL_INPUT']: {NO_PY}"),
        ("js", f"const e = JSON.parse({STDIN_JS}); Object.assign(e, e.tool_input); if (e.command) {NO_JS}"),
        ("js", f"const e = JSON.parse({STDIN_JS}, (k, v) => k ? v : v.tool_input); if (e.command) {NO_JS}"),
        ("js", f"process.on('exit', c => {{ if (c) process.exitCode = 2 }}); {IF_JS}" + NO_JS.replace("2", "1")),
    ],
)  # fmt: skip
def test_a_sound_guard(judge, suffix, text):
    assert judge(suffix, text) == ([], True)


def test_an_unused_function_beside_work_that_is_done(judge):
    text = "const fail = () => process.exit(2), done = require('child_process').execSync('true')"
    assert judge("js", text) == ([], False)


COUNT = f'set -e\n{READ}bad=0\nif [[ $cmd == *touch* ]]; then {{}}; fi\nif [ "$bad" -gt 0 ]; then {NO}; fi'
WORDS = f'set -eo pipefail\n{READ}n=$(echo "$cmd" | grep -o sudo | wc -l){{}}\nif [[ $n -gt 0 || $cmd == *touch* ]]; then {NO}; fi'
TABLE = f"{PY}def shell():\n    {NO_PY}\n{{'{{}}': shell}}.get(json.load(sys.stdin)['tool_name'], int)()"
EMIT = f"{PY}def emit(**fields):\n    print(json.dumps(fields))\n{IF_PY}emit(decision='block', reason='No'){{}}\nemit(suppressOutput=True)"


@pytest.mark.parametrize(
    ("code", "suffix", "text", "wrong", "right"),
    [
        ("script-syntax", "sh", f'{READ}if {{}} == *touch* ]]; then {NO}; fi', '[["$cmd"', '[[ "$cmd"'),
        ("script-syntax", "sh", f'{READ}if [ "$cmd" = {{}}; then {NO}; fi', '"touch a"]', '"touch a" ]'),
        ("script-syntax", "sh", f"cmd{{}}$(jq -r .tool_input.command)\n{TEST}", " = ", "="),
        ("script-syntax", "py", f"import {{}}\nif re.search('touch', sys.stdin.read()): {NO_PY}", "sys", "re, sys"),
        ("script-syntax", "py", f"{{}}\nimport sys\nif os.sep in sys.stdin.read(): {NO_PY}", "", "import os.path"),
        ("script-syntax", "js", f"const n{{}} = 1; {IF_JS}{NO_JS}", ": number", ""),
        ("module-kind", "cjs", f"const n = {{}}Promise.resolve(); {IF_JS}{NO_JS}", "await ", "async () => await "),
        ("module-kind", "js", f"const n = {{}}Promise.resolve(); {IF_JS}{NO_JS}", "await ", "async () => await "),
        ("never-called", "py", f"{PY}def main():\n    {IF_PY}{NO_PY}\n{{}}", "", "code = main()"),
        ("never-called", "js", f"const main = () => {{ {IF_JS}{NO_JS} }}; {{}}", "module.exports = main", "main()"),
        ("unset-variable", "py", f"{PY}e = json.loads(sys.argv[1]) if len(sys.argv) > 1 else {{}}\nif e.get('tool_input'): {NO_PY}", "dict()", "json.load(sys.stdin)"),
        ("quoted-value", "sh", f"cmd=$(jq {{}} .tool_input.command)\nif echo \"$cmd\" | grep -qE '^touch '; then {NO}; fi", "", "-r"),
        ("quoted-value", "sh", f"cmd=$(jq .tool_input.command)\nif grep -qE '{{}}' <<<\"$cmd\"; then {NO}; fi", " a$", "^rm|touch"),
        ("quoted-value", "sh", f"cmd=$(jq {{}} .tool_input.command)\nif [[ $cmd =~ ^touch ]]; then {NO}; fi", "", "-r"),
        ("unknown-input", "sh", f"read -r cmd < <(jq -r .{{}}.command)\n{TEST}", "input", "tool_input"),
        ("dead-comparison", "py", TABLE, "bash", "Bash"),
        ("early-exit", "sh", COUNT, "((bad++))", "((++bad))"),
        ("early-exit", "sh", COUNT, "(( bad++ ))", "((bad++)) || true"),
        ("early-exit", "sh", WORDS, "", " || true"),
        ("invalid-output", "py", EMIT, "", "; sys.exit(0)"),
    ],
)  # fmt: skip
def test_a_dead_guard_and_its_sound_twin(judge, code, suffix, text, wrong, right):
    assert judge(suffix, text.replace("{}", wrong)) == ([code], False)
    assert judge(suffix, text.replace("{}", right)) == ([], True)


@pytest.mark.parametrize(("tag", "expected"), [("SessionStart", []), ("Stop", ["invalid-output"])])
def test_a_table_of_handlers_by_event(box, alarms, tag, expected):
    text = f"""import json, sys
def start():
    return {{"hookSpecificOutput": {{"hookEventName": "{tag}", "additionalContext": "Use pnpm."}}}}
def end():
    return {{"hookSpecificOutput": {{"hookEventName": "SessionEnd"}}}}
def pick(name):
    return {{"SessionStart": start, "SessionEnd": end}}[name]()
print(json.dumps(pick(open("mode").read())))
"""
    box.write("project/hook.py", text)
    assert alarms(hooks("SessionStart", 'python3 "$CLAUDE_PROJECT_DIR"/hook.py')) == expected
