"""Each recipe is really run, on each host that offers it."""

import json
import subprocess

import pytest

from hook_lsp.hosts import HOSTS
from hook_lsp.ide.recipes import recipes
from hook_lsp.model.event import Role
from hook_lsp.model.files import Scope
from hook_lsp.model.payload import Payload
from tests.support import script
from tests.tools import needs


def hosts_with(name):
    offering = [host for host in HOSTS.values() if name in recipes(host)]
    return pytest.mark.parametrize("host", offering, ids=lambda host: host.name)


def run(box, host, name, *flags, given=None):
    recipe = recipes(host)[name]
    path = next(each.path for each in host.locations if each.scope is Scope.PROJECT)
    box.write(f"project/{path}", recipe.file(host))
    event = host.event_of(recipe.event)
    options = "--host", host.name, "--trust", "--format", "json", "--input", "-", *flags
    verdict = box.cli("run", event.name, *options, stdin=json.dumps(Payload.of(event, given or {}).data)).json
    assert [each["status"] for each in verdict["runs"]] in (["completed"], ["blocked"])
    return verdict


def test_a_host_gets_the_recipes_that_it_can_run():
    assert list(recipes(HOSTS["gemini"])) == list(recipes(HOSTS["claude"]))
    assert recipes(HOSTS["claude"]).keys() - recipes(HOSTS["hipmmcode"]).keys() == {"test-before-stop"}


@hosts_with("no-force-push")
def test_no_force_push(box, host):
    verdict = run(box, host, "no-force-push", "--command", "cd a && git push origin -f")
    assert verdict["decision"] == "block"
    assert "Do not force-push." in verdict["reason"]
    careful = "git push --force-with-lease; rm -f a"
    assert run(box, host, "no-force-push", "--command", careful)["decision"] == "none"


@hosts_with("protect-env")
def test_protect_env(box, host):
    assert run(box, host, "protect-env", "--file", ".env.local")["decision"] == "block"
    assert run(box, host, "protect-env", "--file", ".envrc")["decision"] == "none"


def test_protect_env_sees_a_relative_path(box):
    call = {Role.TOOL: "read_file", Role.ARGUMENTS: {"file_path": ".env"}}
    assert run(box, HOSTS["gemini"], "protect-env", given=call)["decision"] == "block"


@hosts_with("format")
def test_format(box, host, monkeypatch):
    needs("jq", "jq")
    npx = box.write("bin/npx", script(f'#!/bin/sh\necho "$*" > "{box.root}/npx.log"\n'))
    monkeypatch.setenv("PATH", str(npx.parent), prepend=":")
    run(box, host, "format", "--file", "a b.ts")
    assert (box.root / "npx.log").read_text().endswith(f"--ignore-unknown {box.project}/a b.ts\n")


@hosts_with("git-status")
def test_git_status(box, host):
    assert not any(run(box, host, "git-status")["context"])
    subprocess.run(["git", "init", "-q", box.project], env=box.env, check=True)
    box.write('project/100% "odd".txt', "")
    [context] = run(box, host, "git-status")["context"]
    assert '\n?? "100% \\"odd\\".txt"' in context


@hosts_with("test-before-stop")
def test_test_before_stop(box, host):
    box.write("project/Makefile", "test:\n\t@false\n")
    assert run(box, host, "test-before-stop")["decision"] == "block"
    assert run(box, host, "test-before-stop", given={Role.CONTINUED: True})["decision"] == "none"
    box.write("project/Makefile", "test:\n\ttrue\n")
    assert run(box, host, "test-before-stop")["decision"] == "none"
