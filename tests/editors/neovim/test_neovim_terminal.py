"""An agent in Neovim's terminal: `:HookLsp connect`, the socket, and the relay's prompts."""

import json
from pathlib import Path

import pytest

from tests.support import BASH, CLAUDE, CLAUDE_USER

LOCAL = "project/.claude/settings.local.json"
SOCKET = "vim.env.HOOK_LSP_SOCKET"


def starting(nvim, when):
    return nvim.snippets[0].replace("()", f"({{ start = '{when}' }})")


def fire(box, nvim, event, **fields):
    """Runs, in the terminal, the command that `connect` has saved for the event."""
    [group] = json.loads((box.root / LOCAL).read_text())["hooks"][event]
    given = {"hook_event_name": event, "session_id": "s", "cwd": "<project>", **fields}
    box.write("project/event.json", given)
    box.write("project/agent.sh", f"{group['hooks'][0]['command']} < event.json > ran; echo exit=$?")
    nvim.keys("sh agent.sh<CR>")


@pytest.fixture
def terminal(box, nvim):
    """In Terminal mode, in a Neovim that has had no other reason to start the server."""
    assert box.process("connect", "claude").code == 0
    nvim.start()
    assert nvim.lua("#vim.lsp.get_clients()") == 0
    nvim.keys(":terminal sh<CR>i")
    nvim.until(SOCKET)


def test_connect_shows_the_diff_first_and_can_be_undone(box, nvim):
    path = box.write(LOCAL, {"model": "opus"})
    before = path.read_text()
    nvim.start(path)
    nvim.lua("vim.o.lines = 100")
    nvim.keys(":HookLsp connect<CR>")
    nvim.choose("Claude Code")
    nvim.until("floats()", '+    "Notification"')
    nvim.choose("Not now")
    nvim.keys(":HookLsp connect claude<CR>")
    nvim.picker()
    assert path.read_text() == before
    nvim.choose("Apply")
    nvim.told("hook-lsp: Connected Claude Code in .claude/settings.local.json")
    nvim.until("text()", "PermissionRequest")
    nvim.keys(":HookLsp connect claude<CR>")
    nvim.told("has the relay already")
    nvim.keys(":HookLsp connect claude --remove<CR>")
    nvim.choose("Apply")
    nvim.told("Removed")
    assert path.read_text() == before


def test_connect_passes_its_flags_on(box, nvim):
    nvim.start()
    nvim.keys(":HookLsp connect --user --run abacus<CR>")
    nvim.choose("Claude Code")
    nvim.until("floats()", "Would connect Claude Code")
    nvim.choose("Read all of it")
    nvim.until("text()", "--run abacus")
    nvim.keys("q")
    nvim.choose("Apply")
    nvim.told("Connected")
    assert "--run abacus" in (box.root / CLAUDE_USER).read_text()
    assert not (box.root / LOCAL).exists()


@pytest.mark.usefixtures("terminal")
@pytest.mark.parametrize(("choice", "behavior"), [("Allow once", "allow"), ("Deny", "deny"), (None, None)])
def test_the_agents_permission_prompt_is_answered_here(box, nvim, choice, behavior):
    fire(box, nvim, "PermissionRequest", **BASH)
    nvim.until("floats()", "A question waits")
    assert nvim.lua("vim.fn.mode()") == "t"
    nvim.keys("<C-\\><C-n>")
    assert nvim.picker()["prompt"] == "Allow Bash: touch x?"
    if choice:
        nvim.choose(choice)
    else:
        nvim.keys("<Esc>")
    nvim.until("text()", "exit=0")
    said = [json.loads(line)["hookSpecificOutput"]["decision"]["behavior"] for line in box.ran()]
    assert said == ([behavior] if behavior else [])


@pytest.mark.usefixtures("terminal")
def test_the_agents_notification_is_shown(box, nvim):
    fire(box, nvim, "Notification", message="All done", notification_type="idle_prompt")
    nvim.told("All done")


def test_terminals_get_the_socket_of_the_server_that_runs(box, nvim):
    nvim.start(init=starting(nvim, "startup"))
    first = nvim.until(SOCKET)
    nvim.keys(":HookLsp restart<CR>")
    second = nvim.until(f"{SOCKET} ~= [[{first}]] and {SOCKET}")
    assert Path(second).is_socket()
    nvim.keys(":terminal printenv HOOK_LSP_SOCKET<CR>")
    nvim.until("text()", second)
    nvim.lua("require('hook_lsp.client').get():stop()")
    nvim.until(f"{SOCKET} == nil")


def test_on_demand_a_terminal_starts_no_server(box, nvim):
    nvim.start(init=starting(nvim, "demand"))
    nvim.keys(":terminal echo up<CR>")
    nvim.until("text()", "up")
    assert nvim.lua("require('hook_lsp.client').get()") is None
    nvim.lua(f"vim.cmd.edit([[{box.write(CLAUDE, {})}]])")
    nvim.until(SOCKET)
