"""A command that is started in the wrong place, or with the wrong streams."""

import os
import subprocess

import pytest

from tests.support import CLAUDE, COMMAND, hooks

ACP = "acp --host abacus -- cat"


def in_shell(line):
    """`"$@"` stands for hook-lsp."""
    return subprocess.run(["sh", "-c", line, "sh", *COMMAND], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("relay <&-", 1),
        ("serve <&-", 0),
        (f"{ACP} <&-", 0),
        ("trust <&-", 1),
        ("run Stop --input - <&-", 0),
        ("list >&-", 0),
        ("run Stop --trust <&- >&- 2>&-", 0),
    ],
)
def test_a_closed_stream_is_an_empty_one(box, arguments, code):
    box.write(CLAUDE, hooks("Stop", "true"))
    done = in_shell(f'"$@" {arguments}')
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has /dev/full")
def test_a_full_disk_is_named():
    done = in_shell('"$@" check --format sarif > /dev/full')
    assert (done.returncode, done.stderr) == (2, "hook-lsp: No space left on device.\n")


@pytest.mark.parametrize(("arguments", "code"), [("check", 2), ("list", 2), ("trust", 2), ("run Stop", 1)])
def test_a_deleted_current_folder_is_named(arguments, code):
    done = in_shell(f'mkdir gone; cd gone; rmdir ../gone; "$@" {arguments}')
    assert (done.returncode, done.stderr) == (code, "hook-lsp: The current folder no longer exists.\n")


@pytest.mark.parametrize("arguments", [["list"], ["run", "Stop"]])
def test_a_folder_without_hooks_points_to_the_projects_root(box, arguments):
    done = box.cli(*arguments)
    assert "--project" in done.out + done.err


@pytest.mark.parametrize(
    ("arguments", "advice"), [("relay", "hook-lsp connect"), ("serve", "editor"), (ACP, "editor")]
)
def test_what_is_meant_for_a_program_says_so_in_a_terminal(arguments, advice):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\x04")
    command = [*COMMAND, *arguments.split()]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert (advice in done.stderr, done.stdout) == (True, "")
