"""A fault in a script is located in the script, with its fix."""

import pytest

from hook_lsp.checks import check
from hook_lsp.config.loader import load
from hook_lsp.config.sources import identify
from hook_lsp.syntax.json.edits import apply
from tests.support import BASH, CLAUDE, hooks, script

SHELL = "#!/bin/sh\n# é😀 exit 1\nif grep -q touch; then\n  echo Blocked >&2\n  exit 1\nfi\n"
PYTHON = """import sys
if "touch" in sys.stdin.read():
    print("Blocked", file=sys.stderr)
    sys.exit(1)
"""
JAVASCRIPT = """// é😀
if (require("fs").readFileSync(0, "utf8").includes("touch")) {
  console.error("Blocked");
  process.exit(1);
}
"""


def exit_one(box, text):
    box.write("project/guard", script(text))
    path = box.write(CLAUDE, hooks("PreToolUse", '"$CLAUDE_PROJECT_DIR"/guard', matcher="Bash"))
    findings = check(load(identify(path, path.read_text()), path.read_text())).findings
    return next((each for each in findings if each.code == "exit-one"), None)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "source", "line"),
    [
        (SHELL, "exit 1", 4),
        (f"#!/usr/bin/env python3\n# é😀\n{PYTHON}", "sys.exit(1)", 5),
        (f"#!/bin/sh\n# sys.exit(1)\npython3 -c '\n{PYTHON}'\n", "sys.exit(1)", 6),
        (f"#!/bin/sh\npython3 - <<'END'\n{PYTHON.replace('sys.stdin', 'open(3)')}END\n", "sys.exit(1)", 5),
    ],
)
def test_the_span_and_the_fix_are_in_the_text_as_read(box, text, source, line, line_end):
    text = text.replace("\n", line_end)
    (shown,) = exit_one(box, text).in_script
    assert (shown.path, shown.line) == (box.project / "guard", line)
    assert text[shown.span.start : shown.span.end] == source
    assert text.count("\n", 0, shown.span.start) == line
    assert shown.message.startswith("Exit 1 does not block")
    (fix,) = shown.fixes
    assert not fix.safe
    assert apply(text, fix.edits) == source.replace("1", "2").join(text.rsplit(source, 1))


def test_the_fixed_guard_blocks(box):
    text = SHELL.replace(" >&2", "")
    (shown,) = exit_one(box, text).in_script
    assert box.verdict("PreToolUse", BASH)["decision"] != "block"
    assert exit_one(box, apply(text, shown.fixes[0].edits)) is None
    verdict = box.verdict("PreToolUse", BASH)
    assert verdict["decision"] == "block"
    assert "Blocked" in verdict["reason"]


def test_each_place_of_one_cause_is_shown(box):
    found = exit_one(box, SHELL + "if [ -e lock ]; then echo Blocked >&2; exit 1; fi\n")
    assert [each.line for each in found.in_script] == [each.line for each in found.related] == [4, 6]
    assert found.message == f"guard:5: {found.in_script[0].message}"
    assert found.fixes == ()


def test_text_that_the_shell_unquotes_is_located_and_not_edited(box):
    escaped = PYTHON.replace('"', '\\"')
    text = f'#!/bin/sh\npython3 -c "\n{escaped}"\n'
    (shown,) = exit_one(box, text).in_script
    assert (text[shown.span.start : shown.span.end], shown.line, shown.fixes) == ("sys.exit(1)", 5, ())


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("main", "name", "text", "source"),
    [
        ('#!/bin/sh\n. "$(dirname "$0")/rules.sh"\n', "rules.sh", SHELL, "exit 1"),
        ("#!/usr/bin/env python3\nimport rules\n", "rules.py", f"# é😀\n{PYTHON}", "sys.exit(1)"),
        ('#!/usr/bin/env node\nrequire("./rules.js");\n', "rules.js", JAVASCRIPT, "process.exit(1)"),
    ],
)
def test_a_fault_in_a_loaded_file_is_located_there(box, main, name, text, source, line_end):
    text = text.replace("\n", line_end)
    path = box.write(f"project/{name}", text)
    (shown,) = exit_one(box, main).in_script
    assert (shown.path, text[shown.span.start : shown.span.end]) == (path, source)
    assert apply(text, shown.fixes[0].edits) == source.replace("1", "2").join(text.rsplit(source, 1))
