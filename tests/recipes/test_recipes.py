"""Each recipe is added and really run, on each host that offers it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import Role
from hook_lsp.model.payload import Payload
from hook_lsp.recipes.catalog import RECIPES, recipes
from tests.support import ROOT, script

PRETTIER = """#!/bin/sh
echo "$PWD $*" >> "<project>/ran"
if grep -q broken "$3"; then echo "Unexpected token" >&2; exit 2; fi
echo tidy > "$3"
"""


def run(box, name, *flags, host="claude", given=None):
    assert box.cli("add", name, "--host", host).code == 0
    event = HOSTS[host].event_of(RECIPES[name].event)
    verdict = box.verdict(event.name, Payload.of(event, given or {}).data, "--host", host, *flags)
    assert [each["status"] for each in verdict["runs"]] in (["completed"], ["blocked"])
    return verdict


@pytest.mark.parametrize("hosts", [*([each] for each in HOSTS), list(HOSTS)], ids="+".join)
def test_the_recipes_are_sound_and_pass_their_own_tests(box, monkeypatch, hosts):
    project = box.root / "my project's"
    project.mkdir()
    monkeypatch.chdir(project)
    for host in hosts:
        for name in recipes(HOSTS[host]):
            assert box.cli("add", name, "--host", host).code == 0
    assert box.cli("check", "--format", "json").json == {"findings": [], "unchecked": []}
    done = box.cli("test", "--trust", "--format", "json", *(["--vary"] if len(hosts) == 1 else []))
    assert done.code == 0, done.err or [each for each in done.json["results"] if not each["passed"]]
    assert {each["host"] for each in done.json["results"]} == set(hosts)


@pytest.mark.parametrize("host", HOSTS)
def test_a_guard_that_cannot_start_refuses(box, monkeypatch, host):
    monkeypatch.setenv(
        "PATH", str(box.write("bin/python3", script("#!/bin/sh\necho no >&2; exit 1")).parent), ":"
    )
    assert run(box, "no-force-push", "--command", "ls", host=host)["decision"] == "block"


@pytest.mark.parametrize("host", HOSTS)
def test_format_runs_the_nearest_prettier_and_tells_the_model_of_a_change(box, host):
    box.write("project/web/node_modules/.bin/prettier", script(PRETTIER))
    file = box.write("project/web/a b.ts", "untidy")
    [context] = run(box, "format", "--file", file, host=host)["context"]
    assert "The formatter changed web/a b.ts." in context
    assert box.ran() == [f"{box.project} --write --ignore-unknown {file}"]
    assert run(box, "format", "--file", file, host=host)["context"] == [
        "The formatter left web/a b.ts as it was."
    ]


def test_format_says_what_went_wrong(box, monkeypatch):
    file = box.write("project/a.ts", "broken")
    (box.root / "bin").mkdir()
    (box.root / "bin/python3").symlink_to(sys.executable)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(box.root / "bin"))
        assert "Prettier is not installed" in json.dumps(run(box, "format", "--file", file)["messages"])
        patch.setenv("HOOK_FORMATTER", "absent --fix")
        assert "could not start" in json.dumps(run(box, "format", "--file", file)["messages"])
    box.write("project/node_modules/.bin/prettier", script(PRETTIER))
    assert "Unexpected token" in run(box, "format", "--file", file)["context"][0]


def test_format_leaves_alone_what_is_not_a_file_of_the_project(box):
    box.write("node_modules/.bin/prettier", script(PRETTIER))
    (box.project / "link.ts").symlink_to(box.write("home/a.ts", "untidy"))
    for path in (box.home / "a.ts", "link.ts", "absent.ts"):
        assert not run(box, "format", "--file", path)["context"]
    assert not box.ran()


@pytest.mark.parametrize("host", HOSTS)
def test_git_status_tells_the_branch_and_the_first_files(box, host):
    subprocess.run(["git", "init", "-q", "-b", "trunk", box.project], check=True)
    for number in range(60):
        box.write(f'project/{number}% "odd".txt', "")
    [context] = run(box, "git-status", host=host)["context"]
    assert "## No commits yet on trunk\n" in context
    assert '\n?? "0% \\"odd\\".txt"' in context
    assert context.endswith("... and 13 more")


def test_the_tests_run_in_the_project_wherever_the_agent_is(box):
    box.write("project/Makefile", "test:\n\t@seq 100000; false\n")
    below = {Role.CWD: str(box.write("project/app/a", "").parent)}
    reason = run(box, "test-before-stop", given=below)["reason"]
    assert ("\n100000\n" in reason, len(reason) < 5000) == (True, True)
    box.write("project/Makefile", "test:\n\ttrue\n")
    assert run(box, "test-before-stop", given=below)["decision"] == "none"


def test_the_demo_catches_a_weak_guard_and_fixes_it():
    program = Path(sys.executable).with_name("hook-lsp")
    done = subprocess.run(["sh", ROOT / "examples/demo.sh", program], capture_output=True, text=True)
    assert done.returncode == 0, done
    before, after = done.stdout.split("$ hook-lsp add")
    assert ("git push -uf origin main" in before, "FAIL" in before, "FAIL" in after) == (True, True, False)


def test_a_missing_script_lets_the_agent_stop(box):
    assert box.cli("add", "test-before-stop", "--host", "codex").code == 0
    (box.project / ".codex/hooks/test-before-stop.py").unlink()
    verdict = box.verdict("Stop", {})
    assert (verdict["decision"], [each["status"] for each in verdict["runs"]]) == ("none", ["failed"])
