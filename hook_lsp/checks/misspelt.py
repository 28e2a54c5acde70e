"""The findings under a misspelt event, as they will be once it is spelt right."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from hook_lsp.checks.context import Context
from hook_lsp.config.misspelt import as_intended, misspelt_events
from hook_lsp.model.finding import Finding


def under_misspelt_events(context: Context, check: Callable[[Context], Iterable[Finding]]) -> list[Finding]:
    """They rest on a guess, so they disable nothing and none of their fixes is safe."""
    if not (events := misspelt_events(context.file)):
        return []
    inner = Context(as_intended(context.file), context.options, context.buffers)
    inner.seen, inner.texts = context.seen, context.texts
    # By the entries' own parts, as TOML may put other tables between them.
    nodes = [node for event in events for entry in event.children for node in entry.walk()]
    spans = [span for node in nodes for span in (node.label, node.name_span)]
    return [
        replace(each, disables=None, fixes=tuple(replace(fix, safe=False) for fix in each.fixes))
        for each in check(inner)
        if each not in context.file.findings and any(x.start <= each.span.start < x.end for x in spans)
    ]
