"""A marketplace's entries, beside the plugins that they list."""

from collections.abc import Iterator
from dataclasses import replace

from hook_lsp.checks.context import Context
from hook_lsp.config.loader import load
from hook_lsp.config.plugin_sources import plugin_paths, plugin_sources
from hook_lsp.model.finding import Finding, Related


def replaced_hooks(context: Context) -> Iterator[Finding]:
    """An entry's hooks for an event take the place of the plugin's own, where people expect both to run."""
    by_event = {group.node.parent: group for group in context.file.groups}
    for event, group in by_event.items():
        plugin = group.document.source.plugin
        if event is None or plugin is None or not plugin.is_here:
            continue
        alone = replace(plugin, catalogue=None)
        for path in plugin_paths(context.host, alone):
            context.exists(path)
        texts = ((each, context.text(each.path)) for each in plugin_sources(context.host, alone, None))
        kept = [each.handler.written for each in context.file.hooks if each.group.node.parent is event]
        related = tuple(
            Related(
                hook.source.path, hook.group.document.lines.position(hook.node.start)[0], "It never runs."
            )
            for source, text in texts
            for hook in load(source, text or "").hooks
            if hook.event is group.event and hook.handler.written not in kept
        )
        if related:
            message = (
                f"{context.host.title} runs these in place of the plugin's own hooks for {group.event.name}, "
                f"so the one in {related[0].path.name} never runs. Keep an event's hooks in one place."
            )
            yield Finding(event.name_span, "replaced-hooks", "warning", message, None, (), related)
