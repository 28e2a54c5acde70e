"""`:HookLsp` and `:checkhealth`."""

import json

import pytest

from hook_lsp.hosts import HOSTS
from tests.support import ABACUS, ABACUS_USER, CLAUDE, CLAUDE_USER, command, hooks, together

HELD = "until [ -e go ]; do sleep 0.05; done"


def test_list_marks_what_is_dead_and_shows_the_rules(box, nvim):
    rules = {"deny": ["Raed(.env)"], "allow": ["Bash(ls *)"]}
    box.write(CLAUDE_USER, hooks("PreToolUse", "exit 2", matcher="bash", permissions=rules))
    nvim.start()
    nvim.keys(":HookLsp list<CR>")
    lines = [line.partition(":")[0] for line in nvim.until("text()", "Permission rules").splitlines()]
    assert lines[4:] == [
        "    Dead",
        "Permission rules (claude)",
        "  deny  Raed(.env)  (user)",
        "    Dead",
        "  allow Bash(ls *)  (user)",
    ]


def test_list_follows_trust_and_leads_to_the_hook(box, nvim):
    path = box.write(CLAUDE, hooks("PreToolUse", command("echo guard", if_="Bash(git *)"), matcher="Bash"))
    nvim.start()
    nvim.keys(":HookLsp list<CR>")
    lines = nvim.until("text()", "is not trusted").splitlines()
    assert lines[2:5] == [
        "PreToolUse (claude)",
        "  [Bash if Bash(git *)] echo guard",
        "    project, .claude/settings.json:7",
    ]
    nvim.keys(":HookLsp trust<CR>")
    nvim.choose("Trust")
    nvim.until("not text():find('is not trusted')")
    nvim.keys("3G<CR>")
    nvim.until("vim.fn.expand('%:p')", str(path))
    assert nvim.lua("vim.fn.line('.')") == 7


def test_review_opens_the_file_and_leaves_it_uncovered(box, nvim):
    box.write(CLAUDE, hooks("Stop", "echo guard"))
    nvim.start()
    nvim.keys(":HookLsp trust<CR>")
    nvim.choose("Review")
    nvim.until("text()", "echo guard")
    nvim.until("floats()", "A question waits")
    nvim.lua("vim.wait(1500)")
    assert nvim.lua("#seen.pickers") == 1
    nvim.keys(":HookLsp answer<CR>")
    nvim.choose("Not now")
    assert box.cli("list", "--format", "json").json["hooks"][0]["skipped"]


def test_run_shows_the_status_message_and_history_has_the_run(box, nvim):
    guard = command(f"{HELD}; echo No pushing >&2; exit 2", statusMessage="100% checking")
    box.write(CLAUDE_USER, hooks("PreToolUse", guard))
    nvim.start()
    nvim.keys(":HookLsp history<CR>")
    nvim.until("text()", "No hook has run")
    nvim.keys(':HookLsp run PreToolUse {"tool_input": {"command": "git  push | cat"}}<CR>')
    nvim.until("floats()", "100% checking")
    assert nvim.lua("require('hook_lsp').status()") == "100%% checking"
    assert "100% checking" in nvim.lua("vim.lsp.status()")
    box.write("project/go", "")
    nvim.told("No pushing")
    assert nvim.lua("floats()") == ""
    assert nvim.until("text()", "blocked").splitlines()[1].split()[4] == "PreToolUse"
    nvim.keys("2GK")
    details = nvim.until("text()", "Stderr\n  No pushing")
    assert json.loads(details.partition("\nInput\n")[2])["tool_input"]["command"] == "git  push | cat"
    nvim.keys("<CR>")
    nvim.until("vim.fn.expand('%:t')", "settings.json")
    assert nvim.lua("floats()") == ""


def test_run_completes_and_asks_for_what_is_left_out(box, nvim):
    box.write(CLAUDE_USER, together(hooks("Stop", "echo claude >> ran"), hooks("SessionStart", "true")))
    box.write(ABACUS_USER, hooks("Stop", "echo abacus >> ran"))
    nvim.start()
    for line, expected in {
        "HookLsp r": ["restart", "run"],
        "HookLsp! run ": ["SessionStart", "Stop"],
        "vertical HookLsp run st": ["Stop"],
        "HookLsp run Stop ": ["abacus", "claude"],
        "HookLsp run Stop claude ": [],
        "HookLsp list ": [],
        "HookLsp connect ": list(HOSTS),
        "HookLsp connect claude --r": ["--remove", "--run"],
        "HookLsp connect claude --run a": ["abacus"],
    }.items():
        assert nvim.lua(f"vim.fn.getcompletion('{line}', 'cmdline')") == expected
    nvim.keys(":HookLsp run Stop<CR>")
    assert nvim.picker()["items"] == ["Stop (abacus)", "Stop (claude)"]
    nvim.choose("Stop (claude)")
    nvim.told("Stop")
    assert box.ran() == ["claude"]


def test_run_says_what_to_do_if_the_sample_fits_no_hook(box, nvim):
    box.write(CLAUDE_USER, hooks("PreToolUse", command("true", if_="Read(a)"), matcher="Bash"))
    nvim.start()
    nvim.keys(":HookLsp run PreToolUse<CR>")
    nvim.told(":HookLsp! run")


def test_run_with_a_bang_fires_the_edited_input(box, nvim):
    box.write(CLAUDE_USER, hooks("UserPromptSubmit", "cat > ran"))
    nvim.start()
    nvim.keys(":HookLsp! run UserPromptSubmit<CR>")
    nvim.until("text()", '"prompt"')
    nvim.keys('/"prompt"<CR>f:f"ci"Edited<Esc>:w<CR>')
    nvim.told("UserPromptSubmit")
    assert json.loads(box.ran()[0])["prompt"] == "Edited"


def test_cancel_stops_a_running_hook(box, nvim):
    box.write(CLAUDE_USER, hooks("Stop", command(HELD, statusMessage="Waiting")))
    nvim.start()
    nvim.keys(":HookLsp run Stop<CR>")
    nvim.until("floats()", "Waiting")
    nvim.keys(":HookLsp cancel<CR>:HookLsp history<CR>")
    nvim.until("text()", "stopped")


def test_history_has_a_run_that_ended_before_its_first_answer_came(box, nvim):
    box.write(CLAUDE_USER, hooks("Stop", "echo late"))
    nvim.start()
    nvim.lua("""(function()
      local client = require('hook_lsp.client')
      local ask = client.ask
      function client.ask(method, params, on_result)
        client.ask = ask
        ask(method, params, function(result) _G.deliver = function() on_result(result) end end)
      end
    end)()""")
    nvim.keys(":HookLsp history<CR>")
    nvim.until("deliver ~= nil")
    nvim.keys(":HookLsp run Stop<CR>")
    nvim.told("echo late")
    nvim.lua("deliver()")
    nvim.until("text()", "echo late")


def test_restart_attaches_the_open_files_again(box, nvim):
    nvim.start(box.write(CLAUDE, hooks("Stopp", "true")))
    nvim.until("#vim.diagnostic.get(0) == 1")
    nvim.keys(":HookLsp restart<CR>")
    nvim.told("restarted")
    nvim.until("#vim.lsp.get_clients() == 1 and #vim.lsp.get_clients({ id = 2, bufnr = 0 }) == 1")
    nvim.until("#vim.diagnostic.get(0) == 1")
    assert nvim.lua("seen.messages") == ["hook-lsp: The server has restarted."]


def test_a_mistake_is_named(nvim):
    nvim.start()
    for arguments, words in {
        "lost": 'No subcommand "lost"',
        "list all": "takes no arguments",
        "run Stop {oops": "must be a JSON object",
        "run Stop cloud": "cloud",
        "run Stop claude more": "Usage",
        "run Stopp": "no Stopp hook here",
        "connect claude --run claude": "runs its own hooks",
        "answer": "No question is waiting",
        "cancel": "No hook is running",
    }.items():
        nvim.keys(f":HookLsp {arguments}<CR>")
        nvim.told(words)


def test_checkhealth_reports_a_working_server_and_an_untrusted_project(box, nvim):
    box.write(CLAUDE, hooks("Stop", "true"))
    box.write(CLAUDE_USER, hooks("SessionStrat", "true"))
    nvim.start()
    nvim.keys(":checkhealth hook_lsp<CR>")
    report = nvim.until("text()", "is not trusted")
    assert "Dead: 1" in report
    assert "The server answers" in report
    assert "Agents in a terminal can reach it" in report
    assert "In force: 1" in report
    assert "ERROR" not in report


@pytest.mark.parametrize(
    ("program", "message", "health"),
    [
        ("no-such-hook-lsp", 'Cannot run "no-such', 'Cannot run "no-such'),
        ("false", "has stopped", "exit code 1"),
    ],
)
def test_a_server_that_cannot_run_is_explained(box, nvim, program, message, health):
    init = nvim.snippets[0].replace("()", f"({{ cmd = {{ '{program}' }} }})")
    nvim.start(box.write(CLAUDE, {}), init=init)
    nvim.told(message)
    nvim.lua("require('hook_lsp').open({ host = 'claude' }, function(err) failure = err end)")
    nvim.until("failure")
    nvim.keys(":checkhealth hook_lsp<CR>")
    nvim.until("text()", health)


def test_add_and_import_edit_the_buffer_and_save_it_only_if_it_was_saved(box, nvim):
    path = box.write(CLAUDE, "{\n}\n")
    nvim.start(path)
    nvim.lua("vim.o.lines = 1000")
    nvim.until("#vim.lsp.get_clients({ bufnr = 0 }) == 1")
    nvim.keys('o"model": "opus"<Esc>:HookLsp add protect-env claude<CR>')
    nvim.choose("Apply")
    nvim.told("Save ")
    assert list(json.loads(nvim.lua("text()"))) == ["model", "hooks"]
    assert (path.read_text(), nvim.lua("vim.fn.line('.')")) == ("{\n}\n", 3)

    box.write(ABACUS, hooks("Stop", "echo one"))
    nvim.keys(":write<CR>:HookLsp import abacus claude project<CR>")
    nvim.until("floats()", "Changes .claude/settings.json")
    box.write(ABACUS, hooks("Stop", "echo one", "echo two"))
    nvim.choose("Apply")
    assert "echo two" in nvim.until("floats()", "Nothing was written")
    assert "echo" not in path.read_text()
    nvim.choose("Apply")
    nvim.told("review them with :HookLsp trust")
    assert "echo two" in path.read_text()
    assert (nvim.lua("text()") + "\n", nvim.lua("vim.bo.modified")) == (path.read_text(), False)


def test_connect_offers_the_team_and_says_what_it_creates_and_deletes(box, nvim):
    nvim.start()
    nvim.lua("vim.o.lines = 400")
    nvim.keys(":HookLsp connect abacus --run claude<CR>")
    for choice in ("Other options", "For the whole team", "Also those of Claude Code"):
        nvim.choose(choice)
    assert "What works of Claude Code's hooks" in nvim.until("floats()", "Creates .abacusai/config.json")
    nvim.choose("Apply")
    nvim.told("Connected Abacus.AI")
    assert str(box.root) not in (box.root / ABACUS).read_text()
    nvim.keys(":HookLsp connect abacus --shared --remove<CR>")
    nvim.until("floats()", "Deletes .abacusai/config.json")
    nvim.choose("Apply")
    nvim.told("deleted the file")
    assert not (box.root / ABACUS).exists()
