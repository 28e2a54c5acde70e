"""The round trip of `hooks/dispatch`, beside starting the same commands with no runtime at all."""

import json
import subprocess
from collections.abc import Iterator

from benchmarks.client import Client, serving
from benchmarks.figures import Row, Trial, expect, medians, timed
from benchmarks.sandbox import Sandbox, write
from hook_lsp.base.wire import Json
from hook_lsp.hosts import HOSTS

_HOST = HOSTS["claude"]
_INPUT = {"tool_name": "Bash", "tool_input": {"command": "git status --short"}, "tool_use_id": "call-1"}


def matching(sandbox: Sandbox, hooks: int, limit: float) -> Iterator[Row]:
    with serving(sandbox) as client:
        times = medians(dispatcher(sandbox, client, hooks), spawner(sandbox, hooks), 300, 30)
    if hooks == 1:
        yield Row("`hooks/dispatch`, 1 no-op hook", *times, "Bare spawn", limit)
    else:
        yield Row(f"`hooks/dispatch`, {hooks} no-op hooks", *times, "Bare spawns", limit)


def none_matching(sandbox: Sandbox) -> Iterator[Row]:
    with serving(sandbox) as client:
        times = medians(dispatcher(sandbox, client, 0, others=200), spawner(sandbox, 1), 300, 30)
    yield Row("`hooks/dispatch`, none of 200 matches", *times, "Bare spawn", 1)


def dispatcher(sandbox: Sandbox, client: Client, hooks: int, others: int = 0) -> Trial:
    """Opens a conversation in which so many hooks match a Bash call, and so many others do not."""
    matchers = ("Edit|Write", "Read", "mcp__server{}__.*", "mcp__server{}__query")
    groups = [_group("Bash", number) for number in range(hooks)]
    groups += [_group(matchers[number % 4].format(number), hooks + number) for number in range(others)]
    settings = write(sandbox.root / "hooks.json", json.dumps({"hooks": {"PreToolUse": groups}}, indent=2))
    session = client.call(
        "hooks/session/open", host=_HOST.name, workspace=sandbox.project.as_uri(), settings=[str(settings)]
    )["sessionId"]
    listed = client.call("hooks/list", sessionId=session)["hooks"]
    expect(sum(each["skipped"] is None for each in listed) == hooks + others, listed)

    def trial() -> float:
        milliseconds, verdict = timed(
            lambda: client.call("hooks/dispatch", sessionId=session, event="PreToolUse", input=_INPUT)
        )
        said = [run["stderr"].strip() for run in verdict["runs"] if run["status"] == "completed"]
        expect(said == [str(number) for number in range(hooks)] and not verdict["warnings"], verdict)
        return milliseconds

    return trial


def _group(matcher: str, number: int) -> Json:
    return {"matcher": matcher, "hooks": [{"type": "command", "command": _command(number)}]}


def _command(number: int) -> str:
    """A shell builtin, which does no more than prove that it ran."""
    return f"echo {number} >&2"


def spawner(sandbox: Sandbox, count: int) -> Trial:
    pipe, payload = subprocess.PIPE, json.dumps(_INPUT).encode()

    def work() -> list[bytes]:
        running = [
            subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=sandbox.project, env=sandbox.env)
            for argv in ([_HOST.shell, "-c", _command(number)] for number in range(count))
        ]
        return [process.communicate(payload)[1] for process in running]

    def trial() -> float:
        milliseconds, said = timed(work)
        expect(said == [b"%d\n" % number for number in range(count)], said)
        return milliseconds

    return trial
