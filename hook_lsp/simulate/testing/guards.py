"""The guards that no test has made refuse."""

from collections.abc import Iterable

from hook_lsp.checks.behaviour.programs import programs
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.model.verdict import Location
from hook_lsp.runtime.history import locate_hook
from hook_lsp.simulate.testing.faults import has_crashed
from hook_lsp.simulate.testing.results import Result

_PLAIN = {"cat", "date", "echo", "jq", "printf", "tee", "touch", "true"}
"""Programs that a log is written with."""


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
    """A hook that only logs is no guard. Before a call, one that cannot be read in full is taken for one."""
    found = programs(context, hook)
    if any(map(refusals, found)):
        return True
    read = {launch for each in found for launch in each.launches}
    deciding = [launch for each in found for launch in each.behaviour.launches if launch.is_last]
    return hook.event.guards_calls and (
        not found
        or any(each.behaviour.unread or each.behaviour.exits_unseen for each in found)
        or any(each.gets_input and each not in read and _PLAIN.isdisjoint(each.argv[:1]) for each in deciding)
    )
