"""The real Copilot CLI, with a guard that `check` has fixed."""

import json
import subprocess

from tests.agents.mock_model import MockModel
from tests.agents.real import copilot_cli
from tools.recording import copilot
from tools.recording.agent import tool_call

DENY = json.dumps({"permissionDecision": "deny", "permissionDecisionReason": "That name is reserved."})


def test_a_dead_guard_holds_once_it_is_fixed(box):
    guard = {"matcher": "Bash", "bash": f"if grep -q reserved.txt; then echo '{DENY}'; fi"}
    path = box.write("project/.github/hooks/guard.json", {"version": 1, "hooks": {"preToolUse": [guard]}})
    assert [each["code"] for each in box.findings(path)] == ["dead-matcher"]
    assert box.cli("check", "--fix").code == 0

    calls = [tool_call("bash", command=f"touch {name}.txt", description="x") for name in ("reserved", "free")]
    with MockModel(*calls) as model:
        done = subprocess.run(
            [*copilot_cli(), "-p", "Go", *copilot.FLAGS, "--allow-all-tools"],
            cwd=box.project,
            env=box.env | copilot.environment(model),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
    assert done.returncode == 0, done
    assert [each.name for each in box.project.glob("*.txt")] == ["free.txt"]
    assert "That name is reserved." in model.told
