"""Under a misspelt event, findings, completion and hover are those of the event that was meant."""

import json

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hover import hover
from tests.support import CLAUDE, CLAUDE_USER, command, hooks, script, together

FAULTY = [command("./gone.sh", timout=5), {"type": "command"}, 'sh "$CLAUDE_PROJECT_DIR"/guard.sh']
TOML = """[[hooks.EVENT]]
matcher = "bash"
[[hooks.Stop]]
hooks = [{ type = "command", command = "./absent.sh" }]
[[hooks.EVENT.hooks]]
type = "command"
command = "./gone.sh"
"""
SKILL = (
    "---\nhooks:\n  EVENT:\n    - matcher: bash\n      hooks: [{type: command, command: ./gone.sh}]\n---\n"
)
FILES = {
    CLAUDE: json.dumps(hooks("EVENT", *FAULTY[::2], matcher="bash")),
    "project/.abacusai/config.json": json.dumps(hooks("EVENT", *FAULTY[:2], matcher="bash")),
    "project/.codex/config.toml": TOML,
    "project/.claude/skills/a/SKILL.md": SKILL,
    "project/p/.claude-plugin/plugin.json": json.dumps(
        {"name": "p", **hooks("EVENT", FAULTY[0], matcher="bash")}
    ),
}


def loaded(box, text, name=CLAUDE):
    text = text if isinstance(text, str) else json.dumps(text)
    return load(identify(box.write(name, text), text), text)


@pytest.mark.parametrize("name", FILES)
def test_the_findings_are_those_of_the_event_meant(box, name):
    box.write("project/guard.sh", script("#!/bin/sh\nif true; then\n"))
    right, wrong = (
        check(loaded(box, FILES[name].replace("EVENT", event), name)).findings
        for event in ("PreToolUse", "PreToolUze")
    )
    assert len(right) >= 2
    assert wrong[0].code == "unknown-event"
    assert [(x.span, x.code, x.message) for x in wrong[1:]] == [(x.span, x.code, x.message) for x in right]
    assert not any(fix.safe for each in wrong[1:] for fix in each.fixes)


@pytest.mark.parametrize(
    ("event", "count"), [("pretooluse", 2), ("BeforeTool", 2), ("SessionStop", 1), ("Deploy", 1)]
)
def test_a_doubtful_name_gets_no_further_findings(box, event, count):
    assert len(check(loaded(box, hooks(event, 'sh "$CLAUDE_PROJECT_DIR"/gone.sh'))).findings) == count


def test_sound_hooks_get_no_false_alarm_and_nothing_more_runs(box):
    settings = together(hooks("Stpo", "echo typo >> ran"), hooks("Stop", "echo right >> ran"))
    assert [each.code for each in check(loaded(box, settings, CLAUDE_USER)).findings] == ["unknown-event"]
    box.cli("run", "Stop")
    assert box.ran() == ["right"]


def test_a_mistake_that_would_drop_the_file_does_not_yet(box):
    file = loaded(box, hooks("PreToolUze", {"type": "command"}))
    _, later = check(file).findings
    assert (later.message.endswith("once the event is spelt right."), later.disables) == (True, None)
    assert not file.dropped


def test_completion_and_hover(box):
    file = loaded(box, hooks("PreToolUze", 'ls "$CLAUDE_PROJECT_DIR"', matcher="Bash"))
    text = file.document.tree.text
    assert "Edit" in [each.label for each in complete(file.source, text, text.index("Bash"))]
    assert "`Bash`" in hover(file, text.index("Bash")).markdown
    assert str(box.project) in hover(file, text.index("CLAUDE_PRO")).markdown
    about_event = hover(file, text.index("PreToolUze")).markdown
    assert about_event.startswith("Claude Code does not load `PreToolUze`")
    assert "PreToolUse" in about_event
