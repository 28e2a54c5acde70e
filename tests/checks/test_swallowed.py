"""Blocks that never reach the host. Each case is also run, to see that the finding is true."""

import pytest

from tests.support import BASH, CLAUDE, command, hooks, needs, prints, script

PRE = "PreToolUse"
RUN = '"$CLAUDE_PROJECT_DIR"/guard'
NO = "echo Blocked >&2; exit 2"
GUARD = f"#!/bin/sh\nif grep -q touch; then {NO}; fi\n"
PYTHON = """#!/usr/bin/env python3
import sys
try:
    if "touch" in sys.stdin.read():
        print("Blocked", file=sys.stderr)
        sys.exit(2)
"""


def assert_reported_unless_it_blocks(box, alarms, handler, code="swallowed-block"):
    needs("python3", "Python")  # some of the guards are written in it
    found = alarms(hooks(PRE, handler))
    blocks = box.verdict(PRE, BASH, "--host", "claude")["decision"] == "block"
    assert found == ([] if blocks else [code])


@pytest.mark.parametrize(
    "handler",
    [
        f"{RUN} || true",
        f"sh {RUN} || exit 1",
        f"{RUN}; exit 0",
        f"{RUN} 2>&1 | tee log",
        f"{RUN} &",
        f"[ -x {RUN} ] && {RUN} || echo skipped",
        f"bash -c '{NO}' || :",
        f"grep -q touch && ({NO}) || exit 0",
        f"grep touch | while read -r line; do {NO}; done; exit 0",
        RUN,
        f"cat | {RUN}",
        f"{RUN} && echo fine",
        f"{RUN} || exit",
        f"{RUN} || exit 2",
        f"{RUN}; code=$?; echo done; exit $code",
        f"set -e; {RUN}; echo done",
        f"bash -ec '{RUN}; echo done'",
        f"bash -o pipefail -c '{RUN} | cat'",
        f"exec {RUN} || true",
        f"if [ -x {RUN} ]; then {RUN}; else echo skipped; fi",
        f"for each in a; do {RUN} && echo fine; done",
        f"{RUN} || {prints({'decision': 'block', 'reason': 'no'})}",
        f"grep -q touch && {{ {NO}; }} || true",
        f"({NO}) || exit 2",
        command(f"{RUN} || exit 1", onFailure="block"),
    ],
)
def test_around_a_guard(box, alarms, handler):
    box.write("project/guard", script(GUARD))
    assert_reported_unless_it_blocks(box, alarms, handler)


@pytest.mark.parametrize(
    "text",
    [
        f"{PYTHON}except:\n    pass\n",
        f"{PYTHON}except BaseException:\n    sys.exit(0)\n",
        f"{PYTHON}except:\n    print('failed', file=sys.stderr)\n    sys.exit(0)\n",
        f"{PYTHON}except:\n    sys.exit(2)\n",
        f"{PYTHON}finally:\n    sys.exit(0)\n",
        f"{PYTHON}except Exception:\n    pass\n",
        f"{PYTHON}except SystemExit:\n    raise\nexcept:\n    pass\n",
        f"#!/bin/bash\ngrep touch | while read -r line; do {NO}; done\nexit 0\n",
        f"#!/bin/bash -e\ngrep touch | while read -r line; do {NO}; done\nexit 0\n",
    ],
)
def test_inside_a_guard(box, alarms, text):
    box.write("project/guard", script(text))
    assert_reported_unless_it_blocks(box, alarms, RUN)


@pytest.mark.parametrize(
    "text",
    [
        "#!/bin/bash\ngrep -q touch && exit -1\n",
        "#!/bin/sh\nif grep -q touch; then echo Blocked >&2; false; fi\n",
        "#!/bin/sh\nif grep -q touch; then echo 'Approval required' >&2; exit 1; fi\n",
        "#!/usr/bin/env python3\nif 'touch' in input():\n    raise ValueError('touch is not allowed')\n",
        PYTHON.replace("sys.exit(2)", "raise OSError('blocked')") + "except OSError:\n    sys.exit(2)\n",
    ],
)
def test_other_ways_to_miss_exit_two(box, alarms, text):
    box.write("project/guard", script(text))
    assert_reported_unless_it_blocks(box, alarms, RUN, "exit-one")


def test_after_the_fact_a_hook_may_be_kept_from_interrupting(box, alarms):
    box.write("project/guard", script(GUARD))
    assert alarms(hooks("PostToolUse", f"{RUN} || true")) == []


def test_the_message_names_the_line_and_what_hides_it(box):
    box.write("project/guard", script(GUARD))
    [finding] = box.findings(CLAUDE, hooks(PRE, f"{RUN} || true"))
    assert finding["message"].startswith("guard:2: This exit 2 never reaches Claude Code")
    assert '"true" decides the exit code' in finding["message"]


def test_a_reason_that_is_sent_elsewhere(box, alarms):
    box.write("project/guard", script(GUARD))
    assert alarms(hooks(PRE, f"{RUN} 2>/dev/null")) == ["reason-on-stdout"]
    assert "Blocked" not in str(box.verdict(PRE, BASH, "--host", "claude")["reason"])
