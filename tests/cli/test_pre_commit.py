"""The hook of `.pre-commit-hooks.yaml`, as the real pre-commit runs it for the real git."""

import os
import subprocess
import sys

import pytest
import yaml

from tests.support import CLAUDE, CLAUDE_USER, ROOT, hooks, needs, script

GUARD = hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', matcher="Bash")
SCRIPT = "#!/bin/sh\nif grep -q mkfs; then echo 'Refused: no mkfs' >&2; exit 2; fi\n"
LOCAL = "project/.claude/settings.local.json"


def run(*arguments):
    return subprocess.run(arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120)


def git(*arguments):
    return run(needs("git", "git"), "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments)


@pytest.fixture(autouse=True)
def repository(box):
    box.write(CLAUDE, GUARD)
    box.write("project/guard.sh", script(SCRIPT))
    git("init")
    git("add", ".")


def test_a_commit_fails_for_what_it_breaks_and_for_nothing_personal(box, monkeypatch):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}  # it is installed
    box.write("project/.pre-commit-config.yaml", config)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    git("add", ".")
    assert run("pre-commit", "install", "-t", "pre-commit", "-t", "commit-msg").returncode == 0

    box.write(LOCAL, hooks("Stopp", "true", disableAllHooks=True))
    box.write(CLAUDE_USER, {"disableAllHooks": True})
    done = git("commit", "-m", "Add a guard")
    assert (done.returncode, done.stdout.count(hook["name"])) == (0, 1), done.stdout

    box.write("project/guard.sh", script(SCRIPT.replace("exit 2", "exit 1")))
    done = git("commit", "-am", "Kill the guard")
    assert (done.returncode, "warning [exit-one]" in done.stdout) == (1, True)

    git("rm", "-f", "guard.sh")
    done = git("commit", "-m", "Lose the script")
    assert (done.returncode, "[missing-script]" in done.stdout) == (1, True)


def test_a_personal_file_counts_once_it_is_added(box):
    box.write(LOCAL, hooks("Stopp", "true"))
    assert box.cli("check", "--tracked").code == 0
    git("add", ".")
    assert box.cli("check", "--tracked").code == 1


def test_a_script_that_was_not_added_is_missing_unless_git_ignores_it(box):
    box.write(LOCAL, {})
    git("rm", "--cached", "guard.sh")
    done = box.cli("check", "--tracked")
    assert (done.code, done.err) == (
        1,
        "hook-lsp: guard.sh has not been added to git, so it counts as missing.\n",
    )
    box.write("project/.gitignore", "guard.sh")
    assert box.cli("check", "--tracked").code == 0


def test_the_repository_s_config_runs_no_program(box):
    monitor = box.write("monitor.sh", script("#!/bin/sh\necho monitor >> <project>/ran\n"))
    git("config", "core.fsmonitor", str(monitor))
    assert box.cli("check", "--tracked").code == 0
    assert box.ran() == []
    git("ls-files")
    assert "monitor" in box.ran()
