"""`hook-lsp history --format json`, over transcripts in which every other call has a failing guard."""

import json
import os
import subprocess
import sys
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime

from benchmarks.figures import Row, expect, timed
from benchmarks.sandbox import HOOK_LSP, Sandbox
from hook_lsp.hosts.claude.transcripts.folders import folder_name


def history(sandbox: Sandbox) -> Iterator[Row]:
    runs = sum(write_conversation(sandbox, number) for number in range(5))
    tenth, _ = _measure(sandbox, runs)
    runs += sum(write_conversation(sandbox, number) for number in range(5, 50))
    whole, megabytes = _measure(sandbox, runs)
    work = f"`hook-lsp history`, 500 MB with {round(runs, -3):,} runs"
    yield Row(work, whole, tenth, "50 MB", 12)
    yield Row(f"{work}, memory", megabytes, 100, "Budget", 1, "MB")


def _measure(sandbox: Sandbox, runs: int) -> tuple[float, float]:
    """The milliseconds, and the most megabytes that were resident."""
    output = sandbox.root / "history.json"
    with output.open("w") as file:
        argv = [HOOK_LSP, "history", "--format", "json"]
        process = subprocess.Popen(argv, stdout=file, cwd=sandbox.project, env=sandbox.env)
        milliseconds, (_, status, usage) = timed(lambda: os.wait4(process.pid, 0))
    process.returncode = os.waitstatus_to_exitcode(status)
    with output.open() as file:
        found = sum('"exitCode": 127' in line for line in file)
    expect((process.returncode, found) == (0, runs), (process.returncode, found))
    return milliseconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def write_conversation(sandbox: Sandbox, number: int, size: int = 10_000_000, start: float = 1.78e9) -> int:
    """Gives the number of its runs. The conversations overlap in time."""
    folder = sandbox.root / "home/.claude/projects" / folder_name(sandbox.project)
    folder.mkdir(parents=True, exist_ok=True)
    calls = 0
    with (folder / f"{number}.jsonl").open("wb") as file:
        while file.tell() < size:
            time = datetime.fromtimestamp(start + number / 100 + calls, UTC).isoformat()
            for line in _lines(f"toolu_{number}_{calls}", fails=calls % 2 == 1):
                common = {"uuid": str(uuid.uuid4()), "timestamp": time, "cwd": str(sandbox.project)}
                file.write(json.dumps(line | common).encode() + b"\n")
            calls += 1
    return calls // 2


def _lines(call: str, *, fails: bool) -> Iterator[dict[str, object]]:
    use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": f"grep -r {call} src"}}
    yield {"type": "assistant", "message": {"content": [use]}}
    if fails:
        hook = {"hookEvent": "PreToolUse", "toolUseID": call, "command": "./guard.sh", "durationMs": 4}
        failure = {"type": "hook_non_blocking_error", "exitCode": 127, "stderr": "./guard.sh: not found"}
        yield {"type": "attachment", "attachment": hook | failure}
    result = {"type": "tool_result", "tool_use_id": call, "content": "src/a.py: a line of code\n" * 20}
    yield {"type": "user", "message": {"content": [result]}}
