"""Carries out a plan, and prints it."""

from hook_lsp.cli.diffs import show_diff
from hook_lsp.cli.terminal import say, section, short_paths
from hook_lsp.plans.plan import Plan

_STYLES = {"info": "green", "warning": "yellow", "error": "red"}


def carry_out(plan: Plan, *, dry_run: bool) -> int:
    warnings = list(plan.warnings)
    if not dry_run:
        for change in plan.changes:
            change.write()
        warnings += plan.after_saving()
    for change in plan.changes:
        show_diff(change.path, change.old, change.new)
    for each in plan.sections:
        section(each.title, each.lines, _STYLES[each.level])
    if plan.changes or any(each.lines for each in plan.sections):
        say()
    for warning in warnings:
        say((short_paths(warning), "yellow"))
    for line in (plan.summary(done=not dry_run), *plan.remarks(done=not dry_run)):
        say(short_paths(line))
    return 0
