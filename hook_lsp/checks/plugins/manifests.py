"""What a plugin's hooks and manifest say of its other files."""

from collections.abc import Iterator

from hook_lsp.checks.context import Context
from hook_lsp.config.plugin_files import descriptions
from hook_lsp.hosts.manifests import FILES
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding


def check(context: Context) -> Iterator[Finding]:
    source = context.file.source
    if context.host not in FILES or not (source.plugin or source.scope is Scope.PLUGIN):
        return
    from hook_lsp.checks.plugins import entries, options, paths  # most projects have no plugin

    for path in descriptions(context.host, source.root):
        context.exists(path)  # they decide what this file is
    if source.manifest == "manifest":
        yield from paths.named_files(context)
    elif source.manifest == "catalogue":
        yield from entries.replaced_hooks(context)
    for hook in context.file.hooks:
        yield from paths.outside_scripts(context, hook)
        yield from options.references(context, hook)
