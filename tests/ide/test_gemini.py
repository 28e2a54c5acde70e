"""Completion, hover and hints in Gemini CLI's file. `$0` marks the cursor."""

import json

import pytest

from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide.completion import complete
from hook_lsp.ide.hints import hints
from hook_lsp.ide.hover import hover
from hook_lsp.ide.snippets import plain
from tests.support import command, hooks, script

GEMINI = "project/.gemini/settings.json"


def offered(box, marked):
    text = marked.replace("$0", "")
    return {
        each.label: each for each in complete(identify(box.root / GEMINI, text), text, marked.index("$0"))
    }


def in_group(text):
    return '{"hooks": {"BeforeTool": [{' + text + "}]}}"


def loaded(box, config):
    text = json.dumps(config)
    return load(identify(box.root / GEMINI, text), text)


@pytest.mark.parametrize(
    ("marked", "present", "absent"),
    [
        ("{$0}", {"hooks", "hooksConfig"}, {"disableAllHooks"}),
        ('{"hooksConfig": {$0}}', {"enabled", "disabled"}, set()),
        ('{"hooks": {$0}}', {"BeforeTool", "AfterModel"}, {"PreToolUse"}),
        (in_group("$0"), {"matcher", "sequential", "hooks"}, set()),
        (in_group('"matcher": "$0"'), {"run_shell_command", "mcp_.*"}, {"Bash", "mcp__.*"}),
        (in_group('"hooks": [{$0}]'), {"name", "env", "timeout"}, {"if", "async", "args"}),
        (in_group('"hooks": [{"command": "$$0"}]'), {"${GEMINI_PROJECT_DIR}"}, {"$GEMINI_PROJECT_DIR"}),
    ],
)
def test_completion_offers_its_own_words(box, marked, present, absent):
    labels = offered(box, marked).keys()
    assert present <= labels
    assert not absent & labels


def test_a_script_is_anchored_in_the_form_that_survives_a_space(box):
    box.write("project/.gemini/hooks/a.sh", script("#!/bin/sh\n"))
    item = offered(box, in_group('"hooks": [{"command": "$0"}]'))[".gemini/hooks/a.sh"]
    assert plain(item.snippet) == '\\"${GEMINI_PROJECT_DIR}\\"/.gemini/hooks/a.sh'


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("AfterTool", ["a silent exit blocks nothing", '`"decision": "deny"`', "does not reach the model"]),
        ("timeout", ["Milliseconds", "`60000`"]),
        ("_file", ["found anywhere", "`read_file` and `write_file`"]),
    ],
)
def test_hover(box, word, parts):
    file = loaded(box, hooks("AfterTool", command("x", timeout=5000), matcher="_file"))
    text = hover(file, file.document.tree.text.index(word) + 1).markdown
    assert [part for part in parts if part not in text] == []
    assert "hookEventName" not in text


@pytest.mark.parametrize(
    ("fields", "hint"),
    [
        ({}, "timeout 1 min"),
        ({"timeout": 30}, "ms"),
        ({"timeout": 5000}, "ms = 5 s"),
        ({"timeout": "5s"}, "really 1 ms"),
    ],
)
def test_a_timeout_is_hinted_in_milliseconds(box, fields, hint):
    assert [each.text for each in hints(loaded(box, hooks("AfterAgent", command("x", **fields))), {})] == [
        hint
    ]
