"""The real agent's runs in `:HookLsp history`."""

import time

from tests.support import CLAUDE, hooks
from tests.transcripts.recording import BY_HOOK, Recording, failure


def test_history_has_the_real_agents_runs_and_its_failing_guard_is_marked(box, nvim):
    talk = Recording(box, age=2 * 86400)
    for _ in range(3):
        talk.call("ls", failure("exit 1", 1))
    Recording(box, "two").call("rm x", decision=BY_HOOK, error="PreToolUse:Bash hook error: Not that.")
    nvim.start(box.write(CLAUDE, hooks("PreToolUse", "exit 1")))
    nvim.until("vim.inspect(vim.diagnostic.get(0))", "Failed 3 times")
    nvim.keys(":HookLsp history<CR>")
    _, newest, older, *_ = nvim.until("text()", "claude: exit 1").splitlines()
    assert "blocked" in newest
    assert older.startswith(time.strftime("%a", time.localtime(time.time() - talk.age)))
    nvim.keys("2GK")
    assert '"rm x"' in nvim.until("text()", "feedback: Not that.")
