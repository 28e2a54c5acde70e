"""`history`, `replay` and the editor's warning, on what the real Copilot CLI has just recorded."""

import json
import subprocess

from tests.agents.history import changes, runs
from tests.agents.mock_model import MockModel
from tests.agents.real import copilot_cli
from tests.client import start_editor
from tests.support import eventually
from tools.recording import copilot
from tools.recording.agent import tool_call

GUARDS, OTHERS = "project/.github/hooks/guards.json", "project/.github/hooks/others.json"
PATCH = {
    "tool_name": "apply_patch",
    "tool_input": "*** Begin Patch\n*** Add File: a.key\n+x\n*** End Patch\n",
}


def touch(name):
    return tool_call("bash", command=f"touch {name}.txt", description="x")


def on(name, line, **fields):
    return {"bash": f"grep -q {name}.txt || exit 0; {line}", **fields}


def answer(**fields):
    return f"echo '{json.dumps(fields)}'"


def talk(box, *script, flags=("--allow-all-tools",), cwd=None):
    with MockModel(*script) as model:
        subprocess.run(
            [*copilot_cli(), "-p", "Go", *copilot.FLAGS, *flags],
            cwd=cwd,
            env=box.env | copilot.environment(model),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
            check=True,
        )


def notable(box):
    """All but the runs in which nothing happened."""
    keys = ("event", "subject", "command", "status", "exitCode", "reason")
    return [tuple(map(each.get, keys)) for each in runs(box) if each["status"] != "completed"]


def test_each_way_that_a_hook_ends(box):
    slow, crash = on("slow", "exec sleep 60", timeoutSec=3), on("crash", "echo Oops. >&2; exit 7")
    deny = on("denied", answer(permissionDecision="deny", permissionDecisionReason="Not that."))
    before = [slow, on("refused", "exit 2"), deny, on("asked", answer(permissionDecision="ask"))]
    others = {
        "PreToolUse": [crash],
        "permissionRequest": [on("barred", answer(behavior="deny", message="Barred."))],
        "postToolUse": [on("hidden", answer(decision="block", reason="Hidden."))],
        "agentStop": [{"bash": "true"}, {"bash": "exit 9"}],
    }
    box.write(GUARDS, {"hooks": {"preToolUse": before}})
    box.write(OTHERS, {"hooks": others})
    together = touch("free") | {"beside": [touch("crash"), touch("refused")]}
    talk(box, *map(touch, ("slow", "crash", "denied", "asked", "barred", "hidden")), together)

    assert sorted(notable(box), key=str) == [
        ("agentStop", None, None, "failed", 9, None),
        ("permissionRequest", "bash: touch barred.txt", None, "blocked", None, "Barred."),
        ("postToolUse", "bash: touch hidden.txt", None, "blocked", None, None),
        *[("preToolUse", "bash: touch crash.txt", crash["bash"], "blocked", 7, None)] * 2,
        ("preToolUse", "bash: touch denied.txt", None, "blocked", None, "Not that."),
        ("preToolUse", "bash: touch refused.txt", None, "blocked", 2, "hook exited with code 2"),
        ("preToolUse", "bash: touch slow.txt", slow["bash"], "failed", None, None),
    ]
    through, _, rest = box.cli("history").out.partition("Other failures")
    assert "by timing out; the call went ahead." in through and "guards.json:" in through
    assert "with exit 7, and so it blocked." in rest and "It said: Oops." in rest
    assert "agentStop (a hook in .github/hooks/others.json)" in rest
    assert changes(box) == []

    box.write(OTHERS, {"hooks": {"preToolUse": [{"bash": "true"}]}})
    assert {each[2] for each in notable(box) if each[4] == 7} == {None}  # not the handler that came later


def test_replay_tries_a_new_guard_on_this_projects_calls(box):
    box.write(GUARDS, {"hooks": {"preToolUse": [on("old", "exit 2")]}})
    talk(box, touch("old"), touch("new"), PATCH, flags=["--allow-all", "--model", "gpt-5.4"])
    talk(box, touch("new"), tool_call("no_such_tool", name="new.txt"), flags=[])
    (neighbour := box.root / "project-two").mkdir()
    talk(box, touch("new"), cwd=neighbour)
    stored = {path: path.read_bytes() for path in (box.home / ".copilot").rglob("*") if path.is_file()}
    assert changes(box) == []

    box.write(GUARDS, {"hooks": {"preToolUse": [on("new", "exit 2"), {"bash": "! grep -q a.key"}]}})
    assert changes(box) == [
        ("touch old.txt", "block", "allow"),
        ("touch new.txt", "allow", "block"),
        ("a.key", "allow", "block"),
        ("touch new.txt", "ask", "block"),
    ]
    assert {
        path: path.read_bytes() for path in (box.home / ".copilot").rglob("*") if path.is_file()
    } == stored


async def test_a_handler_that_keeps_failing_is_marked_until_it_works(box):
    box.write(GUARDS, {"hooks": {"postToolUse": [on("bad", "echo No formatter. >&2; exit 127")]}})
    talk(box, *[touch("bad")] * 3)
    async with start_editor(box) as editor:

        def messages():
            found = editor.diagnostics.get((box.root / GUARDS).as_uri(), ())
            return [each.message for each in found if each.code == "keeps-failing"]

        await eventually(messages)
        assert messages()[0].endswith("with exit 127. It said: No formatter.")
        talk(box, touch("good"))
        await eventually(lambda: not messages())
