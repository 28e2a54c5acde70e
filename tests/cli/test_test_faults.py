"""`hook-lsp test`: a broken hook fails a test, whatever the outcome."""

import sys

import pytest

from tests.cli.running_tests import BLOCKED, DENY, GEMINI, GUARD, PASSES, REFUSES, results, rows, write_tests
from tests.support import (
    CLAUDE,
    command,
    hooks,
    prints,
    together,
)

BROKEN = {
    "a crash": "exit 1",
    "a timeout": command("sleep 30", timeout=0.2),
    "a crash that blocks": command("exit 1", onFailure="block"),
    "a missing script that blocks": f"{sys.executable} gone.py",
    "a missing shell script": "sh gone.sh",
    "a syntax error that blocks": "if then",
    "a missing program": "no-such-program; exit 0",
    "a missing program after a log line": "echo starting >&2; no-such-program; exit 0",
    "an exception that is made to block": f"{sys.executable} -c 'raise OSError' || exit 2",
    "a deny that is rejected": prints({"hookSpecificOutput": {"permissionDecision": "deny"}}),
    "a deny after a banner": f"echo hello; {prints({'hookSpecificOutput': DENY})}",
    "a deny in the wrong place": prints({"permissionDecision": "deny"}),
    "a reason on stdout": "echo no; exit 2",
    "a refusal in the background": command(REFUSES, async_=True),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_hook_fails_the_test_though_a_rule_blocks(box, name):
    box.write(CLAUDE, hooks("PreToolUse", BROKEN[name], permissions={"deny": ["Bash(touch *)"]}))
    write_tests(box, BLOCKED)
    assert rows(box, "outcome passed") == [("block", False)]


@pytest.mark.parametrize(
    "line",
    [
        "./gone.sh",
        f"echo hello; {prints({'decision': 'deny'})}",
        f"echo hello; {prints({'decision': 'deny'})} | jq .",
        "echo \"{'decision': 'deny'}\"",
        f"echo hello; {REFUSES}",
    ],
)
def test_a_broken_hook_fails_the_test_where_any_text_is_an_answer(box, line):
    box.write(GEMINI, hooks("BeforeTool", line, REFUSES))
    write_tests(box, BLOCKED)
    assert rows(box, "outcome passed") == [("block", False)]


@pytest.mark.parametrize("ending", ["", " || exit 2"])
def test_a_crash_is_told_by_its_error_and_not_its_stack(box, ending):
    box.write("project/guard.py", "import json\njson.loads('')\n")
    box.write(CLAUDE, hooks("PreToolUse", f"{sys.executable} guard.py{ending}"))
    write_tests(box, BLOCKED)
    said = results(box)[0]["failures"][-1].partition("It said: ")[2]
    assert said == "json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)"


def test_so_is_a_crash_of_node(box):
    stack = "/a/guard.js:3\n  throw x;\n  ^\n\nError: x\n    at f (/a/guard.js:3:9)\n\nNode.js v22.1.0\n"
    box.write("project/said", stack)
    box.write(CLAUDE, hooks("PreToolUse", "cat said >&2; exit 1"))
    write_tests(box, PASSES)
    assert results(box)[0]["failures"][0].endswith("It said: Error: x")


def test_a_reason_may_quote_a_crash(box):
    quotes = "printf 'Fix the tests first:\\nTraceback (most recent call last):' >&2; exit 2"
    box.write(CLAUDE, hooks("PreToolUse", quotes))
    write_tests(box, BLOCKED)
    assert rows(box, "passed") == [(True,)]


def test_a_log_line_and_another_hosts_words_fail_nothing(box):
    both = prints({"hookSpecificOutput": DENY, "permission": "deny"})
    box.write(CLAUDE, hooks("PreToolUse", "echo checking; echo noted >&2", both))
    write_tests(box, BLOCKED)
    assert rows(box, "passed") == [(True,)]


@pytest.mark.parametrize("log", ["echo 'Checking ${HOME}'", 'echo "Got $(cat)"'])
def test_a_log_line_may_have_braces(box, log):
    box.write(CLAUDE, hooks("PreToolUse", log))
    box.write(GEMINI, hooks("BeforeTool", log))
    write_tests(box, PASSES)
    assert rows(box, "passed") == [(True,), (True,)]


def test_a_hook_that_went_unheard_is_not_said_to_have_no_objection(box):
    box.write(CLAUDE, hooks("PreToolUse", BROKEN["a deny in the wrong place"]))
    write_tests(box, BLOCKED)
    out = box.cli("test", "--trust").out
    assert ("Ignored a field" in out, "did not object" in out) == (True, False)


def test_a_hook_that_needs_a_model_fails_the_tests_that_it_has_a_say_in(box):
    asks_model = hooks("PreToolUse", {"type": "prompt", "prompt": "Safe?"}, matcher="Bash")
    box.write(CLAUDE, together(hooks("PreToolUse", GUARD), asks_model))
    write_tests(box, BLOCKED, PASSES, 'read = "a"\nexpect = "pass"')
    blocked, passes, unrelated = results(box)
    assert (blocked["passed"], passes["passed"], unrelated["passed"]) == (True, False, True)
    assert "only an agent can run it" in passes["failures"][0]


def test_a_file_that_does_not_load_passes_nothing(box):
    box.write(CLAUDE, '{"hooks": {},}')
    write_tests(box, PASSES)
    assert rows(box, "passed") == [(False,)]
