"""`check` finds the skills, commands and subagents that the host loads, each of them once."""

import pytest

from hook_lsp.config.discovery import candidates

TYPO = "---\nname: a\ndescription: b\nhooks:\n  stop: [{hooks: [{type: command, command: date}]}]\n---\n"
LOADED = ["agents/team/a.md", "commands/git/deep/a.md", "skills/a/SKILL.md"]


def reported(box, *paths):
    return sorted(each["path"] for each in box.cli("check", *paths, "--format", "json").json["findings"])


def link(box, name, target):
    (box.root / name).parent.mkdir(parents=True, exist_ok=True)
    (box.root / name).symlink_to(box.root / target)


@pytest.mark.parametrize("rule", ["", ".claude/", ".claude/*", ".claude/**", "*.md", "skills/\ndeep/\na.md"])
def test_what_git_ignores_is_found(box, rule):
    box.write("project/.gitignore", rule)
    for name in LOADED:
        box.write(f"project/.claude/{name}", TYPO)
    assert reported(box) == [f".claude/{name}" for name in LOADED]


@pytest.mark.parametrize("rule", [".claude/", ".claude/*"])
def test_the_rest_of_an_ignored_config_folder_is_not_walked(box, rule):
    box.write("project/.gitignore", rule)
    for name in ("worktrees/a/.claude/skills/a", "plugins/cache/a/skills/a", "skills/a/vendor", "skills/a"):
        box.write(f"project/.claude/{name}/SKILL.md", TYPO)
    entered = set()
    found = list(candidates(box.project, lambda folder: entered.add(folder) or True))
    assert found == [box.project / ".claude/skills/a/SKILL.md"]
    assert entered == {str(each) for each in found[0].parents[:3]}


@pytest.mark.parametrize("store", ["home/dotfiles", "project/shared"])
@pytest.mark.parametrize("linked", ["", "skills", "skills/a", "skills/a/SKILL.md"])
def test_a_link_is_followed(box, store, linked):
    box.write(f"{store}/skills/a/SKILL.md", TYPO)
    link(box, f"project/.claude/{linked}", f"{store}/{linked}")
    assert reported(box) == reported(box, ".claude/skills") == [".claude/skills/a/SKILL.md"]


def test_a_file_is_reported_once_and_under_its_own_name(box):
    box.write("project/.claude/settings.json", {"hooks": {"stop": [{"hooks": []}]}})
    for name in LOADED:
        box.write(f"project/.claude/{name}", TYPO)
    link(box, "project/.app/.claude", "project/.claude")
    link(box, "project/.claude/skills/0", "project/.claude/skills/a")
    link(box, "project/.claude/commands/0.md", "project/.claude/commands/git/deep/a.md")
    assert reported(box) == sorted(f".claude/{name}" for name in (*LOADED, "settings.json"))


def test_loops_and_dead_links_end_the_walk(box):
    box.write("home/one/a.md", TYPO)
    box.write("project/notes/a.md", TYPO)
    link(box, "project/.claude/commands/one", "home/one")
    link(box, "home/one/two", "home/two")
    link(box, "home/two/one", "home/one")
    link(box, "project/.claude/commands/up", "project")
    link(box, "project/.claude/commands/self", "project/.claude/commands/self")
    link(box, "project/.claude/skills/gone", "nowhere")
    assert reported(box) == [".claude/commands/one/a.md"]


def test_the_caller_can_keep_the_walk_out_of_a_link(box):
    box.write("home/a/SKILL.md", TYPO)
    link(box, "project/.claude/skills/a", "home/a")
    assert list(candidates(box.project, lambda folder: not folder.endswith("skills/a"))) == []
