"""Drives the real GitHub Copilot CLI in prompt mode, where it refuses whatever would need a prompt."""

import json
import subprocess
from dataclasses import replace

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts.copilot import COPILOT
from tools.recording import agent
from tools.recording.agent import Machine, Turn, tool_call
from tools.recording.mock_model import MockModel, Step

PROGRAM = "@github/copilot-*-*/copilot"
_OUTPUT = ["--output-format", "json", "--stream", "off"]
FLAGS = [*_OUTPUT, "--trust-folder"]
_CANNOT_ASK = "no interactive user response"
_HOOK_ASKS = "unable to ask user"
_MODES = {"default": [], "bypassPermissions": ["--allow-all"], "acceptEdits": ["--allow-tool", "write"]}
_SUBAGENT = tool_call("task", name="n", description="x", prompt="x", agent_type="explore")
_WITNESS = {"hooks": {"postToolUse": [{"bash": "cat > <home>/used.json"}]}}


def environment(model: MockModel) -> dict[str, str]:
    return {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1",
        "COPILOT_MODEL": "mock",
        "COPILOT_CACHE_HOME": str(agent.ROOT / "dist/copilot-cache"),  # or it unpacks itself into each home
    }


def _run(machine: Machine, steps: list[Step], *flags: str, env: Json | None = None) -> tuple[MockModel, str]:
    with MockModel(*steps) as model:
        done = subprocess.run(
            [agent.installed(PROGRAM), *flags],
            cwd=machine.project,
            env=machine.env | machine.expand(env or {}) | environment(model),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=agent.PATIENCE,
        )
    if not done.stdout:
        raise InputError(f"Copilot CLI exited with {done.returncode}: {done.stderr.strip()[-300:]}")
    return model, done.stdout


def version() -> str:
    with agent.new_machine({}) as machine:
        return _run(machine, [], "--version")[1].splitlines()[0].split()[-1].rstrip(".")


def _model_call(machine: Machine, call: Json) -> Json:
    """A call as the model makes it, which is not how a permission names it."""
    name, arguments = call["tool_name"].replace("/", "-"), call["tool_input"]
    if name == "bash":
        arguments = {"description": "x"} | arguments
    elif "diff" in arguments and "create file" in arguments["diff"]:
        return tool_call("create", path=arguments["file_path"], file_text="x")
    elif "diff" in arguments:
        machine.write(arguments["file_path"], "x")
        return tool_call("edit", path=arguments["file_path"], old_str="x", new_str="y")
    return {"tool_name": name, "tool_input": arguments}


def _converse(machine: Machine, calls: list[Json], *flags: str, env: Json | None = None) -> MockModel:
    steps = [_model_call(machine, each) for each in calls]
    if servers := [parts[0] for each in steps if (parts := COPILOT.mcp.split(each["tool_name"]))]:
        machine.write("home/server.py", agent.MCP_SERVER.read_text())
        entry = {"command": "python3", "args": ["<home>/server.py"], "tools": ["*"]}
        machine.write("home/.copilot/mcp-config.json", {"mcpServers": dict.fromkeys(servers, entry)})
    if any(each["tool_name"] in ("apply_patch", "rg") for each in steps):
        flags += ("--model", "gpt-5.4")
    return _run(machine, [*steps], "-p", "hello", *FLAGS, *flags, env=env)[0]


def _compact(machine: Machine) -> MockModel:
    """A conversation that is picked up again takes its trust only from the file."""
    machine.write("home/.copilot/config.json", {"trustedFolders": ["<project>"]})
    return _run(machine, [], "-p", "/compact", "--continue", *_OUTPUT)[0]


def play(machine: Machine, case: Json, calls: list[Json], *, permitted: bool) -> Turn:
    event, flags = case.get("event", "").lower(), ["--allow-all-tools"] if permitted else []
    calls = [_SUBAGENT] if event.startswith("subagent") else calls
    if event == "precompact":
        _converse(machine, [])
        model = _compact(machine)
    else:
        model = _converse(machine, calls, *flags, env=case.get("env"))
    is_asked = _CANNOT_ASK in model.told or _HOOK_ASKS in model.told
    turn = Turn(
        model, [calls[0]["tool_input"]] if is_asked else [], not (is_asked or agent.probe_ran(machine))
    )
    may_rewrite = any(key in json.dumps(case.get("files")) for key in ("modifiedArgs", "updatedInput"))
    return replace(turn, rewrite=_rewrite(case, calls)) if may_rewrite and not permitted else turn


def _rewrite(case: Json, calls: list[Json]) -> Json | None:
    """Only a call that runs shows its input, so the case is played again with permission."""
    with agent.new_machine(case) as machine:
        machine.write("home/.copilot/hooks/witness.json", _WITNESS)
        _converse(machine, calls, "--allow-all-tools")
        if not (machine.project / "rewritten").exists():
            return None
        used: Json = json.loads((machine.home / "used.json").read_text())["toolArgs"]
        return used


def decision(case: Json, call: Json, machine: Machine, turn: Turn) -> str:
    if _HOOK_ASKS in turn.model.told:
        return "ask"
    return "none" if turn.asked else "block" if turn.refused else "allow"


def outcome(machine: Machine, case: Json, call: Json) -> str:
    result = _converse(machine, [call], *_MODES[case.get("mode", "default")]).told
    if _CANNOT_ASK in result or _HOOK_ASKS in result:
        return "ask"
    return "block" if "Denied by" in result or "Permission denied by" in result else "allow"


def payloads() -> Json:
    """Most payloads do not name their event, so each is kept under the event whose hook got it."""
    hooks = {name: [{"bash": f"cat > $(mktemp <home>/{name}.XXXXXX)"}] for name in COPILOT.events}
    slow = tool_call("bash", command="sleep 1", mode="async")
    calls = [
        tool_call("bash", command=agent.PROBE),
        tool_call("view", path="absent"),
        tool_call("notes-add"),
        slow,
        tool_call("bash", command="sleep 2"),
        _SUBAGENT,
    ]
    with agent.new_machine({"files": {"home/.copilot/hooks/log.json": {"hooks": hooks}}}) as machine:
        offered = _converse(machine, calls, "--allow-all-tools").requests[0]["tools"]
        _compact(machine)
        _run(machine, [400], "-p", "hello", *FLAGS)
        sent = {name: _sent(machine, name) for name in COPILOT.events}
    tools = {}
    for tool in (each["function"] for each in offered if not COPILOT.mcp.split(each["function"]["name"])):
        types = {name: each.get("type") for name, each in tool["parameters"].get("properties", {}).items()}
        tools[tool["name"]] = {"types": types, "required": tool["parameters"].get("required", [])}
    return {"byEvent": {name: each for name, each in sent.items() if each}, "tools": tools}


def _sent(machine: Machine, event: str) -> list[Json]:
    """One payload for each set of keys."""
    files = sorted(machine.home.glob(f"{event}.*"), key=lambda each: each.stat().st_mtime_ns, reverse=True)
    found = [json.loads(machine.anonymize(text)) for each in files if (text := each.read_text())]
    for error in (each["error"] for each in found if isinstance(each.get("error"), dict)):
        error |= dict.fromkeys(error.keys() & {"message", "stack"}, "(shortened)")
    first = {tuple(sorted(each)): each for each in found}
    return [first[keys] for keys in sorted(first)]
