import json

import pytest

from tests.plugins import added_marketplace, enabled, plugin
from tests.support import ABACUS_USER, CLAUDE, CLAUDE_USER, hooks

TYPO = hooks("stop", "true")
FRONTMATTER = f"---\nname: a\ndescription: Tidies up\nhooks: {json.dumps(TYPO['hooks'])}\n---\n"
OWN = [
    ".abacusai/config.json",
    ".claude/agents/a.md",
    ".claude/commands/git/a.md",
    ".claude/settings.json",
    ".claude/skills/a/SKILL.md",
]
INSTALLED = ["m/a/hooks/hooks.json", "m/a/skills/a/SKILL.md"]


@pytest.fixture(autouse=True)
def machine(box):
    added_marketplace(box, "home/m", "a", "off")
    for name in ("a", "off"):
        plugin(box, f"home/m/{name}")
    for name in (*OWN, *INSTALLED, "m/off/hooks/hooks.json", ".claude/projects/x/.claude/settings.json"):
        box.write(f"home/{name}", FRONTMATTER if name.endswith(".md") else TYPO)
    box.write(CLAUDE_USER, TYPO | enabled(a=True, off=False))
    box.write(CLAUDE, TYPO)


def faulty(box, *arguments):
    findings = box.cli("check", "--user", "--format", "json", *arguments).json["findings"]
    return sorted(each["path"].removeprefix(f"{box.home}/") for each in findings)


def test_it_covers_personal_files_and_installed_plugins(box):
    assert faulty(box) == OWN + INSTALLED
    assert faulty(box, "--host", "abacus") == OWN[:1]


def test_fix_changes_nothing_in_a_plugin(box):
    guard = box.write("home/m/a/guard.sh", "#!/bin/sh\n")
    box.write(ABACUS_USER, hooks("Stop", str(guard)))
    before = {path: path.stat().st_ctime_ns for path in (box.home / "m").rglob("*")}
    assert faulty(box, "--fix") == OWN[:1] + INSTALLED
    assert {path: path.stat().st_ctime_ns for path in (box.home / "m").rglob("*")} == before
    assert "--fix does this" not in box.cli("check", "--user", "--host", "claude").out


def test_ignores_go_to_the_host_s_folder(box):
    assert faulty(box, "--add-ignores") == faulty(box) == []
    written = sorted(str(each.relative_to(box.home)) for each in box.root.rglob(".hook-lsp.toml"))
    assert written == [".abacusai/.hook-lsp.toml", ".claude/.hook-lsp.toml"]


def test_each_entry_of_a_marketplace_is_checked(box):
    entries = [{"name": name, "source": f"./{name}", **hooks("Stop", f"no-{name}")} for name in "bcd"]
    added_marketplace(box, "home/m", *entries)
    for name in "bcd":
        (box.home / "m" / name).mkdir()
    box.write(CLAUDE_USER, enabled(b=True, c=True, gone=True))
    report = box.cli("check", "--user", "--format", "json").json
    missing = [each["message"].split()[0] for each in report["findings"] if each["code"] == "missing-program"]
    assert missing == ['"no-b"', '"no-c"']
    assert any("gone" in each["reason"] for each in report["unchecked"])
