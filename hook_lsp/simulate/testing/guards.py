"""The guards that no test has made refuse."""

from collections.abc import Iterable

from hook_lsp.checks.behaviour.programs import programs
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.model.event import EventKind
from hook_lsp.model.verdict import Location
from hook_lsp.runtime.history import locate_hook
from hook_lsp.simulate.testing.faults import has_crashed
from hook_lsp.simulate.testing.results import Result


def unproven_guards(layers: Layers, results: Iterable[Result], encoding: str) -> list[Hook]:
    proven: set[Location] = {
        run.source
        for result in results
        if result.case.host is layers.host
        for verdict in result.found.verdicts
        for run in verdict.runs
        if run.decision in ("block", "ask") or any(each.kind == "stop" for each in run.entries)
        if not has_crashed(layers.host.events[verdict.event], run)
    }
    guards = [hook for entries in layers.hooks.values() for hook, why in entries if hook.is_guard and not why]
    same = {each.identity for each in guards if locate_hook(each, encoding) in proven}
    contexts = {hook: Context(file, Options()) for file in layers.files for hook in file.hooks}
    return [each for each in guards if each.identity not in same and _may_refuse(contexts[each], each)]


def _may_refuse(context: Context, hook: Hook) -> bool:
    """A hook that only logs is no guard. Before a call, one is taken for a guard unless it was read in full."""
    found = programs(context, hook)
    if any(map(refusals, found)):
        return True
    if hook.event.kind is not EventKind.BEFORE_TOOL:
        return False
    started = {launch for each in found for launch in each.launches}
    return not found or any(
        each.behaviour.unread
        or each.behaviour.exits_unseen
        or any(
            launch.gets_input and launch.is_last and launch not in started and _is_own(launch.argv)
            for launch in each.behaviour.launches
        )
        for each in found
    )


def _is_own(argv: tuple[str, ...]) -> bool:
    return argv[:1] not in [
        (each,) for each in ("cat", "jq", "tee", "echo", "printf", "date", "true", "touch")
    ]
