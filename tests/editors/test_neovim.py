import json
import subprocess
from pathlib import Path

from tests.support import ABACUS_USER, CLAUDE, COMMAND, command, hooks, needs


def test_neovim_shows_a_diagnostic_takes_a_completion_and_dispatches(box):
    box.write(CLAUDE, hooks("Stopp", "true"))
    guard = command(
        "echo 'no pushing' >&2; exit 2", if_="Bash(git push *)", statusMessage="Checking the command"
    )
    box.write(ABACUS_USER, hooks("PreToolUse", guard))
    script = Path(__file__).parent / "neovim/plain_client.lua"
    done = subprocess.run(
        [needs("nvim", "Neovim 0.11 or newer"), "--headless", "--clean", "-n", "-c", f"luafile {script}"],
        env={**box.env, "SERVER_COMMAND": json.dumps([*COMMAND, "serve"])},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=90,
    )
    seen = json.loads(done.stdout)
    assert seen["diagnostic"] == {"code": "unknown-event", "line": 2, "column": 4}
    assert list(json.loads(seen["text"])["hooks"]) == ["SessionEnd", "Stopp"]
    assert (seen["verdict"]["decision"], seen["verdict"]["reason"]) == ("block", "no pushing")
    assert seen["progress"] == ["begin Checking the command", "end Checking the command"]
    assert "no pushing" in seen["message"]
