"""The hooks of a listing."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from hook_lsp.base.frozen import frozen
from hook_lsp.config.hooks import Hook, HookFile, describe
from hook_lsp.config.manifests import plugin_name
from hook_lsp.config.relay_command import relay_command
from hook_lsp.config.sources import Source
from hook_lsp.model.finding import Finding
from hook_lsp.model.verdict import Location
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.history import locate, locate_hook
from hook_lsp.runtime.listing.faults import Faults
from hook_lsp.runtime.relay_title import relay_title
from hook_lsp.runtime.selection import never_runs

State = Literal["active", "skipped", "dead"]


@frozen
class ListedHook:
    host: str
    event: str
    matcher: str | None
    if_: str | None
    type: str | None
    """Null for an entry that the host cannot load."""
    command: str
    timeout: float | None
    """Seconds, with the default filled in."""
    scope: str
    source: Location
    skipped: str | None
    """Why it is not in force where hook-lsp runs the hooks, which takes trust into account."""
    state: State
    """For the agent. `skipped` is by a setting, as a duplicate or until approved, and `dead` by a mistake."""
    reason: str | None
    """Why it is not `active`."""
    problems: list[str]
    """The errors and warnings of a hook that is `active`, or only waits for approval."""
    plugin: str | None
    relay: str | None = None
    """What it does, if it is an entry of `hook-lsp connect`. A view shows those of one file as one row."""


class _Status(NamedTuple):
    state: State
    reason: str | None = None


_ACTIVE = _Status("active")
_NOT_ABOUT_HOOK = ("duplicate-key", "hooks-disabled")
"""The first is about a value that lost. The second is judged without a conversation's own settings."""


def listed_hooks(
    agents: View, ours: View, faults: Faults, encoding: str, *, by_agent: bool
) -> Iterator[ListedHook]:
    """`agents` has the files as the agent loads them, and `ours` as hook-lsp does.

    `by_agent` says that the agent itself runs the hooks, and so its own approval counts.
    """
    theirs, own = _statuses(agents), _statuses(ours)
    files = {file.source: file for view in (agents, ours) for file in (*view.layers.files, *view.held)}
    for file in files.values():
        for hook in file.hooks:
            status = theirs.get(_key(hook), _Status("skipped", "The project's settings turn its plugin off."))
            skipped = own.get(_key(hook), _Status("skipped", ours.held_reason)).reason
            found = _findings(faults, file, hook, silenced=True) if status == _ACTIVE else []
            if fatal := next((each.message for each in found if each.disables), None):
                status, skipped, found = _Status("dead", fatal), skipped or fatal, []
            problems = [each.message for each in _findings(faults, file, hook)] if found else []
            if by_agent and status == _ACTIVE and (unapproved := agents.layers.unapproved(hook)):
                status = _Status("skipped", unapproved)
            yield _listed(hook, status, skipped, problems, encoding)
        yield from _lost(file, encoding)


def _findings(faults: Faults, file: HookFile, hook: Hook, *, silenced: bool = False) -> list[Finding]:
    found = faults.within(file, hook.group.matcher_node, hook.node, silenced=silenced)
    return [x for x in found if x.severity in ("error", "warning") and x.code not in _NOT_ABOUT_HOOK]


def _key(hook: Hook) -> tuple[Source, str, int, int]:
    """The same for one hook in two loads of its file."""
    return hook.source, hook.event.name, hook.group.node.start, hook.node.start


def _statuses(view: View) -> dict[tuple[Source, str, int, int], _Status]:
    """What the files alone decide, before any check."""
    dropped = {file.source for file in view.layers.files if file.dropped}
    statuses = {hook: _Status("skipped", reason) for hook, reason in view.held_hooks().items()}
    live = []
    for hook, reason in (each for hooks in view.layers.hooks.values() for each in hooks):
        if reason:
            statuses[hook] = _Status("dead" if hook.source in dropped else "skipped", reason)
        elif mistake := never_runs(hook):
            statuses[hook] = _Status("dead", mistake)
        else:
            live.append(hook)
    winners: dict[tuple[str, str], Hook] = {}
    for hook in live if view.layers.host.duplicates == "first" else live[::-1]:
        twin = winners.setdefault((hook.identity, hook.group.matcher), hook)
        duplicate = _Status("skipped", f"The same handler is at {twin.place}, and runs once.")
        statuses[hook] = _ACTIVE if twin is hook else duplicate
    return {_key(hook): status for hook, status in statuses.items()}


def _listed(
    hook: Hook, status: _Status, skipped: str | None, problems: list[str], encoding: str
) -> ListedHook:
    return ListedHook(
        hook.host.name,
        hook.event.name,
        hook.group.matcher or None,
        hook.condition or None,
        hook.type.name,
        hook.label,
        hook.timeout,
        hook.source.scope.value,
        locate_hook(hook, encoding),
        skipped,
        status.state,
        status.reason,
        problems,
        _plugin(hook.source),
        relay_title(relay.run) if (relay := relay_command(hook)) else None,
    )


def _lost(file: HookFile, encoding: str) -> Iterator[ListedHook]:
    for lost in file.lost:
        yield ListedHook(
            host=file.source.host.name,
            event=lost.event,
            matcher=None,
            if_=None,
            type=None,
            command=describe(lost.node.data()),
            timeout=None,
            scope=file.source.scope.value,
            source=locate(file.document, lost.node, encoding),
            skipped=lost.reason,
            state="dead",
            reason=lost.reason,
            problems=[],
            plugin=_plugin(file.source),
        )


def _plugin(source: Source) -> str | None:
    return plugin_name(source.host, source.plugin) if source.plugin else None
