"""Moved to `failing.py`."""

from hook_lsp.checks.behaviour.failing import silence_findings as unintended_block_findings

__all__ = ["unintended_block_findings"]
