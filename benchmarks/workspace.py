"""The findings of a whole marketplace, none of whose files is open, and typing while they are made."""

import json
import statistics
import time
from collections.abc import Callable, Iterator, Sequence

from benchmarks.client import Client, serving
from benchmarks.editor import Buffer
from benchmarks.figures import Row, expect, medians, timed
from benchmarks.projects import write_plugin, write_project
from benchmarks.sandbox import Sandbox, write

_BURSTS, _KEYS = 5, 10
_PAUSE_SECONDS, _GAP_SECONDS = 0.6, 0.05
"""Before a burst, and before each edit. As two servers take turns, each gets about seven keys a second."""


def findings(sandbox: Sandbox) -> Iterator[Row]:
    def trial(plugins: int) -> Callable[[], float]:
        (root := sandbox.root / str(plugins)).mkdir()
        expected = _write_marketplace(own := Sandbox(root), plugins)

        def run() -> float:
            with serving(own) as client:
                return timed(lambda: _wait_for(client, expected))[0]

        return run

    yield Row(
        "Findings of a whole workspace, 500 plugins", *medians(trial(500), trial(50), 3, 0), "50 plugins", 12
    )


def typing(sandbox: Sandbox) -> Iterator[Row]:
    """The other side is the same edit in a second server, which has nothing else to check."""
    (root := sandbox.root / "alone").mkdir()
    alone, expected = Sandbox(root), _write_marketplace(sandbox, 500)
    paths = [write_project(each.project, 20) for each in (sandbox, alone)]
    for what, edit in (("diagnostics", Buffer.to_diagnostics), ("completion", Buffer.to_completion_at_rest)):
        with serving(sandbox) as busy, serving(alone) as other:
            buffers = Buffer(busy, paths[0]), Buffer(other, paths[1])
            times = [each for _ in range(_BURSTS) for each in _burst(buffers, edit)]
            # The check has got on, and has lasted through all the edits.
            expect(0 < len(busy.diagnostics) < len(expected), len(busy.diagnostics))
        work = f"Edit to {what} while 500 plugins are checked"
        meanwhile, otherwise = (statistics.quantiles(each, n=10) for each in zip(*times, strict=True))
        yield Row(work, meanwhile[4], otherwise[4], "No plugins", 1.25)
        yield Row(f"{work}, 9th decile", meanwhile[8], otherwise[8], "No plugins", None)


def _burst(buffers: Sequence[Buffer], edit: Callable[[Buffer], float]) -> Iterator[list[float]]:
    def type_in(buffer: Buffer) -> float:
        time.sleep(_GAP_SECONDS)
        return edit(buffer)

    time.sleep(_PAUSE_SECONDS)
    return (list(map(type_in, buffers)) for _ in range(_KEYS))


def _wait_for(client: Client, expected: set[str]) -> None:
    while len(client.diagnostics) < len(expected):
        client.wait_for(lambda _message: True)
    expect(client.diagnostics.keys() == expected, client.diagnostics.keys() ^ expected)
    expect(all(len(each["diagnostics"]) == 1 for each in client.diagnostics.values()), client.diagnostics)


def _write_marketplace(sandbox: Sandbox, plugins: int) -> set[str]:
    """Gives the URIs of the hook files, which have one mistake each."""
    names = [f"plugin-{number}" for number in range(plugins)]
    entries = [{"name": name, "source": f"./plugins/{name}"} for name in names]
    catalogue = {"name": "market", "owner": {"name": "Example"}, "plugins": entries}
    write(sandbox.project / ".claude-plugin/marketplace.json", json.dumps(catalogue, indent=2))
    folder = sandbox.project / "plugins"
    return {write_plugin(folder / name, 4 * number).as_uri() for number, name in enumerate(names)}
