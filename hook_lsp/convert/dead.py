"""Why a hook that works on one host would not do its job on another. Its scripts are read, never run."""

from collections.abc import Iterator, Sequence

from hook_lsp.base.text import listed
from hook_lsp.checks.behaviour.programs import programs
from hook_lsp.checks.behaviour.refusals import refusals
from hook_lsp.checks.behaviour.tools import selected_names
from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.model.event import Role
from hook_lsp.model.finding import Finding
from hook_lsp.scripts.facts import FieldPath

_CODES = {
    "blocks-by-accident",
    "cannot-block",
    "dead-comparison",
    "exit-one",
    "invalid-output",
    "unknown-input",
    "unset-variable",
}
"""The findings after which a hook runs, and its answer is lost or wrong."""


def is_fatal(finding: Finding) -> bool:
    return finding.severity in ("error", "warning") and bool(finding.disables or finding.code in _CODES)


def why_dead(before: Context, old: Hook, after: Context, new: Sequence[Hook]) -> Iterator[str]:
    """Compares the two readings of one hook, which the checks of either host alone cannot."""
    ours = programs(before, old)
    reads = [each for program in ours for each in program.reads if program.is_for_event(each)]
    everything = {path for each in reads for path in each.paths}
    for hook in new:
        lost = [
            path
            for each in reads
            for path in each.paths[:1]
            if _is_sent(old, path) and not any(_is_sent(hook, other) for other in each.paths)
            if _instead(old, hook, path) not in everything
        ]
        for path in dict.fromkeys(lost):
            instead = _instead(old, hook, path)
            advice = f" It sends {'.'.join(instead)}." if instead else ""
            yield f"It reads {'.'.join(path)}, which {hook.host.title} does not send here.{advice}"
        if old.is_guard and any(map(refusals, ours)) and not any(map(refusals, programs(after, hook))):
            yield f"{hook.host.title} treats none of its answers as a deny."
        elif lacking := _tools_without(old, hook, everything):
            yield f"It finds nothing that it reads in a call of {listed(lacking)}."


def _is_sent(hook: Hook, path: FieldPath) -> bool:
    """False only where the tables say that the field is missing."""
    arguments = hook.event.roles.get(Role.ARGUMENTS)
    if path[0] not in hook.event.input_shape.by_name:
        return False
    if not (arguments and path[1:] and path[:1] == arguments.path and hook.host.knows_all("inputs")):
        return True
    tools = [tool for name in selected_names(hook) if (tool := hook.host.tool(name))]
    return not tools or any(path[1] in each.input.by_name or not each.input.fields for each in tools)


def _instead(old: Hook, new: Hook, path: FieldPath) -> FieldPath:
    """Where the new host puts the same value. Empty if that is not known."""
    field, arguments = old.event.input_shape.by_name[path[0]], new.event.roles.get(Role.ARGUMENTS)
    if field.role not in (None, Role.ARGUMENTS, Role.FILE) or arguments is None:
        same = new.event.roles.get(field.role or "")
        return same.path if same else ()
    # An event for one tool has at the top what the general event has among the arguments.
    key = path[1 if field.role is Role.ARGUMENTS and path[1:] else 0]
    roles = {each.role for tool in old.host.tools.values() if (each := tool.input.by_name.get(key))}
    tools = [tool for name in selected_names(new) if (tool := new.host.tool(name))]
    keys = [each.name for tool in tools for each in tool.input.fields if each.role and each.role in roles]
    if keys:
        return (*arguments.path, keys[0])
    return arguments.path if field.role is Role.ARGUMENTS and not path[1:] else ()


def _tools_without(old: Hook, new: Hook, read: set[FieldPath]) -> list[str]:
    """The tools that take a patch, where the hook works for others beside them."""
    arguments = new.event.roles.get(Role.ARGUMENTS)
    keys = {path[1] for path in read if arguments and path[:1] == arguments.path and path[1:]}
    tools = [tool for name in selected_names(new) if (tool := new.host.tool(name))]
    blind = [each for each in tools if keys and each.access == "edit" and keys.isdisjoint(each.input.by_name)]
    works = any(each.access == "edit" and each not in blind for each in tools)
    return [each.name for each in blind if each.patches] if works else []
