"""`$0` marks the cursor."""

import json

import pytest
import yaml

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide import snippets
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hover import hover
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.json.parser import parse_json
from hook_lsp.syntax.tree import Edit
from tests.samples import RICH
from tests.support import ABACUS, CLAUDE, script

SKILL = "project/.claude/skills/a/SKILL.md"


@pytest.fixture
def offers(box):
    def offers(marked, name=CLAUDE):
        """By label, the text after accepting that item."""
        text, offset = marked.replace("$0", ""), marked.index("$0")
        results = {}
        for item in complete(identify(box.root / name, text), text, offset):
            assert item.span.start <= offset <= item.span.end
            assert "\n" not in text[item.span.start : item.span.end]
            new = snippets.indented(snippets.plain(item.snippet), text, item.span.start)
            results[item.label] = apply(text, [Edit(item.span, new), *item.also])
        return results

    return offers


def in_group(text, event="PreToolUse"):
    return f'{{"hooks": {{"{event}": [{{{text}}}]}}}}'


def in_handler(text, event="PreToolUse"):
    return in_group(f'"hooks": [{{{text}}}]', event)


def handler_of(text):
    [groups] = json.loads(text)["hooks"].values()
    return groups[0]["hooks"][0]


@pytest.mark.parametrize(
    ("marked", "label"),
    [
        ("$0", "hooks"),
        ("{$0}", "hooks"),
        ('{"hooks": $0}', "{}"),
        ('{"hooks": {$0}}', "PreToolUse"),
        ('{"hooks": {"$0"}}', "PreToolUse"),
        ('{"hooks": {"Pre$0}}', "PreToolUse"),
        ('{"hooks": {Pre$0}}', "PreToolUse"),
        ('{"hooks": {"Pre$0', "PreToolUse"),
        ('{"hooks": {"Stop": [], $0', "PreToolUse"),
        ('{"hooks": {"Pre$0Use": []}}', "PreToolUse"),
        ('{"hooks": {"Stop": []$0}}', "PreToolUse"),
        ('{"hooks": {\n  "Stop": []\n  "Pre$0\n}}', "PreToolUse"),
        ('{"hooks": {\n  "$0"\n  "Stop": []\n}}', "PreToolUse"),
        ('{"hooks": {\n  "$0\n  "Stop": []\n}}', "PreToolUse"),
        ('{"hooks": {"Stop": [],\n $0\n "Setup": []}}', "PreToolUse"),
        ('{"hooks": {"Stop": $0}}', "group"),
        ('{"hooks": {"Stop": [$0]}}', "group"),
        ('{"hooks": {"Stop": [{"hooks": []} $0]}}', "group"),
        (in_group('$0 "hooks": []'), "matcher"),
        (in_group('"matcher": $0 "hooks": []'), "Bash"),
        (in_group('"matcher": "Ba$0\n"hooks": []'), "Bash"),
        (in_group('"matcher": "Ba$0, "hooks": []'), "Bash"),
        (in_group('"matcher": Ba$0, "hooks": []'), "Bash"),
        (in_group('"hooks": [$0 {"type": "command", "command": "x"}]'), "http handler"),
        (in_handler("$0"), "type"),
        (in_handler('"type": $0'), "mcp_tool"),
        (in_handler('"type": "$0"'), "prompt"),
        (in_handler('"type": "command" $0'), "timeout"),
        (in_handler('"type": "command", "async": $0'), "true"),
        (in_handler('"type": "command", "async": t$0, "command": "x"'), "true"),
        (in_handler('"type": "command", "timeout": $0'), "600"),
        (in_handler('"type": "command", "if": "Bash(git $0'), "Bash(git push *)"),
        (in_handler('"type": "command", "command": "echo ${CL$0"'), "${CLAUDE_PROJECT_DIR}"),
    ],
)
def test_every_item_leaves_valid_json(offers, marked, label):
    results = offers(marked)
    assert label in results
    for text in results.values():
        assert isinstance(json.loads(text), dict)


def test_at_every_place_in_a_valid_file_every_item_leaves_valid_json(offers):
    text = json.dumps(RICH, indent=2)
    results = [
        each for at in range(0, len(text), 3) for each in offers(text[:at] + "$0" + text[at:]).values()
    ]
    assert len(results) > 1000
    for result in results:
        assert "hooks" in json.loads(result) or "disableAllHooks" in json.loads(result)


@pytest.mark.parametrize("indent", [None, 2])
def test_no_prefix_of_a_valid_file_breaks_a_feature(box, indent):
    whole = json.dumps(RICH, indent=indent, ensure_ascii=False)
    source = identify(box.root / CLAUDE, whole)
    for end in range(1, len(whole)):
        text = whole[:end]
        file = load(source, text)
        findings = check(file).findings
        assert any(each.code in ("syntax-error", "trailing-comma") for each in findings), text
        assert all(0 <= each.span.start <= each.span.end <= end for each in findings)
        for offset in (end, end // 2):
            found = hover(file, offset)
            assert found is None or found.span.start <= offset <= found.span.end
        for item in complete(source, text, end)[:3]:
            accepted = apply(text, [Edit(item.span, snippets.plain(item.snippet)), *item.also])
            assert not parse_json(accepted).parse_errors, (text, item.label)


def test_events_are_the_hosts_own_and_not_those_present(offers):
    labels = offers('{"hooks": {"Stop": [], $0}}', ABACUS)
    assert len(labels) == 17
    assert not {"Stop", "FileChanged"} & labels.keys()


def test_an_event_comes_with_a_group_and_a_handler_that_load(offers, box):
    for label, text in offers('{"hooks": {$0}}').items():
        file = load(identify(box.root / CLAUDE, text), text)
        assert (file.findings, [hook.event.name for hook in file.hooks]) == ((), [label])


def test_fields_follow_the_type_and_the_event(offers):
    assert {"url", "headers"} <= (http := offers(in_handler('"type": "http", $0')).keys())
    assert "command" not in http
    assert "if" not in offers(in_handler('"type": "command", $0', "Stop"))
    assert offers(in_handler('"type": "$0"', "SessionStart")).keys() == {"command", "mcp_tool"}
    assert offers(in_handler('"type": "$0"'), ABACUS).keys() == {"command"}


def test_matcher_values_belong_to_the_event_and_fit_into_a_list(offers):
    assert offers(in_group('"matcher": "$0"', "PreCompact")).keys() == {"manual", "auto", "*"}
    results = offers(in_group('"matcher": "Edit|Wr$0|Read"'))
    assert '"Edit|Write|Read"' in results["Write"]
    assert not {"Edit", "Read", "*"} & results.keys()


def test_if_rules_are_for_the_tools_of_the_matcher(offers):
    labels = offers(in_group('"matcher": "Write", "hooks": [{"type": "command", "if": "$0"}]'))
    assert "Write(src/**)" in labels
    assert all(label.startswith("Write") for label in labels)


def test_variables_are_those_that_the_hook_gets(offers):
    line = '"type": "command", "command": "echo $$0"'
    assert "$CLAUDE_ENV_FILE" in offers(in_handler(line, "SessionStart"))
    assert not {"$CLAUDE_ENV_FILE", "$CLAUDE_PLUGIN_ROOT"} & offers(in_handler(line)).keys()
    assert offers(in_handler(line), ABACUS).keys() == {"$ABACUS_PROJECT_DIR", "$CLAUDE_PROJECT_DIR"}


@pytest.mark.parametrize(
    ("fields", "label", "command"),
    [
        (
            '"command": "$0"',
            ".claude/hooks/my guard.sh",
            "\"$CLAUDE_PROJECT_DIR\"/'.claude/hooks/my guard.sh'",
        ),
        (
            '"args": [], "command": "$0"',
            ".claude/hooks/my guard.sh",
            "${CLAUDE_PROJECT_DIR}/.claude/hooks/my guard.sh",
        ),
        (
            r'"command": "sh \"$CLAUDE_PROJECT_DIR\"/.cl$0 -x"',
            ".claude/",
            'sh "$CLAUDE_PROJECT_DIR"/.claude/ -x',
        ),
        ('"command": "./.claude/hooks/$0"', "my guard.sh", r"./.claude/hooks/my\ guard.sh"),
    ],
)
def test_script_paths(offers, box, fields, label, command):
    box.write("project/.claude/hooks/my guard.sh", script("#!/bin/sh\n"))
    assert handler_of(offers(in_handler(f'"type": "command", {fields}'))[label])["command"] == command


def test_nothing_is_offered_in_other_settings_or_in_a_comment(offers):
    assert offers('{"sandbox": {$0}}') == offers('{"hooks": { // $0\n}}') == {}


@pytest.mark.parametrize(
    ("block", "label", "expected"),
    [
        ("hooks:\n  St$0", "Stop", {"Stop": [{"hooks": [{"type": "command", "command": ""}]}]}),
        (
            "hooks:\n  PreToolUse:\n    - matcher: Edit|Wr$0",
            "Write",
            {"PreToolUse": [{"matcher": "Edit|Write"}]},
        ),
        ("hooks: {Stop: [{hooks: [{type: ht$0}]}]}", "http", {"Stop": [{"hooks": [{"type": "http"}]}]}),
        (
            "hooks:\n  PreToolUse:\n    - {mat$0, hooks: []}",
            "matcher",
            {"PreToolUse": [{"matcher": "", "hooks": []}]},
        ),
        ("hooks:\n  PreToolUse:\n    - matcher: $0", "*", {"PreToolUse": [{"matcher": "*"}]}),
        (
            "hooks:\n  Stop:\n    - hoo$0",
            "hooks",
            {"Stop": [{"hooks": [{"type": "command", "command": ""}]}]},
        ),
        (
            "hooks:\n  Stop:\n  - hooks:\n    - type: 'ht$0'",
            "http",
            {"Stop": [{"hooks": [{"type": "http"}]}]},
        ),
    ],
)
def test_frontmatter(offers, block, label, expected):
    text = offers(f"---\nname: a\n{block}\n---\nBody\n", SKILL)[label]
    assert yaml.safe_load(text.split("---")[1])["hooks"] == expected
