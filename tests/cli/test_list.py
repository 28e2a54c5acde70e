import pytest

from tests.support import CLAUDE, CLAUDE_USER, command, hooks, script, together

MANAGED = "managed/managed-settings.json"
REFUSES = "echo No >&2; exit 2"


def listing(box, *flags):
    return box.cli("list", "--format", "json", *flags).json


def states(box, *flags):
    return {each["command"]: each["state"] for each in listing(box, *flags)["hooks"]}


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (hooks("PreToolUse", REFUSES, matcher="bash"), "never run"),
        (hooks("PreToolUse", REFUSES, matcher="Bash("), "rejects its matcher"),
        (hooks("PreToolUse", command(REFUSES, if_="Edit(*.ts)"), matcher="Bash"), "never"),
        (hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/gone.sh'), "gone.sh"),
        (hooks("PreToolUze", REFUSES), "no event"),
        (hooks("PreToolUse", REFUSES, model=5), "Its file is dropped"),
    ],
)
def test_a_hook_that_check_finds_dead_is_not_in_force(box, file, cause):
    box.write(CLAUDE, file)
    [hook] = listing(box, "--trust")["hooks"]
    assert hook["state"] == "dead"
    assert cause in hook["reason"]
    assert hook["skipped"] == hook["reason"]
    assert "Dead: " in box.cli("list").out


def test_a_dead_hook_leaves_its_neighbours_in_force(box):
    dead_group = hooks("PreToolUse", "echo a >&2", "echo b >&2", matcher="bash")
    box.write(
        CLAUDE, together(dead_group, hooks("PreToolUse", "echo c >&2", "./gone.sh", matcher="Bash|edit"))
    )
    assert list(states(box).values()) == ["dead", "dead", "active", "dead"]


def test_a_key_that_is_given_twice_does_not_kill_the_one_that_counts(box):
    handler = '{"type": "command", "command": "echo a >&2", "command": "echo b >&2"}'
    box.write(CLAUDE, f'{{"hooks": {{"Stop": [{{"hooks": [{handler}]}}]}}}}')
    assert states(box) == {"echo b >&2": "active"}


def test_a_hook_that_runs_and_cannot_block_shows_its_problem(box):
    box.write(
        "project/guard.sh", script("#!/bin/sh\ngrep -q force && { echo Blocked >&2; exit 1; }\nexit 0\n")
    )
    box.write(CLAUDE, hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard.sh', matcher="Bash"))
    [hook], [finding] = listing(box)["hooks"], box.findings("project")
    assert (hook["state"], hook["problems"]) == ("active", [finding["message"]])
    assert "Problem: " in box.cli("list").out


def test_silencing_a_finding_hides_a_problem_and_not_a_death(box):
    box.write("project/.hook-lsp.toml", '[severity]\ndead-matcher = "off"\nexit-one = "off"\n')
    weak = hooks("PreToolUse", "grep -q force && { echo Blocked >&2; exit 1; }; true", matcher="Bash")
    box.write(CLAUDE, together(hooks("PreToolUse", REFUSES, matcher="bash"), weak))
    found = [(each["state"], each["problems"]) for each in listing(box)["hooks"]]
    assert found == [("dead", []), ("active", [])]


def test_broken_options_are_a_warning(box):
    box.write("project/.hook-lsp.toml", "[severity")
    box.write(CLAUDE, hooks("Stop", "true"))
    listed = listing(box, "--trust")
    assert [each["state"] for each in listed["hooks"]] == ["active"]
    assert ["not valid TOML" in each for each in listed["warnings"]] == [True]


def test_the_agent_runs_what_hook_lsp_does_not_trust(box):
    box.write(CLAUDE, hooks("PreToolUse", REFUSES, matcher="Bash"))
    listed = listing(box)
    [hook], [warning] = listed["hooks"], listed["warnings"]
    assert (hook["state"], hook["reason"], hook["skipped"]) == ("active", None, "The project is not trusted.")
    assert "is not trusted for Claude Code" in warning and warning.endswith("only hook-lsp's own runs.")
    assert "Skipped" not in box.cli("list").out


def test_the_agent_obeys_a_switch_that_hook_lsp_does_not_trust(box):
    box.write(CLAUDE_USER, hooks("Stop", "true"))
    box.write(CLAUDE, {"disableAllHooks": True})
    [hook] = listing(box)["hooks"]
    assert (hook["state"], hook["skipped"]) == ("skipped", None)
    assert "disableAllHooks" in hook["reason"]


def test_a_settings_flag_can_turn_the_hooks_on_again(box):
    box.write(CLAUDE_USER, hooks("Stop", "true", disableAllHooks=True))
    assert states(box) == {"true": "skipped"}
    on = box.write("on.json", {"disableAllHooks": False})
    assert states(box, "--host", "claude", "--settings", str(on)) == {"true": "active"}


def test_rules_stand_in_the_order_that_the_host_tries_them(box):
    box.write(CLAUDE_USER, {"permissions": {"allow": ["Bash(ls *)"], "deny": ["Read(~/.ssh/**)"]}})
    box.write(CLAUDE, {"permissions": {"ask": ["Bash(git push *)"], "deny": ["Raed(secrets/**)"]}})
    rules = [(each["decision"], each["rule"], each["scope"], each["state"]) for each in listing(box)["rules"]]
    assert rules == [
        ("deny", "Read(~/.ssh/**)", "user", "active"),
        ("deny", "Raed(secrets/**)", "project", "dead"),
        ("ask", "Bash(git push *)", "project", "active"),
        ("allow", "Bash(ls *)", "user", "active"),
    ]
    assert "ask   Bash(git push *)  project, .claude/settings.json:4" in box.cli("list").out


def test_rules_that_the_host_does_not_load_say_why(box):
    box.write(MANAGED, {"allowManagedPermissionRulesOnly": True, "permissions": {"deny": ["WebFetch"]}})
    box.write(CLAUDE_USER, {"permissions": {"deny": ["WebSearch"]}})
    box.write(CLAUDE, {"model": 5, "permissions": {"deny": ["Bash"]}})
    found = {each["rule"]: each["state"] for each in listing(box)["rules"]}
    assert found == {"WebFetch": "active", "WebSearch": "skipped", "Bash": "dead"}


def test_a_marketplace_points_to_its_plugins(box):
    box.write(CLAUDE, {"permissions": {"allow": ["Read"]}})
    box.write("project/.claude-plugin/marketplace.json", {"name": "m", "owner": {"name": "x"}, "plugins": []})
    said = box.cli("list").out
    assert "`hook-lsp check`" in said and "--plugin" in said
