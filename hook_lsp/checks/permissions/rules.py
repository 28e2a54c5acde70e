from collections.abc import Iterator

from hook_lsp.checks.context import Context
from hook_lsp.model.finding import Finding


def check(_context: Context) -> Iterator[Finding]:
    yield from ()
