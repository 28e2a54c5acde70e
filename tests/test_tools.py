"""A tool counts as present only if it runs."""

import os
import subprocess

import pytest

from tests import tools
from tests.agents import real
from tests.support import ROOT, is_alive, needs, script

SHIM = "echo 'pyenv: command not found' >&2; exit 127"


@pytest.fixture
def install(box, monkeypatch):
    monkeypatch.setattr(tools, "IN_CI", False)
    monkeypatch.setenv("PATH", f"{box.root / 'bin'}{os.pathsep}{box.env['PATH']}")
    return lambda name, body, shell="/bin/sh": box.write(f"bin/{name}", script(f"#!{shell}\n{body}\n"))


def test_a_shim_with_no_program_behind_it_skips_the_test_and_says_why(install):
    install("python3.13", SHIM)
    reason = r"bin/python3.13 does not run \(pyenv: command not found\): install Python"
    with pytest.raises(pytest.skip.Exception, match=reason):
        needs("python3.13", "Python")


def test_in_ci_it_fails_the_test(install, monkeypatch):
    install("python3.13", SHIM)
    monkeypatch.setattr(tools, "IN_CI", True)
    with pytest.raises(BaseException, match="does not run") as outcome:
        needs("python3.13", "Python")
    assert outcome.type is pytest.fail.Exception


def test_a_program_that_cannot_start_is_missing(install):
    install("tool", "", shell="/no/such/shell")
    with pytest.raises(pytest.skip.Exception, match="does not run"):
        needs("tool", "it")


def test_a_shim_that_needs_the_users_home_is_missing(box, install):
    box.write("home/.tool-versions", "")
    assert subprocess.run([install("tool", 'test -e "$HOME/.tool-versions"')]).returncode == 0
    with pytest.raises(pytest.skip.Exception, match="exit code 1"):
        needs("tool", "it")


@pytest.mark.parametrize(
    ("version", "is_enough"), [("0.9.5", False), ("0.11.0", True), ("1.0", True), ("unknown", False)]
)
def test_versions_compare_as_numbers(install, version, is_enough):
    problem = tools.why_unusable(nvim := install("nvim", f"echo NVIM v{version}"), at_least=(0, 11))
    assert problem == (None if is_enough else f"{nvim} is version {version}")


@pytest.mark.parametrize("agent", [real.gemini_cli, real.claude_agent_acp])
def test_no_agent_starts_under_an_old_node(install, agent):
    install("node", "echo v20.20.2")
    with pytest.raises(pytest.skip.Exception, match=r"is version 20\.20\.2: install Node\.js 22"):
        agent()


def test_a_broken_ps_does_not_call_a_process_dead(install):
    install("ps", SHIM)
    with pytest.raises(pytest.skip.Exception, match="ps does not run"):
        is_alive(os.getpid())


@pytest.mark.parametrize("broken", [None, "node", "npm"])
def test_make_lints_the_extension_only_if_node_and_npm_run(install, broken):
    for name in ("node", "npm"):
        install(name, SHIM if name == broken else "true")
    for name in ("ruff", "mypy", "lint-imports"):
        folder = install(name, "true").parent
    install_nothing = ("--old-file=.venv/installed", "MAKE=echo")
    lint = [needs("make", "make"), "--silent", "lint", f"BIN={folder}", *install_nothing]
    done = subprocess.run(lint, cwd=ROOT, capture_output=True, text=True, check=True)
    assert ("Skipped the VS Code extension's lint" if broken else "lint-extension") in done.stdout
