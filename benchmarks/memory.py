"""One server's resident memory, over a long day's dispatches and edits."""

from collections.abc import Iterator

from benchmarks.client import serving
from benchmarks.dispatch import dispatcher
from benchmarks.editor import Buffer
from benchmarks.figures import Row
from benchmarks.projects import MISTAKE, write_project
from benchmarks.sandbox import Sandbox

_STAGES, _BURSTS, _BURST = 20, 100, 10


def memory(sandbox: Sandbox) -> Iterator[Row]:
    sizes = []
    with serving(sandbox) as client:
        dispatch = dispatcher(sandbox, client, 1)
        buffer = Buffer(client, write_project(sandbox.project / "edited", 20))
        for _ in range(_STAGES):
            for _ in range(_BURSTS):
                for _ in range(_BURST):
                    dispatch()
                for _ in range(_BURST - 2):
                    client.send(buffer.edit(MISTAKE))
                buffer.to_completion()
                buffer.to_diagnostics()
            sizes.append(sandbox.megabytes(client.pid))
    yield Row("Memory, at its highest", max(sizes), 100, "Budget", 1, "MB")
    work = "Memory after 20,000 dispatches and 20,000 edits"
    yield Row(work, sizes[-1], sizes[_STAGES // 2 - 1], "After half of them", 1.02, "MB")
