"""`history` and `replay`, on what the real Codex has just recorded."""

import json

import pytest

from tests.agents.history import changes, runs
from tests.agents.real import codex_cli
from tests.support import command, hooks, together
from tools.recording import agent, codex
from tools.recording.agent import tool_call
from tools.recording.mock_model import MockModel

HOOKS = "project/.codex/hooks.json"
GATE = "[ -e ~/stopped ] && exit; touch ~/stopped; echo 'Go on' >&2; exit 2"


@pytest.fixture
def machine(box):
    codex_cli()
    return agent.Machine(box.root)


def touch(name):
    return tool_call("Bash", command=f"touch {name}.txt")


def patch(name):
    return tool_call("apply_patch", command=f"*** Begin Patch\n*** Add File: {name}.txt\n+x\n*** End Patch\n")


def on(pattern, line="echo 'Not that' >&2; exit 2", **fields):
    return command(f"grep -q '{pattern}' || exit 0; {line}", **fields)


def test_it_records_blocks_and_no_failure_that_lets_a_call_through(box, machine):
    guards = on("refused.txt"), on("closed.txt", "exit 1", onFailure="block"), on("crash.txt", "exit 1")
    box.write(HOOKS, together(hooks("PreToolUse", *guards), hooks("Stop", GATE)))
    note = tool_call("mcp__notes__add", text="refused.txt")
    codex.play(
        machine, {}, [*map(touch, ("refused", "closed", "crash")), patch("refused"), note], permitted=True
    )

    found = runs(box)
    assert [(each["event"], each["subject"], each["command"]) for each in found] == [
        ("PreToolUse", "Bash: touch refused.txt", None),
        ("PreToolUse", "Bash: touch closed.txt", None),
        ("PreToolUse", "apply_patch: refused.txt", None),
        ("PreToolUse", "mcp__notes__add", None),
        ("Stop", None, GATE),
    ]
    assert {each["status"] for each in found} == {"blocked"}
    assert [found[number]["reason"] for number in (0, 2, 3, 4)] == [*["Not that"] * 3, "Go on"]
    said = box.cli("history").out
    assert "and so it blocked" in said and "no failure that let a call through" in said
    assert changes(box) == []


def test_replay_tries_a_new_guard_on_this_projects_calls(box, machine):
    box.write(HOOKS, hooks("PreToolUse", on("old.txt")))
    box.write("project/app/README", "")
    box.write("project/nested/.git/HEAD", "ref: refs/heads/main\n")
    below = tool_call("exec_command", cmd="ls", workdir="app")
    codex.play(machine, {}, [touch("old"), patch("new"), below, tool_call("no_such_tool")], permitted=True)
    codex.play(machine, {}, [touch("new"), patch("new"), tool_call("mcp__notes__add")], permitted=False)
    codex.play(machine, {"flags": ["--project", "<project>/nested"]}, [touch("new")], permitted=True)
    stored = {path: path.read_bytes() for path in (box.home / ".codex").rglob("*") if path.is_file()}
    assert "in 2 conversations" in box.cli("history").out

    box.write(HOOKS, hooks("PreToolUse", on(r"new.txt\|project/app\|notes__add\|no_such_tool")))
    assert changes(box) == [
        ("touch old.txt", "block", "allow"),
        ("new.txt", "allow", "block"),
        ("ls", "allow", "block"),
        ("touch new.txt", "ask", "block"),
        ("new.txt", "ask", "block"),
        ("mcp__notes__add", "ask", "block"),
    ]
    assert {path: path.read_bytes() for path in (box.home / ".codex").rglob("*") if path.is_file()} == stored


def test_the_calls_that_a_newer_model_makes_from_a_script(box, machine):
    def script(tool, given):
        return {"tool_name": "exec", "tool_input": f"await tools.{tool}({json.dumps(given)})"}

    box.write(HOOKS, hooks("PreToolUse", on("old.txt")))
    box.write("project/app é/b.txt", "a\nb\n")
    move = "*** Update File: app é/b.txt\n*** Move to: c.txt\n@@\n a\n-b\n+new\n"
    text = f"*** Begin Patch\n*** Add File: a.txt\n+x\n{move}*** End Patch\n"
    calls = [
        script("exec_command", {"cmd": "touch old.txt"}),
        script("exec_command", {"cmd": "touch new.txt; false", "workdir": "app é"}),
        script("apply_patch", text),
        script("mcp__my_notes__add", {"text": "new"}),
    ]
    servers = list(codex.servers(machine, [tool_call("mcp__my_notes__add")]))
    for approves in (False, True):
        with (
            MockModel(*calls) as model,
            codex.start(machine, model, {"approves": approves}, 'model="gpt-6-sol"', *servers) as client,
        ):
            client.trust(box.project)
            client.approve_hooks(box.project)
            codex.converse(client, box.project, "", approvalPolicy="untrusted", sandbox="danger-full-access")
    assert [(each["status"], each["reason"]) for each in runs(box)] == [("blocked", "Not that")] * 2
    assert changes(box) == []

    box.write(HOOKS, hooks("PreToolUse", "cat > $(mktemp ~/sent.XXXXXX); echo No >&2; exit 2"))
    assert [each[1] for each in changes(box)] == ["ask"] * 3 + ["allow"] * 3
    sent = [json.loads(each.read_text()) for each in box.home.glob("sent.*")]
    assert {each["tool_name"]: (each["tool_input"], each["cwd"]) for each in sent} == {
        "Bash": ({"command": "touch new.txt; false"}, str(box.project / "app é")),
        "apply_patch": ({"command": text}, str(box.project)),
        "mcp__my_notes__add": ({"text": "new"}, str(box.project)),
    }


def test_a_call_that_came_to_nothing_was_not_allowed(box, machine):
    calls = [
        tool_call("exec_command", cmd="ls", yield_time_ms="soon"),
        {"tool_name": "apply_patch", "tool_input": "no patch"},
        {"namespace": "mcp__gone", **tool_call("add")},
        tool_call("exec_command", cmd="touch interrupted"),
    ]
    with MockModel(*calls) as model, codex.start(machine, model, {}) as client:
        options = {"approvalPolicy": "untrusted", "sandbox": "danger-full-access"}
        codex.converse(client, box.project, "Interrupt", **options)
    box.write(HOOKS, hooks("PreToolUse", on(".")))
    assert changes(box) == []


@pytest.mark.parametrize("sandbox", ["danger-full-access", "workspace-write"])
def test_where_it_never_asks_it_refuses_a_forced_removal(box, machine, sandbox):
    box.write(HOOKS, hooks("PreToolUse", "true"))
    with (
        MockModel(tool_call("exec_command", cmd="rm -f a")) as model,
        codex.start(machine, model, {}) as client,
    ):
        thread = client.ask("thread/start", cwd=str(box.project), approvalPolicy="never", sandbox=sandbox)
        client.ask("turn/start", threadId=thread["thread"]["id"], input=[{"type": "text", "text": "Go"}])
        client.finish_turns()
    assert "not permitted" in model.told
    box.write(
        "project/hook-tests.toml",
        '[[test]]\ncommand = "rm -f a"\nmode = "bypassPermissions"\nexpect = "block"\n',
    )
    assert box.cli("test", "--trust").code == 0
