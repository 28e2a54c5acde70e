"""A user who reviews a project, and then works on its guard."""

from tests.support import CLAUDE, CLAUDE_USER, hooks, together

GUARD = hooks("PreToolUse", "sh guard.sh", matcher="Bash")


def test_trust_shows_everything_and_review_lists_every_file(box, nvim):
    many = hooks("Stop", *(f"echo {number}" for number in range(12)), permissions={"allow": ["Bash(*)"]})
    box.write(CLAUDE, together(GUARD, many))
    box.write("project/guard.sh", "exit 2\n")
    nvim.start()
    nvim.keys(":HookLsp trust<CR>")
    assert nvim.picker()["items"] == ["Read all of it", "Review", "Not now"]
    nvim.choose("Review")
    nvim.until("#vim.fn.getqflist() == 2 and text()", "sh guard.sh")
    nvim.keys(":cnext<CR>")
    nvim.until("text() == 'exit 2'")
    nvim.keys(":HookLsp answer<CR>")
    nvim.choose("Read all of it")
    lines = [line.strip().partition("  (")[0] for line in nvim.until("text()", "Scripts").splitlines()]
    assert lines[2:4] == ["Permissions", '+ allow "Bash(*)"']
    assert lines[-3:] == ["+ Stop: echo 11", "Scripts", "+ guard.sh"]
    nvim.keys("4G<CR>")
    nvim.until("vim.fn.getline('.')", '"Bash(*)"')
    nvim.until("vim.fn.expand('%:t')", "settings.json")


def test_the_list_follows_the_disk_and_a_changed_script_is_one_step(box, nvim):
    path = box.write(CLAUDE, GUARD)
    box.write("project/guard.sh", "exit 2\n")
    box.cli("connect", "gemini", "--run", "claude", "--shared")
    nvim.start()
    nvim.keys(":HookLsp list<CR>")
    listing = nvim.until("text()", "is not trusted for Claude Code")
    assert "is not trusted" in listing.splitlines()[1]  # below the hooks it would be out of sight
    assert (listing.count("Relay to Claude Code hooks, on "), "relay --" in listing) == (1, False)
    box.cli("trust", "--yes")
    nvim.until("not text():find('trusted')")
    box.write(CLAUDE_USER, hooks("SessionEnd", "echo own"))
    nvim.until("text()", "echo own")
    box.write("project/guard.sh", "exit 0\n")
    nvim.until("text()", "has changed since")

    nvim.keys(":HookLsp trust<CR>")
    assert nvim.picker()["prompt"] == "Trust the change to guard.sh?"
    assert "-exit 2\n     +exit 0" in nvim.lua("floats()")
    nvim.choose("Trust")
    nvim.until("not text():find('trusted')")

    path.write_text(path.read_text().replace('"sh guard.sh"', '"sh guard.sh",'))
    assert "not trusted" not in nvim.until("text()", "does not parse, at line 9")
