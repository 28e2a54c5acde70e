"""The programs and scripts that a command starts."""
