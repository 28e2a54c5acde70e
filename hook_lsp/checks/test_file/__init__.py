"""Findings in `hook-tests.toml`."""
