"""The handlers that the checks could not judge, and why."""

from collections.abc import Iterator

from hook_lsp.checks.context import Context
from hook_lsp.model.finding import Unchecked


def unchecked(context: Context) -> Iterator[Unchecked]:
    for hook in context.file.hooks:
        for script in context.scripts(hook):
            if script.language is None:
                yield Unchecked(script.call.span, f"{script.path.name} is run by {script.interpreter}")
