"""The files of Codex, Copilot CLI and Cursor."""

from playwright.sync_api import expect

TOML = """[[hooks.PreToolUse]]
matcher = "Bash"

[[hooks.PreToolUse.hooks]]
type = "command"
command = "cat >> log"

[[hooks.Stpo]]
hooks = [{ type = "command", command = "true" }]
"""


def flat(event):
    return {"version": 1, "hooks": {event: [{"command": "true"}]}}


def test_each_file_is_checked_and_the_view_says_what_codex_has_not_approved(box, code):
    files = {
        "sessionStrat": box.write("project/.cursor/hooks.json", flat("sessionStrat")),
        "agentStpo": box.write("project/.github/hooks/team/guards.json", flat("agentStpo")),
        "Stpo": box.write("project/.codex/config.toml", TOML),
    }
    code.start()
    code.command("View: Focus Problems (Errors, Warnings, Infos)")
    for typo, path in files.items():
        code.open(path)
        expect(code.row(f'no event "{typo}"')).to_be_visible()
    code.click(code.status, shows=code.row("Skipped: Codex has not approved"))
    expect(code.row("0 active, 1 dead, 1 skipped")).to_contain_text("Codex")
