"""A person at work on hook files. An editor takes seconds to start, so each test is a whole tour."""

import json
import re

from playwright.sync_api import expect

from tests.editors.vscode.workbench import ATTEMPT, retry, until
from tests.support import ABACUS, CLAUDE, CLAUDE_USER, hooks, script

GUARD = "echo ran >>ran; echo 'No pushing' >&2; exit 2"
SKILL = "---\nname: ship\nhooks:\n  Stpo:\n    - hooks: [{type: command, command: 'true'}]\n---\n"
UNFINISHED = (
    "---\nname: ship\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: \n---\n"
)
EVENTS = {
    "properties": {name: {"type": "array"} for name in ("Stop", "SessionEnd")},
    "additionalProperties": False,
}
SCHEMAS = [{"fileMatch": ["**/.claude/settings.json"], "schema": {"properties": {"hooks": EVENTS}}}]


def test_fixing_a_hook_and_running_it(box, code):
    path = box.write(CLAUDE, hooks("PreToolUze", GUARD, matcher=""))
    code.start()
    code.open(path)
    keys = code.page.keyboard

    code.command("View: Focus Problems (Errors, Warnings, Infos)")
    expect(code.row('no event "PreToolUze"')).to_be_visible()
    code.type_at(code.line("PreToolUze").get_by_text("PreToolUze"), 3)
    code.accept("Control+.", ".action-widget", '"PreToolUse"')
    expect(code.line('"PreToolUse"')).to_be_visible()

    code.type_at(code.line('"matcher"'), 5)
    keys.press("End")
    keys.press("ArrowLeft")
    keys.press("ArrowLeft")
    keys.type("Bas")
    code.accept("Control+Space", ".suggest-widget", re.compile("^Bash"))
    keys.press("Control+s")
    until(lambda: path.read_text() == json.dumps(hooks("PreToolUse", GUARD, matcher="Bash"), indent=2))

    expect(code.lens("Run")).to_be_visible()  # VS Code asks for lenses only while the editor has the focus
    code.status.click()
    expect(code.row("project is not trusted")).to_be_visible()
    code.click(code.lens("Run"), shows=code.tab("Trust"))
    expect(code.sheet("Trust these hooks?")).to_contain_text(GUARD)
    assert box.ran() == []
    code.answer("Trust these hooks?", "Trust")
    code.sheet("The model is told: No pushing")
    assert box.ran() == ["ran"]

    expect(code.row("Claude Code")).to_contain_text("1 active")
    code.click(code.row("project · Bash"), shows=code.cursor_at(7))
    code.click(code.row(re.compile(r"PreToolUse.*blocked, [\d.]+ m?s")), shows=code.tab("PreToolUse at"))
    for words in ("Decision: block. Exit code 2.", "No pushing", '"tool_name": "Bash"'):
        expect(code.sheet("Verdict")).to_contain_text(words)


def test_the_commands_and_other_files_in_a_workspace_of_two_folders(box, code):
    skill = box.write("other/.claude/skills/ship/SKILL.md", SKILL)
    subagent = box.write("other/.claude/agents/review.md", SKILL.replace("Stpo", "Sotp"))
    own = box.write(CLAUDE_USER, hooks("SessionStrat", "true"))
    box.write("other/plugins/a/.claude-plugin/plugin.json", {"name": "a"})
    box.write("other/plugins/a/hooks/hooks.json", hooks("Stoop", "true"))
    code.launcher.rename(box.home / "chosen")
    code.start(
        {"hookLsp.path": "~/chosen", "hookLsp.show.messages": "errors"},  # commands still answer
        workspace=box.write("two.code-workspace", {"folders": [{"path": "other"}, {"path": "project"}]}),
    )
    code.command("View: Focus Problems (Errors, Warnings, Infos)")
    for path, typo in ((skill, "Stpo"), (subagent, "Sotp"), (own, "SessionStrat")):
        code.open(path)
        expect(code.row(f'no event "{typo}"')).to_be_visible()
    expect(code.row('no event "Stoop"')).to_be_visible()  # in a file that was never opened
    assert len(code.servers()) == 1

    code.command("Hooks: Add a Hook…")
    code.pick("project", "Abacus.AI", "Block force pushes")
    expect(code.sheet("Would add no-force-push")).to_contain_text("project/.abacusai/config.json")
    assert not (box.root / ABACUS).exists()
    code.answer("Would add no-force-push", "Add")
    expect(code.line("statusMessage")).to_contain_text("Checking the command")

    code.command("Hooks: Review Trust")
    code.pick("project")
    code.answer("no-force-push.py", "Trust")
    code.told("Trusted project.")

    code.command("Hooks: Fire an Event…")
    code.pick("project", "Abacus.AI", "PreToolUse", "Edit the input first")
    code.line('"tool_name"').click()  # the text shows before its editor has the focus
    code.page.keyboard.press("Control+a")
    code.page.keyboard.press("Delete")
    code.page.keyboard.insert_text('{"tool_name": "Bash", "tool_input": {"command": "git push -f"}}')
    code.click(code.lens("Fire PreToolUse"), shows=code.tab("Verdict"))
    code.sheet("The model is told: Do not force-push.")

    for choice in ("Cancel", "Import"):
        assert not (box.root / CLAUDE).exists()
        code.command("Hooks: Import from Another Host…")
        code.pick("project", "Abacus.AI", "Claude Code", "The project's hooks")
        expect(code.sheet("Would add 1 hook").locator(".added", has_text="force-push")).to_be_visible()
        code.answer("Would add 1 hook", choice)
        code.closed("Would add 1 hook")
    code.sheet("Added 1 hook")
    source = re.sub(r"ABACUS\w*_PROJECT_DIR", "CLAUDE_PROJECT_DIR", (box.root / ABACUS).read_text())
    assert json.loads((box.root / CLAUDE).read_text()) == json.loads(source)


def test_commands_write_what_they_showed_and_through_the_open_buffer(box, code):
    path = box.write(CLAUDE, "{\n}\n")
    code.start()
    code.open(path)
    code.type_at(code.line("{"), 1)
    code.page.keyboard.press("End")
    code.page.keyboard.insert_text('\n"model": "opus"')
    code.command("Hooks: Add a Hook…")
    code.pick("Every agent", "Block force pushes")
    code.answer("Would add no-force-push for Claude Code", "Add")
    code.sheet("the change is only in the editor")
    expect(code.line("statusMessage")).to_be_visible()
    assert path.read_text() == "{\n}\n"
    code.command("File: Save All Files")
    until(lambda: "no-force-push" in path.read_text())
    assert json.loads(path.read_text())["model"] == "opus"

    # The buffer is saved now, so it is saved again after this edit.
    box.write(ABACUS, hooks("Stop", "echo one"))
    code.command("Hooks: Import from Another Host…")
    code.pick("Abacus.AI", "Claude Code", "The project's hooks")
    code.sheet("Changes .claude/settings.json")
    box.write(ABACUS, hooks("Stop", "echo one", "echo two"))
    code.answer("Would add 1 hook", "Import")
    expect(code.sheet("Nothing was written").locator(".added", has_text="echo two")).to_be_visible()
    assert "echo one" not in path.read_text()
    code.answer("Would add 2 hooks", "Import")
    expect(code.sheet("Added 2 hooks")).to_contain_text("Hooks: Review Trust")
    assert "echo two" in path.read_text()

    box.write("project/.claude/settings.local.json", hooks("Stop", "echo mine"))
    code.command("Hooks: Import from Another Host…")
    code.pick("Claude Code", "Abacus.AI", "Your personal hooks")
    code.answer("your whole team gets them", "Cancel")

    code.command("Hooks: Connect a Terminal Agent…")
    code.pick("Codex", "For the whole team", "Also those of Claude Code")
    expect(code.sheet("Creates .codex/hooks.json")).to_contain_text("What works of Claude Code's hooks")
    code.answer("Creates .codex/hooks.json", "Connect")
    code.sheet("Commit .codex/hooks.json")
    code.command("Hooks: Disconnect a Terminal Agent…")
    code.pick("Codex", "For the whole team")
    code.answer("Deletes .codex/hooks.json", "Disconnect")
    until(lambda: not (box.project / ".codex/hooks.json").exists())


def test_typing_beside_a_json_schema_and_in_a_skill(box, code):
    def go_to_end_of(text, line):
        code.type_at(code.line(text), line)
        keys.press("End")

    def retype(text):
        keys.press("Shift+Home")
        keys.type(f"command: {text}", delay=50)

    def call_up_scripts():
        retype("tes")
        offered.wait_for(timeout=ATTEMPT)

    box.write("project/scripts/test.sh", script("#!/bin/sh\n"))
    path = box.write(CLAUDE, hooks("PreToolUze", "true", matcher="bash"))
    skill = box.write("project/.claude/skills/ship/SKILL.md", UNFINISHED)
    code.start({"json.schemas": SCHEMAS})
    keys = code.page.keyboard
    offered = code.page.locator(".suggest-widget .monaco-list-row", has_text="scripts/test.sh")
    code.open(path)
    code.command("View: Focus Problems (Errors, Warnings, Infos)")
    expect(code.row("PreToolUze is not allowed")).to_be_visible()
    expect(code.row('no event "PreToolUze"')).to_contain_text("hook-lsp")
    expect(code.row('Did you mean "Bash"')).to_be_visible()
    code.command("View: Toggle Panel Visibility")
    go_to_end_of(re.compile(r'"hooks":\s{'), 2)
    keys.insert_text('"SessionE')
    code.accept("Control+Space", ".suggest-widget", re.compile("^SessionEnd.*hook-lsp"))
    expect(code.line('"type"')).to_have_count(2)

    code.open(skill)
    go_to_end_of("command:", 7)
    retry(call_up_scripts)
    retype("npm test")
    expect(offered).to_be_hidden()
    keys.press("Enter")
    expect(code.cursor_at(8)).to_be_visible()
    expect(code.line("command: npm test")).to_be_visible()


def test_the_files_of_gemini_cli_wake_the_server_and_are_checked(box, code):
    box.write("home/.gemini/extensions/guard/gemini-extension.json", {"name": "guard", "version": "1"})
    files = {
        "BeforeTol": ("home/.gemini/settings.json", ""),
        "AfterTol": ("home/.gemini/extensions/guard/hooks/hooks.json", ""),
        "PreToolUse": ("project/app/.gemini/settings.json", "// Ours\n"),
    }
    code.start({"files.associations": {"**/app/.gemini/settings.json": "jsonc"}})
    assert code.servers() == []
    for event, (name, comment) in files.items():
        code.open(box.write(name, comment + json.dumps(hooks(event, "true"), indent=2)))
        code.command("View: Focus Problems (Errors, Warnings, Infos)")
        expect(code.row(re.compile(f'Gemini CLI.*"{event}"|"{event}".*Gemini CLI'))).to_be_visible()


def test_the_hooks_view_marks_what_is_dead_and_shows_plugins_and_rules(box, code):
    dead = hooks("PreToolUse", "echo No >&2; exit 2", matcher="bash")
    box.write(CLAUDE, {**dead, "permissions": {"deny": ["Raed(.env)", "Bash(rm *)"]}})
    box.write(
        "home/.claude/skills/fence/.claude-plugin/plugin.json", {"name": "fence", **hooks("Stop", "true")}
    )
    code.start()
    code.status.click()
    expect(code.row("Claude Code").first).to_contain_text("1 active, 1 dead")
    expect(code.row("Dead: These hooks never run")).to_be_visible()
    expect(code.row("true")).to_contain_text("fence")
    code.click(code.row("Permission rules"), shows=code.row("Raed(.env)"))
    expect(code.row("Permission rules")).to_contain_text("1 active, 1 dead")
