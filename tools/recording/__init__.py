"""Asks the real agents what they do with hooks. docs/contributing.md says how to use it."""
