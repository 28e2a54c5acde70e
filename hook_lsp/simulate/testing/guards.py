"""The guards that block in no test."""

from collections.abc import Iterable

from hook_lsp.checks.behaviour.programs import programs
from hook_lsp.checks.behaviour.refusals import may_refuse, refusals
from hook_lsp.checks.context import Context
from hook_lsp.checks.options import Options
from hook_lsp.config.hooks import Hook
from hook_lsp.config.layers import Layers
from hook_lsp.config.relay_command import relay_command
from hook_lsp.model.host import Host
from hook_lsp.model.verdict import Location
from hook_lsp.runtime.history import locate_hook
from hook_lsp.simulate.testing.faults import has_crashed
from hook_lsp.simulate.testing.results import Result


def unproven_guards(layers: Layers, results: Iterable[Result], encoding: str) -> list[Hook]:
    refused = {each for result in results for each in _refusers(result)}
    hooks = [hook for entries in layers.hooks.values() for hook, why in entries if not why]
    guards = [each for each in hooks if each.is_guard and not relay_command(each)]
    same = {
        each.identity
        for each in guards
        for host, place in refused
        if place == locate_hook(each, encoding) and (host is layers.host or each.source.is_borrowed)
    }
    contexts = {hook: Context(file, Options()) for file in layers.files for hook in file.hooks}
    return [each for each in guards if each.identity not in same and _is_guard(contexts[each], each)]


def _refusers(result: Result) -> set[tuple[Host, Location]]:
    own = result.case.host
    fired = [(own, each) for each in result.found.verdicts] + [(x.host, x.verdict) for x in result.relayed]
    return {
        (host, run.source)
        for host, verdict in fired
        for run in verdict.runs
        if run.decision in ("block", "ask") or any(each.kind == "stop" for each in run.entries)
        if not has_crashed(host.events[verdict.event], run)
    }


def _is_guard(context: Context, hook: Hook) -> bool:
    """A hook that only logs is no guard. Before a call, one that cannot be read in full is taken for one."""
    return (
        may_refuse(context, hook) if hook.event.guards_calls else any(map(refusals, programs(context, hook)))
    )
