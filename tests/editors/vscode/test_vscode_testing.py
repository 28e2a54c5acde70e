"""A person who proves a guard, with no extension for TOML."""

import re

from playwright.sync_api import expect

from tests.hook_tests import NAME, TESTS, WEAK
from tests.support import CLAUDE


def test_the_testing_view_shows_a_failure_and_follows_the_files(box, code):
    def state(label, name):
        return code.row(label).locator(f".codicon-testing-{name}-icon").first

    box.write(CLAUDE, WEAK)
    path = box.write(NAME, TESTS)
    code.start()
    code.open(path)
    gutter = code.page.locator(".editor-instance .testing-run-glyph")
    expect(gutter).to_have_count(2)
    code.command("Testing: Focus on Test Explorer View")
    code.command("Test: Run All Tests")
    code.answer("Trust these hooks?", "Trust")
    expect(gutter.and_(code.page.locator(".codicon-testing-failed-icon"))).to_have_count(1)
    expect(gutter.and_(code.page.locator(".codicon-testing-passed-icon"))).to_have_count(1)
    expect(state("claude: git push -uf origin main", "failed")).to_be_visible()
    expect(state("claude: git push --force", "passed")).to_be_visible()
    expect(
        code.page.locator(".editor-instance").get_by_text(re.compile(r"[Ee]xpected")).first
    ).to_be_visible()
    code.page.screenshot(path=box.root / "failed-test.png")

    other = box.write("project/api/hook-tests.toml", TESTS)
    expect(code.row("api/hook-tests.toml")).to_be_visible()
    other.unlink()
    other.parent.rmdir()
    expect(code.row("api/hook-tests.toml")).to_have_count(0)

    # The new test is in the buffer alone, and the view has it from there.
    code.command("Hooks: Fire an Event…")
    code.pick("Claude Code", "PreToolUse", "Fire with the sample input")
    code.sheet("PreToolUse: go ahead")
    code.command("Hooks: Show Hooks and Runs")
    code.click(code.row("completed").first, shows=code.tab("PreToolUse at"))
    code.answer("PreToolUse: completed", "Save as a Test")
    expect(gutter).to_have_count(3)
    expect(code.cursor_at(11)).to_be_visible()
    assert path.read_text() == TESTS

    # VS Code saves for a run, and does not wait for that. A slow save must not leave the old text to run.
    code.agent.call("slowSaves")
    code.command("Test: Run All Tests")
    expect(gutter.and_(code.page.locator(".codicon-testing-passed-icon"))).to_have_count(2)
