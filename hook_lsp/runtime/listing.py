"""Every hook that a conversation knows of, in force or not."""

from collections.abc import Iterator
from dataclasses import dataclass

from hook_lsp.config.hooks import Hook, HookFile, describe
from hook_lsp.model.verdict import Location
from hook_lsp.runtime.configuration import View
from hook_lsp.runtime.history import locate, locate_hook
from hook_lsp.runtime.selection import never_runs


@dataclass(frozen=True)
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
    """Why it is not in force."""


@dataclass(frozen=True)
class Listing:
    hooks: list[ListedHook]
    warnings: list[str]


def list_hooks(views: list[View], encoding: str = "utf-16") -> Listing:
    hooks = [each for view in views for each in _hooks(view, encoding)]
    return Listing(hooks, list(dict.fromkeys(warning for view in views for warning in view.file_warnings)))


def _hooks(view: View, encoding: str) -> Iterator[ListedHook]:
    reasons = {
        hook: reason or never_runs(hook) for hooks in view.layers.hooks.values() for hook, reason in hooks
    }
    live = [hook for hook, reason in reasons.items() if not reason]
    live = live[::-1] if view.layers.host.duplicates == "first" else live
    winners = {(hook.identity, hook.group.matcher): hook for hook in live}
    reasons |= view.held_hooks()
    for file in (*view.layers.files, *view.held):
        for hook in file.hooks:
            twin = winners.get((hook.identity, hook.group.matcher), hook)
            duplicate = f"The same handler is at {twin.place}, and runs once." if twin is not hook else None
            yield _listed(hook, reasons[hook] or duplicate, encoding)
        yield from _lost(file, encoding)


def _listed(hook: Hook, skipped: str | None, encoding: str) -> ListedHook:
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
    )


def _lost(file: HookFile, encoding: str) -> Iterator[ListedHook]:
    host, scope = file.source.host.name, file.source.scope.value
    for lost in file.lost:
        source = locate(file.document, lost.node, encoding)
        yield ListedHook(
            host, lost.event, None, None, None, describe(lost.node.data()), None, scope, source, lost.reason
        )
