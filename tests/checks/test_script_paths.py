"""The ways in which people name a script. Each is also run, to see that it is the same script."""

import json
from importlib import import_module

import pytest

from hook_lsp.base.cache import Memo
from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.settings_sources import settings_sources
from hook_lsp.hosts import HOSTS
from hook_lsp.scripts.interpreters import interpreted
from hook_lsp.scripts.languages import read_program
from hook_lsp.scripts.trusted import project_scripts
from tests.support import BASH, CLAUDE, command, hooks, needs, script

PRE = "PreToolUse"
HOOKS = '"$CLAUDE_PROJECT_DIR"/hooks'
GUARD = "#!/bin/sh\nif grep -q touch; then echo Blocked >&2; exit {}; fi\n"
PYTHON = (
    'import sys\nif "touch" in sys.stdin.read():\n    print("Blocked", file=sys.stderr)\n    sys.exit({})\n'
)
LIBRARY = """[ -n "$LOADED" ] && return 0
refuse() {{ echo "Blocked: $1" >&2; exit {}; }}
if [[ "${{BASH_SOURCE[0]}}" == "$0" ]]; then exit 0; fi
"""


def assert_followed(box, handler, wrapper=""):
    needs("python3", "Python")
    box.write("project/hooks/run.sh", script(f"#!/bin/bash\n{wrapper}\n"))
    for code in (1, 2):
        box.write("project/hooks/guard.sh", script(GUARD.format(code)))
        box.write("project/hooks/guard.py", PYTHON.format(code))
        box.write("project/hooks/lib.sh", LIBRARY.format(code))
        found = [each["code"] for each in box.findings(CLAUDE, hooks(PRE, handler))]
        assert found == (["exit-one"] if code == 1 else [])
    assert box.verdict(PRE, BASH, "--host", "claude")["decision"] == "block"


@pytest.mark.parametrize(
    "handler",
    [
        '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)"/hooks/guard.sh',
        'root=$(git rev-parse --show-toplevel 2>/dev/null || echo .); sh "$root/hooks/guard.sh"',
        '"${GUARDS:-$CLAUDE_PROJECT_DIR/hooks}/guard.sh"',
        f"${{PYTHON:-python3}} -u {HOOKS}/guard.py",
        """bash -ce 'cd "$CLAUDE_PROJECT_DIR" && hooks/guard.sh'""",
        '"$(cd "$CLAUDE_PROJECT_DIR/hooks" && pwd)/guard.sh"',
    ],
)
def test_in_the_command(box, handler):
    assert_followed(box, handler)


@pytest.mark.parametrize(
    ("arguments", "wrapper"),
    [
        ("", 'DIR="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\nexec python3 "$DIR/guard.py" "$@"'),
        ("", 'cd "$(dirname "$0")" || exit 0\n./guard.sh'),
        ("", 'event=$(cat)\necho "$event" | sh "${0%/*}/guard.sh"'),
        (f"python3 {HOOKS}/guard.py", 'exec "$@"'),
        ("guard now", 'name=$1\nshift\nexec "$(dirname "$0")/$name.sh" "$@"'),
        (f"{HOOKS}/guard.py", 'if hash python3; then PY=python3; else PY=python; fi\nexec $PY "$@"'),
        ("", 'source "$(dirname "$0")/lib.sh"\nif grep -q touch; then refuse touch; fi'),
        ("", 'at=$(dirname "$0")\n[ -d "$at" ] || at=/opt\n. "$at/lib.sh"\ngrep -q touch && refuse it'),
    ],
)  # fmt: skip
def test_behind_a_wrapper(box, arguments, wrapper):
    assert_followed(box, f"{HOOKS}/run.sh {arguments}", wrapper)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f'sh {HOOKS}/log.sh || sh "$HOME/log.sh" || true', []),
        (f'sh "$HOME/log.sh" 2>/dev/null || sh {HOOKS}/log.sh', []),
        (f'sh {HOOKS}/log.sh && sh "$HOME/log.sh" || true', ["missing-script"]),
        (f"sh {HOOKS}/log.sh || sh {HOOKS}/alert.sh", ["missing-script"]),
        (f'sh {HOOKS}/gone.sh || sh "$HOME/gone.sh"', ["missing-script"] * 2),
    ],
)
def test_one_of_the_places_that_are_tried_for_a_script_is_enough(box, alarms, line, expected):
    box.write("project/hooks/log.sh", "date >> log\n")
    assert alarms(hooks("SessionEnd", line)) == expected
    assert box.cli("check", "--format", "json").json["unchecked"] == []


def test_a_wrapper_that_starts_itself_is_read_once(box):
    box.write("project/hooks/run.sh", script('#!/bin/sh\n. "$0"\n"$0"\n"$0"\n'))
    assert box.findings(CLAUDE, hooks(PRE, f"{HOOKS}/run.sh")) == []


@pytest.mark.parametrize(
    ("line", "name", "runs"),
    [
        ("uv run --quiet --with x.py --project dir a.py --directory b", "uv", "a.py"),
        ("uv run --script hooks/a", "uv", "hooks/a"),
        ("uv run python -c pass", "python", "pass"),
        ("uv run --directory elsewhere a.py", "uv", None),
        ("npx -y tsx a.ts", "tsx", "a.ts"),
        ("bun run --silent a.ts", "bun", "a.ts"),
        ("deno run --allow-read -c deno.json a.ts", "deno", "a.ts"),
        ("deno eval 1", "deno", "1"),
        ("node --no-warnings -r ./setup.js a.js", "node", "a.js"),
        ("node -p 1", "node", "1"),
        ("pwsh -NoProfile -ExecutionPolicy Bypass -File a.ps1", "pwsh", "a.ps1"),
    ],
)
def test_what_an_interpreter_runs(line, name, runs):
    words = line.split()
    found = interpreted(words)
    index = found.script or found.text
    assert (found.name, index and words[index]) == (name, runs)


@pytest.mark.parametrize("line", ["uv run ruff check a.py", "python3 -m black a.py", "bun run lint a.ts"])
def test_a_tool_does_not_run_the_file_that_it_is_given(line):
    assert interpreted(line.split()) is None


def test_trust_does_not_follow_what_checks_follow(box):
    box.write("project/hooks/guard", GUARD)
    source = next(each for each in settings_sources(HOSTS["claude"], box.project) if each.scope == "project")
    [hook] = load(source, json.dumps(hooks(PRE, 'sh "$(pwd)"/hooks/guard'))).hooks
    assert project_scripts(hook) == set()


@pytest.mark.parametrize("line", ["pwsh -File hooks/a.ps1", r'& "$env:CLAUDE_PROJECT_DIR\hooks\a.ps1" -Fast'])
def test_a_missing_script_under_powershell(box, alarms, line):
    config = hooks("SessionStart", command(line, shell="powershell"))
    assert alarms(config) == ["missing-script"]
    box.write("project/hooks/a.ps1", "exit 0\n")
    assert alarms(config) == []


@pytest.mark.parametrize(
    ("event", "code", "severity"),
    [(PRE, 2, "warning"), (PRE, 0, "information"), ("PostToolUse", 2, "information")],
)
def test_a_relative_path_is_a_warning_in_a_guard(box, event, code, severity):
    box.write("project/hooks/guard.sh", script(f"#!/bin/sh\necho no >&2\nexit {code}\n"))
    [finding] = box.findings(CLAUDE, hooks(event, "hooks/guard.sh"))
    assert (finding["code"], finding["severity"]) == ("relative-path", severity)


def test_after_a_cd_only_the_fixed_path_holds(box, after_fix):
    box.write("project/hooks/guard.sh", script(GUARD.format(2)))
    config, moved = hooks(PRE, "hooks/guard.sh"), {**BASH, "cwd": str(box.project / "hooks")}
    assert "lets everything through" in box.findings(CLAUDE, config)[0]["message"]
    assert box.verdict(PRE, moved, "--host", "claude")["decision"] != "block"
    box.write(CLAUDE, {"hooks": {PRE: [after_fix(config, "relative-path")]}})
    assert box.verdict(PRE, moved, "--host", "claude")["decision"] == "block"


def test_a_reading_is_reused_until_a_sourced_file_changes(box, monkeypatch):
    box.write("project/hooks/run.sh", script('#!/bin/bash\n. "${0%/*}/lib.sh"\ngrep -q touch && refuse it\n'))
    box.write("project/hooks/lib.sh", LIBRARY.format(2))
    programs = import_module("hook_lsp.checks.behaviour.programs")
    config, read, texts = hooks(PRE, f"{HOOKS}/run.sh"), read_program, []
    monkeypatch.setattr(programs, "read_program", lambda *given: texts.append(given[1]) or read(*given))
    source = next(each for each in settings_sources(HOSTS["claude"], box.project) if each.scope == "project")
    file, memo = load(source, json.dumps(config)), Memo()
    assert check(file, memo=memo).findings == check(file, memo=memo).findings == []
    assert len(texts) == 2  # the command and the script
    library = box.write("project/hooks/lib.sh", LIBRARY.format("1 "))
    [finding] = check(file, memo=memo).findings
    assert (finding.in_script[0].path, len(texts)) == (library, 3)
