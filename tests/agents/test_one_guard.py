"""One unchanged pair of Claude Code guards on the real Gemini CLI, Codex and Copilot CLI.

Only the model is a mock. An agent takes seconds to start, so each start plays many calls.
"""

import os
import subprocess
import sys

import pytest

from tests.agents import real
from tests.agents.mock_model import MockModel
from tests.relaying import patch
from tests.support import CLAUDE, hooks, says, together
from tools.recording import codex, copilot
from tools.recording.agent import Machine, tool_call

SYSTEM = "/usr/bin:/bin"
INSTALLED = f"{os.path.dirname(sys.executable)}:{SYSTEM}"
COMMAND_GUARD = f"""\
input=$(cat)
case $input in
*"touch forbidden"*) echo 'That command is not allowed.' >&2; exit 2 ;;
*"touch doubtful"*) {says("PreToolUse", permissionDecision="ask", permissionDecisionReason="Are you sure?")}
esac
"""
FILE_GUARD = """\
import json, sys
if json.load(sys.stdin)["tool_input"]["file_path"].endswith("/secrets"):
    print("Secrets are not to be written.", file=sys.stderr)
    sys.exit(2)
"""
REASONS = ("That command is not allowed", "Secrets are not to be written")
SETTINGS = together(
    hooks("PreToolUse", 'sh "$CLAUDE_PROJECT_DIR/.claude/command.sh"', matcher="Bash"),
    hooks("PreToolUse", 'python3 "$CLAUDE_PROJECT_DIR/.claude/file.py"', matcher="Edit|Write"),
    hooks("SessionStart", "echo SessionStart >> <project>/ran"),
    hooks("UserPromptSubmit", "if grep -qF Go.; then echo UserPromptSubmit >> <project>/ran; fi"),
    hooks("PreToolUse", "echo PreToolUse >> <project>/ran", matcher="Edit|Write"),
    hooks("PostToolUse", "echo PostToolUse >> <project>/ran", matcher="Edit|Write"),
    hooks("Stop", "[ -e stopped ] || { touch stopped; echo Run the tests first. >&2; exit 2; }"),
)
SECRET_PATCH = patch("*** Add File: first", "+x", "*** Add File: secrets", "+x")


def play_gemini(box, path, calls):
    with MockModel(*calls) as model:
        line = [*real.gemini_cli(), "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "Go."]
        run(
            line,
            real.gemini_environment(box, model) | {"GEMINI_CLI_TRUST_WORKSPACE": "true", "PATH": path},
        )
    return model.told


def play_codex(box, path, calls):
    real.codex_cli()
    machine = Machine(box.root)
    with MockModel(*calls) as model, codex.start(machine, model, {"env": box.env | {"PATH": path}}) as client:
        client.trust(box.project)
        client.approve_hooks(box.project)
        options = {"cwd": str(box.project), "approvalPolicy": "never", "sandbox": "danger-full-access"}
        thread = client.ask("thread/start", **options)["thread"]["id"]
        client.ask("turn/start", threadId=thread, input=[{"type": "text", "text": "Go."}])
        client.finish_turns()
    return model.told


def play_copilot(box, path, calls, *flags):
    with MockModel(*calls) as model:
        line = [*real.copilot_cli(), "-p", "Go.", *copilot.FLAGS, "--allow-all-tools", *flags]
        run(line, box.env | copilot.environment(model) | {"PATH": path})
    return model.told


def run(line, env):
    subprocess.run(line, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=180, check=True)


AGENTS = {
    "gemini": (
        play_gemini,
        lambda line: tool_call("run_shell_command", command=line),
        lambda name: tool_call("write_file", file_path=name, content="x"),
    ),
    "codex": (
        play_codex,
        lambda line: tool_call("exec_command", cmd=line, login=False),
        lambda name: patching(patch(f"*** Add File: {name}", "+x")),
    ),
    "copilot": (
        play_copilot,
        lambda line: tool_call("bash", command=line, description="A command"),
        lambda name: tool_call("create", path=name, file_text="x"),
    ),
}


def patching(text):
    return {"tool_name": "apply_patch", "tool_input": text}


def share(box, host, settings=SETTINGS):
    box.write("project/.claude/command.sh", COMMAND_GUARD)
    box.write("project/.claude/file.py", FILE_GUARD)
    before = box.write(CLAUDE, settings).read_bytes()
    assert box.cli("connect", host, "--run", "claude", "--shared").code == 0
    assert box.cli("trust", "--yes").code == 0
    assert (box.root / CLAUDE).read_bytes() == before


def made(box):
    return {each.name for each in box.project.iterdir() if each.is_file()} - {"ran", "stopped"}


@pytest.mark.parametrize("host", AGENTS)
def test_the_guards_stop_the_agent_say_why_and_let_a_control_through(box, host):
    play, shell, write = AGENTS[host]
    share(box, host)
    calls = [shell("touch forbidden"), write("secrets"), shell("touch fine"), write("notes")]
    reasons = [*REASONS, "Run the tests first."]
    if host != "gemini":  # which ends the turn at a question, when nobody is there
        calls, reasons = [*calls, shell("touch doubtful")], [*reasons, "Are you sure?"]
    told = play(box, INSTALLED, calls + [patching(SECRET_PATCH)] * (host == "codex"))
    assert made(box) == {"fine", "notes"}
    assert [each for each in reasons if each not in told] == []
    writes = {"gemini": 2, "codex": 4, "copilot": 1}[host]  # Copilot CLI runs no later hook after a deny
    assert sorted(box.ran()) == ["PostToolUse", *["PreToolUse"] * writes, "SessionStart", "UserPromptSubmit"]


def test_copilot_with_patches_and_deny_rules_when_it_skips_the_file(box):
    allows = hooks("PreToolUse", says("PreToolUse", permissionDecision="allow"), matcher="")
    share(box, "copilot", together(SETTINGS, allows))
    calls = [patching(SECRET_PATCH), patching(patch("*** Add File: a", "+x", "*** Add File: b", "+x"))]
    calls.append(AGENTS["copilot"][1]("mkdir denied"))
    told = play_copilot(box, INSTALLED, calls, "--model", "gpt-5.4", "--deny-tool", "shell(mkdir)")
    assert (made(box), (box.project / "denied").exists(), REASONS[1] in told) == ({"a", "b"}, False, True)
    assert [box.ran().count(each) for each in ("SessionStart", "PostToolUse")] == [1, 2]


@pytest.mark.parametrize("host", AGENTS)
def test_without_hook_lsp_a_call_is_refused_and_the_model_is_told_why(box, host):
    play, shell, _ = AGENTS[host]
    share(box, host)
    told = play(box, SYSTEM, [shell("touch fine")])
    assert (made(box), "hook-lsp, which is not on the PATH" in told) == (set(), True)
