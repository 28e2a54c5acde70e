"""`check` on a folder: what it skips, and what it shows meanwhile."""

import json
import os
import pty
import subprocess
from contextlib import suppress

import pytest

from hook_lsp.config.discovery import candidates
from tests.support import COMMAND, hooks, needs

TYPO = hooks("stop", "true")
FOLDERS = ["", "a", "a/build", "a/deep/er", "a/deep/gen", "b", "b/gen", "build", "docs", "odd name"]
RULES = {
    "folders": {".gitignore": "build/\n/docs\n"},
    "files": {".gitignore": "*.md\n!a/*.md\nodd name/x.json\n"},
    "exclude": {".git/info/exclude": "gen/\ny.md\n", "a/.gitignore": "!gen/\n"},
    "anchors": {".gitignore": "a/deep/er\n/x.json\n", "a/.gitignore": "/y.md\n**/gen/x.json\n"},
    "only": {".gitignore": "*\n!*/\n!x.json\n"},
    "no way back": {".gitignore": "a/deep/\n!a/deep/er/x.json\n"},
    "contents": {".gitignore": "a/**\n!a/x.json\nb/*\n!b/gen\n# docs\nbuild  \n[^x].md\n"},
    "stars": {".gitignore": "a/**/y.md\nb*d/\n?.json\n!/a/deep/*/*.json\n", "docs/.gitignore": "**\n"},
    "malformed": {".gitignore": "bad\\\n!\nbuild\r\n"},
}


def git(folder, *arguments):
    argv = [needs("git", "git"), "-c", "user.name=test", "-c", "user.email=test@example.com", *arguments]
    return subprocess.run(argv, cwd=folder, capture_output=True, text=True, check=True).stdout


def checked(box, *paths):
    return {each["path"] for each in box.cli("check", *paths, "--format", "json").json["findings"]}


@pytest.mark.parametrize("start", ["", "a"])
@pytest.mark.parametrize("rules", RULES)
def test_it_finds_the_files_that_git_lists(box, rules, start):
    git(box.project, "init")
    for folder in FOLDERS:
        for name in ("x.json", "y.md"):
            box.write(f"project/{folder}/{name}", "")
    for name, text in RULES[rules].items():
        box.write(f"project/{name}", text)
    root = box.project / start
    listed = git(root, "ls-files", "--others", "--exclude-standard", "*.json", "*.md").splitlines()
    assert 0 < len(listed) < 2 * len(FOLDERS)
    assert sorted(candidates(root)) == sorted(root / name for name in listed)


def test_a_host_s_settings_count_though_git_ignores_them(box):
    box.write("project/.gitignore", "settings.local.json\n.abacusai/\nhooks.json\n")
    read = {".claude/settings.local.json", ".abacusai/config.json"}
    for name in (*read, "plugin/hooks/hooks.json"):
        box.write(f"project/{name}", hooks("stop", "echo $CLAUDE_PLUGIN_ROOT"))
    assert checked(box) == read
    assert checked(box, "plugin/hooks/hooks.json") == {"plugin/hooks/hooks.json"}


def test_an_ignored_folder_is_searched_when_it_is_named(box):
    git(box.project, "init")
    box.write("project/.gitignore", "build/\n")
    box.write("project/build/out/app/.claude/settings.json", TYPO)
    assert checked(box) == set()
    assert checked(box, "build") == checked(box, "build/out") == {"build/out/app/.claude/settings.json"}


def test_rules_end_at_the_edge_of_their_repository(box):
    box.write(".gitignore", "app/\n")
    box.write("project/app/.claude/settings.json", TYPO)
    assert checked(box) == {"app/.claude/settings.json"}
    git(box.root, "init")
    assert checked(box) == set()
    git(box.project, "init")
    assert checked(box) == checked(box, box.root) == {"app/.claude/settings.json"}


def test_a_worktree_shares_its_repository_s_exclusions(box):
    git(box.home, "init")
    git(box.home, "commit", "--allow-empty", "--message", "First")
    git(box.home, "worktree", "add", box.project)
    box.write("home/.git/info/exclude", "old/\n")
    for folder in ("old", "new"):
        box.write(f"project/{folder}/.claude/settings.json", TYPO)
    assert checked(box) == {"new/.claude/settings.json"}


@pytest.fixture
def slow_tree(box):
    """Each of these matchers backtracks until its time limit, on any machine."""
    for name in ("one", "two"):
        file = hooks("PreToolUse", "true", matcher=f"^(\\w+)+{name}$|^(a+)+$")
        box.write(f"project/{name}/.claude/settings.json", file)


def on_a_terminal(*arguments):
    """Stdout, and what the terminal on stderr was sent."""
    ours, theirs = pty.openpty()
    env, shown = {**os.environ, "TERM": "xterm"}, b""
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, stderr=theirs, env=env) as process:
        os.close(theirs)
        with suppress(OSError):  # how Linux says that the other end has closed
            while data := os.read(ours, 4096):
                shown += data
        os.close(ours)
        return process.stdout.read().decode(), shown.decode()


def test_a_slow_check_shows_progress_on_a_terminal_and_then_clears_it(box, slow_tree):
    out, shown = on_a_terminal("check")
    assert "Checking file 2 of 2" in shown
    assert shown.endswith("\x1b[2K")
    piped = box.process("check")
    assert (piped.out, piped.err) == (out, "")


def test_machine_output_comes_without_progress(slow_tree):
    out, shown = on_a_terminal("check", "--format", "json")
    assert ([each["code"] for each in json.loads(out)["findings"]], shown) == (["slow-regex"] * 2, "")
