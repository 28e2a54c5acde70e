"""A fix does to frontmatter, in any style, what it does to JSON."""

import json
from textwrap import indent

import pytest
import yaml

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.syntax.json.edits import apply
from tests.support import CLAUDE, command, hooks

SKILL = "project/.claude/skills/a/SKILL.md"


def fixed(box, name, text):
    source = identify(box.root / name, text)
    fixes = [fix for finding in check(load(source, text)).findings for fix in finding.fixes]
    return [apply(text, fix.edits) for fix in fixes]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "style", [{}, {"indent": 4}, {"default_flow_style": None}, {"default_flow_style": None, "width": 30}]
)
@pytest.mark.parametrize(
    "config",
    [
        hooks("PreToolUse", "true", "false", matcher="Bash(git *)"),
        hooks("PreToolUse", "true", matcher="Edit(*.a)|Write(*.a)"),
        hooks("PreToolUse", command("true", if_="Bash(a *) || Bash(b *)")),
        hooks("PreToolUse", command("true a", args=["b"])),
        hooks("PreToolUse", command("true\ntrue\n", timeout_ms=5000)),
        hooks("PreToolUse", {"command": "true"}),
        hooks("Stop", "true", matcher="Bash"),
        hooks("Stop", command("true", onFailure="block")),
        {"hooks": {"Stop": [command("true")]}},
        {"hooks": {"Stop": {"hooks": [command("true")]}}},
        {"hooks": {"PreToolUse": [{"if": "Bash(a *)", "hooks": [command("true")]}]}},
    ],
)
def test_the_same_result_as_in_json(box, config, style, newline):
    text = f"---\nname: a\n{yaml.safe_dump(config, sort_keys=False, **style)}model: b\n---\nBody\n"
    expected = [
        {"name": "a", **json.loads(each), "model": "b"} for each in fixed(box, CLAUDE, json.dumps(config))
    ]
    results = fixed(box, SKILL, text.replace("\n", newline))
    assert expected
    assert [yaml.safe_load(each.split("---")[1]) for each in results] == expected


@pytest.mark.parametrize(
    "group", ["- matcher: Bash # why\n    hooks: []", "- &a\n    matcher: Bash\n    hooks: []\n  - *a"]
)
def test_no_fix_loses_a_comment_or_reaches_through_an_alias(box, group):
    text = f"---\nhooks:\n  Stop:\n  {group}\n---\n"
    assert (bool(box.findings(SKILL, text)), fixed(box, SKILL, text)) == (True, [])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "written",
    [
        ">-\n  date &&\n  cat VARIABLE/a\n  b",
        "> # why\n  date\n\n  cat VARIABLE/a\n",
        "|\n  # why\n  if date; then\n    cat VARIABLE/a\n  fi",
        "|+\n  cat VARIABLE/a\n",
        "&a cat VARIABLE/a # why",
        "date &&\n  cat VARIABLE/a",
        "'echo ''a'' && cat VARIABLE/a'",
    ],
)
def test_a_fix_in_a_string_changes_nothing_else(box, written, newline):
    written = written.replace("\n ", "\n" + " " * 7)
    text = f"---\nhooks:\n  Stop:\n  - hooks:\n    - type: command\n      command: {written}\n---\n"
    text = text.replace("\n", newline)
    wrong, right = (
        text.replace("VARIABLE", each) for each in ("$CLAUDE_PROJECT_DIR", '"$CLAUDE_PROJECT_DIR"')
    )
    assert fixed(box, SKILL, wrong) == [right]


@pytest.mark.parametrize("header", [">", ">-", "|"])
def test_a_block_keeps_its_style_when_its_handler_moves(box, header):
    handler = f"- type: command\n  command: {header}\n    echo a # b\n    true\n"
    wrong = f"---\nhooks:\n  Stop:\n{indent(handler, ' ' * 4)}---\n"
    assert fixed(box, SKILL, wrong) == [
        f"---\nhooks:\n  Stop:\n    - hooks:\n{indent(handler, ' ' * 8)}---\n"
    ]


def test_a_fix_fits_in_with_tabs(box):
    text = "---\nhooks:\n\tStop:\n\t\t- hooks:\n\t\t\t\t- command: date\n---\n"
    assert fixed(box, SKILL, text) == [text.replace("date\n", "date\n\t\t\t\t  type: command\n")]
