"""Fires events by hand, with sample input."""
