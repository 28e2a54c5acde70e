"""How often a server wakes while nothing happens."""

import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.client import serving
from benchmarks.dispatch import dispatcher
from benchmarks.editor import Buffer
from benchmarks.figures import Row
from benchmarks.history import write_conversation
from benchmarks.projects import write_project
from benchmarks.sandbox import Sandbox

_SETTLING_SECONDS, _SECONDS = 5, 10


def wake_ups(sandbox: Sandbox, files: int) -> Iterator[Row]:
    """The client watches no files, so the server also has to repeat its walk."""
    if sys.platform != "linux":
        return
    paths = [write_project(sandbox.project / f"package-{number}", 20) for number in range(20)]
    write_conversation(sandbox, 0, size=100_000, start=time.time() - 3600)
    with serving(sandbox) as client:
        for _ in range(10):
            dispatch = dispatcher(sandbox, client, 1)
            dispatch()
        buffers = [Buffer(client, path) for path in paths[:files]]
        while len(client.diagnostics.keys() | {each.as_uri() for each in paths[:files]}) < len(paths):
            client.wait_for(lambda _message: True)
        while not client.call("hooks/history", recorded=True)["recorded"]:
            time.sleep(1)
        time.sleep(_SETTLING_SECONDS)
        before = _switches(client.pid)
        time.sleep(_SECONDS)
        after = _switches(client.pid)
        for trial in (dispatch, *(each.to_diagnostics for each in buffers[:1])):  # a dead server is quiet too
            trial()
    rate = sum(count - before.get(thread, 0) for thread, count in after.items()) / _SECONDS
    yield Row(f"Wake-ups when idle, 10 conversations, {files} open files", rate, 5, "Budget", 1, "a second")


def _switches(pid: int) -> dict[str, int]:
    """By thread, how often it has gone to sleep. Being preempted is no wake-up, and depends on the load."""
    statuses = {each.parent.name: each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/status")}
    counts = {
        name: re.findall(r"\nvoluntary_ctxt_switches:\s*(\d+)", text) for name, text in statuses.items()
    }
    return {name: int(count) for name, [count] in counts.items()}
