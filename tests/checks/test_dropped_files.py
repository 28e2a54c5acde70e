"""What is said about a file from which Claude Code takes nothing."""

import json

import pytest

from tests.plugins import marketplace, plugin
from tests.support import CLAUDE, hooks

HOOK_FILE = "project/p/hooks/hooks.json"
MANIFEST = "project/p/.claude-plugin/plugin.json"
SKILL = "project/.claude/skills/a/SKILL.md"
SOUND = hooks("Stop", "true")
MALFORMED = hooks("PreToolUse", {"type": "shell"})


@pytest.mark.parametrize(
    ("name", "content", "cost"),
    [
        (CLAUDE, MALFORMED, "ignores every hook in this file."),
        (CLAUDE, MALFORMED | {"permissions": {"deny": ["Read(.env)"]}}, "and permission rule in this file."),
        (HOOK_FILE, MALFORMED, "does not load the plugin, so none of its hooks run."),
        (HOOK_FILE, json.dumps(SOUND) + "}", "ignores every hook in this file."),
    ],
)
def test_the_message_says_all_that_is_lost(box, name, content, cost):
    plugin(box, "project/p")
    box.write(name, content)
    [finding] = box.findings("project")
    assert finding["message"].endswith(cost)


@pytest.mark.parametrize(
    ("name", "text", "refused"),
    [
        (CLAUDE, json.dumps(SOUND), []),
        (HOOK_FILE, json.dumps(SOUND), ["utf-8-sig", "utf-16"]),
        (MANIFEST, json.dumps({"name": "p", **SOUND}), ["utf-16"]),
        (SKILL, f"---\nhooks: {json.dumps(SOUND['hooks'])}\n---\n", ["utf-16"]),
        (SKILL, "---\nname: a\n---\n", []),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_kind_of_file_has_its_own_encodings(box, name, text, refused, encoding):
    plugin(box, "project/p")
    box.write(name, "").write_text(text, encoding=encoding)
    assert [each["disables"] for each in box.findings("project")] == ["file"] * (encoding in refused)


@pytest.mark.parametrize(
    ("name", "handlers", "codes"),
    [("hook.json", (), ["unread-file"]), ("example.json", (), []), ("cursor.json", ("true",), [])],
)
def test_a_misnamed_hook_file_is_reported_if_the_plugin_has_no_other(box, name, handlers, codes):
    plugin(box, "project/p", *handlers)
    box.write(f"project/p/hooks/{name}", SOUND)
    assert [each["code"] for each in box.findings("project")] == codes


@pytest.mark.parametrize(("entry", "codes"), [("p", []), ("me/p", ["invalid-manifest"])])
def test_only_an_entrys_name_must_be_plain(box, entry, codes):
    box.write(MANIFEST, {"name": "@me/p", **SOUND})
    marketplace(box, "project", {"name": entry, "source": "./p"})
    assert [each["code"] for each in box.findings("project")] == codes
