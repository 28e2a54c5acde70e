"""The plugins that Claude Code loads: which are enabled, where each lies, and what its hooks get."""
