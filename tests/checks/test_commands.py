import subprocess
import sys

import pytest

from hook_lsp.checks.commands.dialect import under_sh
from tests.support import ABACUS, BASH, CLAUDE, command, hooks, script

OK = '"$CLAUDE_PROJECT_DIR"/ok.sh'
with_dash = pytest.mark.skipif(under_sh()[0] != "warning", reason="sh is bash on this machine")


@pytest.fixture(autouse=True)
def ok(box):
    box.write("project/ok.sh", script("#!/bin/sh\necho ok >> ran\n"))


@pytest.mark.parametrize(
    "line",
    [
        "echo 'a",
        "for f in a b; echo $f; done",
        "while true do echo; done",
        "echo a | | cat",
        "echo ${HOME",
        "echo `date",
        'echo "a',
        'echo "$(date)',
        "echo $(date",
        "echo a)",
        "if true; then echo a",
        "if true; then echo a fi",
        "if [ -f a ] then echo a; fi",
        "for a in b; do echo a",
        "true && { echo a }",
        "echo a &&",
        "echo a |",
        "| cat",
        "echo a >",
        "echo a; fi",
        "sleep 1 &; echo a",
        "echo a",
        "case a in a) echo a;; esac",
        "echo \"it's\" # it's",
        'echo "$(echo "a\'b")"',
        "cat <<END\nit's\nEND",
        "echo done; echo fi",
        "f() { echo a; }; f",
        "echo a <> b",
        "if true; then :; elif false; then :; else :; fi",
        "a=1 b=2 >c",
    ],
)
def test_a_syntax_error_is_one_that_the_real_shell_has(alarms, line):
    rejected = subprocess.run(["bash", "-n", "-c", line], capture_output=True).returncode != 0
    assert alarms(hooks("SessionEnd", line), ABACUS) == (["shell-syntax"] if rejected else [])


@with_dash
@pytest.mark.parametrize(
    "line",
    [
        "[[ -d . ]] && echo ok >> ran",
        "cat <<< ok >> ran",
        "cat <(echo ok) >> ran",
        "a=(ok); echo ${a[0]} >> ran",
        "a=oo; echo ${a/oo/ok} >> ran",
        "a=okay; echo ${a:0:2} >> ran",
        "[ a == a ] && echo ok >> ran",
        "source ./ok.sh",
        "function f { echo ok; }; f >> ran",
        "(( 1 + 1 )) && echo ok >> ran",
        "false &> /dev/null || echo ok >> ran",
    ],
)
def test_bash_syntax_really_fails_in_sh_and_its_fix_really_works(box, alarms, after_fix, line):
    config = hooks("SessionStart", line)
    assert (alarms(config, ABACUS), alarms(config)) == ([], ["bash-syntax"])
    box.verdict("SessionStart", {}, "--host", "claude")
    assert box.ran() != ["ok"]
    box.write("project/ran", "")
    box.write(CLAUDE, {"hooks": {"SessionStart": [after_fix(config, "bash-syntax")]}})
    box.verdict("SessionStart", {}, "--host", "claude")
    assert box.ran() == ["ok"]


@pytest.mark.parametrize(
    ("handler", "code"),
    [
        (command("'$CLAUDE_PROJECT_DIR/ok.sh'"), "quoted-variable"),
        (command("sh '${CLAUDE_PROJECT_DIR}/ok.sh'"), "quoted-variable"),
        (command('"~/../project/ok.sh"'), "quoted-variable"),
        (command('"$CLAUDE_PROJECT_ROOT"/ok.sh'), "unset-variable"),
        (command('sh "$ABACUS_PROJECT_DIR/ok.sh"'), "unset-variable"),
        (command('"${workspaceFolder}"/ok.sh'), "unset-variable"),
        (command(r".\ok.sh"), "backslash-path"),
        (command(r'sh "$CLAUDE_PROJECT_DIR"\ok.sh'), "backslash-path"),
        (command("sh ok.sh", args=[]), "exec-form"),
        (command("sh -e", args=["ok.sh"]), "exec-form"),
        (command('"${CLAUDE_PROJECT_DIR}/ok.sh"', args=[]), "exec-form"),
        (command("$CLAUDE_PROJECT_DIR/ok.sh", args=[]), "exec-form"),
        (command("sh", args=["$CLAUDE_PROJECT_DIR/ok.sh"]), "exec-form"),
        (command('"$CLAUDE_PROJECT_DIR"/Ok.sh'), "missing-script"),
    ],
)
def test_a_hook_that_is_reported_does_not_run_and_does_once_fixed(box, alarms, after_fix, handler, code):
    config = hooks("PreToolUse", handler)
    assert alarms(config) == [code]
    box.verdict("PreToolUse", BASH)
    assert box.ran() == []
    box.write(CLAUDE, {"hooks": {"PreToolUse": [after_fix(config, code)]}})
    box.verdict("PreToolUse", BASH)
    assert box.ran() == ["ok"]


@pytest.mark.parametrize(
    ("handler", "code"),
    [
        ('prettier --write "$CLAUDE_FILE_PATHS"', "unset-variable"),
        ('prettier --write "$FILE_PATH"', "unset-variable"),
        ('prettier --write "$1"', "unset-variable"),
        ("prettier --write {{file}}", "unset-variable"),
        ("echo ${CLAUDE_FILE_PATH##*.}", "unset-variable"),
        ("echo $CLAUDE_MODEL", "unset-variable"),
        ("echo $CLAUDE_HOOK_INPUT", "unset-variable"),
        ("echo ${user_config.token}", "unset-variable"),
        ("$(CLAUDE_PROJECT_DIR)/ok.sh", "unset-variable"),
        ("$env:CLAUDE_PROJECT_DIR/ok.sh", "unset-variable"),
        ("", "missing-field"),
        ("[ -f a] && echo", "shell-syntax"),
        ('if ["$a" = b ]; then echo; fi', "shell-syntax"),
        ("read -rd '' text", "bash-syntax"),
        ("a=1; a+=2", "bash-syntax"),
        ("rm -f a.{log,tmp}", "bash-syntax"),
        ("echo a | tee /dev/tty", "no-terminal"),
        ("bash -c 'echo a > /dev/tty'", "no-terminal"),
        ({"type": "http", "url": "localhost:8080/hook"}, "blocked-url"),
        ("bash -c 'echo $TOOL_INPUT'", "unset-variable"),
        ('echo a >> "$CLAUDE_ENV_FILE"', "unset-variable"),
        ("echo $OTEL_SERVICE_NAME", "unset-variable"),
        ("cat ${tool_input.file_path}", "unset-variable"),
        ('ruff format "${file_path}"', "unset-variable"),
        ("cat {{file_path}}", "unset-variable"),
        ("printf '\\a' > /dev/tty", "no-terminal"),
        ("guard.sh", "missing-script"),
        ('"$CLAUDE_PROJECT_DIR"', "missing-script"),
        ("/no/such/guard", "missing-script"),
        (command("cat", args=["a", "|", "wc"]), "exec-form"),
        (command("~/ok.sh", args=[]), "exec-form"),
    ],
)
def test_other_mistakes(alarms, handler, code):
    assert alarms(hooks("PostToolUse", handler)) == [code]


@pytest.mark.parametrize(
    "handler",
    [
        "f() { echo $1; }; f a",
        "set -- a; echo $1",
        "grep -E a{1,3} log",
        "sh -c 'echo $1' _ a",
        "awk '{print $1}' log",
        "jq -r .tool_input.file_path | { read -r FILE_PATH; echo $FILE_PATH; }",
        '[ -n "$(echo "a]")" ] || [ a = \\] ]',
        'FILE_PATH=a; echo "$FILE_PATH $MY_TOKEN $CLAUDE_CODE_REMOTE $CLAUDE_CONFIG_DIR"',
        'read -r TOOL_NAME; echo "$TOOL_NAME"',
        'echo "${CLAUDE_PLUGIN_ROOT:-.}"',
        "echo '$CLAUDE_PROJECT_DIR is a variable'",
        "sh -c '$CLAUDE_PROJECT_DIR/ok.sh'",
        r"\cat a; grep a\.b c; echo $((1 + 2)) ${HOME%/*} ${a:-1} ${#a}",
        "test -f gone.sh && sh gone.sh; command -v gone && gone",
        "npm install && ./tools/made.sh",
        "node_modules/.bin/prettier .",
        "not-installed-here --check",
        "$CLAUDE_PROJECT_DIR/ok.sh",
        "./ok.sh",
        command("sh", args=["-c", "$CLAUDE_PROJECT_DIR/ok.sh | cat"]),
        command("${CLAUDE_PROJECT_DIR}/ok.sh", args=["a b"]),
        command(r"Test-Path $env:CLAUDE_PROJECT_DIR\gone.ps1", shell="powershell"),
    ],
)
def test_sound_commands(alarms, handler):
    assert alarms(hooks("PostToolUse", handler)) == []


def test_a_path_from_another_machine_is_a_warning(box):
    findings = box.findings(CLAUDE, hooks("Stop", "python C:/hooks/a.py", "python /Users/me/a.py"))
    assert [each["severity"] for each in findings if each["code"] != "missing-program"] == ["warning"] * 2


def test_a_variable_from_the_settings_is_set(alarms):
    assert alarms(hooks("Stop", "echo $CLAUDE_PROJECT_ROOT", env={"CLAUDE_PROJECT_ROOT": "/a"})) == []


def test_an_unquoted_variable_is_a_note_until_it_breaks(box, after_fix):
    config, spaced = hooks("Stop", "$CLAUDE_PROJECT_DIR/ok.sh"), "my project/.claude/settings.json"
    box.write("my project/ok.sh", script("#!/bin/sh\n"))
    assert [[each["severity"] for each in box.findings(name, config)] for name in (CLAUDE, spaced)] == [
        ["information"],
        ["error"],
    ]
    assert after_fix(config, "unquoted-variable", spaced)["hooks"] == [command(OK)]


def test_a_relative_path_is_a_note_until_it_breaks(box, alarms, after_fix):
    config, plugin = hooks("Stop", "sh ./ok.sh"), "project/hooks/hooks.json"
    assert after_fix(config, "relative-path")["hooks"] == [command(f"sh {OK}")]
    assert box.findings(ABACUS, config) == []
    assert alarms(config, plugin) == ["relative-path"]
    assert after_fix(config, "relative-path", plugin)["hooks"] == [command('sh "$CLAUDE_PLUGIN_ROOT"/ok.sh')]


@pytest.mark.parametrize(
    ("handler", "content", "code"),
    [
        (command("./x.py"), None, "missing-script"),
        (command("./x.py", onFailure="block"), None, "missing-script"),
        (command("python3 x.py"), None, "missing-script"),
        (command("python3", args=["x.py"]), None, "missing-script"),
        (command("bash x.py"), None, "missing-script"),
        (command("./x.py"), "#!/bin/sh\n", "not-executable"),
        (command("./x.py"), script("#!/usr/bin/env python3\r\n"), "crlf-script"),
        (command("./x.py"), script("#!/no/such/python\n"), "missing-interpreter"),
        (command("./x.py", args=[]), script("true\n"), "missing-interpreter"),
    ],
)
def test_a_script_that_cannot_start_fails_the_way_that_is_said(box, handler, content, code):
    if content:
        box.write("project/x.py", content)
    [finding] = box.findings(ABACUS, hooks("PreToolUse", handler))
    blocks = box.verdict("PreToolUse", BASH)["decision"] == "block"
    assert (finding["code"], finding["disables"]) == (code, "hook")
    assert ("is blocked" if blocks else "lets everything through") in finding["message"]


@pytest.mark.parametrize(
    ("line", "text", "codes"),
    [
        ("./x.py", "import sys\n", ["missing-interpreter"]),
        ("bash x.py", "#!/usr/bin/env python3\nimport sys\n", ["missing-interpreter"]),
        ("python3 x.sh", "#!/bin/bash\nls\n", ["missing-interpreter"]),
        ("./x.py", "#!/usr/bin/env -S python3 -u\n", []),
        ("./x.py", "#!/usr/bin/env python3 -u\n", ["missing-interpreter"] * (sys.platform == "linux")),
        ("./x.py", "#!/usr/bin/env python3\nopen('/dev/tty')\n", ["no-terminal"]),
        ("python3 x.py", "import sys\r\n", []),
        ("./x.sh", "true\n", []),
        ("bash x.sh", "true\r\n", ["crlf-script"]),
        pytest.param("sh x.sh", "#!/bin/bash\n[[ a ]]\n", ["bash-syntax"], marks=with_dash),
        pytest.param("./x.sh", "#!/bin/sh\n[[ a ]]\n", ["bash-syntax"], marks=with_dash),
        ("./x.sh", "#!/usr/bin/env bash\n[[ a ]]\n", []),
        ("./x.sh", "#!/bin/sh\nread a < /dev/tty\n", ["no-terminal"]),
        ("./x.sh", "#!/bin/sh\necho a > /dev/tty || true\n", []),
    ],
)
def test_inside_a_script(box, alarms, line, text, codes):
    box.write(f"project/{line[-4:]}", script(text))
    assert alarms(hooks("SessionEnd", line)) == codes


def test_a_script_that_anyone_may_write(box, alarms):
    (box.project / "ok.sh").chmod(0o777)
    assert alarms(hooks("Stop", OK)) == ["writable-script"]


@pytest.mark.parametrize(
    ("line", "text", "codes"),
    [
        ("./x.sh", 'file="$1"\nls "$file"', ["unset-variable"]),
        ("./x.sh a", 'file="$1"\nls "$file"', []),
        ("jq -r .tool_input.file_path | xargs ./x.sh", 'file="$1"\nls "$file"', []),
        ("./x.sh", 'file="$1"\n[ -n "$file" ] || file=$(jq -r .tool_input.file_path)', []),
        ("./x.sh", 'file="${1:-.}"\nls "$file"', []),
    ],
)
def test_a_script_that_waits_for_an_argument(box, alarms, line, text, codes):
    box.write("project/x.sh", script(f"#!/bin/sh\n{text}\n"))
    assert alarms(hooks("PostToolUse", line)) == codes


def test_a_guess_at_the_plugins_folder_is_fixed(box, after_fix):
    box.write("project/.claude-plugin/plugin.json", {"name": "a"})
    config = hooks("Stop", '"${CLAUDE_PLUGIN_DIR}/ok.sh"')
    group = after_fix(config, "unset-variable", "project/hooks/hooks.json")
    assert group["hooks"] == [command('"${CLAUDE_PLUGIN_ROOT}/ok.sh"')]


@pytest.mark.parametrize(
    "runner", ["tsx", "npx tsx", "npx -y tsx", "pnpm exec ts-node", "bun", "deno run -A"]
)
def test_a_script_behind_a_runner_is_looked_for(box, alarms, runner):
    config = hooks("Stop", f'{runner} "$CLAUDE_PROJECT_DIR"/x.ts')
    assert alarms(config) == ["missing-script"]
    box.write("project/x.ts", "")
    assert alarms(config) == []
