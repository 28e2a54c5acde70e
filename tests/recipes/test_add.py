"""`hook-lsp add`"""

import json
import re
import tomllib

import pytest

from hook_lsp.recipes.catalog import RECIPES
from tests.support import ABACUS, CLAUDE, command, hooks

GEMINI = "project/.gemini/settings.json"
SCRIPT = "project/.claude/hooks/no-force-push.py"
TESTS = "project/hook-tests.toml"


def files(box):
    found = (each for each in box.project.rglob("*") if each.is_file())
    return {each.relative_to(box.root).as_posix(): each.read_bytes() for each in found}


def test_it_lists_what_a_host_can_run(box):
    def names(*flags):
        return [line.split()[0] for line in box.cli("add", *flags).out.split("\n\n")[0].splitlines()]

    assert names() == ["no-force-push", "protect-env", "format", "git-status", "test-before-stop"]
    assert names("--host", "hipmmcode") == names()[:-1]


def test_it_adds_once_and_says_what_is_next(box):
    done = box.cli("add", "no-force-push")
    first = files(box)
    assert (done.code, set(first)) == (0, {CLAUDE, SCRIPT, TESTS})
    assert "hook-lsp trust" in done.out
    assert "hook-lsp test" in done.out
    again = box.cli("add", "no-force-push")
    assert (again.code, files(box)) == (0, first)
    assert again.out == "The project has no-force-push for Claude Code already.\n"


def test_from_a_subfolder_it_adds_to_the_project(box, monkeypatch):
    box.write(CLAUDE, {})
    (box.project / "src").mkdir()
    monkeypatch.chdir("src")
    box.cli("add", "no-force-push")
    assert set(files(box)) == {CLAUDE, SCRIPT, TESTS}
    box.cli("add", "no-force-push", "--project", ".")
    assert "project/src/hook-tests.toml" in files(box)


@pytest.mark.parametrize("host", ["claude", "gemini"])
def test_it_keeps_out_of_the_settings_that_serve_every_project(box, host):
    done = box.cli("add", "no-force-push", "--host", host, "--project", box.home)
    assert (done.code, list(box.home.rglob("*.*"))) == (2, [])
    assert "serves all your projects" in done.err


def test_a_dry_run_shows_each_file_and_writes_none(box):
    out = box.cli("add", "protect-env", "--dry-run", "--host", "gemini").out
    shown = [line.removeprefix("+++ ") for line in out.splitlines() if line.startswith("+++")]
    assert shown == [".gemini/hooks/protect-env.py", ".gemini/settings.json", "hook-tests.toml"]
    assert not list(box.project.iterdir())


def test_the_hosts_of_a_project_share_one_script(box):
    box.write(ABACUS, {})
    box.write(GEMINI, {})
    box.cli("add", "no-force-push")
    tests = files(box)[TESTS]
    box.cli("add", "no-force-push", "--host", "claude")
    now, script = files(box), ".abacusai/hooks/no-force-push.py"
    assert set(now) == {ABACUS, GEMINI, CLAUDE, TESTS, f"project/{script}"}
    assert all(script.encode() in now[each] for each in (ABACUS, GEMINI, CLAUDE))
    assert now[TESTS] == tests


def test_what_is_in_the_files_stays(box):
    settings = (
        b'{\r\n\t// mine\r\n\t"hooks": %s\r\n}' % json.dumps(hooks("BeforeTool", "a")["hooks"]).encode()
    )
    tests = b'hosts = ["claude"]\r\n\r\n[[test]]\r\ncommand = "ls"\r\nexpect = "pass" # mine'
    box.write(GEMINI, settings)
    box.write(TESTS, tests)
    assert "leaves Gemini CLI untested" in box.cli("add", "no-force-push").out
    now = files(box)
    rest = iter(now[GEMINI])
    assert all(byte in rest for byte in settings)
    assert now[TESTS].startswith(tests)
    assert b"\n" not in (now[GEMINI] + now[TESTS]).replace(b"\r\n", b"")
    assert len(tomllib.loads(now[TESTS].decode())["test"]) == 3


def test_what_the_user_changed_stays(box):
    box.cli("add", "no-force-push")
    before = files(box)
    box.write(SCRIPT, "print()\n")
    box.write(TESTS, before[TESTS].replace(b"are refused", b"fail").replace(b"--follow-tags", b"--tags"))
    box.write(CLAUDE, before[CLAUDE].replace(b"|PowerShell", b""))
    changed = files(box)
    done = box.cli("add", "no-force-push")
    assert (done.code, files(box)) == (0, changed)
    assert "no-force-push.py differs from the recipe's script, and stays as it is." in done.out


def test_a_deleted_script_comes_back(box):
    box.cli("add", "no-force-push", "--host", "gemini")
    before = files(box)
    (box.project / ".gemini/hooks/no-force-push.py").unlink()
    box.write("project/.claude/settings.local.json", {})
    box.cli("add", "no-force-push")
    now = files(box)
    assert {name: now[name] for name in before} == before
    assert SCRIPT not in now


def test_a_one_line_hook_of_the_same_recipe_is_pointed_out(box):
    box.write(CLAUDE, hooks("Stop", command("make test", statusMessage=RECIPES["test-before-stop"].status)))
    assert "Remove it, or both will run." in box.cli("add", "test-before-stop").out
    assert len(json.loads(files(box)[CLAUDE])["hooks"]["Stop"]) == 2


def test_two_hosts_with_one_file_take_a_choice(box):
    (box.project / ".hipmmcode").symlink_to(box.write(CLAUDE, {}).parent)
    assert "are the same file" in box.cli("add", "format").err
    assert box.cli("add", "format", "--host", "claude").code == 0


@pytest.mark.parametrize(
    ("there", "arguments", "cause"),
    [
        ({}, ["no-force"], 'There is no recipe "no-force".'),
        ({}, ["test-before-stop", "--host", "hipmmcode"], "hipmmcode cannot run test-before-stop."),
        ({}, ["format", "--project", "absent"], "is not a folder"),
        ({SCRIPT: "print()"}, ["no-force-push"], "is another script"),
        ({CLAUDE: {}, GEMINI: "{"}, ["format"], "nothing was changed"),
        ({CLAUDE: {"hooks": {"PostToolUse": {}}}}, ["format"], "nothing was changed"),
        ({TESTS: "[[test"}, ["format"], "line 1"),
        ({"project/.claude": ""}, ["format"], "is not a writable folder"),
    ],
)
def test_it_writes_nothing_if_it_cannot_write_all(box, there, arguments, cause):
    for name, content in there.items():
        box.write(name, content)
    before, done = files(box), box.cli("add", *arguments)
    assert (done.code, files(box)) == (2, before)
    assert cause in done.err


@pytest.mark.parametrize("recipe", ["format", "git-status"])
def test_each_host_is_tested_though_two_spell_a_name_alike(box, recipe):
    hosts = ["claude", "copilot", "cursor"]
    for _ in range(2):
        added = box.cli("add", recipe, *(word for host in hosts for word in ("--host", host)))
    assert "changed" not in added.out
    results = box.cli("test", "--trust", "--format", "json").json["results"]
    assert {(each["host"], each["passed"]) for each in results} == {(host, True) for host in hosts}


def test_it_says_where_the_tests_will_fail(box):
    def noted(*hosts):
        said = box.cli("add", "no-force-push", *(word for each in hosts for word in ("--host", each))).out
        return re.findall("The tests also run on (.*), where they may fail", said)

    for name in (CLAUDE, GEMINI, ABACUS):
        box.write(name, {})
    assert noted("claude") == ["Abacus.AI and Gemini CLI"]
    assert box.cli("test", "--trust").code == 1
    assert noted("gemini") == ["Abacus.AI"]
    box.write(ABACUS, hooks("PreToolUse", "hook-lsp relay --host abacus --run claude"))
    assert noted("gemini") == []
    box.write(ABACUS, {})
    box.write(TESTS, 'hosts = ["claude", "gemini"]\n')
    assert noted("gemini") == []
