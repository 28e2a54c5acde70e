"""Drives the real Claude Code through its stream-json protocol."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts.claude import CLAUDE
from tools.recording import agent
from tools.recording.agent import Machine, Turn, tool_call
from tools.recording.mock_model import MockModel

_PROGRAM = "@anthropic-ai/claude-code-*/claude"
_FLAGS = "-p --verbose --input-format stream-json --output-format stream-json --permission-prompt-tool stdio"
_REFUSAL = {"behavior": "deny", "message": "refused at the prompt"}
_SKILL = {"project/.claude/skills/s/SKILL.md": "---\ndescription: Greets\n---\nSay !`echo hi`\n"}
_UNLISTED_DENIALS = ("denied by your permission settings", "denied by permission rule")


def environment(model: MockModel) -> dict[str, str]:
    return {
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": model.url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def version() -> str:
    with agent.new_machine({}) as machine:
        command = [agent.installed(_PROGRAM), "--version"]
        return subprocess.check_output(command, cwd=machine.project, env=machine.env, text=True).split()[0]


def play(machine: Machine, case: Json, calls: list[Json], *, permitted: bool) -> Turn:
    names = [call["tool_name"] for call in calls]
    flags = ["--plugin-dir" if each == "--plugin" else each for each in case.get("flags", [])]
    options: Json = {"flags": flags, "env": case.get("env", {})}
    options["flags"] += ["--permission-mode", case.get("mode", "default")]
    if names and (permitted or names[0] in ("Grep", "Glob")):  # these two are offered only if named
        options["flags"] += ["--allowedTools", *names]
    if servers := [name.split("__")[1] for name in names if name.startswith("mcp__")]:
        options["flags"] += _mcp_flags(*servers)
    if "PermissionRequest" in json.dumps(case["files"]):  # the prompt races these hooks
        options |= {"wait": 2}
    if case.get("approves"):
        options |= {"answer": {"behavior": "allow"}}
    if case.get("event") == "Interrupt":
        options |= {"answer": _REFUSAL | {"interrupt": True}}
    if case.get("event") == "PreSkillShellCommand":
        options |= {"say": ["/s"], "files": _SKILL}
    with MockModel(*calls) as model:
        lines = _converse(machine, model, options)
    # A prompt is withdrawn when a hook answers it first.
    withdrawn = [line["request_id"] for line in lines if line["type"] == "control_cancel_request"]
    requests = [
        line["request"]
        for line in lines
        if line["type"] == "control_request" and line["request_id"] not in withdrawn
    ]
    result = next(line for line in lines if line["type"] == "result")
    return Turn(
        model,
        asked=[each["input"] for each in requests if each["subtype"] == "can_use_tool"],
        refused=bool(result["permission_denials"]) or any(each in model.told for each in _UNLISTED_DENIALS),
        deferred=result.get("stop_reason") == "tool_deferred",
    )


def decision(case: Json, call: Json, machine: Machine, turn: Turn) -> str:
    if agent.probe_ran(machine):
        return "allow"
    if case["event"] == "PermissionRequest":
        return "none" if _REFUSAL["message"] in turn.model.told else "block"
    if not turn.asked:
        return "defer" if turn.deferred else "block"
    with agent.new_machine(case) as second:  # only a hook's prompt outlasts a rule that allows
        return "ask" if play(second, case, [call], permitted=True).asked else "none"


def outcome(machine: Machine, case: Json, call: Json) -> str:
    """The project is trusted, as its allow rules would not count otherwise."""
    machine.write("home/.claude.json", {"projects": {"<project>": {"hasTrustDialogAccepted": True}}})
    turn = play(machine, case, [call], permitted=False)
    is_withheld = "No such tool available" in turn.model.told  # a deny rule for a whole tool hides it
    return "ask" if turn.asked else "block" if turn.refused or is_withheld else "allow"


def _mcp_flags(*names: str) -> list[str]:
    server = {"command": sys.executable, "args": [str(agent.MCP_SERVER)]}
    return ["--mcp-config", json.dumps({"mcpServers": dict.fromkeys(names, server)})]


def _converse(machine: Machine, model: MockModel, options: Json) -> list[Json]:
    """Sends each prompt or control request in `say`. Questions get `answer`, after `wait` seconds."""
    for name, content in options.get("files", {}).items():
        machine.write(name, content)
    lines: list[Json] = []
    with subprocess.Popen(
        [agent.installed(_PROGRAM), *_FLAGS.split(), *machine.expand(options.get("flags", []))],
        cwd=machine.project,
        env=machine.env | machine.expand(options.get("env", {})) | environment(model),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        assert process.stdin and process.stdout
        watchdog = threading.Timer(agent.PATIENCE, process.kill)
        watchdog.daemon = True
        watchdog.start()

        def send(**line: object) -> None:
            with suppress(BrokenPipeError):  # the agent has ended, which is reported below
                print(json.dumps(line), file=process.stdin, flush=True)

        for said in machine.expand(options.get("say", ["hello"])):
            if isinstance(said, str):
                send(type="user", message={"role": "user", "content": said})
            else:
                send(type="control_request", request_id=str(len(lines)), request=said)
            for line in map(json.loads, process.stdout):
                lines.append(line)
                if line["type"] == "control_request":
                    time.sleep(options.get("wait", 0))
                    answer = {"request_id": line["request_id"], "response": options.get("answer", _REFUSAL)}
                    send(type="control_response", response={"subtype": "success", **answer})
                if line["type"] == ("result" if isinstance(said, str) else "control_response"):
                    break
        process.communicate()
        watchdog.cancel()
    if not any(line["type"] == "result" for line in lines):
        raise InputError(f"Claude Code exited with {process.returncode} before the end of its turn.")
    return lines


def _scenes() -> Iterator[Json]:
    """Conversations that between them fire the events."""
    probe = tool_call("Bash", command=agent.PROBE)
    bash = ["--allowedTools", "Bash"]
    yield {
        "flags": ["--init", *bash],
        "files": {"project/CLAUDE.md": "Be brief.\n", "project/sub/a": "", "home/more/a": "", **_SKILL},
        "script": [probe, tool_call("Bash", command="exit 7"), tool_call("Bash", command="cd sub")],
        "say": ["hello", "/s", {"subtype": "set_model", "model": "haiku"}, "/compact", "hello", "/clear"],
    }
    yield {"script": [probe], "wait": 8, "answer": _REFUSAL | {"interrupt": True}}
    yield {"script": [400] * 30, "say": ["hello"] * 3}  # it does not wait for the hooks of a last turn
    yield {"script": [tool_call("Agent", description="x", prompt="x", subagent_type="Explore")]}
    yield {
        "env": {"CLAUDE_CODE_ENABLE_TASKS": "1", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"},
        "script": [
            tool_call("TaskCreate", subject="Tidy", description="Tidy up"),
            tool_call("TaskUpdate", taskId="1", status="completed"),
        ],
    }
    yield {
        "flags": [*_mcp_flags("notes"), "--allowedTools", "mcp__notes"],
        "script": [tool_call("mcp__notes__ask")],
        "answer": {"action": "accept", "content": {"title": "a"}},
    }
    yield {
        "flags": bash,
        "files": {
            "project/watched": "",
            "project/.claude/settings.local.json": {},
            "project/change.sh": "sleep 2; echo >> watched; echo >> .claude/settings.local.json; sleep 4",
        },
        "script": [tool_call("Bash", command="sh change.sh")],
    }
    yield {
        "script": [
            tool_call("EnterWorktree", name="copy"),
            tool_call("ExitWorktree", action="remove", discard_changes=True),
        ],
        "flags": ["--allowedTools", "EnterWorktree", "ExitWorktree"],
    }
    yield {
        "files": {"project/sub/a": ""},
        "say": ["hello", {"subtype": "register_repo_root", "directory": "<project>/sub"}, "hello"],
    }
    yield {"flags": ["--permission-mode", "auto"], "script": [tool_call("Bash", command="sh absent.sh")]}


def payloads() -> Json:
    hooks = agent.logging_hooks(list(CLAUDE.events))
    hooks["FileChanged"][0]["matcher"] = "watched"
    make_copy = hooks["WorktreeCreate"][0]["hooks"][0]["command"] + "; mkdir <home>/copy; echo <home>/copy"
    hooks["WorktreeCreate"] = [{"hooks": [{"type": "command", "command": make_copy}]}]
    found: list[Json] = []
    for scene in _scenes():
        with (
            agent.new_machine({"files": {"home/.claude/settings.json": {"hooks": hooks}}}) as machine,
            MockModel(*scene.get("script", [])) as model,
        ):
            flags = ["--permission-mode", "default", *scene.get("flags", [])]
            _converse(machine, model, scene | {"flags": flags})
            found += agent.logged_payloads(machine)
    return {"payloads": agent.distinct(found)}
