"""A hook's script is read behind the launcher that finds an interpreter for it."""

import pytest

from tests.support import hooks, script

PLUGIN = "project/hooks/hooks.json"
FAULTY = 'import sys\nif "rm" in sys.stdin.read():\n    print("Blocked", file=sys.stderr)\n    sys.exit(1)\n'
TRIES = 'for py in python3 "python" "py -3"; do\n  $py -V >/dev/null 2>&1 && exec $py "$@"\ndone\n'
FOR_WINDOWS = 'if command -v cygpath >/dev/null; then set -- "$(cygpath -w "$1")"; fi\n'


@pytest.fixture(autouse=True)
def plugin(box):
    box.write("project/.claude-plugin/plugin.json", {"name": "guard"})


@pytest.mark.parametrize("launcher", [TRIES, TRIES + TRIES, FOR_WINDOWS + TRIES])
def test_a_loop_over_the_names_of_an_interpreter(box, alarms, launcher):
    box.write("project/launch.sh", script(f"#!/bin/bash\n{launcher}"))
    box.write("project/guard.py", FAULTY)
    line = '"${CLAUDE_PLUGIN_ROOT}/launch.sh" "${CLAUDE_PLUGIN_ROOT}/guard.py"'
    assert alarms(hooks("PreToolUse", line, matcher="Bash"), PLUGIN) == ["exit-one"]
    assert box.cli("check", "--format", "json").json["unchecked"] == []


def test_a_file_that_a_plugins_inline_program_loads(box, alarms):
    box.write("project/guard.js", 'console.error("Blocked");\nprocess.exit(1);\n')
    line = """node -e 'require(process.env.CLAUDE_PLUGIN_ROOT + "/guard.js")'"""
    assert alarms(hooks("PreToolUse", line, matcher="Bash"), PLUGIN) == ["exit-one"]


def test_a_loop_over_folders_that_are_named_after_it_is_no_launcher(box, alarms):
    text = '#!/bin/bash\nfor each in python; do source "$(dirname "$0")/$each/lint.sh"; done\n'
    box.write("project/launch.sh", script(text))
    box.write("project/python/lint.sh", "true\n")
    assert alarms(hooks("Stop", '"${CLAUDE_PLUGIN_ROOT}/launch.sh"'), PLUGIN) == []
