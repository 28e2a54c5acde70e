"""References to the options that a plugin asks its user for."""

from collections.abc import Iterator

from hook_lsp.base.text import closest, did_you_mean, quoted
from hook_lsp.checks.context import Context
from hook_lsp.config import edits, manifests
from hook_lsp.config.hooks import Hook
from hook_lsp.config.plugin_files import descriptions
from hook_lsp.hosts.manifests import manifests_of
from hook_lsp.model.files import Scope
from hook_lsp.model.finding import Finding
from hook_lsp.model.handler import Option
from hook_lsp.model.plugin import Key


def references(context: Context, hook: Hook) -> Iterator[Finding]:
    """In a shell command any reference is a fault, which the check of the command reports."""
    tables, title = manifests_of(hook.host), hook.host.title
    command, arguments = hook.handler.node_of(Option.COMMAND), hook.handler.node_of(Option.ARGS)
    if not (command and arguments and hook.source.scope is Scope.PLUGIN):
        return
    uses = [
        (node, each) for node in (command, *arguments.children) for each in tables.option.finditer(node.text)
    ]
    if not uses or (known := _declared(context, hook)) is None:
        return
    for node, found in uses:
        if found[1] not in known:
            meant = closest(found[1], sorted(known))
            message = (
                f"The plugin's {quoted(tables.key(Key.OPTIONS))} has no {quoted(found[1])}, "
                f"so nobody is asked for it, and {title} does not start this hook.{did_you_mean(meant)}"
            )
            fixes = edits.splice(context.tree, node, *found.span(1), meant, f"Write {meant}") if meant else ()
            yield Finding(node.part(*found.span()), "undeclared-option", "error", message, "hook", fixes)


def _declared(context: Context, hook: Hook) -> set[str] | None:
    """None where the plugin's manifest is not at hand."""
    if not hook.source.has_root:
        return None
    key, names = manifests_of(hook.host).key(Key.OPTIONS), set[str]()
    texts = {path: context.text(path) for path in descriptions(hook.host, hook.source.root)}
    texts[context.file.source.path] = context.tree.text
    if not any(text for path, text in texts.items() if manifests.manifest_kind(hook.host, path)):
        return None
    # An entry or a channel can declare options too, so any that these files have will do.
    pending: list[object] = [manifests.parsed(text) for text in texts.values() if text]
    while pending:
        value = pending.pop()
        if isinstance(value, dict) and isinstance(options := value.get(key), dict):
            names.update(options)
        pending += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return names
