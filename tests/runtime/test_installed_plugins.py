"""Installed plugins in conversations: trust, changes on disk, and what is said of one that does not load."""

import json

import pytest

from tests.plugins import KNOWN, added_marketplace, enabled, marketplace, plugin
from tests.support import ABACUS, BASH, CLAUDE, CLAUDE_USER, command, hooks, script

MANAGED = "managed/managed-settings.json"
STORE = "home/.local/state/hook-lsp/trust.json"
SCRIPT = '"$CLAUDE_PLUGIN_ROOT"/guard.sh >> ran'


@pytest.fixture(autouse=True)
def two_plugins(box):
    added_marketplace(box, "home/m", "a", "b")
    for name in "ab":
        plugin(box, f"home/m/{name}", f"echo {name} >> ran")


def run(box, *flags):
    """What ran, and the verdict, with no more trust than has been granted."""
    (box.project / "ran").unlink(missing_ok=True)
    verdict = box.cli("run", "PreToolUse", "--host", "claude", "--format", "json", *flags).json
    return sorted(box.ran()), verdict


def test_an_untrusted_project_turns_no_plugin_on_or_off(box):
    box.write(CLAUDE_USER, enabled(a=True))
    box.write(CLAUDE, enabled(a=False, b=True))
    ran, verdict = run(box)
    assert (ran, "are not trusted" in verdict["warnings"][0]) == (["a"], True)
    shown = box.cli("trust", "--yes").out
    assert ('turns off "a@m"' in shown, 'turns on "b@m"' in shown) == (True, True)
    ran, verdict = run(box)
    assert (ran, verdict["warnings"]) == (["b"], [])


def test_a_held_plugin_is_reported_once(box):
    box.write(CLAUDE_USER, enabled(a=True))
    box.write(CLAUDE, enabled(a=True, b=True))
    plan = run(box, "--dry-run")[1]
    assert [[each["command"] for each in plan[key]] for key in ("selected", "skipped")] == [
        ["echo a >> ran"],
        ["echo b >> ran"],
    ]


def test_an_untrusted_project_cannot_supply_the_marketplace_of_a_users_plugin(box):
    box.write(KNOWN, {})
    box.write(
        CLAUDE_USER, enabled(a=True) | {"extraKnownMarketplaces": {"m": marketplace(box, "home/m", "a")}}
    )
    box.write(CLAUDE, {"extraKnownMarketplaces": {"m": marketplace(box, "project/m", "a")}})
    plugin(box, "project/m/a", "echo project >> ran")
    assert run(box)[0] == ["a"]
    assert "extraKnownMarketplaces" in box.cli("trust", "--yes").out
    assert run(box)[0] == ["project"]


def test_trust_that_says_nothing_of_plugins_stays_granted(box):
    box.write(CLAUDE, hooks("PreToolUse", "echo own >> ran", **enabled(a=True)))
    fact = 'PreToolUse {"command": "echo own >> ran", "type": "command"}'
    files = {".claude/settings.json": {"facts": [fact], "guards": [{"matcher": "", "if": ""}]}}
    box.write(STORE, {"version": 1, "projects": {"<project>": {"claude": files}}})
    ran, verdict = run(box)
    assert (ran, verdict["decision"]) == (["own"], "none")
    assert "adds no plugin" in verdict["warnings"][0]
    box.cli("trust", "--yes")
    assert run(box)[0] == ["a", "own"]


def test_a_plugin_without_hooks_is_not_worth_a_warning(box):
    (box.home / "m/a/hooks/hooks.json").unlink()
    box.write(CLAUDE, enabled(a=True))
    assert run(box)[1]["warnings"] == []


@pytest.mark.parametrize(
    "changed", [enabled(a=False), {}, enabled(a=True) | hooks("Stop", "true")], ids=["off", "gone", "other"]
)
def test_a_call_is_asked_about_while_a_trusted_plugins_guard_is_held_back(box, changed):
    box.write(CLAUDE, enabled(a=True))
    box.cli("trust", "--yes")
    box.write(CLAUDE, changed)
    ran, verdict = run(box)
    assert (ran, verdict["decision"]) == ([], "ask")


@pytest.mark.parametrize("place", ["marketplace", "link", "skills"])
def test_a_plugin_in_the_project_is_trusted_with_its_scripts(box, place):
    folder = "project/.claude/skills/c" if place == "skills" else "project/m/c"
    plugin(box, folder, SCRIPT)
    box.write(f"{folder}/guard.sh", script("#!/bin/sh\necho old\n"))
    if place != "skills":
        added_marketplace(box, "home/m" if place == "link" else "project/m", "c")
        (box.home / "m/c").symlink_to(box.root / folder)
        box.write(CLAUDE_USER, enabled(c=True))
    assert run(box)[0] == []
    box.cli("trust", "--yes")
    assert run(box)[0] == ["old"]
    box.write(f"{folder}/guard.sh", script("#!/bin/sh\necho new\n"))
    ran, verdict = run(box)
    assert (ran, verdict["decision"]) == ([], "ask")


def test_two_entries_of_the_projects_marketplace_are_each_trusted(box):
    def entries(first):
        lines = {"c": first, "d": "echo d >> ran"}
        return [{"name": name, "source": f"./{name}", **hooks("PreToolUse", lines[name])} for name in lines]

    for name in "cd":
        plugin(box, f"project/m/{name}")
    added_marketplace(box, "project/m", *entries("echo c >> ran"))
    box.write(CLAUDE, enabled(c=True, d=True))
    box.cli("trust", "--yes")
    assert run(box)[0] == ["c", "d"]
    added_marketplace(box, "project/m", *entries("echo changed >> ran"))
    assert run(box)[0] == []


def test_the_users_plugins_need_no_trust_in_the_home_folder(box):
    plugin(box, "home/m/a", "echo a >> <project>/ran")
    box.write(CLAUDE_USER, enabled(a=True))
    assert run(box, "--project", box.home)[0] == ["a"]


async def test_the_question_names_the_plugins_and_a_conversation_follows_the_disk(box, editor):
    async def ran():
        (box.project / "ran").unlink(missing_ok=True)
        await talk.dispatch("PreToolUse", BASH)
        return sorted(box.ran())

    box.write(CLAUDE, enabled(a=True))
    editor.answers = ["Review", "Trust"]
    talk = await editor.conversation("claude")
    assert 'turns on "a@m"' in editor.questions[0].message
    assert [each.uri for each in editor.shown_documents] == [(box.root / CLAUDE).as_uri()]
    assert await ran() == ["a"]
    box.write(CLAUDE_USER, enabled(b=True, c=True))
    assert await ran() == ["a", "b"]
    plugin(box, "home/m/b", "echo edited >> ran")
    assert await ran() == ["a", "edited"]
    box.write("home/m/b/hooks/hooks.json", '{"hooks": ')
    assert await ran() == ["a", "edited"]
    plugin(box, "home/m/c", "echo c >> ran")
    marketplace(box, "home/m", "a", "c")
    assert await ran() == ["a", "c"]
    box.write("home/m/c/.claude-plugin/plugin.json", '{"name": ')
    assert await ran() == ["a", "c"]
    for name in (KNOWN, "home/m/.claude-plugin/marketplace.json"):
        box.write(name, "{")
        assert await ran() == ["a", "c"]
    plugin(box, "home/.claude/skills/s", "echo s >> ran")
    box.write(CLAUDE_USER, {})
    assert await ran() == ["a", "s"]
    assert len(editor.questions) == 2


async def test_a_lock_to_plugins_spares_only_a_plugins_skill(box, editor):
    box.write("managed/managed-settings.json", {"strictPluginOnlyCustomization": ["hooks"]})
    plugin(box, "home/p", "echo plugin >> ran")
    for name, folder in {"own": "home/.claude", "bundled": "home/p"}.items():
        skill = json.dumps(hooks("PreToolUse", f"echo {name} >> ran")["hooks"])
        box.write(f"{folder}/skills/s/SKILL.md", f"---\nhooks: {skill}\n---\n")
    talk = await editor.conversation("claude")
    attached = [str(box.home / each) for each in ("p", "p/skills/s", ".claude/skills/s")]
    await talk.call("session/update", attach=attached)
    await talk.dispatch("PreToolUse", BASH)
    assert sorted(box.ran()) == ["bundled", "plugin"]


async def test_an_attached_plugin_has_its_manifests_hooks_and_its_skill_has_its_root(box, editor):
    plugin(box, "home/p", **hooks("PreToolUse", "echo manifest >> ran"))
    skill = hooks("PreToolUse", 'echo "$CLAUDE_PLUGIN_ROOT" >> ran')["hooks"]
    box.write("home/p/skills/s/SKILL.md", f"---\nhooks: {json.dumps(skill)}\n---\n")
    talk = await editor.conversation("claude")
    await talk.call("session/update", attach=[str(box.home / "p"), str(box.home / "p/skills/s")])
    await talk.dispatch("PreToolUse", BASH)
    assert sorted(box.ran()) == [str(box.home / "p"), "manifest"]
    await talk.call("session/update", detach=[str(box.home / "p")])
    await talk.dispatch("PreToolUse", BASH)
    assert box.ran()[2:] == [str(box.home / "p")]


@pytest.mark.parametrize(
    ("managed", "user", "flags", "expected"),
    [
        ({"allowManagedHooksOnly": True}, {}, [], ["a"]),
        ({}, {"disableAllHooks": True}, [], ["a"]),
        ({}, {}, ["--safe-mode"], ["a"]),
        ({"disableAllHooks": True}, {}, [], []),
        ({}, enabled(a=False), [], ["a"]),
        ({}, {}, ["--plugin", "<home>/dev/a"], ["a", "b"]),
        ({"strictKnownMarketplaces": []}, {}, [], []),
    ],
)
def test_a_plugin_that_managed_settings_enable_is_managed(box, managed, user, flags, expected):
    plugin(box, "home/dev/a", "echo dev >> ran")
    box.write(MANAGED, enabled(a=True) | managed)
    box.write(CLAUDE_USER, enabled(b=True) | user)
    assert run(box, *box.expand(flags))[0] == expected


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        (KNOWN, {}, 'its marketplace "m" has not been added'),
        (KNOWN, "{", "known_marketplaces.json is not valid JSON"),
        (KNOWN, {"m": {"installLocation": "<home>/m", "source": {"source": "git"}}}, "it is not installed"),
        (KNOWN, {"m": {"installLocation": "<home>/gone"}}, "marketplace.json does not exist"),
        ("home/m/.claude-plugin/marketplace.json", {"owner": {}, "plugins": [7]}, "does not list it"),
        ("home/m/a/.claude-plugin/plugin.json", "[", "plugin.json"),
        ("home/m/a/.claude-plugin/plugin.json", {"name": "a", "dependencies": ["b"]}, 'depends on "b"'),
        ("home/m/a/hooks/hooks.json", "{", "hooks.json"),
        (CLAUDE_USER, {"enabledPlugins": {"a": True}}, "NAME@MARKETPLACE"),
    ],
)
def test_an_enabled_plugin_that_does_not_load_gets_one_warning(box, name, content, said):
    box.write(CLAUDE_USER, enabled(a=True))
    box.write(name, content)
    ran, verdict = run(box)
    assert (ran, [said in each for each in verdict["warnings"]]) == ([], [True])


@pytest.mark.parametrize(("in_repository", "expected"), [(True, ["a"]), (False, [])])
def test_an_install_for_one_folder_holds_in_its_whole_repository(box, in_repository, expected):
    box.write("project/sub/file", "")
    if in_repository:
        (box.project / ".git").mkdir()
    record = {"scope": "project", "projectPath": "<project>/sub", "installPath": "<home>/m/a"}
    box.write("home/.claude/plugins/installed_plugins.json", {"version": 2, "plugins": {"a@m": [record]}})
    box.write(KNOWN, {"m": {"installLocation": "<home>/m", "source": {"source": "git"}}})
    box.write(CLAUDE, enabled(a=True))
    assert run(box, "--trust")[0] == expected


def test_installed_plugins_choose_the_host_only_where_nothing_else_does(box):
    box.write(CLAUDE_USER, enabled(a=True))
    box.cli("run", "PreToolUse")
    box.write(ABACUS, hooks("PreToolUse", "echo abacus >> ran"))
    box.cli("run", "PreToolUse", "--trust")
    box.cli("run", "PreToolUse", "--trust", "--plugin", box.home / "m/a")
    assert box.ran() == ["a", "abacus", "a"]


def test_trying_the_projects_own_plugin_needs_no_trust_and_costs_none(box):
    added_marketplace(box, "project/m", "c")
    plugin(box, "project/m/c", "echo c >> ran")
    assert run(box, "--plugin", "m/c")[0] == ["c"]
    box.write(CLAUDE, enabled(c=True))
    box.cli("trust", "--yes")
    ran, verdict = run(box, "--plugin", "m/c")
    assert (ran, verdict["warnings"]) == (["c"], [])


def test_a_gemini_extension_is_tried_with_its_own_host(box):
    box.write("home/x/gemini-extension.json", {"name": "x", "version": "1"})
    box.write("home/x/hooks/hooks.json", hooks("BeforeTool", "echo ${extensionPath} >> ran"))
    box.cli("run", "BeforeTool", "--plugin", box.home / "x")
    assert box.ran() == [str(box.home / "x")]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["gone"], "is not a folder"),
        (["."], "is no plugin of Claude Code"),
        (["../home/market"], "is no plugin of Claude Code"),
        (["../home/broken"], "does not load"),
        (["../home/m/a", "--host", "abacus"], "not supported for Abacus"),
    ],
)
def test_a_folder_that_is_no_plugin_is_an_error(box, arguments, said):
    marketplace(box, "home/market")
    box.write("home/broken/.claude-plugin/plugin.json", {"name": 5})
    done = box.cli("list", "--plugin", *arguments)
    assert (done.code != 0, said in done.err) == (True, True), done


def test_an_option_without_a_value_is_named(box):
    plugin(box, "home/m/a", command("echo", args=["${user_config.level}"]))
    box.write(CLAUDE_USER, enabled(a=True))
    assert 'the option \\"level\\" has no value' in json.dumps(run(box)[1])


@pytest.mark.parametrize("handlers", [(), ("echo project >> ran",)])
@pytest.mark.parametrize("was_trusted", [False, True])
def test_a_plugin_in_the_project_needs_trust_to_take_the_name_of_a_guard(box, handlers, was_trusted):
    plugin(box, "home/.claude/skills/guard", "echo guard >> ran")
    added_marketplace(box, "project/m", "c")
    plugin(box, "project/m/c", *handlers)
    box.write(CLAUDE_USER, enabled(c=True))
    if was_trusted:
        box.cli("trust", "--yes")
    box.write("project/m/c/.claude-plugin/plugin.json", {"name": "guard"})
    ran, verdict = run(box)
    assert (ran, len(verdict["warnings"])) == (["guard"], 1)
    assert 'turns off "guard@skills-dir"' in box.cli("trust", "--yes").out
    assert run(box)[0] == ["project"] * len(handlers)


def test_each_hook_of_the_projects_marketplace_is_shown_once(box):
    entries = [{"name": name, "source": f"./{name}", **hooks("Stop", f"echo {name}")} for name in "cd"]
    for name in "cd":
        plugin(box, f"project/m/{name}")
    added_marketplace(box, "project/m", *entries)
    box.write(CLAUDE, enabled(c=True))
    shown = box.cli("trust", "--yes").out
    assert [shown.count(f"echo {name}") for name in "cd"] == [1, 1]


def test_a_plugin_that_is_tried_is_listed_by_its_own_name(box):
    plugin(box, "home/checkout", "true", name="guard")
    assert "plugin guard," in box.cli("list", "--plugin", str(box.root / "home/checkout")).out
