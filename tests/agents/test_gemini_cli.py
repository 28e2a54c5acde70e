"""The real Gemini CLI, with hooks that `import` and the recipes wrote."""

import subprocess

from tests.agents.mock_model import MockModel
from tests.agents.real import gemini_cli, gemini_environment
from tests.support import CLAUDE, command, hooks, script

GUARD = '#!/bin/sh\nif grep -q "$1"; then echo "That name is reserved." >&2; exit 2; fi\n'


def shell(line):
    return {"tool_name": "run_shell_command", "tool_input": {"command": line}}


def test_an_imported_guard_stops_it_and_tells_the_model_why(box):
    project = box.root / "my project"
    box.write("my project/guard.sh", script(GUARD))
    guard = command('"$CLAUDE_PROJECT_DIR"/guard.sh reserved.txt', timeout=30)
    box.write(f"my {CLAUDE}", hooks("PreToolUse", guard, matcher="Bash"))
    assert box.cli("add", "git-status", "--host", "gemini", "--project", project).code == 0
    subprocess.run(["git", "init", "-q", "-b", "a-branch-to-mention", project], env=box.env, check=True)
    imported = box.cli("import", "--from", "claude", "--to", "gemini", "--project", str(project))
    assert "Added 1 hook" in imported.out

    with MockModel(shell("touch reserved.txt"), shell("touch free.txt")) as model:
        absent = str(box.root / "absent.json")
        env = gemini_environment(box, model) | {
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "GEMINI_CLI_SYSTEM_SETTINGS_PATH": absent,
            "GEMINI_CLI_SYSTEM_DEFAULTS_PATH": absent,
        }
        done = subprocess.run(
            [*gemini_cli(), "--prompt", "Go", "--model", "gemini-2.5-pro", "--approval-mode", "yolo"],
            cwd=project,
            env=env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
    assert done.returncode == 0, done
    assert not (project / "reserved.txt").exists()
    assert "That name is reserved." in model.told
    assert (project / "free.txt").exists()
    assert "No commits yet on a-branch-to-mention" in model.told
