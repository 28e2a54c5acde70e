"""Plays a conformance case through a real agent, and gives what the case may expect."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from hook_lsp.base.errors import InputError
from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS
from hook_lsp.model.event import EventKind, Role
from hook_lsp.model.payload import Payload
from hook_lsp.model.tool import Argument, ToolKind
from tools.recording import claude, codex, copilot, gemini
from tools.recording.agent import PROBE, REWRITTEN, Agent, Machine, new_machine, tool_call

AGENTS: Mapping[str, Agent] = {"claude": claude, "gemini": gemini, "codex": codex, "copilot": copilot}
_GATES = (EventKind.BEFORE_TOOL, EventKind.PERMISSION_REQUEST)
_NEED_NO_CALL = (EventKind.SESSION_START, EventKind.SESSION_END, EventKind.PROMPT, EventKind.STOP)


def read_cases(path: Path) -> tuple[Json, list[Json]]:
    """The first line of a file, and its cases."""
    head, *cases = map(json.loads, path.read_text(encoding="utf-8").rstrip("\n").split("\n"))
    return head, cases


def observe(head: Json, case: Json) -> Json:
    case = head | case | {"files": head["files"] | case.get("files", {})}
    for kind, play in {"event": _run, "check": _check, "call": _call}.items():
        if kind in case:
            with new_machine(case) as machine:
                seen: Json = json.loads(machine.anonymize(json.dumps(play(machine, case))))
                return seen
    raise InputError("A case needs an `event`, a `check` or a `call`.")


def _shell(case: Json, command: str) -> Json:
    tool = HOSTS[case["host"]].tool_of(ToolKind.SHELL)
    assert tool
    return tool_call(tool.name, command=command)


def _prepare(machine: Machine, case: Json, call: Json) -> Json:
    """The call with its paths filled in. A file that it reads or edits is made, if the case has none."""
    expanded: Json = machine.expand(call)
    tool, arguments = HOSTS[case["host"]].tool(call["tool_name"]), expanded["tool_input"]
    name = (
        tool.get(arguments, Argument.PATH) if tool and tool.kind in (ToolKind.READ, ToolKind.EDIT) else None
    )
    if tool and name and not (machine.project / name).exists():
        old = tool.get(arguments, Argument.OLD_TEXT)
        machine.write(str(machine.project / name), "plain_content" if old is None else old)
    return expanded


def _logged_by_others(case: Json) -> set[str]:
    """The lines of `ran` that only hooks of other events write. A whole turn fires those too."""
    own: set[str] = set()
    others: set[str] = set()
    host = HOSTS[case["host"]]
    fired = {each.name for each in host.spellings(host.event(case["event"]))}
    for file in case["files"].values():
        if isinstance(file, dict) and isinstance(file.get("hooks"), dict):
            for event in file["hooks"].keys() & host.events.keys():
                lines = re.findall(r"echo (\S+) >> ran", json.dumps(file["hooks"][event]))
                (own if event in fired else others).update(lines)
    return others - own


def _run(machine: Machine, case: Json) -> Json:
    agent, given = AGENTS[case["host"]], case["input"]
    payload = Payload(HOSTS[case["host"]].event(case["event"]), given)
    kind, arguments = payload.event.kind, payload.get(Role.ARGUMENTS)
    call = _shell(case, PROBE) if arguments is None else {"tool_name": payload.tool, "tool_input": arguments}
    if kind is not EventKind.TOOL_FAILURE:
        call = _prepare(machine, case, call)
    else:  # a file that it reads stays missing
        call = machine.expand(call) if "path" in call["tool_input"] else _shell(case, "exit 7")
    calls = [] if kind in _NEED_NO_CALL or case["event"] == "BeforeModel" else [call]
    permitted = kind not in _GATES and case["event"] != "Interrupt"
    turn = agent.play(machine, case, calls, permitted=permitted)
    requests = len(turn.model.requests)
    seen: Json = {
        "ran": sorted(each for each in machine.lines("ran") if each not in _logged_by_others(case)),
        "toModel": sorted(set(re.findall("SAID_[A-Z]+", turn.model.told))),
    }
    if kind is EventKind.STOP:
        return seen | {"keepsWorking": requests > 1}
    if not calls:
        return seen | {"proceeds": requests > 0}
    seen["continue"] = requests > 1 or turn.deferred or (bool(turn.asked) and not turn.refused)
    if kind in _GATES and (arguments is None or payload.arguments.get("command") == PROBE):
        seen["decision"] = agent.decision(case, call, machine, turn)
        changed = next((each for each in turn.asked if each != call["tool_input"]), None)
        changed = {"command": REWRITTEN} if (machine.project / "rewritten").exists() else changed
        seen["updatedInput"] = turn.rewrite or changed
    elif kind is EventKind.AFTER_TOOL and "plain_content" in json.dumps(given):
        seen["decision"] = "none" if "plain_content" in turn.model.told else "block"
    return seen


def _check(machine: Machine, case: Json) -> Json:
    """One hook in the file logs `witness`, and the hook with the mistake logs `subject`."""
    needs_prompt = "PermissionRequest" in json.dumps(case["files"])
    calls = [*case.get("before", []), _shell(case, PROBE)]  # `before` starts a skill or a subagent
    AGENTS[case["host"]].play(machine, case, calls, permitted=not needs_prompt)
    ran = machine.lines("ran")
    return {"lost": "file" if "witness" not in ran else "nothing" if "subject" in ran else "hook"}


def _call(machine: Machine, case: Json) -> Json:
    return {"outcome": AGENTS[case["host"]].outcome(machine, case, machine.expand(case["call"]))}
