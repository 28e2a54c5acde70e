"""Drives the real Gemini CLI: headless, or in a terminal where its prompts matter."""

import json
import os
import pty
import select
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts.gemini import GEMINI
from tools.recording import agent
from tools.recording.agent import Machine, Turn, tool_call
from tools.recording.mock_model import MockModel

SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
"""These keep it off the network."""
_USER_FILE = "home/.gemini/settings.json"
_BAD_SETTINGS = 52
_MODEL = ["--model", "gemini-2.5-pro"]
_MODES = {"default": "default", "acceptEdits": "auto_edit", "plan": "plan", "bypassPermissions": "yolo"}
_TRUST = {"GEMINI_CLI_TRUST_WORKSPACE": "true"}


def environment(model: MockModel, home: Path) -> dict[str, str]:
    return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": model.url, **_no_system_files(home)}


def _no_system_files(home: Path) -> dict[str, str]:
    return {f"GEMINI_CLI_SYSTEM_{each}_PATH": str(home / "absent.json") for each in ("SETTINGS", "DEFAULTS")}


def _launch(machine: Machine, flags: list[str], env: dict[str, str]) -> Json:
    fast = {"GEMINI_CLI_NO_RELAUNCH": "true", "NODE_COMPILE_CACHE": str(agent.ROOT / "dist/node-cache")}
    return {
        "args": [shutil.which("node") or "node", agent.installed(".bin/gemini"), *flags],
        "cwd": machine.project,
        "env": machine.env | fast | _no_system_files(machine.home) | env,
    }


def _run(machine: Machine, flags: list[str], env: dict[str, str]) -> subprocess.CompletedProcess[str]:
    launch = _launch(machine, flags, env)
    return subprocess.run(
        **launch, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=agent.PATIENCE
    )


def _run_in_terminal(launch: Json, until: Callable[[], bool]) -> None:
    screen, terminal = pty.openpty()
    deadline = time.monotonic() + agent.PATIENCE
    with subprocess.Popen(**launch, stdin=terminal, stdout=terminal, stderr=terminal) as process:
        try:
            while not until():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise InputError("Gemini CLI neither asked about the call nor answered it.")
                if select.select([screen], [], [], 0.1)[0]:
                    os.read(screen, 65536)  # a full terminal would stall it
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)


def version() -> str:
    with agent.new_machine({}) as machine:
        return _run(machine, ["--version"], {}).stdout.strip()


def play(machine: Machine, case: Json, calls: list[Json], *, permitted: bool) -> Turn:
    """The calls are always permitted: headless, it offers the model no tool that would need a prompt."""
    given, user = case.get("input", {}), machine.root / _USER_FILE
    settings: Json = dict(SETTINGS)
    if server := given.get("mcp_context", {}).get("server_name"):
        machine.write("home/server.py", agent.MCP_SERVER.read_text())
        settings["mcpServers"] = {server: {"command": "python3", "args": ["<home>/server.py"]}}
    with suppress(ValueError):  # a broken file stays as it is
        own = json.loads(user.read_text()) if user.exists() else {}
        if case.get("event") == "Notification":  # only a hook can bring a prompt about
            asks = {"type": "command", "command": """echo '{"decision": "ask"}'"""}
            own.setdefault("hooks", {}).setdefault("BeforeTool", []).append({"hooks": [asks]})
        machine.write(_USER_FILE, settings | own)
    flags = ["--prompt", "hello", *_MODEL, "--output-format", "stream-json", "--yolo"]
    with MockModel(*calls) as model:
        env = machine.expand(case.get("env", {})) | environment(model, machine.home) | _TRUST
        if given.get("source") == "resume":
            _run(machine, flags, env)
            machine.write("project/ran", "")
            flags += ["--resume", "latest"]
        done = _run(machine, flags, env)
    lines = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    if not lines and done.returncode not in (0, _BAD_SETTINGS):
        raise InputError(f"Gemini CLI exited with {done.returncode}: {done.stderr.strip()[-300:]}")
    kinds = {line["type"] for line in lines}
    at_prompt = "tool_use" in kinds and not kinds & {"tool_result", "result"}  # it exits at a prompt
    refused = any(line["type"] == "tool_result" and line["status"] == "error" for line in lines)
    return Turn(model, [calls[0]["tool_input"]] if at_prompt else [], refused)


def decision(case: Json, call: Json, machine: Machine, turn: Turn) -> str:
    return "ask" if turn.asked else "block" if turn.refused else "none"


def outcome(machine: Machine, case: Json, call: Json) -> str:
    """Headless, it would refuse what it asks about in a terminal. A Notification hook shows the prompt."""
    machine.write(_USER_FILE, SETTINGS | {"hooks": agent.logging_hooks(["Notification"])})
    flags = ["--prompt-interactive", "hello", *_MODEL, "--approval-mode", _MODES[case.get("mode", "default")]]
    with MockModel(call) as model:
        launch = _launch(machine, flags, environment(model, machine.home) | _TRUST)
        _run_in_terminal(launch, lambda: len(model.requests) > 1 or any(machine.home.glob("payload.*")))
    if len(model.requests) == 1:
        return "ask"
    parts = model.requests[1]["contents"][-1]["parts"]
    return "block" if "error" in parts[0]["functionResponse"]["response"] else "allow"


def payloads() -> Json:
    probe = tool_call("run_shell_command", command=agent.PROBE)
    files = {_USER_FILE: {"hooks": agent.logging_hooks(list(GEMINI.events))}}
    scenes: list[tuple[Json, list[Json]]] = [
        ({"input": {"mcp_context": {"server_name": "notes"}}}, [probe, tool_call("mcp_notes_add")]),
        ({"event": "Notification"}, [probe]),
    ]
    found: list[Json] = []
    for case, calls in scenes:
        with agent.new_machine({"files": files}) as machine:
            turn = play(machine, case, calls, permitted=True)
            found += agent.logged_payloads(machine)
    for each in found:
        for message in each.get("llm_request", {}).get("messages", []):
            message["content"] = "(shortened)"  # it is the vendor's text, and describes the machine
    tools = {}
    for tool in turn.model.requests[0]["tools"][0]["functionDeclarations"]:
        schema = tool["parametersJsonSchema"]
        types = {name: each.get("type") for name, each in schema.get("properties", {}).items()}
        tools[tool["name"]] = {"types": types, "required": schema.get("required", [])}
    return {"payloads": agent.distinct(found), "tools": tools}
