import json
import re

import pytest

from tests.support import ROOT, command, hooks, script
from tools.recording.cases import read_cases

HEAD, RECORDED = read_cases(ROOT / "tests/conformance/cases/claude-manifests.jsonl")
UNSEEN_LOSSES = (
    "a missing file beside a sound one",
    "a list of handlers",
    "a named file with a syntax error",
)
"""The cases in which what is lost would not have written to the log."""
MANIFEST = ".claude-plugin/plugin.json"
CATALOGUE = ".claude-plugin/marketplace.json"
USUAL = "hooks/hooks.json"
SOUND = hooks("Stop", "true")
DEAD = hooks("PreToolUse", "true", matcher="bash")
RUNS_SCRIPT = hooks("Stop", '"${CLAUDE_PLUGIN_ROOT}/log.sh"')
SCRIPT = script("#!/bin/sh\ndate >> log\n")
OPTION = {"userConfig": {"token": {"type": "string", "title": "Token", "description": "For the API."}}}


def manifest(**members):
    return {MANIFEST: {"name": "x", **members}}


def market(*entries, **members):
    return {CATALOGUE: {"name": "m", "owner": {"name": "o"}, "plugins": entries, **members}}


def frontmatter(content):
    return f"---\nname: a\ndescription: b\nhooks: {json.dumps(content['hooks'])}\n---\n"


def checked(box, files, *flags):
    for name, content in files.items():
        box.write(f"project/{name}", content)
    return box.cli("check", "--format", "json", *flags).json


def found(box, files, *flags):
    return [(each["path"], each["code"]) for each in checked(box, files, *flags)["findings"]]


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_a_plugin_has_a_finding_just_where_the_host_lost_a_hook(box, case):
    files = HEAD["files"] | case["files"]
    for name, content in files.items():
        box.write(name, content)
    written = set(re.findall(r"echo (\w+) >>", json.dumps(files)))
    is_lost = written != set(case["expect"]["ran"]) or case["name"] in UNSEEN_LOSSES
    findings = [each for each in box.findings("home/m") if each["severity"] in ("error", "warning")]
    assert len(findings) == is_lost


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (manifest(hooks=[DEAD["hooks"]]), [(MANIFEST, "dead-matcher")]),
        (manifest(**RUNS_SCRIPT), [(MANIFEST, "missing-script")]),
        (manifest(hooks="./a/b.json") | {"a/b.json": RUNS_SCRIPT, "log.sh": SCRIPT}, []),
        (manifest(hooks="./a/b.json") | {"a/b.json": DEAD}, [("a/b.json", "dead-matcher")]),
        (manifest(hooks=f"./a/{USUAL}") | {f"a/{USUAL}": RUNS_SCRIPT, "log.sh": SCRIPT}, []),
        (manifest(hooks="./.claude/hooks.json") | {".claude/hooks.json": SOUND}, []),
        (manifest() | {"other.json": DEAD}, []),
        # Without hooks, a manifest is not ours to judge.
        ({MANIFEST: '{"name": "x y",}'}, []),
        (market({"name": "a", "source": "a"}, {"name": "b", "source": "./b", **SOUND}), []),
        (manifest(name="x y") | {"skills/a/SKILL.md": frontmatter(SOUND)}, [(MANIFEST, "invalid-manifest")]),
        # A hook file that nothing names
        (manifest() | {"hooks.json": DEAD}, [("hooks.json", "unread-file")]),
        (manifest() | {f".claude-plugin/{USUAL}": SOUND}, [(f".claude-plugin/{USUAL}", "unread-file")]),
        (manifest() | {"hooks.json": SOUND, ".codex-plugin/plugin.json": {"name": "x"}}, []),
        (manifest() | {"hooks.json": ["useState"]}, []),
        # Each entry has a root of its own.
        (
            market(*({"name": name, "source": f"./{name}", **RUNS_SCRIPT} for name in "ab"))
            | {"a/log.sh": SCRIPT, "b/README.md": ""},
            [(CATALOGUE, "missing-script")],
        ),
        (
            market({"name": "a", "source": "a", **RUNS_SCRIPT}, metadata={"pluginRoot": "./all"})
            | {"all/a/log.sh": SCRIPT},
            [],
        ),
        # Skills, commands and subagents
        (manifest(skills="./more") | {"more/a/SKILL.md": frontmatter(RUNS_SCRIPT), "log.sh": SCRIPT}, []),
        (manifest() | {"commands/a/SKILL.md": frontmatter(RUNS_SCRIPT), "log.sh": SCRIPT}, []),
        (
            market({"name": "a", "source": "./a"})
            | {"a/skills/b/SKILL.md": frontmatter(RUNS_SCRIPT), "a/log.sh": SCRIPT},
            [],
        ),
        (manifest() | {"commands/git/a.md": frontmatter(SOUND)}, [("commands/git/a.md", "ignored-hooks")]),
        (manifest(agents=["./a.md"]) | {"a.md": frontmatter(DEAD)}, [("a.md", "ignored-hooks")]),
        (manifest(agents=["./.claude/agents/a.md"]) | {".claude/agents/a.md": frontmatter(SOUND)}, []),
        ({".claude/commands/git/a.md": frontmatter(DEAD)}, [(".claude/commands/git/a.md", "dead-matcher")]),
        # Options
        (manifest(**OPTION, **hooks("Stop", command("true", args=["${user_config.token}"]))), []),
        ({USUAL: hooks("Stop", command("true", args=["${user_config.token}"]))}, []),
        (manifest(**OPTION, **hooks("Stop", "true ${user_config.token}")), [(MANIFEST, "unset-variable")]),
    ],
)
def test_findings(box, files, expected):
    assert found(box, files) == expected


def test_a_file_that_is_assigned_to_the_host_is_read_wherever_it_lies(box):
    files = manifest() | {"hooks.json": DEAD, ".hook-lsp.toml": '[hosts]\n"hooks.json" = "claude"\n'}
    assert found(box, files) == [("hooks.json", "dead-matcher")]


def test_hooks_that_are_read_are_not_unchecked(box):
    report = checked(box, manifest(hooks=["./a.json", SOUND["hooks"]]) | {"a.json": SOUND})
    assert (report["findings"], report["unchecked"]) == ([], [])


def test_the_script_of_a_plugin_from_elsewhere_is_unchecked_and_not_missing(box):
    report = checked(box, market({"name": "a", "source": {"source": "github", "repo": "o/a"}, **RUNS_SCRIPT}))
    assert (report["findings"], [each["path"] for each in report["unchecked"]]) == ([], [CATALOGUE])


def test_a_hook_file_behind_a_link_out_of_the_plugin(box):
    (box.project / "a.json").symlink_to(box.write("elsewhere/a.json", SOUND))
    assert found(box, manifest(hooks="./a.json")) == [(MANIFEST, "outside-plugin")]


def test_a_misspelt_option_is_named(box):
    files = manifest(**OPTION) | {USUAL: hooks("Stop", command("true", args=["${user_config.tokn}"]))}
    [finding] = checked(box, files)["findings"]
    assert finding["message"].endswith('Did you mean "token"?')


def test_safe_fixes_go_on_into_the_hooks(box):
    inline = {"PreTooluse": SOUND["hooks"]["Stop"]}
    assert found(box, manifest(hooks=["a.json", inline]) | {"a.json": SOUND}, "--fix") == []
    fixed = json.loads((box.project / MANIFEST).read_text())
    assert fixed["hooks"] == ["./a.json", {"PreToolUse": inline["PreTooluse"]}]


@pytest.mark.parametrize(
    "value", [None, 1, "", "./\0.json", "./\ud800.json", [], [[]], {"a": [1]}, [{"hooks": 1}]]
)
def test_no_value_makes_a_check_fail(box, value):
    keys = ("name", "source", "hooks", "skills", "agents", "commands", "userConfig", "strict")
    for key in keys:
        entry = {"name": "x", "source": "./", **SOUND, key: value}
        files = manifest(**entry) | market(entry, value, metadata=value) | {"agents/a.md": frontmatter(SOUND)}
        report = checked(box, files)
        assert "not-checked" not in {each["code"] for each in report["findings"]}
        assert not any("failed" in each["reason"] for each in report["unchecked"])
