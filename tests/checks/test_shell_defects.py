"""Shell guards that cannot start, or never see the call. Each is also run, to see that this is so."""

import os
import shutil
import subprocess

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.shell.unclosed import first_unclosed
from hook_lsp.syntax.json import edits
from tests.support import CLAUDE, hooks, needs, script

PRE = "PreToolUse"
RUN = '"$CLAUDE_PROJECT_DIR"/guard.sh'
CALL = {"tool_name": "Bash", "tool_input": {"command": 'echo "a" && touch b'}}
NO = "echo Blocked >&2; exit 2"
READ = "cmd=$(jq -r .tool_input.command)"
SAVE = 'event=$(cat)\ncmd=$(echo "$event" | jq -r .tool_input.command)'
TEST = f'case "$cmd" in *touch*) {NO};; esac'
GREP = """echo "$cmd" | grep -o 'origin .*'"""
FIELD = """python3 -c 'import json, sys; print(json.load(sys.stdin)["tool_input"]["command"])'"""
PYTHON = """import json, os, sys
if "touch" in json.{}["tool_input"]["command"]:
    print("Blocked", file=sys.stderr)
    sys.exit(2)
"""


@pytest.fixture(autouse=True)
def programs():
    needs("jq", "jq")
    needs("python3", "Python")


def guard(box, *lines):
    box.write("project/guard.sh", script("\n".join(("#!/bin/bash", *lines, ""))))
    return box.findings(CLAUDE, hooks(PRE, RUN, matcher="Bash"))


def blocks(box, call=CALL):
    return box.verdict(PRE, call, "--host", "claude")["decision"] == "block"


@pytest.mark.parametrize(
    ("code", "lines"),
    [
        ("empty-stdin", ["tool=$(jq -r .tool_name)", READ, TEST]),
        ("empty-stdin", ["cat >> log", READ, TEST]),
        ("empty-stdin", ['get() { jq -r "$1"; }', "t=$(get .cwd)", "cmd=$(get .tool_input.command)", TEST]),
        ("empty-stdin", [f"if grep -q sudo; then {NO}; fi", f"if grep -q touch; then {NO}; fi"]),
        ("empty-stdin", [f"first=$({FIELD})", f"cmd=$({FIELD})", TEST]),
        ("empty-stdin", ["python3 - <<'END'", PYTHON.format("load(sys.stdin)") + "END"]),
        ("empty-stdin", ["event=$(cat)", 'python3 "$(dirname "$0")/inner.py"']),
        ("quoted-value", ["tool=$(jq .tool_name)", '[ "$tool" = Bash ] || exit 0', NO]),
        ("quoted-value", ["cmd=$(jq '.tool_input.command // empty')", f"case $cmd in echo*) {NO};; esac"]),
        ("quoted-value", [f'if [[ "$(jq .tool_name)" == "Bash" ]]; then {NO}; fi']),
        ("cut-at-quote", ["""cmd=$(grep -o '"command": *"[^"]*"' | cut -d'"' -f4)""", TEST]),
        ("cut-at-quote", [r"""cmd=$(cat | sed -n 's/.*"command": *"\([^"]*\)".*/\1/p')""", TEST]),
        ("early-exit", ["set -e", READ, f"remote=$({GREP})", TEST]),
        ("early-exit", ["set -euo pipefail", READ, f'remote="$({GREP} | head -1)"', TEST]),
        ("early-exit", ["set -e", READ, f"remote=$({GREP})", f'if [ -z "$remote" ]; then {NO}; fi']),
        ("missing-file", ["set -e", 'source "$(dirname "$0")/gone.sh"', READ, TEST]),
        ("missing-file", ['. "${BASH_SOURCE[0]%/*}/gone.sh"', "refuse_touch"]),
        ("missing-file", ['exec "$(dirname "$0")/gone.sh"']),
        ("exit-one", ["trap 'exit 0' TERM", READ, TEST.replace("exit 2", "exit 1")]),
        ("unset-variable", ['cmd="$1"', TEST]),
        ("unset-variable", ['cmd="$*"', TEST]),
        ("unset-variable", ['c="${1:-}"', f"if [[ $c == *touch* ]]; then {NO}; fi"]),
        ("unset-variable", [TEST.replace("$cmd", "$1")]),
        ("cut-at-quote", ["""r='"command": *"([^"]*)'""", "[[ $(cat) =~ $r ]]; cmd=$BASH_REMATCH", TEST]),
        ("early-exit", ["set -e", READ, 'grep -q sudo <<<"$cmd"', f"if [ $? -eq 0 ]; then {NO}; fi", TEST]),
        ("early-exit", ["set -e", READ, GREP, "found=$?", f"if [ $found -ne 0 ]; then {NO}; fi"]),
        ("unset-variable", ['cmd=$(echo "$1" | jq -r .tool_input.command)', TEST]),
    ],
)  # fmt: skip
def test_a_guard_that_fails_open(box, code, lines):
    box.write("project/inner.py", PYTHON.format("load(sys.stdin)"))
    assert [each["code"] for each in guard(box, *lines)] == [code]
    assert not blocks(box)


@pytest.mark.parametrize(
    "lines",
    [
        [SAVE, 'tool=$(jq -r .tool_name <<<"$event")', TEST],
        ['if [ -n "$DEBUG" ]; then cmd=$(cat); else', READ, "fi", TEST],
        [READ, "cat >/dev/null", "jq -n '{}' >/dev/null", "jq . inner.py 2>/dev/null >&2", TEST],
        ["export EVENT=$(cat)", "python3 - <<'END'", PYTHON.format('loads(os.environ["EVENT"])') + "END"],
        ["event=$(cat)", 'echo "$event" | python3 "$(dirname "$0")/inner.py"'],
        ["tool=$(jq .tool_name)", """[ "$tool" = '"Bash"' ] || exit 0""", NO],
        ["""tool=$(jq .tool_name | tr -d '"')""", '[ "$tool" = Bash ] || exit 0', NO],
        ["cmd=$(jq .tool_input.command)", '[ "$cmd" = null ] && exit 0', TEST],
        ["""tool=$(grep -o '"tool_name": *"[^"]*"')""", f"case $tool in *Bash*) {NO};; esac"],
        [r"""cmd=$(grep -oE '"command": *"([^"\\]|\\.)*"')""", TEST],
        ["set -e", READ, f"remote=$({GREP} || true)", TEST],
        ["set -e", READ, f"remote=$({GREP}) || :", TEST],
        ["set -eo pipefail", READ, "x=$(grep a inner.py 2>/dev/null | grep zz | head -1 || true)", TEST],
        [f"cat 2>/dev/null | jq -r .tool_input.command | grep -q touch && {{ {NO}; }}", "exit 0"],
        [READ, "grep -q -e --force inner.py", TEST],
        ["""old=$(grep -o '"command": *"[^"]*"' inner.py)""", READ, TEST],
        ["set -e", READ, f"export remote=$({GREP})", TEST],
        ["set -e", READ, f"remote=$({GREP} | head -1)", TEST],
        ["set -e", READ, "set +e", f"remote=$({GREP})", TEST],
        ["set -e", READ, f"look() {{ remote=$({GREP}); }}", "if look; then :; fi", TEST],
        ["set -e", READ, 'found=$(echo "$cmd" | grep touch)', f'if [ -n "$found" ]; then {NO}; fi'],
        [
            "set -e",
            "[ -f ./gone.sh ] && source ./gone.sh",
            "source ./gone.sh 2>/dev/null || true",
            READ,
            TEST,
        ],
        ["set -e", READ, 'grep -q touch <<<"$cmd"', f"if [ $? -eq 0 ]; then {NO}; fi"],
        ['case "$1" in off) exit 0;; *) ;; esac', NO],
        ['case "$*" in *--off*) exit 0;; esac', NO],
        ['given="$*"', "[[ $given == *--off* || $given == */ ]] && exit 0", NO],
        ['cmd="$1"', f'[ -n "$cmd" ] || {READ}', TEST],
    ],
)
def test_its_sound_twin_holds(box, lines):
    box.write("project/inner.py", PYTHON.format("load(sys.stdin)"))
    assert guard(box, *lines) == []
    assert blocks(box)


def test_a_syntax_error_locks_the_tool(box):
    [finding] = guard(box, "if grep -q sudo; then", NO)
    assert (finding["code"], finding["severity"]) == ("script-syntax", "error")
    assert finding["message"].startswith('guard.sh:2: This "if" has no "fi"')
    assert "every call that it sees is blocked" in finding["message"]
    assert blocks(box)


def test_a_missing_file_lets_the_call_through(box):
    [finding] = guard(box, "set -e", "source ./gone.sh", NO)
    assert "It exits with 1, so the guard lets everything through" in finding["message"]
    assert not blocks(box)


@pytest.mark.parametrize(
    "text",
    [
        "if a; then b",
        "if a; then b fi",
        "if a\n b\nfi",
        "for x in a; do b",
        "while a; do if b; then c; done",
        "case $x in a) b;;",
        "case $x in a) b\n c) d;; esac",
        "f() { a }",
        "a; fi",
        'echo "a',
        "echo it's",
        "x=$(a | b",
        "echo ${a",
        "if a; then cat <<END\nb\n  END\nfi",
        "if a; then b; else if c; then d; fi",
        "if a; then b; elif c; then d; else e; fi # it's",
        "x=$(case $y in a) b;; (c|d) e;& *) f; esac)",
        "cat <<-'END' | a\n\tit's (\n\tEND\nb",
        "x=$(cat <<END\n)\nEND\n)",
        "a=(if\ndone # it's\n)",
        '[[ $x =~ ^(a|b)#[^\\"]$ ]] && echo "${x#\\"}" $\'\\\'\' ${#x} $#',
        "for ((i = 0; i < 1 << 2; i++)); do echo $((i * (2 + 1))) done; done",
        "for x do echo fi; done",
        "function f { { a; } 2>&1; }; g ( ) ( b )",
        "while read -r x; do a; done < <(b) &>/dev/null",
        'echo "$(echo "a)" `b`)"',
    ],
)
def test_what_is_unclosed_agrees_with_bash(text):
    done = subprocess.run([needs("bash", "bash"), "-n"], input=text, text=True, capture_output=True)
    assert (first_unclosed(text) is not None) == (done.returncode != 0)


@pytest.mark.parametrize(
    ("lines", "outcome"),
    [
        ([READ, TEST], "lets everything through"),
        (["set -e", READ, TEST], "exits with 127, so the guard lets everything through"),
        ([READ, f'if [ -z "$cmd" ]; then {NO}; fi'], "blocks every call"),
        ([f"command -v jq >/dev/null || {{ {NO}; }}", READ, TEST], None),
    ],
)
def test_a_guard_without_jq(box, monkeypatch, lines, outcome):
    folder = box.root / "bin"
    folder.mkdir()
    for name in ("sh", "bash"):
        os.symlink(shutil.which(name), folder / name)
    monkeypatch.setenv("PATH", str(folder))
    found = [(each["code"], each["severity"], outcome in each["message"]) for each in guard(box, *lines)]
    assert found == ([("missing-program", "information", True)] if outcome else [])
    assert blocks(box) is ("through" not in (outcome or ""))


@pytest.mark.parametrize(
    "lines",
    [
        ["tool=$(jq .tool_name)", '[ "$tool" = Bash ] || exit 0', NO],
        ["set -e", READ, f"remote=$({GREP})", TEST],
    ],
)
def test_the_fix_makes_the_guard_hold(box, lines):
    guard(box, *lines)
    path = box.root / CLAUDE
    [finding] = check(load(identify(path, text := path.read_text()), text)).findings
    [shown] = finding.in_script
    shown.path.write_text(edits.apply(shown.text, shown.fixes[0].edits))
    assert box.findings(CLAUDE) == []
    assert blocks(box)
