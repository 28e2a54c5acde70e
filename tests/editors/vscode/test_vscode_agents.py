"""Agents, in another extension and in the terminal, and the user who answers them."""

import json
import os
import re
import signal

from playwright.sync_api import expect

from tests.editors.vscode.workbench import ATTEMPT, retry, until
from tests.support import CLAUDE_USER, command, hooks, says, together

ASKS = says("PreToolUse", permissionDecision="ask", permissionDecisionReason="Not so fast")
HELD = "while [ ! -e go ] && kill -0 $PPID; do sleep 0.1; done"
WAITS = command(HELD, statusMessage="Reading $(pwd)")
PRINT = [f"yes {name} | head -c 10004; echo x >> ran; {HELD}" for name in "abc"]
LONG = f"git push {'--verbose ' * 300}'<b>last</b>'"


def test_an_agent_on_the_exported_api(box, code):
    box.write(
        CLAUDE_USER,
        together(
            hooks("PreToolUse", ASKS),
            hooks("UserPromptSubmit", WAITS),
            hooks("PreCompact", *PRINT),
            hooks("Stop", {"type": "prompt", "prompt": "Done?"}),
        ),
    )
    agent = code.agent
    code.start()
    code.open(box.write("project/package.json", '{\n"version": "1"\n}\n'))
    assert agent.call("activate") == 1
    expect(code.status).to_be_hidden()
    assert code.servers() == []  # the project has nothing to do with hooks
    assert agent.call("open", host="claude", folder=str(box.project)) == []

    turn = agent.begin("dispatch", event="UserPromptSubmit", input={"prompt": "Hello"})
    expect(code.status).to_contain_text("Reading $(pwd)")
    code.command("Hooks: Stop Running Hooks")
    assert [run["status"] for run in agent.result(turn)["runs"]] == ["stopped"]
    expect(code.status).to_have_text("Hooks")

    turn = agent.begin("dispatch", event="PreCompact", input={})
    until(lambda: len(box.ran()) == 3)
    code.command("Hooks: Show Hooks and Runs")
    running = code.row("running · claude")
    expect(running).to_have_count(3)
    stopped = code.row(re.compile("stopped.*yes b"))

    def stop():
        if not stopped.count():
            running.filter(has_text="yes b").hover(timeout=ATTEMPT)
            code.page.screenshot(path=box.root / "running.png")
            running.filter(has_text="yes b").get_by_role("button", name="Stop This Hook").click(
                timeout=ATTEMPT
            )
        stopped.wait_for(timeout=ATTEMPT)

    retry(stop)
    expect(running).to_have_count(2)
    code.click(stopped, shows=code.tab("PreCompact at"))
    expect(code.sheet("Standard output").locator(".output")).to_contain_text("b\nb")
    expect(code.sheet("Standard output").locator(".output + p")).to_have_text("… (4 more characters)")
    code.page.screenshot(path=box.root / "stopped.png")
    code.tab("PreCompact at").get_by_role("button", name="Close").click()
    code.command("Hooks: Stop Running Hooks")
    code.pick("All running hooks")
    assert [run["status"] for run in agent.result(turn)["runs"]] == ["stopped"] * 3

    turn = agent.begin("dispatch", event="UserPromptSubmit", input={"prompt": "Hello"})
    expect(code.status).to_contain_text("Reading $(pwd)")
    expect(code.status.locator(".codicon-modifier-spin")).to_be_visible()
    box.write("project/go", "")
    assert agent.result(turn)["decision"] == "none"
    expect(code.status).to_have_text("Hooks")
    assert "UserPromptSubmit completed" in agent.heard()
    assert "No to: Done?" in agent.call("dispatch", event="Stop", input={})["reason"]

    notice = {"message": "See [this](command:x)", "notification_type": "agent_needs_input"}
    agent.call("dispatch", event="Notification", input=notice)
    code.told("See [this] (command:x)")

    push = agent.wants("Bash", command=LONG)
    expect(code.status).to_contain_text("1 waiting")
    withdrawn = agent.wants("Bash", command="touch never")
    expect(code.status).to_contain_text("2 waiting")
    edit = agent.wants("Edit", file_path=str(box.project / "package.json"), old_string="1", new_string="2")
    expect(code.tab("Allow Bash? (2 more waiting)")).to_be_visible()
    agent.call("cancel", name=withdrawn)
    expect(code.tab("Allow Bash? (1 more waiting)")).to_be_visible()
    assert "error" in agent.result(withdrawn)

    expect(code.sheet("git push").locator("pre").first).to_have_text(LONG)
    expect(code.sheet("git push")).to_contain_text("Not so fast")
    expect(code.sheet("git push")).not_to_contain_text("Always allow")
    code.answer("git push", "Open ~/.claude/settings.json:6")
    expect(code.cursor_at(6)).to_be_visible()
    code.answer("git push", "Allow once")
    assert (agent.result(push)["allowed"], agent.result(push)["decidedBy"]) == (True, "user")

    expect(code.sheet("use Edit").locator(".removed")).to_have_text('-"version": "1"')
    expect(code.sheet("use Edit").locator(".added")).to_have_text('+"version": "2"')
    code.answer("use Edit", "Deny")
    assert (agent.result(edit)["allowed"], agent.result(edit)["decidedBy"]) == (False, "user")

    crlf = box.write("project/a.txt", "one\r\ntwo\r\n")
    edit = agent.wants("Edit", file_path=str(crlf), old_string="one\ntwo\n", new_string="1\n2\n")
    expect(code.sheet("other line endings").locator("pre div")).to_have_text(["-one", "-two", "+1", "+2"])
    code.page.screenshot(path=box.root / "edit.png")
    code.answer("other line endings", "Deny")
    assert agent.result(edit)["allowed"] is False

    dismissed = agent.wants("Bash", command="touch dismissed")
    code.sheet("touch dismissed")
    code.tab("Allow Bash?").get_by_role("button", name="Close").click()
    assert agent.result(dismissed)["allowed"] is False

    interrupted = agent.wants("Bash", command="touch interrupted")
    code.sheet("touch interrupted")
    agent.call("interrupt")
    expect(code.tab("Allow")).to_be_hidden()
    assert agent.result(interrupted)["allowed"] is False

    agent.call("dispatch", event="UserPromptSubmit", input={"prompt": "Again"})
    orphan = agent.wants("Bash", command="touch orphan")
    code.sheet("touch orphan")
    [(pid, _)] = code.servers()
    os.kill(pid, signal.SIGKILL)
    expect(code.tab("Allow")).to_be_hidden()
    assert "error" in agent.result(orphan)
    until(lambda: "closed" in agent.heard())
    code.message("hook-lsp has crashed").get_by_role("button", name="Restart").click()
    expect(code.status).to_have_text("Hooks")
    assert agent.call("open", host="claude", folder=str(box.project)) == []


def test_an_agent_in_the_terminal(box, code):
    settings = box.write(CLAUDE_USER, {"model": "opus"})
    code.start()
    code.command("Hooks: Connect a Terminal Agent…")
    code.pick("Claude Code", "In every project", "Only its own hooks")
    expect(code.sheet("Would connect").locator(".added", has_text="PermissionRequest")).to_be_visible()
    assert json.loads(settings.read_text()) == {"model": "opus"}
    code.answer("Would connect", "Connect")
    code.sheet("Connected Claude Code")

    # In a new window, nothing but the terminal tells the extension that it is needed.
    code.reload()
    expect(code.status).to_be_hidden()
    code.command("Terminal: Create New Terminal")
    expect(code.status).to_have_text("Hooks")
    assert len(code.servers()) == 2
    code.command("Terminal: Kill All Terminals")
    code.command("Hooks: Restart the Server")
    until(lambda: len(code.servers()) == 3)
    code.command("Hooks: Show Hooks and Runs")
    expect(code.row("Relay to the editor")).to_be_visible()

    # The folder is not the window's, so only HOOK_LSP_SOCKET can lead the relay here.
    [relay] = json.loads(settings.read_text())["hooks"]["PermissionRequest"][0]["hooks"]
    event = {"tool_name": "Bash", "tool_input": {"command": "make deploy"}, "cwd": str(box.home)}
    box.write("project/event", {"hook_event_name": "PermissionRequest", "session_id": "s", **event})
    box.write("project/hook", relay["command"])
    code.shell("sh hook <event >part; mv part reply")
    code.answer("make deploy", "Allow once")
    until((box.project / "reply").exists)
    reply = json.loads((box.project / "reply").read_text())
    assert reply["hookSpecificOutput"]["decision"]["behavior"] == "allow"

    code.command("Hooks: Disconnect a Terminal Agent…")
    code.pick("Claude Code", "In every project")
    code.answer("Disconnect Claude Code", "Disconnect")
    code.sheet("Removed the relay")
    assert json.loads(settings.read_text()) == {"model": "opus"}
