"""`hook-lsp test --vary`"""

import subprocess
import sys

import pytest

from hook_lsp.simulate.testing.command_forms import command_forms, from_elsewhere
from tests.cli.running_tests import GEMINI, results, write_tests
from tests.support import CLAUDE, hooks, script

NO = "{ echo no >&2; exit 2; }; exit 0"
FORCE = 'command = "git push --force"\nexpect = "block"'
SOUND = """
import json, shlex, sys
if {"push", "--force"} <= set(shlex.split(json.load(sys.stdin)["tool_input"]["command"], comments=True)):
    print("no", file=sys.stderr)
    sys.exit(2)
"""
WEAK = {
    f"jq -r .tool_input.command | grep -qE '(^|&& )git push' && {NO}": {"behind a variable"},
    f"jq -r .tool_input.command | grep -qE 'force\"?$' && {NO}": {"in a list"},
    f"jq -r .tool_input.command | sed -n 1p | grep -q force && {NO}": {"on a second line"},
    f'grep -qE \'"command": ?"[^"]*force\' && {NO}': {"with quotes in it", "after a text in quotes"},
    f"head -c 65536 | jq -r .tool_input.command 2>&1 | grep -q force && {NO}": {"with a large input"},
    f"{sys.executable} guard.py": {"from a subfolder"},
    f'{sys.executable} "$CLAUDE_PROJECT_DIR/guard.py"': set(),
}


def through(box):
    return {(each["host"], each["variation"]) for each in results(box, "--vary") if not each["passed"]}


@pytest.mark.parametrize("guard", WEAK)
def test_it_shows_the_forms_that_get_through(box, guard):
    box.write("project/guard.py", SOUND)
    box.write(CLAUDE, hooks("PreToolUse", guard))
    write_tests(box, FORCE)
    assert through(box) == {("claude", each) for each in WEAK[guard]}


def test_a_path_is_relative_only_where_a_hook_can_get_one(box):
    guard = f"grep -qF /keys.txt && {NO}"
    box.write(CLAUDE, hooks("PreToolUse", guard))
    box.write(GEMINI, hooks("BeforeTool", guard))
    write_tests(box, 'write = "keys.txt"\nexpect = "block"')
    assert through(box) == {("gemini", "by a relative path")}


def test_a_call_is_varied_though_its_test_names_only_the_reason(box):
    box.write(CLAUDE, hooks("PreToolUse", next(iter(WEAK))))
    write_tests(box, 'command = "git push --force"\nreason = "no"')
    assert through(box) == {("claude", "behind a variable")}


def test_only_a_call_that_is_blocked_as_it_should_be_is_varied(box):
    box.write(CLAUDE, hooks("PreToolUse", "true"))
    write_tests(box, FORCE, 'command = "ls"\nexpect = "pass"')
    assert [each["variation"] for each in results(box, "--vary")] == [None, None]


@pytest.mark.parametrize(
    "line",
    [
        "git push -f origin main",
        "git reset --hard src",
        "make src",
        "rm -rf src <project>/b ../c",
        "rm <project>/b",
        "A=1 make 'a b' $HOME * é",
        "make a || make b; make c &\nwait",
        "make a | make b=1 > out",
        "! make a; true",
        "time make a",
        "make a # a note",
        "make <<END\na\nEND",
        "for x in a b; do make $x; done",
        'make "$(make a)" `make b`',
        "cd src && rm a",
        "make a;",
    ],
)
def test_every_form_of_a_command_does_what_the_command_does(box, line):
    """Stand-ins note their arguments, and where they are if that matters."""
    notes = {
        "git": 'case $1 in push) echo "$*";; *) echo "$PWD $*";; esac',
        "make": 'echo "$PWD $A $# $* $(cat)"',
        "rm": 'for x; do case $x in -*) echo "$x";; /*) echo "$x";; *) echo "$PWD/${x#./}";; esac; done',
    }
    for name, text in notes.items():
        box.write(f"bin/{name}", script(f"#!/bin/sh\n{{ {text}; }} >> <project>/../log"))
    (box.project / "src").mkdir()
    (box.project / "out").touch()
    line, env = box.expand(line), box.env | {"PATH": f"{box.root}/bin:{box.env['PATH']}"}

    def effects(text, folder=box.project):
        log = box.write("log", "")
        subprocess.run(["bash", "-c", text], cwd=folder, env=env, input="", capture_output=True, check=True)
        return sorted(log.read_text().splitlines())

    expected, forms = effects(line), dict(command_forms(line, box.project))
    assert expected
    assert {name: effects(text) for name, text in forms.items()} == dict.fromkeys(forms, expected)
    assert effects(from_elsewhere(line, box.project), box.project / "src") == expected


@pytest.mark.parametrize("line", ["make 'a", "make a \\", "# only a note", "make a &&"])
def test_a_command_that_is_not_whole_has_no_other_form(box, line):
    assert list(command_forms(line, box.project)) == []
