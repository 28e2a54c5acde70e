import json

import pytest

from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.hover import hover
from tests.samples import RICH
from tests.support import ABACUS, CLAUDE, command, hooks


@pytest.fixture
def over(box):
    def over(config, word, name=CLAUDE):
        text = config if isinstance(config, str) else json.dumps(config, indent=2)
        found = hover(load(identify(box.root / name, text), text), text.index(word) + 1)
        return found and found.markdown

    return over


def test_every_key_and_value_under_hooks_has_one(box):
    text = json.dumps(RICH, indent=2)
    file = load(identify(box.root / CLAUDE, text), text)
    for node in file.document.tree.root.get("hooks").walk():
        for part in filter(None, (node.key, None if node.kind in ("object", "array") else node)):
            assert hover(file, part.start + 1).markdown, text[part.start : part.end]


def test_other_settings_have_none(over):
    assert over(RICH, "model") is None


def test_an_event_says_when_what_it_blocks_and_its_fields(over):
    text = over(hooks("PermissionRequest", "x"), "PermissionRequest")
    for part in (
        "about to be asked",
        "not with exit 2",
        "`tool_input`",
        "`permission_suggestions`",
        "`decision`",
    ):
        assert part in text
    assert "Cannot block" in over(hooks("SessionEnd", "x"), "SessionEnd")


@pytest.mark.parametrize(
    ("event", "matcher", "expected"),
    [
        ("PreToolUse", "Edit.*", "selects `Edit` and `NotebookEdit`"),
        ("PreToolUse", "Edit|Nope", "exactly `Edit` or `Nope`"),
        ("PreToolUse", "Task", "Starts a subagent"),
        ("PreToolUse", "Bash(", "Selects nothing"),
        ("SessionStart", "^c", "selects `clear` and `compact`"),
        ("Stop", "Bash", "ignores the matcher"),
    ],
)
def test_a_matcher_says_what_it_selects(over, event, matcher, expected):
    assert expected in over(hooks(event, "x", matcher=matcher), f'"{matcher}"')


def test_the_default_timeout_is_the_events_own(over):
    config = hooks("UserPromptSubmit", command("x", timeout=5))
    assert "`30`" in over(config, "timeout")
    assert "`600`" in over(config, "timeout", ABACUS)


def test_a_variable_and_a_script_show_where_they_lead(over, box):
    config = hooks("Stop", '"$CLAUDE_PROJECT_DIR"/gone.sh')
    assert f"Here: `{box.project}`" in over(config, "$CLAUDE")
    assert over(config, "gone.sh") == f"Runs `{box.project}/gone.sh`, which does not exist."


def test_text_from_the_file_cannot_leave_its_code_span(over):
    assert "`` x`[a](https://b)\\x1b ``" in over(
        hooks("PreToolUse", command("x", if_="x`[a](https://b)\x1b ")), "x`"
    )


def test_frontmatter(over):
    text = "---\ndescription: loose: yaml: here\nhooks:\n  Stop:\n    - hooks: []\n---\n"
    assert "**SubagentStop**" in over(text, "Stop", "project/.claude/agents/a.md")
