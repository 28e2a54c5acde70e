"""Measures the rows that are named, or all, and prints their table. Exits 1 if one misses its target."""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import dispatch, editor, history, idle, memory, processes, rules, scripts, workspace
from benchmarks.figures import HEADER, Row
from benchmarks.sandbox import Sandbox, open_sandbox

_ROWS: dict[str, Callable[[Sandbox], Iterator[Row]]] = {
    "dispatch-1": partial(dispatch.matching, hooks=1, limit=4),
    "dispatch-10": partial(dispatch.matching, hooks=10, limit=2),
    "dispatch-none": dispatch.none_matching,
    "rules-allow": partial(rules.authorize, behavior="allow"),
    "rules-deny": partial(rules.authorize, behavior="deny"),
    "diagnostics": editor.diagnostics,
    "completion-20": partial(editor.completion, handlers=20),
    "completion-200": partial(editor.completion, handlers=200),
    "scaling": editor.scaling,
    "workspace-findings": workspace.findings,
    "workspace-typing": workspace.typing,
    "idle-0": partial(idle.wake_ups, files=0),
    "idle-20": partial(idle.wake_ups, files=20),
    "script-shell": partial(scripts.scaling, language="shell"),
    "script-python": partial(scripts.scaling, language="Python"),
    "script-javascript": partial(scripts.scaling, language="JavaScript"),
    "script-unchanged": scripts.unchanged,
    "script-saves": scripts.saves,
    "start": processes.start,
    "check": processes.check_file,
    "tree": processes.check_tree,
    "relay": processes.relay,
    "relay-run": processes.relay_alone,
    "history": history.history,
    "memory": memory.memory,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="a name, or its start")
    starts = parser.parse_args().rows or [""]
    for start in starts:
        if not any(name.startswith(start) for name in _ROWS):
            parser.error(f"there is no row {start}. The rows are: {', '.join(_ROWS)}")
    print(HEADER, flush=True)
    missed = False
    for name, measure in _ROWS.items():
        if name.startswith(tuple(starts)):
            with open_sandbox() as sandbox:
                for row in measure(sandbox):
                    print(row.markdown(name), flush=True)
                    missed |= row.is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
