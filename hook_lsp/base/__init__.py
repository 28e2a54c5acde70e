"""Plumbing that knows nothing of hooks."""
