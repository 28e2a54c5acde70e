"""Which local settings count in each layout of a repository, as recorded from Claude Code 2.1.358."""

import os
import shutil
import subprocess

import pytest

from hook_lsp.config.settings_sources import settings_paths, settings_sources
from hook_lsp.hosts import HOSTS
from hook_lsp.model.files import Scope
from tests.support import CLAUDE, hooks, needs

LOCAL = ".claude/settings.local.json"
WORKTREE = "git -C main worktree add ../tree"
LAYOUTS = {
    "root": ("true", "main", []),
    "subfolder": ("true", "main/a/b", ["main"]),
    "link to a subfolder": ("mkdir main/a; ln -s main/a link", "link", ["main"]),
    "worktree": (WORKTREE, "tree", ["main"]),
    "subfolder of a worktree": (WORKTREE, "tree/a", ["main"]),
    "worktree moved by hand": (f"{WORKTREE}; mv tree moved", "moved/a", ["moved"]),
    "submodule": (
        "git clone main other; git -C main -c protocol.file.allow=always submodule add $PWD/other inner",
        "main/inner/a",
        ["main/inner"],
    ),
    "bare": ("git clone --bare main b/r.git; git -C b/r.git worktree add ../../tree", "tree/a", []),
    "bare, named .git": (
        "git clone --bare main b/.git; git -C b/.git worktree add ../../tree",
        "tree",
        ["b"],
    ),
    "empty .git": ("mkdir -p main/a/.git", "main/a/b", ["main/a"]),
    "no repository": ("true", "plain/a", []),
    "home": ("git init home", "home/a", []),
}


def lay_out(box, commands):
    needs("git", "git")
    start = "git init main; git -C main -c user.name=a -c user.email=a@a.test commit --allow-empty -m a"
    subprocess.run(["sh", "-ec", f"{start}; {commands}"], cwd=box.root, check=True, capture_output=True)


def local_files(project):
    return [each.path for each in settings_sources(HOSTS["claude"], project) if each.scope is Scope.LOCAL]


@pytest.mark.parametrize(("commands", "start", "others"), LAYOUTS.values(), ids=LAYOUTS)
def test_the_main_checkouts_file_overrides_the_projects(box, commands, start, others):
    lay_out(box, commands)
    (project := box.root / start).mkdir(parents=True, exist_ok=True)
    expected = [box.root / each / LOCAL for each in (start, *others)]
    assert local_files(project) == expected
    assert set(expected) <= set(settings_paths(HOSTS["claude"], project))


def test_the_main_checkout_outlasts_a_worktree(box):
    lay_out(box, WORKTREE)
    before = local_files(box.root / "tree")
    shutil.rmtree(box.root / "tree")
    assert (local_files(box.root / "tree"), len(before)) == (before, 2)


def test_a_repository_of_another_user_has_no_say(box, monkeypatch):
    lay_out(box, "mkdir main/a")
    monkeypatch.setattr(os, "getuid", lambda: box.root.stat().st_uid + 1)
    assert local_files(box.root / "main/a") == [box.root / "main/a" / LOCAL]


def run(box):
    return box.cli("run", "PreToolUse", "--host", "claude", "--tool", "Bash", "--format", "json").json


def test_its_hooks_need_trust(box):
    lay_out(box, "git -C main worktree add ../project")
    box.write(f"main/{LOCAL}", hooks("PreToolUse", "exit 2"))
    assert run(box)["runs"] == []
    box.cli("trust", "--yes")
    assert run(box)["decision"] == "block"


def test_a_trusted_guard_is_not_lost_when_that_file_appears(box):
    lay_out(box, "git -C main worktree add ../project")
    box.write(CLAUDE, hooks("PreToolUse", "exit 2"))
    box.cli("trust", "--yes")
    box.write(f"main/{LOCAL}", hooks("PreToolUse", "echo new >> ran"))
    assert (run(box)["decision"], box.ran()) == ("block", [])
