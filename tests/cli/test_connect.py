import codecs
import itertools
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from hook_lsp.hosts import HOSTS
from tests.support import ABACUS, ABACUS_USER, BASH, CLAUDE, CLAUDE_USER, command, hooks, together

LOCAL = "project/.claude/settings.local.json"
FILES = {"claude": LOCAL, "abacus": ABACUS, "hipmmcode": "project/.hipmmcode/settings.json"}
FILES |= {"gemini": "project/.gemini/settings.json", "copilot": "project/.github/hooks/hook-lsp.json"}
FILES |= {"codex": "project/.codex/hooks.json", "cursor": "project/.cursor/hooks.json"}
UNTIMED = ("Notification", "PostToolUse", "PostToolUseFailure", "Stop")
MINE = together(hooks("Notification", "echo mine"), hooks("Stop", "echo stop >> ran", model="é"))


def handlers(box, name=LOCAL):
    events = json.loads((box.root / name).read_bytes())["hooks"]
    return {event: [each for group in groups for each in group["hooks"]] for event, groups in events.items()}


def is_trusted(box, host):
    return "trusted" not in box.cli("list", "--host", host, "--format", "json").out


def test_it_adds_the_relay_to_the_useral_file(box):
    done = box.process("connect", "claude")
    line = f"{sys.executable} -P -m hook_lsp relay --host claude"
    assert handlers(box) == {
        "PermissionRequest": [command(line, timeout=86400)],
        **{event: [command(line)] for event in UNTIMED},
    }
    assert done.out.startswith("--- .claude/settings.local.json\n")
    assert done.out.splitlines()[-1].startswith("Next, restart Claude Code")
    assert "shared" not in done.out


@pytest.mark.parametrize("start", ["script", "module"])
def test_the_command_that_it_writes_runs_the_other_hosts_guard(box, start):
    link = box.root / "it's my $bin/hook-lsp"
    link.parent.mkdir()
    link.symlink_to(Path(sys.executable).with_name("hook-lsp"))
    program = [str(link)] if start == "script" else [sys.executable, "-m", "hook_lsp"]
    subprocess.run([*program, "connect", "claude", "--run", "abacus"], check=True, capture_output=True)
    box.write(ABACUS_USER, hooks("PreToolUse", "echo no >&2; exit 2"))
    box.write("project/json.py", "raise SystemExit('the wrong json')")
    [handler] = handlers(box)["PreToolUse"]
    assert shlex.split(handler["command"])[0] == program[0]
    event = json.dumps({"hook_event_name": "PreToolUse", "cwd": str(box.project), **BASH})
    output = subprocess.check_output(handler["command"], shell=True, input=event, text=True)
    assert json.loads(output)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert box.findings(LOCAL) == []
    assert "Removed" in box.cli("connect", "claude", "--remove").out


@pytest.mark.parametrize(
    ("host", "run"),
    [pair for pair in itertools.permutations(HOSTS, 2) if "claude" in pair]
    + [(x, None) for x in ("claude", "abacus", "codex", "copilot")],
)
def test_what_it_writes_is_sound_stable_and_removable(box, host, run):
    for where in ([], ["--shared"]):
        flags = [host, *(["--run", run] if run else []), *where]
        assert box.cli("connect", *flags).code == 0
        assert box.cli("check", "--format", "json").json["findings"] == []
        assert "has the relay already" in box.cli("connect", *flags).out
        assert "Removed" in box.cli("connect", host, "--remove", *where).out
        assert not [each for each in box.project.rglob("*") if each.is_file()]


@pytest.mark.parametrize("host", FILES)
def test_each_event_that_both_have_gets_one_entry(box, host):
    run = "abacus" if host == "claude" else "claude"
    box.cli("connect", host, "--run", run)
    entries = json.loads((box.root / FILES[host]).read_text())["hooks"]
    kinds = [HOSTS[host].events[name].kind for name in entries]
    wanted = {
        each.kind for each in HOSTS[host].events.values() if each.kind and HOSTS[run].event_of(each.kind)
    }
    assert sorted(filter(None, kinds)) == sorted(wanted)
    assert {len(each) for each in entries.values()} == {1}


def test_it_says_what_will_hold_and_what_is_next(box):
    box.write(CLAUDE, together(hooks("PreToolUse", "exit 2", matcher="Read"), hooks("Notification", "true")))
    out = box.cli("connect", "codex", "--run", "claude").out
    for text in (
        "Tools: Bash, Write, Edit,",
        "Tools that Codex does not report: Read,",
        "An ask becomes a block",
        "Permission rules and the mode: only Codex's own apply.",
        "Codex reports no call like Read.",
        "Codex has no event like Notification.",
        "Run `hook-lsp trust`",
        "with /hooks",
    ):
        assert text in out
    box.cli("trust", "--yes")
    out = box.cli("connect", "gemini", "--run", "claude").out
    assert not any(each in out for each in ("An ask", "will not run", "hook-lsp trust", "/hooks"))


def test_the_teams_entries_do_not_give_way_to_this_machines(box):
    box.cli("connect", "gemini", "--run", "claude", "--shared")
    before = (box.root / FILES["gemini"]).read_bytes()
    done = box.cli("connect", "gemini")
    assert (done.code, "--shared" in done.err, (box.root / FILES["gemini"]).read_bytes()) == (2, True, before)


def test_remove_without_shared_points_to_the_teams_file(box):
    box.cli("connect", "claude", "--run", "gemini", "--shared")
    assert ".claude/settings.json has the relay." in box.cli("connect", "claude", "--remove").out


def test_a_hook_behind_the_relay_has_time(box):
    box.cli("connect", "claude", "--run", "abacus")
    timeouts = {event: handler["timeout"] for event, [handler] in handlers(box).items()}
    assert timeouts.pop("SessionEnd") == 60
    assert set(timeouts.values()) == {86400}


@pytest.mark.parametrize(
    "original",
    [
        b"{}",
        b'{"model": "x"}',
        json.dumps(MINE).encode(),
        json.dumps(MINE, indent=4, ensure_ascii=False).encode() + b"\n",
        codecs.BOM_UTF8 + json.dumps(MINE, indent="\t").replace("\n", "\r\n").encode(),
        json.dumps({"z": 1, **MINE, "a": 2}, indent=1).encode("utf-16"),
    ],
)
def test_remove_gives_back_the_original_bytes(box, original):
    real = box.write("home/real.json", original)
    real.chmod(0o600)
    (link := box.root / LOCAL).parent.mkdir()
    link.symlink_to(real)
    for flags in ([], ["--run", "abacus"], ["--run", "hipmmcode"]):
        assert box.cli("connect", "claude", *flags).code == 0
        assert real.read_bytes() != original
        assert b"\r\n" not in original or b"\n" not in real.read_bytes().replace(b"\r\n", b"")
    assert box.cli("connect", "claude", "--remove").code == 0
    assert (real.read_bytes(), real.stat().st_mode & 0o777, link.is_symlink()) == (original, 0o600, True)


def test_remove_deletes_the_file_that_connect_made(box):
    box.cli("connect", "claude")
    assert "Removed" in box.cli("connect", "claude", "--remove").out
    assert "There is no relay" in box.cli("connect", "claude", "--remove").out
    assert not (box.root / LOCAL).exists()


def test_a_second_run_replaces_the_first(box):
    path = box.write(LOCAL, MINE)
    box.cli("connect", "claude")
    first = path.read_bytes()
    assert "has the relay already" in box.cli("connect", "claude").out
    box.cli("connect", "claude", "--run", "abacus")
    assert [each["command"].split()[-1] for each in handlers(box)["Notification"]] == ["mine", "abacus"]
    box.cli("connect", "claude")
    assert path.read_bytes() == first


def test_only_a_plain_relay_is_ours(box):
    ours = ["hook-lsp relay", "/old/hook-lsp relay --host claude", command("hook-lsp", args=["relay"])]
    others = [
        "hook-lsp relay --host claude && say done",
        "hook-lsp relay --host claude;date",
        "hook-lsp relay --socket s",
        "echo hook-lsp relay",
        "my-hook-lsp relay",
        "echo 'relay",
    ]
    box.write(LOCAL, hooks("Notification", *ours, *others))
    box.cli("connect", "claude", "--remove")
    assert handlers(box) == {"Notification": [command(each) for each in others]}


def test_removing_does_not_bring_a_repeated_key_into_force(box):
    shadowed, relay = (json.dumps(hooks("Stop", each)) for each in ("echo old", "hook-lsp relay"))
    box.write(LOCAL, f"{shadowed[:-1]}, {relay[1:]}")
    assert box.cli("connect", "claude", "--remove").code == 0
    assert handlers(box) == {}


def test_a_dry_run_shows_the_diff_and_writes_nothing(box):
    done = box.cli("connect", "abacus", "--dry-run")
    assert '+    "Notification": [' in done.out
    assert "Would connect" in done.out
    assert "shared file, and the path to hook-lsp is this machine's" in done.out
    assert not [*box.project.iterdir(), *box.home.iterdir()]


def test_the_users_file_and_another_project(box):
    (box.root / "other").mkdir()
    assert "shared" not in box.cli("connect", "abacus", "--user").out
    done = box.cli("connect", "abacus", "--project", box.root / "other")
    assert handlers(box, ABACUS_USER) == handlers(box, "other/.abacusai/config.json")
    assert "may start it twice" in done.out
    assert not any(box.project.iterdir())


def test_it_says_when_hooks_are_off(box):
    box.write(CLAUDE_USER, {"disableAllHooks": True})
    assert "The relay will not run. disableAllHooks" in box.cli("connect", "claude").out


@pytest.mark.parametrize("text", ['{"hooks": {', "[]", '{"hooks": []}', '{"hooks": {"Notification": "x"}}'])
def test_a_file_that_does_not_load_is_left_alone(box, text):
    path = box.write(LOCAL, text)
    done = box.cli("connect", "claude")
    assert (done.code, path.read_text()) == (2, text)
    assert "nothing was changed" in done.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hipmmcode"], "no event for a notification or a permission prompt"),
        (["claude", "--run", "claude"], "another host"),
        (["claude", "--project", "missing"], "not a folder"),
    ],
)
def test_what_cannot_work_is_refused(box, arguments, cause):
    done = box.cli("connect", *arguments)
    assert (done.code, cause in done.err, any(box.project.iterdir())) == (2, True, False)


@pytest.mark.parametrize(("host", "name"), [("claude", CLAUDE), ("claude", LOCAL), ("abacus", ABACUS)])
@pytest.mark.parametrize("state", ["trusted", "never trusted", "changed since"])
def test_trust_is_neither_lost_nor_gained(box, host, name, state):
    box.write(name, MINE)
    if state != "never trusted":
        box.cli("trust", "--yes")
    if state == "changed since":
        box.write(name, together(MINE, hooks("Stop", "echo new")))
    for flags in ([], ["--run", "hipmmcode"], ["--remove"]):
        assert box.cli("connect", host, *flags).code == 0
        assert is_trusted(box, host) == (state == "trusted")


def test_the_hooks_behind_the_relay_gain_no_trust(box):
    box.write(ABACUS, MINE)
    assert "hook-lsp trust" in box.cli("connect", "claude", "--run", "abacus").out
    assert not is_trusted(box, "abacus")


def test_a_project_that_was_never_trusted_gets_no_record(box):
    box.cli("connect", "claude")
    assert not list(box.home.rglob("trust.json"))


def test_a_project_that_was_trusted_while_empty_stays_trusted(box):
    box.cli("trust", "--yes")
    box.cli("connect", "claude")
    assert is_trusted(box, "claude")
