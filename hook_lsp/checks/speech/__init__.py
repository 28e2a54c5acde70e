"""What a hook says and reads, as far as its text makes certain."""

from collections.abc import Iterator

from hook_lsp.checks.context import Context
from hook_lsp.findings import Finding


def check(context: Context) -> Iterator[Finding]:
    yield from ()
