"""Enter accepts whatever is listed, so nothing is listed in free text. `$0` marks the cursor."""

import json

import pytest
import yaml

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.ide import snippets
from hook_lsp.ide.completion import complete
from hook_lsp.syntax.json.edits import apply
from hook_lsp.syntax.tree import Edit
from tests.support import CLAUDE, hooks, script

SKILL = "project/.claude/skills/a/SKILL.md"
HANDLER = "---\nname: a\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          {}\n---\n"
TABLE = '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = {}\n'
FLOW = "---\nname: a\nhooks: {{Stop: [{{hooks: [{{type: command, command: {}}}]}}]}}\n---\n"
FORMS = {
    "json": lambda line: (CLAUDE, json.dumps(hooks("Stop", line))),
    "gemini": lambda line: ("project/.gemini/settings.json", json.dumps(hooks("AfterAgent", line))),
    "toml": lambda line: ("project/.codex/config.toml", TABLE.format(json.dumps(line))),
    "plain": lambda line: (SKILL, HANDLER.format(f"command: {line}")),
    "commented": lambda line: (SKILL, HANDLER.format(f"command: {line} # why")),
    "double": lambda line: (SKILL, HANDLER.format(f"command: {json.dumps(line)}")),
    "single": lambda line: (SKILL, HANDLER.format("command: '" + line.replace("'", "''") + "'")),
    "flow": lambda line: (SKILL, FLOW.format(json.dumps(line))),
}


@pytest.fixture
def offers(box):
    for name in ("test.sh", "make-docs.sh", "run_pytest.sh"):
        box.write(f"project/scripts/{name}", script("#!/bin/sh\ncat >/dev/null\n"))
    box.write("project/scripts/lint.py", "import sys\nsys.stdin.read()\n")

    def offers(name, marked):
        """By label, the text after accepting that item."""
        text, offset = marked.replace("$0", ""), marked.index("$0")
        items = complete(identify(box.root / name, text), text, offset)
        for item in (each for each in items if each.kind != "field"):  # or an editor would hide it
            assert item.filter.lower().startswith(text[item.span.start : offset].lower())
        return {x.label: apply(text, [Edit(x.span, snippets.plain(x.snippet)), *x.also]) for x in items}

    return offers


@pytest.mark.parametrize("form", FORMS)
def test_free_text_gets_no_list(offers, form):
    for line in (
        *("npm test", "npm ", "test", "pytest", "python3 -m test", "git add scripts/", "sh scripts/test.sh"),
        *('echo "', 'echo "a; te', 'echo "done"', "echo $CI", "grep a$", "echo '$", "true |", "cat > te"),
    ):
        assert offers(*FORMS[form](line + "$0")) == {}, line


@pytest.mark.parametrize("form", sorted(FORMS.keys() - {"toml"}))
@pytest.mark.parametrize(
    "line",
    [
        "$0",
        "tes$0",
        "lin$0",
        "python3 -u $0",
        "true && timeout 5 bash te$0",
        "$V$0/scripts/test.sh",
        'ls "$V$0',
        'ls "$(dirname $V$0)"',
    ],
)
def test_an_accepted_script_or_variable_has_no_findings(box, offers, form, line):
    name, marked = FORMS[form](line.replace("$V", "$GEMINI_PRO" if form == "gemini" else "$CLAUDE_PRO"))
    results = offers(name, marked)
    assert results
    for text in results.values():
        file = load(identify(box.root / name, text), text)
        assert (check(file).findings, len(file.hooks)) == ([], 1), text


@pytest.mark.parametrize("form", ["json", "yaml"])
def test_a_matcher_gets_names_only_where_an_alternative_starts(offers, form):
    def after(matcher):
        if form == "json":
            return offers(CLAUDE, json.dumps(hooks("PreToolUse", "true", matcher=f"{matcher}$0")))
        return offers(SKILL, f"---\nhooks:\n  PreToolUse:\n    - matcher: {matcher}$0\n---\n")

    for finished in ("^(Edit|Write)$", "^Bash$", "mcp__git__.*", "(Read)", "mcp__.*Read", "Bash "):
        assert after(finished) == {}, finished
    for started in ("", "^", "^(", "(?:", "Edit|", "Edit | ", "Edit, "):
        assert "Write" in after(started), started


def test_a_variable_is_quoted_once(offers):
    for typed in ("ls $CLAUDE_P$0", 'ls "$CLAUDE_P$0"', 'ls "$CLAUDE_P$0'):
        [text] = offers(*FORMS["json"](typed)).values()
        assert json.loads(text) == hooks("Stop", 'ls "$CLAUDE_PROJECT_DIR"')


@pytest.mark.parametrize(
    "lines",
    [
        "command: |$0",
        "command: >-$0",
        "command: |\n            ti$0",
        "command: |\n          $0  echo",
        "command: |\n            echo\n          $0\n            echo",
        "command: | # why\n            if true; then\n              type: $0\n            fi",
        "command: >\n            echo {a, ti$0}",
        "command: echo one\n            ti$0 two",
        "command: true # $$0",
        'command: "npm test"$0',
        "if: Bash(git push)$0",
    ],
)
def test_yaml_that_is_not_a_key_or_a_word_gets_no_list(offers, lines):
    assert offers(SKILL, HANDLER.format(lines).replace("Stop", "PreToolUse")) == {}


def test_a_key_after_a_block_scalar_is_completed(offers):
    assert "timeout" in offers(SKILL, HANDLER.format("command: |\n            echo\n          ti$0"))
    first = HANDLER.replace("type: command", "command: |\n            echo")
    assert "type" in offers(SKILL, first.format("ty$0"))


def test_a_closing_quote_opens_no_list(offers):
    assert offers(CLAUDE, '{"hooks": {"Stop": [{"hooks": [{"type": "command"$0}]}]}}') == {}
    assert offers("project/.codex/config.toml", TABLE.format('"npm test"$0')) == {}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", [SKILL, "project/.claude/agents/a.md"])
def test_hooks_is_offered_at_the_top_of_the_frontmatter_only(offers, name, newline):
    def at_top(marked):
        return offers(name, marked.replace("\n", newline))

    text = at_top("---\nname: a\nhoo$0\n---\n")["hooks"]
    assert yaml.safe_load(text.split("---")[1]) == {"name": "a", "hooks": None}
    assert "hooks" in at_top("---\nname: a\nhoo$0")  # the closing dashes are typed last
    assert at_top("---\nname: a\n---\nhoo$0\n") == at_top("---\nname: a\nto$0\n---\n") == {}
    assert at_top("---\nhoo$0\nhooks: {}\n---\n") == at_top("---\ndescription: |\n  hoo$0\n---\n") == {}
