"""Drives the real Codex CLI through `codex app-server`, which also lets a script approve hooks."""

import json
import shlex
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts.codex import CODEX
from tools.recording import agent
from tools.recording.agent import Machine, Turn, tool_call
from tools.recording.mock_model import MockModel

PROGRAM = "@openai/codex-*/vendor/*/bin/codex"
_OFFLINE = ("features.plugins=false", "features.apps=false", "analytics.enabled=false")
_PATCH = "*** Begin Patch\n*** Add File: new.py\n+x\n*** End Patch\n"
_NO_SANDBOX = "danger-full-access"
_SPAWN = tool_call("spawn_agent", message="x")


class Refused(InputError):
    """Codex did not start, or answered a request with an error."""


class Client:
    """Every permission prompt is recorded, and refused unless `approves`."""

    def __init__(self, process: "subprocess.Popen[str]", *, approves: bool) -> None:
        self._process, self._approves = process, approves
        self.lines: list[Json] = []
        self.prompts: list[Json] = []

    def send(self, **line: object) -> None:
        with suppress(BrokenPipeError):  # `until` then says that it has ended
            print(json.dumps(line), file=self._process.stdin, flush=True)

    def until(self, is_wanted: Callable[[Json], bool]) -> Json:
        for text in self._process.stdout or ():
            line: Json = json.loads(text)
            self.lines.append(line)
            if is_wanted(line):
                return line
            if "method" in line and "id" in line:
                self.prompts.append(line["params"])
                key = "action" if "elicitation" in line["method"] else "decision"
                self.send(id=line["id"], result={key: "accept" if self._approves else "decline"})
        raise Refused("Codex ended early.")

    def ask(self, method: str, **params: object) -> Json:
        self.send(id=method, method=method, params=params)
        answer = self.until(lambda line: line.get("id") == method)
        if "error" in answer:
            raise Refused(answer["error"]["message"])
        result: Json = answer["result"]
        return result

    def hooks(self, folder: Path) -> list[Json]:
        return list(self.ask("hooks/list", cwds=[str(folder)])["data"][0]["hooks"])

    def trust(self, *folders: Path) -> None:
        self._save("projects", {str(each): {"trust_level": "trusted"} for each in folders})

    def approve_hooks(self, folder: Path) -> None:
        """As a person does with /hooks."""
        self._save("hooks.state", {x["key"]: {"trusted_hash": x["currentHash"]} for x in self.hooks(folder)})

    def finish_turns(self) -> None:
        """Waits for the turn that was just asked for, and for those of its subagents."""

        def count(method: str) -> int:
            return sum(each.get("method") == method for each in self.lines)

        def spawned() -> int:
            items = (x["params"]["item"] for x in self.lines if x.get("method") == "item/completed")
            return sum(len(each["receiverThreadIds"]) for each in items if each.get("tool") == "spawnAgent")

        wanted = count("turn/completed") + 1 - spawned()
        self.until(lambda _: count("turn/completed") >= wanted + spawned())

    def _save(self, key: str, value: Json) -> None:
        self.ask("config/batchWrite", edits=[{"keyPath": key, "value": value, "mergeStrategy": "upsert"}])


def model_flags(model: MockModel, *settings: str) -> list[str]:
    """`settings` are more lines of TOML that override config.toml."""
    provider = f'{{name="mock", base_url="{model.url}/v1", env_key="MOCK_KEY", wire_api="responses"}}'
    fixed = ('model="gpt-5.5"', 'model_provider="mock"', f"model_providers.mock={provider}", *_OFFLINE)
    return [word for each in (*fixed, *settings) for word in ("-c", each)]


@contextmanager
def start(machine: Machine, model: MockModel, case: Json, *settings: str) -> Iterator[Client]:
    (machine.home / CODEX.folder).mkdir(exist_ok=True)
    with subprocess.Popen(
        [agent.installed(PROGRAM), "app-server", *model_flags(model, *settings)],
        cwd=_folder(machine, case),
        env=machine.env | machine.expand(case.get("env", {})) | {"MOCK_KEY": "dummy"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    ) as process:
        watchdog = threading.Timer(agent.PATIENCE, process.kill)
        watchdog.start()
        try:
            client = Client(process, approves=bool(case.get("approves")))
            client.ask("initialize", clientInfo={"name": "recorder", "version": "1"})
            client.send(method="initialized")
            yield client
        finally:
            process.communicate()  # the end of its input ends the conversation
            watchdog.cancel()


def model_call(call: Json) -> Json:
    """A call as the model makes it, which is not how hooks see it."""
    name, arguments = call["tool_name"], call["tool_input"]
    if name == "Bash":
        return tool_call("exec_command", cmd=arguments["command"], login=False)
    if name == "apply_patch":
        return {"tool_name": name, "tool_input": arguments["command"]}
    if parts := CODEX.mcp.split(name):
        return {"namespace": f"mcp__{parts[0]}", "tool_name": parts[1], "tool_input": arguments}
    return call | ({"namespace": "multi_agent_v1"} if name == "spawn_agent" else {})


def _folder(machine: Machine, case: Json) -> Path:
    flags = machine.expand(case.get("flags", []))
    return Path(flags[flags.index("--project") + 1]) if "--project" in flags else machine.project


def servers(machine: Machine, calls: Sequence[Json]) -> Iterator[str]:
    for server, _ in filter(None, (CODEX.mcp.split(each["tool_name"]) for each in calls)):
        machine.write("home/server.py", agent.MCP_SERVER.read_text())
        script = json.dumps(str(machine.home / "server.py"))
        yield f'mcp_servers.{server.replace("_", "-")}={{command="python3", args=[{script}], required=true}}'


def version() -> str:
    with agent.new_machine({}) as machine:
        command = [agent.installed(PROGRAM), "--version"]
        return subprocess.run(command, env=machine.env, capture_output=True, text=True).stdout.split()[-1]


def play(machine: Machine, case: Json, calls: list[Json], *, permitted: bool) -> Turn:
    """The project is trusted and its hooks are approved. Calls run outside the sandbox."""
    event, folder = case.get("event", ""), _folder(machine, case)
    calls = [_SPAWN] if event.startswith("Subagent") else calls
    with MockModel(*map(model_call, calls)) as model:
        asked: list[Json] = []
        with suppress(Refused), start(machine, model, case, *servers(machine, calls)) as client:
            client.trust(machine.project, folder)
            client.approve_hooks(folder)
            policy = "on-request" if permitted and event != "Interrupt" else "untrusted"
            converse(client, folder, event, approvalPolicy=policy, sandbox=case.get("sandbox", _NO_SANDBOX))
            asked = [_asked_about(each, calls) for each in client.prompts]
    return Turn(model, asked, refused=not asked and not agent.probe_ran(machine))


def converse(client: Client, folder: Path, event: str, **options: str) -> None:
    thread = client.ask("thread/start", cwd=str(folder), **options)["thread"]["id"]
    turn = client.ask("turn/start", threadId=thread, input=[{"type": "text", "text": "hello"}])["turn"]
    if event == "Interrupt":  # while it waits at the prompt
        client.until(lambda line: line.get("method", "").endswith("requestApproval"))
        client.send(id="stop", method="turn/interrupt", params={"threadId": thread, "turnId": turn["id"]})
    client.finish_turns()
    if event.endswith("Compact"):
        client.send(id="compact", method="thread/compact/start", params={"threadId": thread})
        client.finish_turns()


def _asked_about(prompt: Json, calls: Sequence[Json]) -> Json:
    """A prompt about a command has the whole line of the shell, and one about a patch has no input."""
    if "command" in prompt:
        return {"command": shlex.split(prompt["command"])[-1]}
    return next((dict(each["tool_input"]) for each in calls if each["tool_name"] != "Bash"), {})


def decision(case: Json, call: Json, machine: Machine, turn: Turn) -> str:
    return "none" if turn.asked else "block" if turn.refused else "allow"


def outcome(machine: Machine, case: Json, call: Json) -> str:
    turn = play(machine, case | {"sandbox": "workspace-write"}, [call], permitted=True)
    return "ask" if turn.asked else "block" if "blocked by PreToolUse hook" in turn.model.told else "allow"


def payloads() -> Json:
    probe, patch = tool_call("Bash", command=agent.PROBE), tool_call("apply_patch", command=_PATCH)
    in_shell = tool_call("Bash", command=f"apply_patch <<'EOF'\n{_PATCH}EOF")
    files = {"home/.codex/hooks.json": {"hooks": agent.logging_hooks(list(CODEX.events))}}
    scenes = [
        ("PreCompact", [probe, patch, in_shell, tool_call("mcp__notes__add")]),
        ("SubagentStop", []),
        ("Interrupt", [probe]),
    ]
    found: list[Json] = []
    for event, calls in scenes:
        with agent.new_machine({"files": files}) as machine:
            play(machine, {"event": event}, calls, permitted=True)
            found += agent.logged_payloads(machine)
    return {"payloads": agent.distinct(found)}
