"""Inlay hints for a handler: the timeout that it really gets, and how its last run went."""

import re
from collections.abc import Iterator, Mapping

from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layouts import in_time_units
from hook_lsp.ide.navigation import extent
from hook_lsp.model.handler import Option
from hook_lsp.model.verdict import Run

_LINE = re.compile(r"[^\r\n]*")
_UNITS = {1: ("s", 60), 0.001: ("ms", 1)}
"""Maps a time unit's length in seconds to its name, and the seconds from which a larger unit reads better."""


@frozen
class Hint:
    offset: int
    text: str


def hints(file: HookFile, last_runs: Mapping[Hook, Run]) -> Iterator[Hint]:
    tree = file.document.tree
    for hook in file.hooks:
        first_line = _LINE.match(tree.text, *extent(tree, hook.node))
        assert first_line
        written, real = hook.handler.node_of(Option.TIMEOUT), duration(hook.timeout)
        if written is None:
            yield Hint(first_line.end(), f"timeout {real}")
        elif written.value not in (
            hook.timeout / hook.host.time_unit,
            in_time_units(hook.host, hook.timeout),
        ):
            yield Hint(written.end, f"really {real}")
        else:
            unit, larger = _UNITS[hook.host.time_unit]
            yield Hint(written.end, unit if hook.timeout < larger else f"{unit} = {real}")
        if run := last_runs.get(hook):
            yield Hint(first_line.end(), f"{'· ' if written is None else ''}last run: {outcome(run)}")


def outcome(run: Run) -> str:
    ending: str = "timed out" if run.timed_out else run.status
    if run.status == "completed" and run.decision != "none":
        ending = run.decision
    code = f", exit {run.exit_code}" if run.exit_code else ""
    return f"{ending}{code}, {duration(run.duration_ms / 1000)}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.3g} ms"
    if seconds < 60:
        return f"{seconds:.3g} s"
    if seconds >= 365 * 86400:  # which takes in 1e999
        return "over a year"
    rest, parts = round(seconds), []
    for unit, size in (("d", 86400), ("h", 3600), ("min", 60), ("s", 1)):
        count, rest = divmod(rest, size)
        parts += [f"{count} {unit}"] if count else []
    return " ".join(parts)
