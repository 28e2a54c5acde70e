import json
import subprocess
import sys

from tests.agents.real import claude_code
from tests.support import CLAUDE, ROOT, hooks

CALL = {"tool_name": "Bash", "tool_input": {"command": "touch original"}}


def recording(*arguments, stdin=None):
    command = [sys.executable, "-m", "tools.recording", *arguments]
    return subprocess.run(command, cwd=ROOT, input=json.dumps(stdin), capture_output=True, text=True)


def test_a_recorded_case_agrees_until_it_is_falsified(box):
    claude_code()
    path = box.write("mine.jsonl", json.dumps({"host": "claude", "source": "recorded", "files": {}}) + "\n")
    case = {"name": "a guard", "files": {CLAUDE: hooks("PreToolUse", "exit 2")}, "event": "PreToolUse"}
    assert json.loads(recording("case", path, stdin=case | {"input": CALL}).stdout)["decision"] == "block"
    agreed = recording("drift", path)
    assert (agreed.returncode, agreed.stdout) == (0, "mine: 1 of 1 agree\n")

    path.write_text(path.read_text().replace('"block"', '"allow"'))
    drifted = recording("drift", path)
    assert drifted.returncode == 1
    assert 'mine: "a guard": decision was "allow", and is "block"' in drifted.stdout
