"""Moved to `config/relay_command.py`."""

from hook_lsp.config.relay_command import relay_command

__all__ = ["relay_command"]
