"""A user who reviews a project, and then works on its guard."""

import re

from playwright.sync_api import expect

from tests.editors.vscode.workbench import until
from tests.support import CLAUDE, CLAUDE_USER, hooks, together

GUARD = "echo ran >> ran\necho 'No pushing' >&2\nexit 2\n"
CONFIG = together(
    hooks("PreToolUse", "sh guard.sh", matcher="Bash"),
    hooks("Stop", "sh log.sh", *(f"echo '<b>{number}</b>' >> log" for number in range(10))),
) | {"permissions": {"allow": ["Bash(git *)", "Bash(*)"]}}


def test_trust_shows_everything_and_the_view_follows_the_disk(box, code):
    def shot(name):
        code.page.screenshot(path=box.root / f"{name}.png")

    path = box.write(CLAUDE, CONFIG)
    box.write("project/guard.sh", GUARD)
    box.write("project/log.sh", "date >> log\n")
    box.cli("connect", "gemini", "--run", "claude", "--shared")
    code.start()
    code.command("Hooks: Review Trust")
    page = code.sheet("Trust these hooks?")
    expect(page.locator("h2")).to_have_text(["Permissions", "Hooks", "Scripts"])
    expect(page.locator(".item").first).to_contain_text('allow "Bash(*)"')
    expect(page.locator(".item:has(button)")).to_have_count(2 + 12 + 2)
    expect(page).to_contain_text("echo '<b>9</b>'")
    shot("trust")
    code.answer("Trust these hooks?", "Review")
    for name in ("settings.json", "guard.sh", "log.sh"):
        expect(code.tab(name)).to_be_visible()
    shot("review")
    code.answer("Trust these hooks?", ".claude/settings.json:7")
    expect(code.cursor_at(7)).to_be_visible()
    code.answer("Trust these hooks?", "Trust")
    expect(code.sheet("Relay to Claude Code hooks").locator(".item")).to_have_count(1)
    shot("relay")
    code.answer("Relay to Claude Code hooks", "Trust")
    code.told("Trusted project.")

    # From here on, each change comes from outside the editor.
    box.write(CLAUDE, hooks("PreToolUse", "sh guard.sh", matcher="Bash"))
    code.command("Hooks: Show Hooks and Runs")
    expect(code.row("project has changed since")).to_be_visible()
    expect(code.row("Relay to Claude Code hooks")).to_have_count(1)
    shot("view")
    box.cli("trust", "--yes")
    expect(code.row("project has changed since")).to_be_hidden()
    box.write(CLAUDE_USER, hooks("SessionEnd", "true"))
    expect(code.row("SessionEnd")).to_be_visible()
    box.write("project/guard.sh", GUARD.replace("No pushing", "Not today"))
    expect(code.row("project has changed since")).to_be_visible()

    turn = code.agent.begin("open", host="claude", folder=str(box.project))
    page = code.sheet("Trust the change to guard.sh?")
    expect(page.locator("pre .removed")).to_have_text("-echo 'No pushing' >&2")
    expect(page.locator("pre .added")).to_have_text("+echo 'Not today' >&2")
    shot("script")
    code.answer("Trust the change to guard.sh?", "Trust")
    assert code.agent.result(turn) == []

    code.command("Hooks: Fire an Event…")
    code.pick("Claude Code", "PreToolUse", "Fire with the sample input")
    expect(code.sheet("PreToolUse: block").locator("main > p").nth(1)).to_have_text(
        "The model is told: Not today"
    )
    until(lambda: box.ran() == ["ran"])
    shot("verdict")

    path.write_text(path.read_text().replace('"sh guard.sh"', '"sh guard.sh",'))
    expect(code.row(".claude/settings.json does not")).to_be_visible()
    expect(code.row(re.compile("not trusted|has changed"))).to_have_count(0)
    reason = code.row("allows no comma").locator(".monaco-icon-label-container").last
    assert reason.evaluate("label => label.scrollWidth <= label.clientWidth")  # it is not cut off
    shot("broken")
