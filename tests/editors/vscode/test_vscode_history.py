"""The real agent's runs in Recent Runs."""

from playwright.sync_api import expect

from tests.support import CLAUDE, hooks
from tests.transcripts.recording import BY_HOOK, Recording, failure


def test_recent_runs_has_the_real_agents(box, code):
    box.write(CLAUDE, hooks("PreToolUse", "exit 1"))
    talk = Recording(box).call("ls", failure("exit 1", 1) | {"durationMs": 7})
    code.start()
    code.status.click()
    expect(code.row("failed, 7 ms")).to_contain_text("claude · exit 1")
    talk.call("rm x", decision=BY_HOOK, error="PreToolUse:Bash hook error: Not that.")
    code.row("blocked · claude").click()
    expect(code.sheet("feedback: Not that.").locator("main")).to_contain_text("rm x")
