"""The format that Claude Code began, and that Abacus.AI and hipmmcode have adopted."""
