"""A marketplace's entries, beside the plugins that they list."""

from collections.abc import Iterator
from dataclasses import replace

from hook_lsp.checks.context import Context
from hook_lsp.config.hooks import Hook
from hook_lsp.config.loader import load
from hook_lsp.config.manifests import declarations
from hook_lsp.config.plugin_sources import plugin_paths, plugin_sources
from hook_lsp.config.sources import entry_source
from hook_lsp.model.finding import Finding, Related
from hook_lsp.model.plugin import Plugin


def replaced_hooks(context: Context) -> Iterator[Finding]:
    """An entry's hooks for an event take the place of the plugin's own, where people expect both to run."""
    for table in declarations(context.host, "catalogue", context.tree.root):
        plugin, entry = entry_source(context.file.source, table).plugin, table.parent
        if not (plugin and plugin.is_here and entry and table.key and table.kind == "object"):
            continue
        if any(entry.start <= each.span.start < entry.end for each in context.file.findings):
            continue  # it does not load, and that is reported
        own = _own_hooks(context, plugin)
        for name, event in table.members().items():
            kept = [each.handler.written for each in context.file.hooks if each.group.node.parent is event]
            lost = [each for each in own if each.event.name == name and each.handler.written not in kept]
            if lost:
                message = (
                    f"{context.host.title} runs these in place of the plugin's own hooks for {name}, "
                    f"so the one in {lost[0].source.path.name} never runs. "
                    "Keep an event's hooks in one place."
                )
                related = tuple(map(_related, lost))
                yield Finding(event.name_span, "replaced-hooks", "warning", message, None, (), related)


def _own_hooks(context: Context, plugin: Plugin) -> list[Hook]:
    alone = replace(plugin, catalogue=None)
    texts = {path: context.text(path) or "" for path in plugin_paths(context.host, alone)}
    sources = plugin_sources(context.host, alone, None)
    return [hook for each in sources for hook in load(each, texts.get(each.path, "")).hooks]


def _related(hook: Hook) -> Related:
    line = hook.group.document.lines.position(hook.node.start)[0]
    return Related(hook.source.path, line, "This one never runs.")
