import json

import pytest

from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.hints import hints
from hook_lsp.ide.navigation import outline
from tests.support import ABACUS, CLAUDE, command, hooks, together

SKILL = "project/.claude/skills/a/SKILL.md"
ALIASED = """---
hooks:
  Stop:
    - hooks: &shared
        - type: command
          command: |
            true

  SubagentStop:
    - hooks: *shared
---
"""


def read(box, name, text):
    text = text if isinstance(text, str) else json.dumps(text, indent=2)
    return load(identify(box.root / name, text), text)


def flat(symbols):
    return [found for each in symbols for found in (each, *flat(each.children))]


def test_the_outline_has_what_the_host_would_skip(box):
    file = together(
        hooks("PreToolUse", command("a", if_="Bash(git *)"), {"type": "http", "url": "b"}, matcher="Bash"),
        {"hooks": {"Stopp": [command("c"), {}, 1], "": []}},
    )
    assert [(each.name, each.detail) for each in flat(outline(read(box, CLAUDE, file).document))] == [
        ("PreToolUse", ""),
        ("Bash", ""),
        ("a", "command if Bash(git *)"),
        ("b", "http"),
        ("Stopp", ""),
        ("c", "command"),
        ("(handler)", ""),
        ("(event)", ""),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [(CLAUDE, json.dumps(hooks("Stop", command("a", timeout=5), matcher="x"))), (SKILL, ALIASED)],
)
def test_half_typed_text_gives_what_an_editor_accepts(box, name, text):
    seen = 0
    for cut in range(len(text)):
        for typed in (text[:cut], text[:cut] + text[cut + 1 :]):
            file = read(box, name, typed)
            for each in flat(outline(file.document)):
                assert each.name.strip()
                assert each.span.start <= each.name_span.start <= each.name_span.end <= each.span.end
                seen += 1
            assert all(0 <= each.offset <= len(typed) for each in hints(file, {}))
    assert seen > len(text)


@pytest.mark.parametrize(
    ("name", "event", "fields", "hint"),
    [
        (CLAUDE, "PreToolUse", {}, "timeout 10 min"),
        (CLAUDE, "UserPromptSubmit", {}, "timeout 30 s"),
        (CLAUDE, "SessionEnd", {}, "timeout 1.5 s"),
        (CLAUDE, "SessionEnd", {"timeout": 300}, "really 1 min"),
        (ABACUS, "Stop", {"timeout": 5}, "s"),
        (ABACUS, "Stop", {"timeout": 5000}, "s = 1 h 23 min 20 s"),
        (ABACUS, "Stop", {"timeout": 1e300}, "s = over a year"),
    ],
)
def test_the_real_timeout(box, name, event, fields, hint):
    assert [each.text for each in hints(read(box, name, hooks(event, command("a", **fields))), {})] == [hint]
