"""A person at work on a hook's script, with no hook file open."""

import re

from playwright.sync_api import expect

from tests.editors.vscode.workbench import until
from tests.guard import GUARD, NAME, SOUND
from tests.support import CLAUDE, hooks, script, together

READER = "const event = JSON.parse(require('fs').readFileSync(0, 'utf8'));\nevent.tool_input"
ICON = "Write|$(check)"


def test_a_fault_shows_in_the_script_and_is_fixed_and_run_there(box, code):
    guard, reader = box.write(NAME, script(SOUND)), box.write("project/log.js", READER)
    box.write(
        CLAUDE, together(GUARD, hooks("PostToolUse", 'node "$CLAUDE_PROJECT_DIR"/log.js', matcher=ICON))
    )
    code.start()
    code.open(guard)
    keys = code.page.keyboard
    expect(code.lens("Run PreToolUse (Bash)")).to_be_visible()

    code.command("View: Focus Problems (Errors, Warnings, Infos)")
    code.type_at(code.line(re.compile(r"exit\s2")), 6)
    for key in ("End", "Backspace", "1"):
        keys.press(key)
    expect(code.page.locator(".editor-instance .squiggly-warning")).to_be_visible()
    expect(code.row("Run by this PreToolUse (Bash) hook.")).to_be_visible()
    code.page.screenshot(path=box.root / "script-diagnostic.png")
    code.accept("Control+.", ".action-widget", "2")
    expect(code.line(re.compile(r"exit\s2"))).to_be_visible()
    expect(code.row("exit-one")).to_have_count(0)

    code.click(code.lens("Run PreToolUse (Bash)"), shows=code.tab("Trust"))
    code.answer("Trust these hooks?", "Trust")
    until(lambda: box.ran() == ["ran"])

    # Beside VS Code's own server for JavaScript.
    code.open(reader)
    expect(code.lens("Run PostToolUse")).to_contain_text(ICON)
    code.type_at(code.line("event.tool_input"), 2)
    keys.press("End")
    keys.type(".file_")
    code.accept("Control+Space", ".suggest-widget", re.compile("^file_path"))
    expect(code.line("event.tool_input.file_path")).to_be_visible()
