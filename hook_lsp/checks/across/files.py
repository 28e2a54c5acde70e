"""What only shows beside the host's other files."""

from collections.abc import Iterator

from hook_lsp.checks.context import Context
from hook_lsp.config import edits
from hook_lsp.config.hooks import Hook, HookFile
from hook_lsp.config.layers import Layers
from hook_lsp.config.sources import why_unread
from hook_lsp.model.files import Setting
from hook_lsp.model.finding import Finding, Related, Severity
from hook_lsp.syntax.tree import Span


def check(context: Context) -> Iterator[Finding]:
    if context.file.hooks and not context.file.dropped:
        yield from _switched_off(context)
        yield from _duplicates(context)


def unread(file: HookFile) -> Finding:
    """For a file that only looks like one of the host's."""
    host, root = file.source.host, file.document.tree.root
    read = next(each.path.replace("**/", "") for each in host.locations if each.scope.in_project)
    span = root.follow(("hooks",)).label if root else Span(0, 1)
    message = f'{why_unread(host)} Hooks belong under "hooks" in {read}.'
    if not host.knows_all("files"):
        return Finding(span, "unread-file", "information", message)
    return Finding(span, "unread-file", "warning", message, "file")


def _switched_off(context: Context) -> Iterator[Finding]:
    file, root = context.file, context.tree.root
    if root and (reason := context.layers.switched_off(file)):
        # Where the switch stands beside the hooks, its author can see what it does.
        setting = context.host.setting(Setting.SWITCH)
        switch = root.get(setting.name) if setting and _alone(file).switched_off(file) else None
        severity: Severity = "information" if switch else "warning"
        why = f"{switch.name} is set." if switch and switch.value is True else reason
        span = (switch or root.follow(("hooks",))).name_span
        yield Finding(span, "hooks-disabled", severity, f"None of these hooks run: {why}", "file")
        return
    for hook in file.hooks:
        if reason := context.layers.disabled(hook):
            severity = "information" if _alone(file).disabled(hook) else "warning"
            span = hook.node.follow((hook.type.identity[0],)).span
            yield Finding(span, "hooks-disabled", severity, f"This hook does not run: {reason}", "hook")


def _alone(file: HookFile) -> Layers:
    return Layers(file.source.host, (file,))


def _duplicates(context: Context) -> Iterator[Finding]:
    layers = context.layers
    others = [
        file
        for file in layers.files
        if file is not context.file and not (file.dropped or layers.switched_off(file))
    ]
    first: dict[tuple[str, str], Hook] = {}
    for hook in (hook for file in (*others, context.file) for hook in file.hooks):
        twin = first.setdefault(
            (hook.identity, "" if hook.group.matcher == "*" else hook.group.matcher), hook
        )
        if twin is hook or hook.group.document.tree is not context.tree:
            continue
        related = Related(
            twin.source.path, twin.group.document.lines.position(twin.node.start)[0], "The same handler."
        )
        message = f"This handler is given twice, and {hook.host.title} runs it once."
        alone = hook.group.handler_list is None or len(hook.group.handler_list.children) == 1
        same = twin.source is hook.source and twin.handler.written == hook.handler.written
        fixes = (
            edits.remove(context.tree, hook.group.node if alone else hook.node, "Remove it") if same else ()
        )
        span = hook.node.follow((hook.type.identity[0],)).span
        yield Finding(span, "duplicate-hook", "information", message, None, fixes, (related,))
