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
