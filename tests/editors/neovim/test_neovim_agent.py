"""An agent plugin on the Lua API, with no hook file open, and the user who answers its prompts."""

import json

import pytest

from tests.support import CLAUDE_USER, command, eventually, hooks, says, together

ASKS = hooks(
    "PreToolUse", says("PreToolUse", permissionDecision="ask", permissionDecisionReason="Not so fast")
)


def begin(nvim, params=""):
    nvim.start()
    nvim.lua(f"""
        answers = {{}}
        function keep(name)
          return function(err, result) answers[name] = result or {{ error = err }} end
        end
        require('hook_lsp').open({{ host = 'claude', {params} }}, function(_, opened) session = opened end)
    """)
    nvim.until("session ~= nil")


def authorize(nvim, name, tool="Bash", **tool_input):
    call = json.dumps({"toolName": tool, "toolInput": tool_input or {"command": f"touch {name}"}})
    nvim.lua(f"cancel = session:authorize(vim.json.decode([==[{call}]==]), keep('{name}'))")


@pytest.mark.parametrize(("choice", "outcome"), [("Allow once", "Run: git push"), ("Deny", "Refused: ")])
def test_the_manuals_agent_gets_the_users_answer(box, nvim, choice, outcome):
    box.write(CLAUDE_USER, ASKS)
    nvim.start()
    nvim.lua(nvim.snippets[3])
    assert nvim.picker()["prompt"] == "Allow Bash: git push?"
    shown = nvim.lua("floats()")
    assert "git push" in shown
    assert "Not so fast" in shown
    nvim.choose(choice)
    nvim.told(outcome)
    assert nvim.lua("floats()") == ""


def test_always_allow_is_named_and_offered_only_where_the_server_does(box, nvim):
    box.write(CLAUDE_USER, {"permissions": {"ask": ["Bash(touch b)"]}})
    begin(nvim)
    authorize(nvim, "a")
    assert "Always allow" in nvim.picker()["items"]
    assert '"Always allow" adds Bash(touch a) to' in nvim.lua("floats()")
    nvim.choose("Always allow")
    nvim.told("Added Bash(touch a) to")
    authorize(nvim, "b")
    assert nvim.picker()["items"] == ["Allow once", "Deny", "Decide later"]


@pytest.mark.parametrize("key", ["<Esc>", "<C-c>"])
def test_dismissing_refuses(nvim, key):
    begin(nvim)
    authorize(nvim, "a")
    nvim.picker()
    nvim.keys(key)
    assert nvim.until("answers.a")["allowed"] is False
    assert nvim.lua("floats()") == ""


def test_prompts_wait_for_typing_to_end_and_come_in_order(nvim):
    begin(nvim)
    nvim.keys("i")
    authorize(nvim, "a")
    nvim.until("floats()", "A question waits")
    authorize(nvim, "b")
    nvim.until("floats()", "2 questions wait")
    nvim.lua("vim.wait(1500)")
    nvim.keys("1<CR>1")
    nvim.until("text() == '1\\n1'")
    assert not nvim.lua("seen.pickers")
    nvim.keys("<Esc>")
    assert nvim.picker()["prompt"] == "Allow Bash: touch a? (1 of 2)"
    nvim.choose("Deny")
    nvim.choose("Allow once")
    assert [nvim.until(f"answers.{name}")["allowed"] for name in "ab"] == [False, True]


def test_a_prompt_leads_to_the_hook_that_asked_and_comes_back(box, nvim):
    path = box.write(CLAUDE_USER, ASKS)
    begin(nvim)
    authorize(nvim, "a")
    nvim.choose("Go to the hook at ~/.claude/settings.json:6")
    nvim.until("vim.fn.expand('%:p')", str(path))
    assert nvim.lua("vim.fn.line('.')") == 6
    assert nvim.lua("answers.a") is None
    nvim.keys(":HookLsp answer<CR>")
    nvim.choose("Allow once")
    assert nvim.until("answers.a")["allowed"]


def test_an_edit_is_shown_as_a_diff(box, nvim):
    path = box.write("project/a.txt", "one\ntwo\nthree\n")
    begin(nvim)
    authorize(nvim, "a", "Edit", file_path=str(path), old_string="two", new_string="2\x1b[2J")
    assert nvim.picker()["prompt"] == "Allow Edit: a.txt?"
    assert "    one\n   -two\n   +2\\x1b[2J\n    three" in nvim.lua("floats()")


def test_an_edit_with_no_certain_result_shows_its_texts(box, nvim):
    path = box.write("project/a.txt", "one\r\ntwo\r\n")
    begin(nvim)
    authorize(nvim, "a", "Edit", file_path=str(path), old_string="one\ntwo\n", new_string="1\n2\n")
    assert nvim.picker()["prompt"] == "Allow Edit: a.txt?"
    assert "other line endings" in (shown := nvim.lua("floats()"))
    assert "   -one\n   -two\n   +1\n   +2\n" in shown


def test_each_running_hook_has_a_row_and_is_stopped_alone(box, nvim):
    waits = [f"yes {name} | head -c 10004; echo x >> ran; sleep 600" for name in "abc"]
    skipped = hooks("PreToolUse", "true", matcher="Write")
    box.write(CLAUDE_USER, together(hooks("PreToolUse", *waits), skipped))
    begin(nvim)
    authorize(nvim, "call")
    nvim.keys(":HookLsp history<CR>")
    nvim.until("select(2, text():gsub('running', '')) == 3")
    nvim.until("vim.fn.getfsize('ran') == 6")
    assert 'does not select "Bash"' in nvim.lua("text()")
    nvim.keys("/yes b<CR>s")
    nvim.until("text():find('stopped[^\\n]*yes b') and select(2, text():gsub('running', '')) == 2")
    nvim.keys("/yes b<CR>K")
    nvim.until("text()", "b\n  \n  … (4 more characters)")
    nvim.keys("q:HookLsp cancel<CR>")
    assert len(nvim.picker()["items"]) == 3
    nvim.choose("PreToolUse, claude: yes c")
    nvim.until("text():find('stopped[^\\n]*yes c') and select(2, text():gsub('running', '')) == 1")
    assert nvim.lua("answers.call") is None


def test_a_command_too_long_for_the_screen_cannot_be_allowed_unseen(nvim):
    begin(nvim)
    authorize(nvim, "a", command="touch a" + "\n" * 200 + "touch hidden")
    assert nvim.picker()["items"] == ["Read all of it", "Deny", "Decide later"]
    nvim.choose("Read all of it")
    nvim.until("text()", "touch hidden")
    assert nvim.lua("floats()") == ""
    nvim.keys("q")
    nvim.choose("Allow once")
    assert nvim.until("answers.a")["allowed"]


def test_a_diff_of_many_thousand_lines_can_be_read(box, nvim):
    begin(nvim)
    authorize(nvim, "a", "Write", file_path=str(box.project / "a.txt"), content="x\n" * 10_000 + "last\n")
    nvim.choose("Read all of it")
    nvim.until("vim.fn.getline('$') ~= '' and vim.fn.search('+last', 'n') > 10000")


def test_a_withdrawn_prompt_goes_away_and_no_other(nvim):
    begin(nvim)
    authorize(nvim, "a")
    nvim.picker()
    nvim.lua("first = cancel")
    authorize(nvim, "b")
    nvim.lua("first()")
    assert nvim.until("answers.a")["error"]["code"] == -32800
    nvim.until("seen.picker and seen.picker.prompt", "touch b")
    nvim.lua("session:interrupt()")
    assert nvim.until("answers.b")["allowed"] is False
    nvim.until("vim.fn.mode() == 'n' and floats() == ''")


def test_a_late_answer_in_another_picker_is_dropped(nvim):
    begin(nvim)
    nvim.lua("vim.ui.select = function(items, _, on_choice) allow = function() on_choice(items[1]) end end")
    authorize(nvim, "a")
    nvim.until("allow ~= nil")
    nvim.lua("session:interrupt()")
    nvim.until("answers.a")
    authorize(nvim, "b")
    nvim.until("floats()", "A question waits")
    nvim.lua("allow()")
    nvim.told("withdrawn")
    nvim.until("floats()", "touch b")
    assert nvim.lua("answers.b") is None


def test_a_dead_server_fails_the_request_and_takes_its_prompt_away(box, nvim):
    box.write(CLAUDE_USER, hooks("Stop", "kill -9 $PPID"))
    begin(nvim)
    authorize(nvim, "a")
    nvim.picker()
    nvim.lua("session:dispatch('Stop', {}, keep('stop'))")
    assert nvim.until("answers.a")["error"]["message"] == "The server has stopped."
    nvim.told(":HookLsp restart")
    nvim.until("vim.fn.mode() == 'n' and floats() == ''")


def test_a_tools_input_passes_through_untouched(box, nvim):
    given = {"none": None, "object": {}, "list": [], "deep": [None, {"a": None}], "no": False, "1": "é\0\n/"}
    given |= {"id": 2**53 - 1, "ratio": 0.1 + 0.2, "long": "x" * 300_000}
    box.write(
        CLAUDE_USER, hooks("PreToolUse", f"cat > ran; {says('PreToolUse', permissionDecision='allow')}")
    )
    begin(nvim)
    authorize(nvim, "a", "mcp__a__b", **given)
    nvim.until("answers.a ~= nil")
    assert json.loads(box.ran()[0])["tool_input"] == given
    assert json.loads(nvim.lua("require('hook_lsp.json').encode(answers.a.toolInput)")) == given
    assert nvim.lua("answers.a.verdicts[1].stopReason == nil")
    nvim.lua("session:authorize({ toolName = 'mcp__a__b', toolInput = {} }, keep('empty'))")
    assert nvim.until("answers.empty")["toolInput"] == {}


def announce(nvim, message):
    fields = f"{{ message = '{message}', notification_type = 'idle_prompt' }}"
    nvim.lua(f"session:dispatch('Notification', {fields})")


def test_a_notification_goes_to_the_users_notifier(nvim):
    begin(nvim)
    announce(nvim, "Done.\\nLook!")
    nvim.told("Done.\nLook!")
    assert nvim.lua("floats()") == ""


def test_neovims_own_notifier_gets_one_line_and_the_corner_the_rest(nvim):
    """A second line would bring "Press ENTER", during which no agent hears from the server."""
    begin(nvim)
    nvim.lua("vim.notify = built_in_notify")
    announce(nvim, "Done.\\nLook!")
    nvim.until("floats()", "Done.\n Look!")
    assert "Done. Look!" in nvim.lua("vim.fn.execute('messages')")
    nvim.keys("i")
    nvim.until("vim.fn.mode() == 'i'")
    announce(nvim, "While typing")
    nvim.until("floats()", "While typing")
    nvim.until("vim.api.nvim_input('a') and floats() == ''")
    nvim.keys("<Esc>")
    nvim.until("vim.fn.mode() == 'n'")
    announce(nvim, "Short")
    nvim.until("vim.fn.execute('messages')", "Short")
    assert nvim.lua("floats()") == ""


def test_the_agent_evaluates_prompt_hooks_and_hears_of_runs(box, nvim):
    box.write(
        CLAUDE_USER, hooks("Stop", {"type": "prompt", "prompt": "Done?"}, command("exit 2", asyncRewake=True))
    )
    begin(
        nvim,
        """on_start = function() started = true end,
        on_finish = function(notice) finished = notice.event end,
        on_rewake = function() woken = true end,
        evaluate = { prompt = function(request, reply)
          vim.schedule(function() reply(nil, { ok = false, reason = request.handler.prompt:sub(1, 5) }) end)
        end }""",
    )
    nvim.lua("session:dispatch('Stop', nil, keep('stop'))")
    verdict = nvim.until("answers.stop")
    assert verdict["decision"] == "block"
    assert "Done?" in verdict["reason"]
    assert nvim.until("started and woken and finished") == "Stop"


def test_the_rest_of_a_conversation(box, nvim):
    begin(nvim, "workspace = '.'")
    nvim.lua("session:tool_call('write', { path = 'a', content = '' }, keep('call'))")
    assert nvim.until("answers.call")["toolInput"]["file_path"] == str(box.project / "a")
    nvim.lua("session:update({ permissionMode = 'acceptEdits' }, keep('update'))")
    nvim.until("answers.update")
    nvim.lua("session:authorize(answers.call, keep('write'))")
    assert nvim.until("answers.write")["decidedBy"] == "mode"
    nvim.lua("session:authorize({ toolName = 'Bash', toolInput = { command = print } }, keep('unfit'))")
    assert nvim.until("answers.unfit")["error"]["code"] == -32602
    nvim.lua("session:close(function() session:dispatch('Stop', {}, keep('late')) end)")
    assert nvim.until("answers.late")["error"]["code"] == -32602


async def test_quitting_ends_the_conversation(box, nvim):
    box.write(CLAUDE_USER, hooks("SessionEnd", command("sleep 0.5; echo ended > ran", timeout=30)))
    begin(nvim)
    nvim.send("vim.cmd.quitall()")
    assert await eventually(box.ran) == ["ended"]
