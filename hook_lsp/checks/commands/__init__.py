"""The text of a command."""
