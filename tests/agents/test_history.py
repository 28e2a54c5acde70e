"""`history` and `replay`, on what the real Claude Code and Gemini CLI have just recorded."""

import json
import socket
import subprocess
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from tests.agents.history import changes, runs
from tests.agents.mock_model import MockModel
from tests.agents.real import claude_code, claude_environment, gemini_cli, gemini_environment
from tests.support import CLAUDE, CLAUDE_USER, command, hooks, says, together

REFUSE = "echo 'Not that.' >&2; exit 2"
GATE = "[ -e ~/stopped ] && exit\n\ttouch ~/stopped; echo '⚠️ Go\u200b on.' >&2; exit 2"
ASK = says("PreToolUse", permissionDecision="ask")
SUBAGENT = {"description": "x", "prompt": "x", "subagent_type": "general-purpose", "run_in_background": False}


def touch(name, tool="Bash"):
    return {"tool_name": tool, "tool_input": {"command": f"touch {name}"}}


def on(name, line, **fields):
    return command(line, if_=f"Bash(touch {name})", **fields)


def talk(box, *script, flags=(), cwd=None):
    with MockModel(*script) as model:
        done = subprocess.run(
            [*claude_code(), "-p", "Go", "--output-format", "json", "--permission-mode", "default", *flags],
            cwd=cwd,
            env=claude_environment(box, model),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=120,
        )
    assert done.returncode == 0, done
    return json.loads(done.stdout)["session_id"]


def test_each_way_that_a_hook_ends_in_claude_code(box):
    guards = [
        on("missing", "./missing.sh", statusMessage="Guarding"),
        on("slow", "sleep 30", timeout=1),
        on("refused", REFUSE),
        on("denied", says("PreToolUse", permissionDecision="deny", permissionDecisionReason="[tag]: No")),
        on("closed", "exit 3", onFailure="block"),
        on("asked", ASK),
        on("silent", "true"),
    ]
    after = hooks("PostToolUse", on("silent", REFUSE))
    box.write(CLAUDE, together(hooks("PreToolUse", *guards), after, hooks("Stop", GATE, "exit 9")))
    calls = map(touch, ("missing", "slow", "refused", "denied", "closed", "asked", "silent"))
    subagent = {"tool_name": "Agent", "tool_input": SUBAGENT}
    talk(box, *calls, subagent, touch("missing"), flags=["--allowedTools", "Bash"])

    found = runs(box)
    keys = ("event", "command", "status", "exitCode", "timedOut")
    assert Counter(tuple(map(each.get, keys)) for each in found) == {
        ("PreToolUse", "./missing.sh", "failed", 127, False): 2,
        ("PreToolUse", "sleep 30", "failed", None, True): 1,
        ("PreToolUse", REFUSE, "blocked", 2, False): 1,
        ("PreToolUse", None, "blocked", None, False): 1,
        ("PreToolUse", "exit 3", "blocked", None, False): 1,
        ("PreToolUse", ASK, "completed", 0, False): 1,
        ("PostToolUse", REFUSE, "blocked", 2, False): 1,
        ("Stop", GATE, "blocked", 2, False): 1,
        ("Stop", GATE, "completed", None, False): 1,
        ("Stop", "exit 9", "failed", 9, False): 2,
    }
    assert all(bool(each["source"]) == bool(each["command"]) for each in found)
    assert found[1]["durationMs"] >= 1000 and found[2]["stderr"] == "Not that.\n"
    through, _, others = box.cli("history").out.partition("Other failures")
    assert "with an error, and so it blocked." in others
    assert "Failed 2 times" in through and "by timing out; the call went ahead" in through
    assert changes(box) == []


def test_a_guard_whose_server_fails_lets_the_call_through_and_has_no_exit_code(box):
    # With no handler for POST, it answers 501.
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server, socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        broken, down = (f"http://127.0.0.1:{each.getsockname()[1]}/" for each in (server.socket, silent))
        guards = [
            {"type": "http", "url": broken, "if": "Bash(touch broken)"},
            {"type": "http", "url": down, "if": "Bash(touch down)"},
        ]
        box.write(CLAUDE, hooks("PreToolUse", *guards))
        Thread(target=server.handle_request, daemon=True).start()
        talk(box, touch("broken"), touch("down"), flags=["--allowedTools", "Bash"])
    assert [(each["command"], each["status"], each["exitCode"]) for each in runs(box)] == [
        (broken, "failed", None),
        (None, "failed", None),
    ]
    assert box.cli("history").out.count("with an error; the call went ahead.") == 2


def test_a_resumed_or_forked_conversation_counts_each_run_once(box):
    box.write(CLAUDE, hooks("PreToolUse", "exit 1"))
    first = talk(box, touch("a"))
    talk(box, touch("b"), flags=["--resume", first])
    talk(box, touch("c"), flags=["--resume", first, "--fork-session"])
    assert [each["subject"] for each in runs(box)] == [f"Bash: touch {name}" for name in "abc"]


def test_it_finds_the_folder_of_a_long_path_and_of_a_subfolder(box):
    box.write(CLAUDE_USER, hooks("SessionStart", "exit 1"))
    long, sub = box.root / "é_😀 x" / ("long" * 50), box.project / "sub.folder"
    for folder in (long, sub):
        folder.mkdir(parents=True)
        talk(box, cwd=folder)
    assert (len(runs(box)), len(runs(box, "--project", long))) == (1, 1)


def test_replay_tries_new_guards_and_rules_on_claude_codes_calls(box):
    rules = {"allow": ["Bash(touch a*)"], "deny": ["Bash(touch ruled)"]}
    box.write(CLAUDE_USER, hooks("PreToolUse", on("refused", REFUSE), permissions=rules))
    talk(box, *map(touch, ("a1", "a2", "a3", "refused", "ruled", "other")))
    assert changes(box) == []
    (box.project / "a3").unlink()

    rules = {"allow": ["Bash(touch a*)", "Bash(touch refused)"], "ask": ["Bash(touch a2)"]}
    box.write(CLAUDE_USER, hooks("PreToolUse", on("a1", REFUSE), permissions=rules))
    assert changes(box) == [
        ("touch a1", "allow", "block"),
        ("touch a2", "allow", "ask"),
        ("touch refused", "block", "allow"),
        ("touch ruled", "block", "ask"),
    ]
    assert not (box.project / "a3").exists()


def test_gemini_cli_records_its_calls_and_their_blocks(box):
    def guard(name):
        words = {"BeforeTool": name, "AfterTool": "free"}
        both = (hooks(event, f"grep -q {word} || exit 0; {REFUSE}") for event, word in words.items())
        box.write("project/.gemini/settings.json", together(*both))

    guard("reserved")
    for script, flags in ((("reserved", "free"), []), (("later",), ["--resume", "latest"])):
        calls = (touch(each, "run_shell_command") for each in script)
        with MockModel(*calls, touch("later", "no_such_tool")) as model:
            own = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_CLI_NO_RELAUNCH": "true"}
            subprocess.run(
                [*gemini_cli(), "--prompt", "Go", "--model", "gemini-2.5-pro", "--yolo", *flags],
                env=gemini_environment(box, model) | own,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=120,
                check=True,
            )
    keys = ("host", "event", "command", "status", "reason")
    assert [tuple(map(each.get, keys)) for each in runs(box)] == [
        ("gemini", "BeforeTool", None, "blocked", "Not that."),
        ("gemini", "AfterTool", None, "blocked", "Not that."),
    ]
    assert "no failure" in box.cli("history").out
    assert changes(box) == []
    guard("later")
    assert changes(box) == [("touch reserved", "block", "ask"), ("touch later", "allow", "block")]
