"""Completion, hover and the outline in `hook-tests.toml`."""
