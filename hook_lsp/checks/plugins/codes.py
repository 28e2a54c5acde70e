"""A plugin's manifest, and where the plugin keeps its hooks."""

from hook_lsp.checks.codes.model import Code

CODES: tuple[Code, ...] = ()
