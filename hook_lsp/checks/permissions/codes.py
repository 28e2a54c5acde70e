"""The allow, ask and deny rules."""

from hook_lsp.checks.codes.model import Code

CODES: tuple[Code, ...] = ()
