"""Which text or script a shell runs, held to the real shells."""

import shutil
import subprocess

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import Source, identify
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from hook_lsp.scripts.invocations import calls
from hook_lsp.scripts.trusted import project_scripts
from hook_lsp.shell.indirect import inner_texts
from hook_lsp.shell.inline import shell_start
from hook_lsp.shell.lines import read_line
from tests.support import CLAUDE, hooks, script
from tests.tools import missing

PRE = "PreToolUse"
WORD = "echo text"
"""A command, and also the name of a script."""
POSIX = ["", "-c", "-ce", "-ec", "-c -e", "-e -c", "-c --", "-c -", "-s", "-n", "-e", "--", "+e -c", "+c"]
POSIX += ["-o errexit", "-o errexit -c", "-co errexit", "-oc errexit", "-c -o errexit", "+o errexit -c"]
BASH = ["-euo pipefail -c", "--norc -c", "--rcfile x -c", "-O extglob -c", "-O extglob", "--posix"]


@pytest.mark.parametrize(
    ("shell", "options"), [*(("dash", each) for each in POSIX), *(("bash", each) for each in POSIX + BASH)]
)
def test_the_rule_agrees_with_the_shell(box, shell, options):
    box.write(f"project/{WORD}", "echo script")
    argv = [
        shutil.which(shell) or missing(f"{shell} is not on PATH"),
        *options.split(),
        WORD,
        "-c",
        "echo argument",
    ]
    done = subprocess.run(
        argv, input="echo stdin", capture_output=True, text=True, cwd=box.project, env=box.env
    )
    start = shell_start(argv)
    expected = {"text": start.text, "script": start.script, "stdin": start.runs_stdin}
    assert done.stdout.split() == [
        name for name, given in expected.items() if given and "n" not in start.flags
    ]
    assert argv[start.operand] == WORD


@pytest.mark.parametrize("options", ["-ce", "-c -e", "-euo pipefail -c", "-c --"])
def test_inline_text_is_checked_whatever_the_options(box, alarms, options):
    box.write("project/g.sh", script("#!/bin/sh\n"))
    found = alarms(hooks(PRE, f"bash {options} 'cd . && ./g.sh'"))
    assert found == alarms(hooks(PRE, "bash -c 'cd . && ./g.sh'"))
    assert "missing-script" not in found
    assert alarms(hooks(PRE, f"bash {options} 'echo Blocked >&2; exit 1'")) == ["exit-one"]


def test_a_script_is_found_behind_options(box, alarms):
    box.write("project/guard", "echo Blocked >&2; exit 1")
    assert alarms(hooks(PRE, 'bash -euo pipefail "$CLAUDE_PROJECT_DIR"/guard')) == ["exit-one"]


@pytest.mark.parametrize("start", ["bash -c -e", "bash $OPTIONS -c", "flock lock -c", "zsh --emulate sh -c"])
def test_rules_see_the_inline_text(start):
    (part,) = read_line(f"{start} 'touch x'").parts
    assert "touch x" in inner_texts(part)


def scripts_of(box, name, config):
    path = box.write(name, config)
    (hook,) = load(identify(path, path.read_text()), path.read_text()).hooks
    return sorted(each.relative_to(box.project).as_posix() for each in project_scripts(hook) if each.exists())


STORED = {
    "bash -c 'cd sub && ./g.sh'": ["sub/g.sh"],
    "bash -ce 'cd sub && ./g.sh'": ["sub/g.sh"],
    "bash -euo pipefail -c 'cd sub && ./g.sh'": ["sub/g.sh"],
    "bash -c -e 'cd sub && ./g.sh'": [],
    "flock lock -c 'cd sub && ./g.sh'": [],
    "bash plain -c 'cd sub && ./g.sh'": ["plain", "sub/g.sh"],
    "bash -e plain": [],
}
"""The scripts that a version 1 trust store lists for each command."""


@pytest.mark.parametrize(("line", "stored"), STORED.items())
def test_trust_lists_the_scripts_that_it_always_has(box, line, stored):
    box.write("project/sub/g.sh", script("#!/bin/sh\n"))
    box.write("project/plain", "true")
    assert scripts_of(box, CLAUDE, hooks(PRE, line)) == stored


@pytest.mark.parametrize(
    "line",
    ["bash $GEMINI_PROJECT_DIR/sub/plain", "bash ${UNSET:-sub}/plain", 'bash "${GEMINI_CWD}/sub/plain"'],
)
def test_trust_sees_the_scripts_that_gemini_runs(box, line):
    box.write("project/sub/plain", "true")
    assert scripts_of(box, "project/.gemini/settings.json", hooks("BeforeTool", line)) == ["sub/plain"]


@pytest.mark.parametrize(
    "line", ["bash ${extensionPath}${/}hooks${/}g.sh", '"${extensionPath}${/}hooks/g.sh" x']
)
def test_an_extensions_script_is_found_and_checked(box, line):
    guard = box.write("home/.gemini/extensions/x/hooks/g.sh", script("#!/bin/sh\necho Blocked; exit 1"))
    path = box.write("home/.gemini/extensions/x/hooks/hooks.json", hooks("BeforeTool", line))
    source = Source(host=HOSTS["gemini"], scope=Scope.PLUGIN, path=path, project=box.project)
    file = load(source, path.read_text())
    assert [each.path for each in calls(file.hooks[0]) if each.path] == [guard]
    assert "exit-one" in [each.code for each in check(file).findings]
