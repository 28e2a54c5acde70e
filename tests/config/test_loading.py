import json
import os

import pytest

from hook_lsp.config.sources import identify
from tests.support import ABACUS, CLAUDE, command, hooks, together

STOP = json.dumps(hooks("Stop", "true"))


@pytest.mark.parametrize(
    ("name", "text", "beside", "expected"),
    [
        (CLAUDE, "", None, ("claude", "project")),
        ("project/a/.claude/settings.local.json", "", None, ("claude", "local")),
        ("home/.claude/settings.json", "", None, ("claude", "user")),
        ("managed/managed-settings.d/10-a.json", "", None, ("claude", "managed")),
        (ABACUS, "", None, ("abacus", "project")),
        ("home/.abacusai/config.json", "", None, ("abacus", "user")),
        ("home/.hipmmcode/config.json", "", None, ("hipmmcode", "user")),
        ("project/.hipmmcode/settings.json", "", None, ("hipmmcode", "project")),
        ("project/.claude/skills/a/SKILL.md", "", None, ("claude", "skill")),
        ("home/.claude/agents/team/a.md", "", None, ("claude", "agent")),
        ("project/agents/a.md", "", None, None),
        ("project/.vscode/settings.json", STOP, None, None),
        ("project/config.json", STOP, None, None),
        ("project/hooks/hooks.json", STOP, None, ("claude", "plugin")),
        ("project/hooks/hooks.json", "", ".claude-plugin/plugin.json", ("claude", "plugin")),
        (
            "project/hooks/hooks.json",
            '{"hooks": {"SessionStart": []}}',
            "gemini-extension.json",
            ("gemini", "plugin"),
        ),
        (
            "project/hooks/hooks.json",
            '{"hooks": {"SessionStart": [], "BeforeTool": []}}',
            None,
            ("gemini", "plugin"),
        ),
        ("project/hooks/hooks.json", STOP, "qwen-extension.json", None),
        ("project/.gemini/settings.json", "", None, ("gemini", "project")),
        ("home/.gemini/extensions/a/hooks/hooks.json", STOP, None, ("gemini", "plugin")),
        ("project/hooks/hooks.json", '{"useState": true}', None, None),
        ("project/.github/hooks/hooks.json", STOP, None, ("copilot", "project")),
        ("project/.any/hooks/hooks.json", STOP, None, None),
        ("project/.any/hooks/hooks.json", STOP, ".any/.claude-plugin/plugin.json", ("claude", "plugin")),
    ],
)
def test_the_host_follows_from_the_path(box, name, text, beside, expected):
    if beside:
        box.write(f"project/{beside}", "{}")
    source = identify(box.root / name, text)
    assert (source and (source.host.name, source.scope)) == expected


def test_a_moved_config_root_holds_the_files_of_two_hosts(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.home / "x"))
    assert [identify(box.home / "x" / name, "").host.name for name in ("settings.json", "config.json")] == [
        "claude",
        "hipmmcode",
    ]


@pytest.mark.parametrize(
    ("name", "config", "code", "disables", "words"),
    [
        (CLAUDE, hooks("PreToolUs", "true"), "unknown-event", "hook", 'Did you mean "PreToolUse"?'),
        (CLAUDE, hooks("BeforeTool", "true"), "unknown-event", "hook", 'Did you mean "PreToolUse"?'),
        (CLAUDE, hooks("Stop", command("true", timeout="5")), "invalid-value", "hook", "skips this hook"),
        (CLAUDE, hooks("PreToolUse", command("true", timeout="5")), "invalid-value", "file", "every hook"),
        (
            ABACUS,
            hooks("PreToolUse", command("true", timeout="5")),
            "invalid-value",
            "hook",
            "a number above 0",
        ),
        (CLAUDE, hooks("Stop", {"type": "command", "comand": "true"}), "missing-field", "hook", '"comand"'),
        (CLAUDE, hooks("Stop", command("true", timout=5)), "unknown-field", None, 'Did you mean "timeout"?'),
        (CLAUDE, hooks("Stop", "true", disableAllHook=True), "unknown-field", None, '"disableAllHooks"'),
        (
            ABACUS,
            hooks("Stop", command("true", asyncRewake=True)),
            "unknown-field",
            None,
            "works in Claude Code",
        ),
        (ABACUS, hooks("Setup", "true"), "unsupported-event", "hook", "never fires"),
        (
            ABACUS,
            hooks("Stop", {"type": "prompt", "prompt": "x"}),
            "unsupported-handler",
            "hook",
            '"command"',
        ),
        (
            CLAUDE,
            hooks("SessionStart", {"type": "http", "url": "http://a"}),
            "unsupported-handler",
            "hook",
            "only",
        ),
        (CLAUDE, hooks("Stop", "true")["hooks"], "misplaced-event", "hook", 'inside "hooks"'),
        (CLAUDE, {"hook": hooks("PreToolUse", "true")["hooks"]}, "misplaced-event", "file", '"hook"'),
        (
            CLAUDE,
            hooks("Stop", "true", model=5),
            "invalid-setting",
            "file",
            '"model" must be a string, not 5',
        ),
        (CLAUDE, [], "invalid-structure", "file", "must contain an object"),
        (CLAUDE, STOP[:-2] + ', "Stop": []}}', "duplicate-key", "hook", "never run"),
    ],
)
def test_one_cause_is_one_finding_that_says_its_cost(box, name, config, code, disables, words):
    [finding] = box.findings(name, config)
    assert (finding["code"], finding["disables"]) == (code, disables)
    assert words in finding["message"]


def test_other_settings_are_left_alone(box):
    assert box.findings(CLAUDE, '{"mine": {"a": 1, "a": 2}, "theme": 5}') == []
    assert box.findings(ABACUS, hooks("Stop", "true", model=5)) == []


def test_the_rest_of_a_file_is_checked_after_a_syntax_error(box):
    text = json.dumps(together(hooks("Stop", "true"), hooks("Stopp", "true")), indent=2).replace(
        '"command",', '"command"', 1
    )
    assert [each["code"] for each in box.findings(CLAUDE, text)] == ["syntax-error", "unknown-event"]


@pytest.mark.parametrize(
    ("config", "disables"),
    [
        (hooks("Stop", "true", model=5, disableAllHooks="x"), []),
        (hooks("Stop", "true", description=5), ["file"]),
        (hooks("PreToolUse", "true")["hooks"], ["file"]),
    ],
)
def test_a_plugin_file_has_rules_of_its_own(box, config, disables):
    assert [each["disables"] for each in box.findings("project/p/hooks/hooks.json", config)] == disables


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_a_file_runs_in_any_encoding(box, encoding):
    box.write(
        CLAUDE,
        json.dumps(hooks("Stop", command("echo a >> ran", statusMessage="é")), ensure_ascii=False).encode(
            encoding
        ),
    )
    assert box.verdict("Stop", {})["warnings"] == []
    assert box.ran() == ["a"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "not a regular file"),
        (lambda path: path.symlink_to(path), "symbolic links"),
        (lambda path: path.write_bytes(b" " * 3_000_000), "limit of 2 MiB"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(box, make, cause):
    (box.project / ".claude").mkdir()
    make(box.root / CLAUDE)
    done = box.cli("check")
    assert (done.code, cause in done.err) == (2, True)
    assert cause in box.verdict("Stop", {}, "--host", "claude")["warnings"][0]


@pytest.mark.parametrize(
    ("host", "policy", "flags", "expected"),
    [
        ("claude", {}, [], ["managed"]),
        ("claude", {}, ["--safe-mode"], ["managed"]),
        ("claude", {"disableAllHooks": True}, [], []),
        ("hipmmcode", {}, [], []),
    ],
)
def test_managed_hooks_and_a_users_switch(box, host, policy, flags, expected):
    box.write("managed/managed-settings.json", hooks("Stop", "echo managed >> ran", **policy))
    for name in ("home/.claude/settings.json", "home/.hipmmcode/config.json"):
        box.write(name, hooks("Stop", "echo user >> ran", disableAllHooks=True))
    box.verdict("Stop", {}, "--host", host, *flags)
    assert box.ran() == expected
